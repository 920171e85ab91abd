#pragma once

#include "core/study/dependence.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// Where a value of an input lies along its axis in the chart. Absent for a gap, or a category that is not drawn.
[[nodiscard]] std::optional<double> placeOnAxis(const Dependence& dependence, const Schema& schema, size_t axis,
                                                double value);

/// Curves for one input, or heat maps for two. Unless an output is named, it shows the first few targets or classes; of
/// two classes, the second.
[[nodiscard]] ChartSpec dependenceChart(const Dependence& dependence, const Model& model,
                                        std::optional<int> output = {});

} // namespace hebb
