#pragma once

#include "core/layers/skips.h"

namespace hebb {

/// A sigmoid of one input, multiplied by an earlier ramp's value if it has a parent.
struct Ramp {
    int parent = -1;
    int input = 0;
    float slope = 1;
    float bias = 0;
};

/// Each node is a Ramp on one of the network's inputs, wherever the layer stands. With its ancestors it is a soft "this
/// input is high, and that one low". A node has no weights.
class Cascade final : public SkipWiring {
public:
    static constexpr int deepest = 8; ///< Ramps in one product.

    int width = 0; ///< Of the network's inputs.
    /// Per ramp: first the ancestors, each after its own parent, and then the layer's nodes.
    std::vector<int> parents;
    std::vector<int> columns;
    VectorF ancestorSlopes;
    VectorF ancestorBiases;

    static void read(Layer& layer, const ArrayReader& in, Index inputs, std::span<const Layer> earlier);

    [[nodiscard]] Index inputs(const Layer&) const override { return width; }
    [[nodiscard]] bool seesLayerBefore() const override { return false; }
    [[nodiscard]] Index parameters() const override { return 2 * ancestorSlopes.size(); }
    [[nodiscard]] std::shared_ptr<SkipWiring> copy() const override { return std::make_shared<Cascade>(*this); }
    /// +1 on the inputs that a node wants high, and -1 on those that it wants low.
    [[nodiscard]] MatrixF nodeWeights(const Layer& layer, Index first, Index count) const override;
    [[nodiscard]] MatrixF responses(const Layer& layer, const ViewF& seen, Arithmetic arithmetic) const override;
    [[nodiscard]] Layer keepOutputs(const Layer& layer, std::span<const int> outputs) const override;
    [[nodiscard]] NamedArrays arrays(bool derived) const override;

private:
    [[nodiscard]] MatrixF applyOwn(const Layer& layer, std::span<const MatrixF> values,
                                   Arithmetic arithmetic) const override;
    [[nodiscard]] Graph::Value writeOwn(const Layer& layer, std::span<const Graph::Value> values,
                                        Graph& graph) const override;
};

/// The layer whose nodes are the wanted ramps, on so many inputs. Parents come before their children in `ramps`.
[[nodiscard]] Layer cascadeLayer(std::span<const Ramp> ramps, std::span<const int> wanted, Index inputs,
                                 std::vector<Skip> skips = {});

/// Its nodes' outputs for these rows of the network's inputs.
[[nodiscard]] MatrixF cascadeOutputs(const Layer& layer, const ViewF& inputs);

} // namespace hebb
