#pragma once

#include "core/study/metrics.h"
#include "ui/charts/spec/chart_spec.h"

// How sure a model is, and whether it is right to be. Without a calibration each has only its placeholder.
namespace hebb {

struct Decision;

/// Stated against observed: of probabilities, or of the intervals' coverage at every level.
[[nodiscard]] ChartSpec calibrationChart(const Predictions& predictions, const Metrics& metrics, const Schema& schema);

/// Rows in the order of their predictions, each with its interval and its truth. Panel i shows target i.
[[nodiscard]] ChartSpec intervalChart(const Predictions& predictions, const Schema& schema);

/// The probability from which the decision takes a row for this class, if there is a single one.
[[nodiscard]] std::optional<double> thresholdOf(const Decision& decision, int label);

/// The precision and recall of a class against the threshold on its probability, with the decision's own as a guide.
[[nodiscard]] ChartSpec thresholdChart(const Predictions& predictions, const Schema& schema, const Decision& decision,
                                       int label, bool draggable = false);

} // namespace hebb
