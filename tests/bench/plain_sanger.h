#pragma once

/// The peer of hebbianSteps: Sanger's rule as two plain loops, which the compiler vectorises for this very processor.
void plainSanger(float* weights, int nodes, int width, const float* samples, int count, float rate);
