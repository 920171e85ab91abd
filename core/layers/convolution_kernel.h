#pragma once

#include "core/math/activation.h"

#include <cstddef>
#include <vector>

namespace hebb {

/// A convolution, laid out for the vector kernel. It works through an image one row of patches and one panel of filters
/// at a time, from the pixels themselves to the pooled sums, so that all it touches stays in the nearest cache.
struct ConvolutionPlan {
    static constexpr int panel = 32; ///< Filters.
    static constexpr int slack = 16; ///< Floats that may be read past the end of an image.

    int lineValues = 0; ///< In a row of the image.
    int runValues = 0;  ///< In a row of a patch.
    int stepValues = 0; ///< From one patch to the next along a row.
    int patch = 0;
    int stride = 0;
    int across = 0;
    int down = 0;
    int grid = 0;
    int filters = 0;
    int paddedFilters = 0; ///< A whole number of panels.
    float contrastFloor = 0;
    Activation activation = Activation::Relu;
    const float* weights = nullptr; ///< Panels x patch values x panel.
    const float* slope = nullptr;
    const float* bias = nullptr;

    /// The positions that a window covers, with its weights from the first of them on.
    struct Window {
        int first = 0;
        std::vector<float> weights;
    };
    std::vector<Window> windowsAcross;
    std::vector<Window> windowsDown;

    [[nodiscard]] std::size_t scratchSize() const {
        return std::size_t(across + slack) * (panel + 1) + 4 * std::size_t(lineValues + 2 * slack);
    }
};

/// Writes the cells x paddedFilters outputs of one image.
void convolveImage(const ConvolutionPlan& plan, const float* image, float* scratch, float* outputs);

} // namespace hebb
