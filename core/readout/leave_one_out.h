#pragma once

#include "core/readout/ridge.h"

namespace hebb {

/// Ridge with all of H at hand, in primal or dual form, whichever is smaller. An automatic C minimises the exact
/// leave-one-out error: one eigendecomposition gives every row's leverage at every C.
[[nodiscard]] RidgeFit solveFromRows(const ViewF& hidden, const Targets& targets, const RidgeOptions& options,
                                     const Control& control = {});

} // namespace hebb
