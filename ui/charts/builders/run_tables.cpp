#include "ui/charts/builders/run_tables.h"

#include "ui/charts/builders/evaluation.h"
#include "ui/charts/builders/sweep_chart.h"

namespace hebb {

std::vector<TableSpec> runTables(const RunResult& run) {
    std::vector<TableSpec> tables;
    if (run.sweep)
        tables.push_back(sweepTable(*run.sweep));
    std::ranges::move(evaluationTables(run), std::back_inserter(tables));
    return tables;
}

} // namespace hebb
