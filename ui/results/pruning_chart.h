#pragma once

#include "core/study/run.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

struct PruningView {
    std::optional<size_t> points; ///< As it stood after so many.
    std::optional<int> kept;      ///< Marks this size, and not the one that was chosen.
    bool draggable = false;       ///< The marker of the size.
};

/// Errors against nodes left (panel 0), and the nodes' sensitivities (1). Where not every step removes a node, also
/// nodes against step (2).
[[nodiscard]] ChartSpec pruningChart(const Trajectory& trajectory, Task task, const PruningView& view = {});

/// The errors as nodes were added, if a layer of the run grew. It is the mirror of pruning.
[[nodiscard]] std::optional<ChartSpec> growthChart(const RunResult& run);

/// The size of the model at a position in a panel of that chart.
[[nodiscard]] int nodesAt(const Trajectory& trajectory, int panel, double x);

} // namespace hebb
