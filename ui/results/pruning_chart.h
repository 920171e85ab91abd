#pragma once

#include "core/readout/pruning.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// Errors against nodes left (panel 0), nodes against step (1), and the nodes' sensitivities against the threshold (2).
/// With `points`, as it stood after so many.
[[nodiscard]] ChartSpec pruningChart(const Trajectory& trajectory, Task task, std::optional<size_t> points = {});

/// The size of the model at a position in a panel of that chart, if the panel shows sizes.
[[nodiscard]] std::optional<int> nodesAt(const Trajectory& trajectory, int panel, QPointF position);

} // namespace hebb
