#include "ui/lessons/material/online_plasticity.h"

#include <cmath>

namespace hebb {

SigmoidNode trieschStep(SigmoidNode node, double response, const WeberTarget& target, double rate) {
    const double k = target.shape();
    const double scale = target.quantile(-std::expm1(-1.0));
    const double y = activationOf(Activation::Sigmoid, node.slope * response + node.bias);
    const double biasStep = rate * (1 - 2 * y + (1 - y) * (k - 1 - k * std::pow(y / scale, k)));
    return {node.slope + rate / node.slope + response * biasStep, node.bias + biasStep};
}

} // namespace hebb
