#pragma once

namespace hebb {

/// An RBF node is the exponential of its (negatively sloped) squared distance from a centre.
enum class Activation { Relu, Sigmoid, Tanh, Sine, Rbf };

/// A sine's argument is clamped to the range in which the vector routine is valid.
inline constexpr float farthestSine = 39000;

[[nodiscard]] double activationOf(Activation activation, double input);

/// Whether f has an inverse on (0, 1), as plasticity needs.
[[nodiscard]] bool invertible(Activation activation);
[[nodiscard]] double inverseActivation(Activation activation, double output);

} // namespace hebb
