#pragma once

#include "core/study/run.h"
#include "ui/results/table_spec.h"

namespace hebb {

/// Every table of a run, each with an id of its own.
[[nodiscard]] std::vector<TableSpec> runTables(const RunResult& run);

} // namespace hebb
