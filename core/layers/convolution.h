#pragma once

#include "core/layers/layer.h"
#include "core/layers/patches.h"

namespace hebb {

/// Makes a layer's nodes filters that slide over an image. Each responds to every normalised patch; its activations are
/// averaged under a grid of overlapping triangular windows, and the signed square roots of those are the outputs.
/// A filter's weights sum to zero, so a patch's mean need not be taken off. An image is a row, and its bits do not
/// depend on the other rows.
class Convolution final : public Wiring {
public:
    static constexpr int widestStride = 1000;
    static constexpr int finestGrid = 100;
    /// A window falls to zero so many cells from its centre.
    static constexpr double windowReach = 1.25;

    PatchLayout layout;
    int grid = 1;
    /// In the last of a model's convolutions: the outputs are the mean of those for the image and its mirror image.
    bool mirror = false;
    std::vector<int> kept; ///< In ascending order, cell * filters + filter of each output. Cells run row by row.

    /// Reads the filters and the wiring of a layer on so many inputs.
    static void read(Layer& layer, const ArrayReader& in, Index inputs, std::span<const Layer> earlier);

    [[nodiscard]] Index inputs(const Layer&) const override { return layout.image.values(); }
    [[nodiscard]] Index outputs(const Layer&) const override { return std::ssize(kept); }
    [[nodiscard]] Index nodeOf(const Layer& layer, Index output) const override { return kept[output] % layer.nodes(); }
    [[nodiscard]] std::optional<ImageShape> patch() const override { return layout.patchShape(); }
    [[nodiscard]] MatrixF apply(const Layer& layer, Signals<MatrixF> before, Arithmetic arithmetic) const override;
    [[nodiscard]] Graph::Value write(const Layer& layer, Signals<Graph::Value> before, Graph& graph) const override;
    [[nodiscard]] Layer keepOutputs(const Layer& layer, std::span<const int> outputs) const override;
    [[nodiscard]] NamedArrays arrays(bool derived) const override;
};

/// Where the patches of a layer that has some lie.
[[nodiscard]] const PatchLayout& layoutOf(const Layer& layer);

/// filters x positions: the activations of one image in such a layer, before pooling.
[[nodiscard]] MatrixF featureMaps(const Layer& layer, const VectorF& image);

} // namespace hebb
