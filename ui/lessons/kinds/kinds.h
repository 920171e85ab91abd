#pragma once

#include "ui/lessons/kinds/lesson.h"

// A file each.
namespace hebb {

[[nodiscard]] LessonKind hebbLesson();
[[nodiscard]] LessonKind filtersLesson();
[[nodiscard]] LessonKind plasticityLesson();
[[nodiscard]] LessonKind elmLesson();
[[nodiscard]] LessonKind seedsLesson();
[[nodiscard]] LessonKind pruningLesson();
[[nodiscard]] LessonKind depthLesson();
[[nodiscard]] LessonKind competitionLesson();
[[nodiscard]] LessonKind laboratoryLesson();
[[nodiscard]] LessonKind barsLesson();
[[nodiscard]] LessonKind bcmLesson();
[[nodiscard]] LessonKind mapsLesson();
[[nodiscard]] LessonKind memoryLesson();

} // namespace hebb
