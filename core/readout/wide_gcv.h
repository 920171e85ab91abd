#pragma once

#include "core/readout/moments.h"
#include "core/readout/penalty_search.h"

#include <optional>

namespace hebb {

struct WideSolution {
    MatrixD beta;
    Penalty penalty;
    double freedom = 0; ///< The trace of the hat matrix, without the intercept.
};

/// Ridge with lambda chosen by generalised cross-validation, for thousands of nodes. It takes two Cholesky factors as a
/// rule, where the exact search takes a reduction that costs as much as twenty. Nothing if H'H will not factorise.
[[nodiscard]] std::optional<WideSolution> solveWideByGcv(const NormalEquations& equations, const Moments& moments,
                                                         const std::vector<int>& nodes, bool classes,
                                                         const Control& control = {});

} // namespace hebb
