#pragma once

#include "core/study/assessment.h"
#include "ui/charts/spec/chart_spec.h"

// Panel i of each chart shows target i. Of very many rows or targets, only some are drawn.
namespace hebb {

enum class RegressionView { Predicted, Residual };

/// Where a row lies in a target's panel: (actual, predicted), or (predicted, actual - predicted).
[[nodiscard]] QPointF regressionPoint(RegressionView view, const Predictions& predictions, Index row, int target);

[[nodiscard]] ChartSpec regressionChart(RegressionView view, const Predictions& predictions, const Schema& schema);

} // namespace hebb
