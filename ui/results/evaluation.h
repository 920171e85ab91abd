#pragma once

#include "core/study/metrics.h"
#include "core/study/run.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/results/table_spec.h"

namespace hebb {

/// The confusion matrix, ROC, precision-recall and calibration; or predicted against actual, the residuals, the
/// intervals and their coverage.
[[nodiscard]] std::array<ChartSpec, 4> predictionCharts(const Predictions& predictions, const Metrics& metrics,
                                                        const Schema& schema);

/// A row per class, or per target, in the schema's order.
[[nodiscard]] TableSpec metricsTable(const Metrics& metrics, const Schema& schema);

/// "Balanced accuracy 92.9%, macro F1 0.929, ROC area 0.991", or "MAE 2.01, R² 0.872".
[[nodiscard]] QString metricsText(const Metrics& metrics);

/// A chart or a table with the id and title that it has for the pruned model.
template <class Spec>
[[nodiscard]] Spec ofPruned(Spec spec, bool pruned = true) {
    if (pruned) {
        spec.id += "-pruned";
        spec.title += ", pruned model";
    }
    return spec;
}

// Of the fitted and the pruned model, as far as the run has scored them.
[[nodiscard]] std::vector<ChartSpec> evaluationCharts(const RunResult& run);
[[nodiscard]] std::vector<TableSpec> evaluationTables(const RunResult& run);

} // namespace hebb
