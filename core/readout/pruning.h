#pragma once

#include "core/readout/prune_options.h"
#include "core/readout/ridge.h"

// Pruning by sensitivity (IPS-ELM, Cui et al.), and by its rivals.
namespace hebb {

struct PrunePoint {
    int step = 0; ///< Removals so far or, in the stream schedule, held-back rows seen.
    int nodes = 0;
    int removed = -1;           ///< The node whose removal led here.
    double sensitivity = 0;     ///< Of that node, as it went.
    double trainingError = 0;   ///< Error rate, or RMSE.
    double validationError = 0; ///< The same on the held-back training rows.
    double validationLoss = 0;  ///< Its mean loss, and the standard error of that.
    double lossError = 0;
    double squaredError = 0; ///< The mean over held-back rows of what epsilon is compared with.
};

struct Trajectory {
    std::vector<PrunePoint> points; ///< The first is the unpruned model.
    VectorD initialSensitivities;
    VectorD sensitivities; ///< At the last point; NaN for removed nodes.
    double alpha = 0;
    double epsilonSe = 0;
    std::optional<double> epsilon;
    int steps = 0;             ///< Taken in all.
    std::optional<int> chosen; ///< Nodes in the model to take; set once the trajectory is whole.

    /// The nodes that are left when there are so many, in ascending order.
    [[nodiscard]] std::vector<int> nodesLeft(int count) const;
};

/// Hidden outputs with their targets.
struct PruningRows {
    RowSource hidden;
    Targets targets;
    std::vector<int> groups; ///< Empty, or a number per node: those of one number are removed one after another.
};

using TrajectorySink = std::function<void(const Trajectory&)>;

/// Fits a readout to `fitted` and removes its nodes, judging it on `heldBack`. The sink sees about a hundred frames.
[[nodiscard]] Trajectory prune(const PruningRows& fitted, const PruningRows& heldBack, const PruneOptions& options,
                               const RidgeOptions& ridge, const Control& control = {}, const TrajectorySink& sink = {});

} // namespace hebb
