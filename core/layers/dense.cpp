#include "core/layers/dense.h"

#include "core/data/dataset.h"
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

std::vector<Skip> readSkips(const ArrayReader& in, Index nodes, Index inputs, std::span<const Layer> earlier) {
    const VectorI from =
        in.indices("skip_from", 1, ArrayReader::anySize, earlier.empty() ? -1 : 0, std::ssize(earlier));
    const VectorF weights = in.floats("skip_weight", 1, from.size());
    const MatrixI sources = in.indices("skip_sources", from.size(), ArrayReader::anySize, -1, 1 << 30);
    std::vector<Skip> skips;
    for (Index k = 0; k < from.size(); ++k) {
        in.require(sources.cols() >= nodes &&
                       (sources.row(k).array() < (from[k] < 0 ? inputs : earlier[from[k]].outputs())).all(),
                   "skip_sources", "does not fit the layers that it joins");
        skips.push_back({from[k], weights[k], {sources.row(k).begin(), sources.row(k).end()}});
    }
    return skips;
}

} // namespace

Index Dense::inputs(const Layer& layer) const {
    return basis.size() > 0 ? basis.cols() : layer.weights.cols();
}

Index Dense::outputs(const Layer& layer) const {
    return skips.empty() ? layer.nodes() : std::ssize(skips.front().sources);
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

void addSkips(const std::vector<Skip>& skips, std::span<const MatrixF> values, MatrixF& outputs) {
    if (!skips.empty() && std::ssize(skips.front().sources) > outputs.cols())
        outputs.conservativeResizeLike(MatrixF::Zero(outputs.rows(), std::ssize(skips.front().sources)));
    for (const Skip& skip : skips)
        for (Index row = 0; row < outputs.rows(); ++row)
            for (Index output = 0; output < outputs.cols(); ++output)
                if (const int source = skip.sources[output]; source >= 0)
                    outputs(row, output) += skip.weight * values[skip.from + 1](row, source);
}

MatrixF Dense::apply(const Layer& layer, Signals<MatrixF> before, Arithmetic arithmetic) const {
    MatrixF result = responses(layer, before.values.back(), arithmetic);
    activate(layer, result);
    addSkips(skips, before.values, result);
    return result;
}

Graph::Value Dense::write(const Layer& layer, Signals<Graph::Value> before, Graph& graph) const {
    std::vector<Graph::Value> terms;
    if (layer.nodes() > 0) { // Pruning may leave only what the skips bring.
        const Graph::Value own =
            writeActivation(graph, layer, writeResponses(graph, layer, basis, before.values.back()), {layer.nodes()});
        const Index beside = layer.outputs() - layer.nodes();
        terms.push_back(beside > 0 ? graph.apply("Pad", {own, graph.integers({0, 0, 0, beside})}) : own);
    }
    for (const Skip& skip : skips) {
        Graph::Shape sources;
        MatrixF weights(1, layer.outputs());
        for (const int source : skip.sources) {
            weights(0, std::ssize(sources)) = source < 0 ? 0 : skip.weight;
            sources.push_back(std::max(source, 0));
        }
        terms.push_back(
            graph.apply("Mul", {graph.columns(before.values[skip.from + 1], sources), graph.constant(weights)}));
    }
    return terms.size() == 1 ? terms.front() : graph.apply("Sum", terms);
}

Layer Dense::keepOutputs(const Layer& layer, std::span<const int> outputs) const {
    const auto wiring = std::make_shared<Dense>();
    Layer kept = keepNodes(layer, {outputs.begin(), std::ranges::lower_bound(outputs, layer.nodes())}, wiring);
    for (const Skip& skip : skips) {
        wiring->skips.push_back({.from = skip.from, .weight = skip.weight});
        for (const int output : outputs)
            wiring->skips.back().sources.push_back(skip.sources[output]);
    }
    if (basis.size() > 0 && kept.nodes() * basis.cols() <= basis.size() + kept.weights.size())
        kept.weights = nodeWeights(kept, 0, kept.nodes());
    else
        wiring->basis = basis;
    return kept;
}

NamedArrays Dense::arrays(bool /*derived*/) const {
    NamedArrays all;
    if (basis.size() > 0)
        all.push_back({"basis", basis});
    if (skips.empty())
        return all;
    VectorI from(skips.size());
    VectorF weights(from.size());
    MatrixI sources(from.size(), skips.front().sources.size());
    for (Index k = 0; k < from.size(); ++k) {
        from[k] = skips[k].from;
        weights[k] = skips[k].weight;
        std::ranges::copy(skips[k].sources, sources.row(k).begin());
    }
    all.insert(all.end(), {{"skip_from", from}, {"skip_weight", weights}, {"skip_sources", sources}});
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
    if (in.has("skip_from"))
        wiring->skips = readSkips(in, layer.nodes(), inputs, earlier);
    layer.wiring = wiring;
}

Layer withDirectLinks(const Layer& layer, int nodes) {
    Layer linked = keepOutputs(layer, rowRange(0, nodes));
    const auto wiring = std::make_shared<Dense>(dynamic_cast<const Dense&>(*linked.wiring));
    wiring->skips = {{.from = -1, .sources = rowRange(-nodes, int(layer.inputs()))}};
    std::fill_n(wiring->skips.front().sources.begin(), nodes, -1);
    linked.wiring = wiring;
    return linked;
}

} // namespace hebb
