#include "ui/charts/builders/run_tables.h"

#include "core/study/sweep_plan.h"
#include "ui/charts/builders/compare_charts.h"
#include "ui/charts/builders/evaluation.h"
#include "ui/charts/builders/sweep_chart.h"

namespace hebb {

std::vector<TableSpec> runTables(const RunResult& run) {
    std::vector<TableSpec> tables;
    if (run.sweep) {
        if (axesOf(run.sweep->variants).empty())
            tables.push_back(sweepTable(*run.sweep));
        tables.push_back(comparisonTable(*run.sweep, referenceOf(run.sweep->variants, run.settings.sweep.against)));
    }
    std::ranges::move(evaluationTables(run), std::back_inserter(tables));
    return tables;
}

} // namespace hebb
