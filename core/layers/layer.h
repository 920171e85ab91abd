#pragma once

#include "core/data/row_source.h"
#include "core/data/schema.h"
#include "core/layers/graph.h"
#include "core/layers/named_arrays.h"
#include "core/math/activation.h"

#include <memory>
#include <span>

namespace hebb {

struct Layer;

/// What has flowed through the layers before one. It serves numbers and the values of a graph alike.
template <class Value>
struct Signals {
    std::span<const Layer> layers;
    std::span<const Value> values; ///< The network's inputs, then the outputs of each of those layers.
};

/// How a layer's nodes are joined to its inputs and outputs. It never changes, so copies of a layer share it.
class Wiring {
public:
    virtual ~Wiring() = default;

    [[nodiscard]] virtual Index inputs(const Layer& layer) const = 0;
    [[nodiscard]] virtual Index outputs(const Layer& layer) const = 0;
    /// The learned numbers that it holds itself.
    [[nodiscard]] virtual Index parameters() const { return 0; }
    /// The node that an output comes from.
    [[nodiscard]] virtual Index nodeOf(const Layer&, Index output) const { return output; }
    /// The shape of what a node sees, if that is a patch of an image and not all the inputs.
    [[nodiscard]] virtual std::optional<ImageShape> patch() const { return std::nullopt; }

    /// The weights of so many nodes on what they see, one node a row.
    [[nodiscard]] virtual MatrixF nodeWeights(const Layer& layer, Index first, Index count) const;
    /// S, N x nodes, for N rows of what the nodes see.
    [[nodiscard]] virtual MatrixF responses(const Layer& layer, const ViewF& seen, Arithmetic arithmetic) const;
    /// The layer's outputs, as numbers or as steps of a graph.
    [[nodiscard]] virtual MatrixF apply(const Layer& layer, Signals<MatrixF> before, Arithmetic arithmetic) const = 0;
    [[nodiscard]] virtual Graph::Value write(const Layer& layer, Signals<Graph::Value> before, Graph& graph) const = 0;

    [[nodiscard]] virtual Layer keepOutputs(const Layer& layer, std::span<const int> outputs) const = 0;

    /// What a model file keeps of it and, with `derived`, what follows from that but other programs cannot know.
    [[nodiscard]] virtual NamedArrays arrays(bool derived) const = 0;
};

/// Nodes with the outputs f(slope * s + bias), where the wiring makes the responses s from the weights.
struct Layer {
    MatrixF weights; ///< One node a row.
    VectorF slope;
    VectorF bias;
    Activation activation = Activation::Relu;
    std::shared_ptr<const Wiring> wiring;

    [[nodiscard]] Index nodes() const { return weights.rows(); }
    [[nodiscard]] Index inputs() const { return wiring->inputs(*this); }
    [[nodiscard]] Index outputs() const { return wiring->outputs(*this); }
    [[nodiscard]] Index parameters() const {
        return weights.size() + slope.size() + bias.size() + wiring->parameters();
    }
};

/// A dense layer with slope 1 and bias 0.
[[nodiscard]] Layer layerOf(MatrixF weights, Activation activation);

// These three are the wiring's.
[[nodiscard]] MatrixF responses(const Layer& layer, const ViewF& seen);
[[nodiscard]] MatrixF nodeWeights(const Layer& layer, Index first, Index count);
/// The layer with only these outputs, which are in ascending order, and without the nodes that none of them needs.
[[nodiscard]] Layer keepOutputs(const Layer& layer, std::span<const int> outputs);

/// The layer with only these nodes, under another wiring.
[[nodiscard]] Layer keepNodes(const Layer& layer, const std::vector<int>& nodes, std::shared_ptr<const Wiring> wiring);

/// f(slope * S + bias), in place.
void activate(const Layer& layer, MatrixF& responses);
/// The same in a graph. `shape` is that of the slopes and biases, which must broadcast over the responses.
[[nodiscard]] Graph::Value writeActivation(Graph& graph, const Layer& layer, const Graph::Value& responses,
                                           const Graph::Shape& shape);

/// The outputs of the last of the layers; the inputs themselves if there are no layers.
[[nodiscard]] MatrixF forward(std::span<const Layer> layers, MatrixF inputs, Arithmetic arithmetic = Arithmetic::Plain);
/// The same, on demand. The layers must outlive the source.
[[nodiscard]] RowSource outputsOf(std::span<const Layer> layers, const RowSource& inputs);
/// The same in a graph.
[[nodiscard]] Graph::Value writeLayers(Graph& graph, std::span<const Layer> layers, Graph::Value inputs);

} // namespace hebb
