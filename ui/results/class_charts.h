#pragma once

#include "core/study/metrics.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// The class of each row and column of the confusion chart: those that occur or are predicted, and of very many, those
/// in the most mistakes.
[[nodiscard]] std::vector<int> confusionClasses(const Metrics& metrics);

/// Actual classes run down and predicted ones across.
[[nodiscard]] ChartSpec confusionChart(const Predictions& predictions, const Metrics& metrics, const Schema& schema);

/// Each class against the rest. Two classes need one curve; of many, the worst are named.
[[nodiscard]] ChartSpec rocChart(const Predictions& predictions, const Metrics& metrics, const Schema& schema);
[[nodiscard]] ChartSpec precisionRecallChart(const Predictions& predictions, const Metrics& metrics,
                                             const Schema& schema);

} // namespace hebb
