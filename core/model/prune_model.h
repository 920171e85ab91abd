#pragma once

#include "core/data/splits.h"
#include "core/model/model.h"
#include "core/readout/pruning.h"

namespace hebb {

/// The model whose nodes to prune: this one or, if its layers are large enough to remember single rows, one that was
/// fitted without the rows that pruning holds back. Otherwise those rows would not stand for new ones. A width that the
/// method auto chose gives way to at most 600 nodes.
[[nodiscard]] Model modelToPrune(const Model& model, const Dataset& data, const Split& split,
                                 const Control& control = {});

/// Prunes the last layer of a model that was fitted on this split. A fifth of the training rows is held back from the
/// readout to judge it by; test rows are never seen.
[[nodiscard]] Trajectory pruningTrajectory(const Model& model, const Dataset& data, const Split& split,
                                           const PruneOptions& options, const Control& control = {},
                                           const TrajectorySink& sink = {});

/// The model at one point of its trajectory: the other nodes are gone, and the readout is refitted on all training
/// rows.
[[nodiscard]] Model prunedModel(const Model& model, const Dataset& data, const Split& split,
                                const Trajectory& trajectory, int nodes, const Control& control = {});

} // namespace hebb
