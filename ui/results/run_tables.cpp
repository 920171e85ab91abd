#include "ui/results/run_tables.h"

#include "core/study/sweep_plan.h"
#include "ui/results/compare_charts.h"
#include "ui/results/evaluation.h"
#include "ui/results/sweep_chart.h"

namespace hebb {

std::vector<TableSpec> runTables(const RunResult& run) {
    std::vector<TableSpec> tables;
    if (run.sweep) {
        const Sweep sweep = measuredSweep(run);
        if (axesOf(sweep.variants).empty() && hasCurves(sweep))
            tables.push_back(sweepTable(sweep));
        tables.push_back(comparisonTable(sweep, referenceOf(sweep.variants, run.settings.sweep.against)));
    }
    std::ranges::move(evaluationTables(run), std::back_inserter(tables));
    return tables;
}

} // namespace hebb
