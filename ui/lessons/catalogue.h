#pragma once

#include "ui/lessons/kinds/lesson.h"
#include "ui/lessons/material/lesson_file.h"

namespace hebb {

/// The names of the lessons in resources/lessons, in teaching order. Several may use one kind.
[[nodiscard]] const std::vector<std::string>& bundledLessons();

[[nodiscard]] const std::vector<LessonKind>& lessonKinds();

/// Null if there is none.
[[nodiscard]] const LessonKind* findLessonKind(std::string_view name);

/// Throws InputError or UsageError at the first kind, setting, text or question that is not fit for a reader.
void checkLesson(const LessonFile& lesson);

/// A bundled lesson by name, or a lesson file, checked. Throws InputError.
[[nodiscard]] LessonFile loadLesson(const std::string& nameOrPath);

/// These take a loaded lesson.
[[nodiscard]] const LessonKind& kindAt(const LessonFile& lesson, int step);

/// Every knob's value at a step: the step's own, or else its demonstration's, or else the knob's default.
[[nodiscard]] OptionValues settingsAt(const LessonFile& lesson, int step);

/// Those of the settings that choose the data.
[[nodiscard]] OptionValues dataSettings(const LessonKind& kind, OptionValues settings);

/// The file's own points, if these settings choose the data that they stand in for: that of the bookmark, or else of
/// the first step of their demonstration.
[[nodiscard]] std::optional<PointList> pointsAt(const LessonFile& lesson, int step, const OptionValues& settings);

/// How a step starts for a reader who has changed nothing.
[[nodiscard]] LessonState stateAt(const LessonFile& lesson, int step);

/// The demonstration of a step, in that state and ready to advance.
[[nodiscard]] std::unique_ptr<Lesson> startedAt(const LessonFile& lesson, int step, const Control& control = {});

} // namespace hebb
