#pragma once

#include "ui/lessons/kinds/lesson.h"

namespace hebb {

/// In teaching order. Each kind has a bundled lesson of the same name.
[[nodiscard]] const std::vector<LessonKind>& lessonKinds();

/// Null if there is none.
[[nodiscard]] const LessonKind* findLessonKind(std::string_view name);

/// A bundled lesson by name, or a lesson file, with its kind and every setting checked. Throws InputError.
[[nodiscard]] LessonFile loadLesson(const std::string& nameOrPath);

/// Every knob's value at a step of a loaded lesson: the step's own, or else the file's, or else the knob's default.
[[nodiscard]] OptionValues settingsAt(const LessonFile& lesson, int step);

} // namespace hebb
