#pragma once

/// The peer of HebbianRule::update: Sanger's rule as two plain loops, which the compiler vectorises for this very
/// processor.
void plainSanger(float* weights, int nodes, int width, const float* samples, int count, float rate);
