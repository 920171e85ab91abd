#include "core/layers/layer.h"

#include "core/layers/dense.h"
#include "core/math/kernels.h"
#include "core/math/products.h"

#include <array>

namespace hebb {

MatrixF Wiring::nodeWeights(const Layer& layer, Index first, Index count) const {
    return layer.weights.middleRows(first, count);
}

MatrixF Wiring::responses(const Layer& layer, const ViewF& seen, Arithmetic arithmetic) const {
    return timesTransposed(seen, layer.weights, arithmetic);
}

Layer layerOf(MatrixF weights, Activation activation) {
    const Index nodes = weights.rows();
    return {std::move(weights), VectorF::Ones(nodes), VectorF::Zero(nodes), activation, std::make_shared<Dense>()};
}

MatrixF responses(const Layer& layer, const ViewF& seen) {
    return layer.wiring->responses(layer, seen, Arithmetic::Plain);
}

MatrixF nodeWeights(const Layer& layer, Index first, Index count) {
    return layer.wiring->nodeWeights(layer, first, count);
}

Layer keepOutputs(const Layer& layer, std::span<const int> outputs) {
    return layer.wiring->keepOutputs(layer, outputs);
}

Layer keepNodes(const Layer& layer, const std::vector<int>& nodes, std::shared_ptr<const Wiring> wiring) {
    return {layer.weights(nodes, Eigen::indexing::all), layer.slope(nodes), layer.bias(nodes), layer.activation,
            std::move(wiring)};
}

void activate(const Layer& layer, MatrixF& responses) {
    for (Index row = 0; row < responses.rows(); ++row)
        activateRow(responses.row(row).data(), layer.slope.data(), layer.bias.data(), responses.cols(),
                    layer.activation);
}

Graph::Value writeActivation(Graph& graph, const Layer& layer, const Graph::Value& responses,
                             const Graph::Shape& shape) {
    constexpr std::array operations{"Relu", "Sigmoid", "Tanh", "Sin", "Exp"};
    const Graph::Value scaled = graph.apply("Mul", {responses, graph.constant(layer.slope, shape)});
    Graph::Value argument = graph.apply("Add", {scaled, graph.constant(layer.bias, shape)});
    if (layer.activation == Activation::Sine)
        argument = graph.apply(
            "Clip", {argument, graph.scalar(-farthestSine, Graph::Float), graph.scalar(farthestSine, Graph::Float)});
    return graph.apply(operations[size_t(layer.activation)], {argument});
}

MatrixF forward(std::span<const Layer> layers, MatrixF inputs, Arithmetic arithmetic) {
    std::vector<MatrixF> values;
    values.reserve(layers.size() + 1);
    values.push_back(std::move(inputs));
    for (const Layer& layer : layers)
        values.push_back(layer.wiring->apply(layer, {layers.first(values.size() - 1), values}, arithmetic));
    return std::move(values.back());
}

RowSource outputsOf(std::span<const Layer> layers, const RowSource& inputs) {
    return {inputs.rows, layers.empty() ? inputs.columns : layers.back().outputs(),
            [layers, inputs](Index first, Index count, Arithmetic arithmetic) {
                return forward(layers, inputs.read(first, count, arithmetic), arithmetic);
            }};
}

Graph::Value writeLayers(Graph& graph, std::span<const Layer> layers, Graph::Value inputs) {
    std::vector<Graph::Value> values{std::move(inputs)};
    for (const Layer& layer : layers)
        values.push_back(layer.wiring->write(layer, {layers.first(values.size() - 1), values}, graph));
    return values.back();
}

} // namespace hebb
