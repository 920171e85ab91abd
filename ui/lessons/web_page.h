#pragma once

#include "core/base/control.h"
#include "ui/lessons/material/lesson_file.h"

#include <QByteArray>

namespace hebb {

/// A loaded lesson as one HTML file that needs no network. Each step is played here and recorded, so the page holds
/// pictures and no learning code. It works on any thread, as exports of charts do.
[[nodiscard]] QByteArray webPageOf(const LessonFile& lesson, const Control& control = {});

} // namespace hebb
