#pragma once

#include "ui/lessons/material/lesson_file.h"

class QWidget;

// Neither blocks: each opens a dialog and returns.
namespace hebb {

/// Asks a student for a name and a file, and writes the answers there.
void openHandIn(QWidget* parent, const LessonFile& lesson, const std::vector<std::string>& answers);

/// Asks for a folder of answers, shows what it holds, and saves the class's CSV.
void openMarking(QWidget* parent, const LessonFile& lesson);

} // namespace hebb
