#pragma once

#include "core/math/matrix.h"

#include <functional>
#include <vector>

namespace hebb {

/// A penalty lambda = 1/C, and the error estimated for it.
struct Penalty {
    double lambda = 0;
    double error = 0;
};

/// The estimated error at each of several penalties; infinite where there is no estimate.
using PenaltyErrors = std::function<std::vector<double>(const std::vector<double>& lambdas)>;

/// The best of a grid of C or, without one, of lambda from 1e6 down to 1e-12 of the Gram matrix's mean eigenvalue (1e-5
/// if it was formed in float): by decades, then by quarters around the best. Near ties go to the larger penalty.
[[nodiscard]] Penalty searchPenalty(const std::vector<double>& gridOfC, double meanEigenvalue, bool precise,
                                    const PenaltyErrors& errors);

/// The smallest eigenvalue that stands above rounding.
[[nodiscard]] double noiseFloor(double meanEigenvalue, bool precise);

/// How much the squared error of each output counts, given Y'Y: classes all the same, numbers by their own spread.
[[nodiscard]] VectorD outputWeights(const VectorD& yy, bool classes);

} // namespace hebb
