#include "core/math/activation.h"

#include <algorithm>
#include <cmath>

namespace hebb {

double activationOf(Activation activation, double input) {
    switch (activation) {
    case Activation::Relu:
        return std::max(input, 0.0);
    case Activation::Sigmoid:
        return 1 / (1 + std::exp(-input));
    case Activation::Tanh:
        return std::tanh(input);
    case Activation::Sine:
        return std::sin(input);
    case Activation::Rbf:
        return std::exp(input);
    }
    return input;
}

bool invertible(Activation activation) {
    return activation != Activation::Sine && activation != Activation::Rbf;
}

double inverseActivation(Activation activation, double output) {
    if (activation == Activation::Sigmoid)
        return std::log(output / (1 - output));
    return activation == Activation::Tanh ? std::atanh(output) : output;
}

} // namespace hebb
