#include "tests/bench/plain_sanger.h"

#include <algorithm>
#include <vector>

void plainSanger(float* weights, int nodes, int width, const float* samples, int count, float rate) {
    std::vector<float> residual(width);
    for (const float* x = samples; count > 0; --count, x += width) {
        float* __restrict r = residual.data();
        std::copy_n(x, width, r);
        float* __restrict w = weights;
        for (int node = 0; node < nodes; ++node, w += width) {
            float y = 0;
            for (int i = 0; i < width; ++i)
                y += w[i] * x[i];
            for (int i = 0; i < width; ++i) {
                r[i] -= y * w[i];
                w[i] += rate * y * r[i];
            }
        }
    }
}
