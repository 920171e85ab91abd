#pragma once

#include "core/study/run.h"

#include <QStringList>

namespace hebb {

/// A line for a POSIX shell for each stage of the run, which gives that stage's numbers. There are none for data that
/// has no source.
[[nodiscard]] QStringList runCommands(RunResult run);

} // namespace hebb
