#pragma once

#include "core/base/control.h"
#include "core/layers/layer.h"
#include "core/math/random.h"

// Intrinsic plasticity (Algorithm 2 of Chen et al.): each node's slope and bias are fitted so that its outputs follow a
// Weber (Weibull) distribution.
namespace hebb {

/// A few thousand rows estimate two numbers well enough.
inline constexpr Index plasticityRows = 2048;

/// The distribution that N outputs are fitted to: Weibull, scaled so that the largest of N quantiles is 1 / 1.001.
class WeberTarget {
public:
    WeberTarget(double shape, Index count);

    [[nodiscard]] double shape() const { return m_shape; }
    [[nodiscard]] double quantile(double probability) const;
    [[nodiscard]] double cumulative(double output) const;
    /// The N targets, in ascending order.
    [[nodiscard]] VectorD targets() const;
    /// The Kolmogorov-Smirnov distance of outputs, in ascending order, from this distribution.
    [[nodiscard]] double distance(std::span<const double> sortedOutputs) const;

private:
    double m_shape;
    Index m_count;
    double m_scale = 1;
};

/// nodes x N: each node's responses in ascending order.
[[nodiscard]] MatrixF sortedResponses(const ViewF& responses, const Control& control = {});

/// Sets each node's slope a and bias b to the least-squares fit of a s + b to f^-1(t), given the sorted responses s.
/// A constant node gets a = 0.
void fitPlasticity(Layer& layer, const ViewF& sorted, double shape);

/// Plasticity bends every node at the same place along its direction, and on few inputs the nodes are then all alike.
/// This moves the bend of each node from `first` on to a random one of its sorted responses. Its target moves with it:
/// it becomes f(f^-1(t) + shift). Returns the shifts of the biases.
VectorF spreadBends(Layer& layer, const ViewF& sorted, Index first, const Random& random);

} // namespace hebb
