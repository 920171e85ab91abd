#pragma once

#include "core/layers/convolution.h"
#include "core/math/activation.h"
#include "core/math/matrix.h"

#include <span>
#include <vector>

namespace hebb {

/// Adds a weighted copy of an earlier layer's outputs to this layer's.
struct Skip {
    int from = 0; ///< The earlier layer.
    float weight = 1;
    std::vector<int> sources; ///< Per output of this layer: the output of that layer to add, or -1.
};

/// H = f(slope * S + bias), where S = X W' (dense), (X P') W' (factored) or squared distances from W's rows (RBF).
struct Layer {
    MatrixF basis;   ///< P, rank x inputs; empty in a dense layer.
    MatrixF weights; ///< W, nodes x (rank or inputs).
    VectorF slope;
    VectorF bias;
    Activation activation = Activation::Relu;
    std::vector<Skip> skips;                ///< Outputs past the layer's own nodes come from these alone.
    std::optional<Convolution> convolution; ///< With this, the nodes are filters on patches, and there are no skips.

    [[nodiscard]] Index inputs() const {
        if (convolution)
            return convolution->layout.image.values();
        return basis.size() > 0 ? basis.cols() : weights.cols();
    }
    [[nodiscard]] Index nodes() const { return weights.rows(); }
    [[nodiscard]] Index outputs() const {
        if (convolution)
            return std::ssize(convolution->outputs);
        return skips.empty() ? nodes() : Index(skips.front().sources.size());
    }
    [[nodiscard]] Index parameters() const { return basis.size() + weights.size() + slope.size() + bias.size(); }
};

/// A dense layer with slope 1 and bias 0.
[[nodiscard]] Layer layerOf(MatrixF weights, Activation activation);

/// S, N x nodes.
[[nodiscard]] MatrixF responses(const Layer& layer, const ViewF& inputs);

/// f(slope * S + bias), in place.
void activate(const Layer& layer, MatrixF& responses);

/// The outputs of the last of the layers, skips included; the inputs themselves if there are no layers.
[[nodiscard]] MatrixF forward(std::span<const Layer> layers, MatrixF inputs);

/// The weights of so many nodes on the layer's inputs, one node a row.
[[nodiscard]] MatrixF nodeWeights(const Layer& layer, Index first, Index count);

/// The layer with only these outputs, which are in ascending order. It turns dense if that is smaller.
[[nodiscard]] Layer keepOutputs(const Layer& layer, std::span<const int> outputs);

} // namespace hebb
