#pragma once

#include "core/study/settings.h"

namespace hebb {

/// Runs the window until it is closed. The source is data, a project, a model or a lesson file; if it is empty, the
/// opening sample. `lesson` is the one to show, if any. Throws InputError if there is no display.
void openWindow(const std::string& source, const ReadOptions& read, const std::string& lesson);

} // namespace hebb
