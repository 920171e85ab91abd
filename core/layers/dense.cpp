#include "core/layers/dense.h"

#include "core/math/products.h"

#include <algorithm>

namespace hebb {
namespace {

/// Summed in order, so that it does not depend on where the row lies in memory.
float squaredLength(const float* values, Index count) {
    double sum = 0;
    for (Index index = 0; index < count; ++index)
        sum += double(values[index]) * values[index];
    return float(sum);
}

Graph::Value writeResponses(Graph& graph, const Layer& layer, const MatrixF& basis, const Graph::Value& inputs) {
    const auto product = [&graph](const Graph::Value& rows, const MatrixF& weights) {
        return graph.apply("MatMul", {rows, graph.constant(MatrixF(weights.transpose()))});
    };
    if (layer.activation != Activation::Rbf)
        return product(basis.size() > 0 ? product(inputs, basis) : inputs, layer.weights);
    const Graph::Value centres = graph.constant(MatrixF(layer.weights.rowwise().squaredNorm().transpose()));
    return graph.apply("Add", {graph.apply("Add", {centres, product(inputs, -2 * layer.weights)}),
                               graph.apply("ReduceSumSquare", {inputs}, {{"axes", {1}}})});
}

} // namespace

Index Dense::inputs(const Layer& layer) const {
    return basis.size() > 0 ? basis.cols() : layer.weights.cols();
}

MatrixF Dense::nodeWeights(const Layer& layer, Index first, Index count) const {
    if (basis.size() == 0)
        return layer.weights.middleRows(first, count);
    return times(layer.weights.middleRows(first, count), basis);
}

MatrixF Dense::responses(const Layer& layer, const ViewF& seen, Arithmetic arithmetic) const {
    if (basis.size() > 0)
        return timesTransposed(timesTransposed(seen, basis, arithmetic), layer.weights, arithmetic);
    MatrixF result = timesTransposed(seen, layer.weights, arithmetic);
    if (layer.activation == Activation::Rbf) {
        const VectorF centres = layer.weights.rowwise().squaredNorm().transpose();
        for (Index row = 0; row < result.rows(); ++row)
            result.row(row) =
                (centres - 2 * result.row(row)).array() + squaredLength(seen.row(row).data(), seen.cols());
    }
    return result;
}

MatrixF Dense::applyOwn(const Layer& layer, std::span<const MatrixF> values, Arithmetic arithmetic) const {
    MatrixF result = responses(layer, values.back(), arithmetic);
    activate(layer, result);
    return result;
}

Graph::Value Dense::writeOwn(const Layer& layer, std::span<const Graph::Value> values, Graph& graph) const {
    return writeActivation(graph, layer, writeResponses(graph, layer, basis, values.back()), {layer.nodes()});
}

Layer Dense::keepOutputs(const Layer& layer, std::span<const int> outputs) const {
    const auto wiring = std::make_shared<Dense>();
    Layer kept = keepNodes(layer, {outputs.begin(), std::ranges::lower_bound(outputs, layer.nodes())}, wiring);
    wiring->skips = skipsInto(outputs);
    if (basis.size() > 0 && kept.nodes() * basis.cols() <= basis.size() + kept.weights.size())
        kept.weights = nodeWeights(kept, 0, kept.nodes());
    else
        wiring->basis = basis;
    return kept;
}

NamedArrays Dense::arrays(bool /*derived*/) const {
    NamedArrays all = skipArrays();
    if (basis.size() > 0)
        all.push_back({"basis", basis});
    return all;
}

void Dense::read(Layer& layer, const ArrayReader& in, Index inputs, std::span<const Layer> earlier) {
    const auto wiring = std::make_shared<Dense>();
    if (in.has("basis")) {
        wiring->basis = in.floats("basis", ArrayReader::anySize, inputs);
        in.require(wiring->basis.rows() > 0 && layer.activation != Activation::Rbf, "basis",
                   "does not suit this layer");
    }
    layer.weights = in.floats("weights", ArrayReader::anySize, in.has("basis") ? wiring->basis.rows() : inputs);
    wiring->readSkips(in, layer.nodes(), earlier.empty() ? inputs : earlier.front().inputs(), earlier);
    layer.wiring = wiring;
}

} // namespace hebb
