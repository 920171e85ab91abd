#pragma once

#include "core/layers/plasticity.h"

// Triesch's (2005) intrinsic plasticity: gradient descent, a sample at a time, on the Kullback-Leibler divergence of a
// sigmoid node's outputs from a target. His target is the exponential, which is the Weibull of shape 1.
namespace hebb {

/// y = sigmoid(slope * s + bias).
struct SigmoidNode {
    double slope = 1;
    double bias = 0;
};

/// The node after one step up the gradient of ln(dy/ds) + ln p(y), where p has shape k and scale m:
/// db = rate (1 - 2y + (1 - y)(k - 1 - k (y/m)^k)) and da = rate / a + s db.
[[nodiscard]] SigmoidNode trieschStep(SigmoidNode node, double response, const WeberTarget& target, double rate);

} // namespace hebb
