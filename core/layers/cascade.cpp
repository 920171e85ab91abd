#include "core/layers/cascade.h"

#include "core/math/kernels.h"

#include <algorithm>
#include <numeric>

namespace hebb {
namespace {

VectorF joined(const VectorF& first, const VectorF& second) {
    VectorF both(first.size() + second.size());
    both << first, second;
    return both;
}

VectorI asVector(const std::vector<int>& values) {
    return Eigen::Map<const VectorI>(values.data(), std::ssize(values));
}

std::vector<Ramp> rampsOf(const Cascade& wiring, const Layer& layer) {
    const VectorF slopes = joined(wiring.ancestorSlopes, layer.slope);
    const VectorF biases = joined(wiring.ancestorBiases, layer.bias);
    std::vector<Ramp> ramps(slopes.size());
    for (Index ramp = 0; ramp < slopes.size(); ++ramp)
        ramps[ramp] = {wiring.parents[ramp], wiring.columns[ramp], slopes[ramp], biases[ramp]};
    return ramps;
}

} // namespace

Layer cascadeLayer(std::span<const Ramp> ramps, std::span<const int> wanted, Index inputs, std::vector<Skip> skips) {
    std::vector<bool> needed(ramps.size());
    for (const int node : wanted)
        for (int ramp = ramps[node].parent; ramp >= 0 && !needed[ramp]; ramp = ramps[ramp].parent)
            needed[ramp] = true;
    std::vector<int> order;
    std::vector<int> places(ramps.size());
    for (int ramp = 0; ramp < std::ssize(ramps); ++ramp)
        if (needed[ramp]) {
            places[ramp] = int(order.size());
            order.push_back(ramp);
        }
    const auto ancestors = std::ssize(order);
    order.insert(order.end(), wanted.begin(), wanted.end());

    const auto wiring = std::make_shared<Cascade>();
    VectorF slopes(order.size());
    VectorF biases(order.size());
    for (Index place = 0; const int index : order) {
        const Ramp& ramp = ramps[index];
        wiring->parents.push_back(ramp.parent < 0 ? -1 : places[ramp.parent]);
        wiring->columns.push_back(ramp.input);
        slopes[place] = ramp.slope;
        biases[place++] = ramp.bias;
    }
    wiring->width = int(inputs);
    wiring->ancestorSlopes = slopes.head(ancestors);
    wiring->ancestorBiases = biases.head(ancestors);
    wiring->skips = std::move(skips);
    const auto nodes = std::ssize(wanted);
    return {MatrixF(nodes, 0), slopes.tail(nodes), biases.tail(nodes), Activation::Sigmoid, wiring};
}

MatrixF cascadeOutputs(const Layer& layer, const ViewF& inputs) {
    const auto& wiring = dynamic_cast<const Cascade&>(*layer.wiring);
    const VectorF slopes = joined(wiring.ancestorSlopes, layer.slope);
    const VectorF biases = joined(wiring.ancestorBiases, layer.bias);
    MatrixF outputs(inputs.rows(), layer.nodes());
    cascadeRows({inputs.data(), inputs.rows(), inputs.outerStride()},
                {slopes.size(), wiring.parents.data(), wiring.columns.data(), slopes.data(), biases.data()},
                layer.nodes(), outputs.data());
    return outputs;
}

MatrixF Cascade::nodeWeights(const Layer& layer, Index first, Index count) const {
    const std::vector<Ramp> ramps = rampsOf(*this, layer);
    MatrixF signs = MatrixF::Zero(count, width);
    for (Index place = 0; place < count; ++place)
        for (Index ramp = ancestorSlopes.size() + first + place; ramp >= 0; ramp = ramps[ramp].parent)
            signs(place, ramps[ramp].input) = ramps[ramp].slope < 0 ? -1 : 1;
    return signs;
}

MatrixF Cascade::responses(const Layer& layer, const ViewF& seen, Arithmetic /*arithmetic*/) const {
    return seen(Eigen::indexing::all, std::vector(columns.end() - layer.nodes(), columns.end()));
}

MatrixF Cascade::applyOwn(const Layer& layer, std::span<const MatrixF> values, Arithmetic /*arithmetic*/) const {
    return cascadeOutputs(layer, values.front());
}

Graph::Value Cascade::writeOwn(const Layer& layer, std::span<const Graph::Value> values, Graph& graph) const {
    // One more ramp, which is always 1, stands in for a missing parent.
    const auto one = std::ssize(columns);
    const Layer all{.slope = joined(joined(ancestorSlopes, layer.slope), VectorF::Zero(1)),
                    .bias = joined(joined(ancestorBiases, layer.bias), VectorF::Constant(1, 30)),
                    .activation = layer.activation};
    Graph::Shape seen(columns.begin(), columns.end());
    seen.push_back(0);
    const Graph::Value ramps = writeActivation(graph, all, graph.columns(values.front(), seen), {one + 1});
    Graph::Shape factors(layer.nodes());
    std::iota(factors.begin(), factors.end(), ancestorSlopes.size());
    Graph::Value product = graph.columns(ramps, factors);
    const auto hasParent = [&](Index ramp) { return ramp < one && parents[ramp] >= 0; };
    while (std::ranges::any_of(factors, hasParent)) {
        for (Index& ramp : factors)
            ramp = hasParent(ramp) ? parents[ramp] : one;
        product = graph.apply("Mul", {product, graph.columns(ramps, factors)});
    }
    return product;
}

Layer Cascade::keepOutputs(const Layer& layer, std::span<const int> outputs) const {
    std::vector<int> wanted(outputs.begin(), std::ranges::lower_bound(outputs, layer.nodes()));
    for (int& node : wanted)
        node += int(ancestorSlopes.size());
    return cascadeLayer(rampsOf(*this, layer), wanted, width, skipsInto(outputs));
}

NamedArrays Cascade::arrays(bool /*derived*/) const {
    NamedArrays all = skipArrays();
    all.insert(all.end(), {{"parents", asVector(parents)},
                           {"columns", asVector(columns)},
                           {"ancestor_slope", ancestorSlopes},
                           {"ancestor_bias", ancestorBiases}});
    return all;
}

void Cascade::read(Layer& layer, const ArrayReader& in, Index inputs, std::span<const Layer> earlier) {
    const auto wiring = std::make_shared<Cascade>();
    wiring->width = int(earlier.empty() ? inputs : earlier.front().inputs());
    wiring->ancestorSlopes = in.floats("ancestor_slope", 1, ArrayReader::anySize);
    const Index ancestors = wiring->ancestorSlopes.size();
    wiring->ancestorBiases = in.floats("ancestor_bias", 1, ancestors);
    const VectorI seen = in.indices("columns", 1, ArrayReader::anySize, 0, wiring->width);
    const VectorI from = in.indices("parents", 1, seen.size(), -1, ancestors);
    in.require(seen.size() >= ancestors, "columns", "is too short");
    wiring->columns.assign(seen.begin(), seen.end());
    wiring->parents.assign(from.begin(), from.end());
    std::vector<int> depths;
    for (const int parent : from) {
        in.require(parent < std::ssize(depths), "parents", "is out of order");
        depths.push_back(parent < 0 ? 1 : depths[parent] + 1);
        in.require(depths.back() <= deepest, "parents", "nests too deeply");
    }
    in.require(layer.activation == Activation::Sigmoid, "activation", "does not suit this layer");
    layer.weights.resize(seen.size() - ancestors, 0);
    wiring->readSkips(in, layer.nodes(), wiring->width, earlier);
    layer.wiring = wiring;
}

} // namespace hebb
