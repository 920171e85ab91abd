#pragma once

#include "core/layers/layer.h"

namespace hebb {

/// Adds a weighted copy of an earlier layer's outputs to this layer's.
struct Skip {
    int from = 0; ///< The earlier layer, or -1 for the network's inputs.
    float weight = 1;
    std::vector<int> sources; ///< Per output of this layer: the output of that layer to add, or -1.
};

/// Adds what the skips bring to a layer's own outputs, and widens those if need be. `values` is as in Signals.
void addSkips(const std::vector<Skip>& skips, std::span<const MatrixF> values, MatrixF& outputs);

/// Every node sees every input: S = X W', or (X P') W' with a basis P. RBF nodes respond with the squared distance from
/// their row of W.
class Dense final : public Wiring {
public:
    MatrixF basis;           ///< P, rank x inputs, or empty.
    std::vector<Skip> skips; ///< Outputs past the layer's own nodes come from these alone.

    /// Reads the weights and the wiring of a layer on so many inputs.
    static void read(Layer& layer, const ArrayReader& in, Index inputs, std::span<const Layer> earlier);

    [[nodiscard]] Index inputs(const Layer& layer) const override;
    [[nodiscard]] Index outputs(const Layer& layer) const override;
    [[nodiscard]] Index parameters() const override { return basis.size(); }
    [[nodiscard]] MatrixF nodeWeights(const Layer& layer, Index first, Index count) const override;
    [[nodiscard]] MatrixF responses(const Layer& layer, const ViewF& seen, Arithmetic arithmetic) const override;
    [[nodiscard]] MatrixF apply(const Layer& layer, Signals<MatrixF> before, Arithmetic arithmetic) const override;
    [[nodiscard]] Graph::Value write(const Layer& layer, Signals<Graph::Value> before, Graph& graph) const override;
    /// The basis is multiplied in if that leaves fewer numbers.
    [[nodiscard]] Layer keepOutputs(const Layer& layer, std::span<const int> outputs) const override;
    [[nodiscard]] NamedArrays arrays(bool derived) const override;
};

/// A first dense layer cut to so many nodes, with the inputs themselves beside their outputs.
[[nodiscard]] Layer withDirectLinks(const Layer& layer, int nodes);

} // namespace hebb
