#pragma once

#include "core/math/matrix.h"

namespace hebb {

/// How C was chosen. A blend is of several readouts, each with its own C, and its class scores are logits.
enum class PenaltyChoice { Unrecorded, LeaveOneOut, Gcv, Folds, Blend };

/// Y = H beta + intercept.
struct Readout {
    MatrixD weights; ///< beta, nodes x outputs.
    VectorD intercept;
    double C = 0; ///< The regularisation that it was fitted with: the penalty is |beta|^2 / C.
    PenaltyChoice choice = PenaltyChoice::Unrecorded; ///< So it stays if C was given.
};

[[nodiscard]] MatrixD outputsOf(const Readout& readout, const ViewF& hidden);

} // namespace hebb
