#pragma once

#include "core/layers/patches.h"

#include <span>

namespace hebb {

struct Layer;

/// Makes a layer's nodes filters that slide over an image. Each responds to every normalised patch; its activations are
/// averaged under a grid of overlapping triangular windows, and the signed square roots of those are the outputs.
/// A filter's weights sum to zero, so a patch's mean need not be taken off.
struct Convolution {
    PatchLayout layout;
    int grid = 1;
    /// In the last of a model's convolutions: the outputs are the mean of those for the image and its mirror image.
    bool mirror = false;
    std::vector<int> outputs; ///< In ascending order, cell * filters + filter of each. Cells run row by row.
};

/// A window falls to zero so many cells from its centre.
inline constexpr double windowReach = 1.25;

/// grid x positions: the windows along one side. Each sums to 1.
[[nodiscard]] MatrixF poolingWindows(int grid, int positions);

/// The convolutions that a list of layers starts with. None comes later.
[[nodiscard]] std::span<const Layer> convolutionsOf(std::span<const Layer> layers);

/// The outputs of the last of some convolutions, each of which takes the cells of the one before as its pixels.
/// An image is a row, and its bits do not depend on the other rows.
[[nodiscard]] MatrixF convolve(std::span<const Layer> convolutions, const ViewF& images);

/// filters x positions: the activations of one image, before pooling.
[[nodiscard]] MatrixF featureMaps(const Layer& layer, const VectorF& image);

/// The layer with only these of its outputs, and without the filters that none of them needs.
[[nodiscard]] Layer keepPooledOutputs(const Layer& layer, std::span<const int> outputs);

} // namespace hebb
