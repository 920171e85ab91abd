#pragma once

#include "core/layers/skips.h"

namespace hebb {

/// Every node sees every input: S = X W', or (X P') W' with a basis P. RBF nodes respond with the squared distance from
/// their row of W.
class Dense final : public SkipWiring {
public:
    MatrixF basis; ///< P, rank x inputs, or empty.

    /// Reads the weights and the wiring of a layer on so many inputs.
    static void read(Layer& layer, const ArrayReader& in, Index inputs, std::span<const Layer> earlier);

    [[nodiscard]] Index inputs(const Layer& layer) const override;
    [[nodiscard]] std::shared_ptr<SkipWiring> copy() const override { return std::make_shared<Dense>(*this); }
    [[nodiscard]] Index parameters() const override { return basis.size(); }
    [[nodiscard]] MatrixF nodeWeights(const Layer& layer, Index first, Index count) const override;
    [[nodiscard]] MatrixF responses(const Layer& layer, const ViewF& seen, Arithmetic arithmetic) const override;
    /// The basis is multiplied in if that leaves fewer numbers.
    [[nodiscard]] Layer keepOutputs(const Layer& layer, std::span<const int> outputs) const override;
    [[nodiscard]] NamedArrays arrays(bool derived) const override;

private:
    [[nodiscard]] MatrixF applyOwn(const Layer& layer, std::span<const MatrixF> values,
                                   Arithmetic arithmetic) const override;
    [[nodiscard]] Graph::Value writeOwn(const Layer& layer, std::span<const Graph::Value> values,
                                        Graph& graph) const override;
};

} // namespace hebb
