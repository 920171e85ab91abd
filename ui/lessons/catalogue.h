#pragma once

#include "ui/lessons/kinds/lesson.h"
#include "ui/lessons/material/lesson_file.h"

namespace hebb {

/// The names of the lessons in resources/lessons, in teaching order. Several may use one kind.
[[nodiscard]] const std::vector<std::string>& bundledLessons();

[[nodiscard]] const std::vector<LessonKind>& lessonKinds();

/// Null if there is none.
[[nodiscard]] const LessonKind* findLessonKind(std::string_view name);

/// A bundled lesson by name, or a lesson file, with its kind and every setting checked. Throws InputError.
[[nodiscard]] LessonFile loadLesson(const std::string& nameOrPath);

/// Every knob's value at a step of a loaded lesson: the step's own, or else the file's, or else the knob's default.
[[nodiscard]] OptionValues settingsAt(const LessonFile& lesson, int step);

} // namespace hebb
