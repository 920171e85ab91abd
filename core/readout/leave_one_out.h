#pragma once

#include "core/readout/penalty_search.h"
#include "core/readout/ridge.h"

namespace hebb {

/// Ridge with all of H at hand, in primal or dual form, whichever is smaller. An automatic C minimises the exact
/// leave-one-out error: one eigendecomposition gives every row's leverage at every C.
[[nodiscard]] RidgeFit solveFromRows(const ViewF& hidden, const Targets& targets, const RidgeOptions& options,
                                     const Control& control = {});

struct FoldedFit {
    Penalty penalty;
    MatrixD outputs; ///< With RidgeOptions::heldOut: each row's at that penalty, from the other folds.
};

/// The penalty with the least error on each of the options' folds, when the readout is fitted on the others. The rows
/// are the first of the targets'.
[[nodiscard]] FoldedFit fitByFolds(const ViewF& hidden, const Targets& targets, const RidgeOptions& options,
                                   const Control& control = {});

} // namespace hebb
