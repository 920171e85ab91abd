#include "core/layers/skips.h"

#include "core/data/dataset.h"

#include <algorithm>
#include <utility>

namespace hebb {

void addSkips(const std::vector<Skip>& skips, std::span<const MatrixF> values, MatrixF& outputs) {
    if (!skips.empty() && std::ssize(skips.front().sources) > outputs.cols())
        outputs.conservativeResizeLike(MatrixF::Zero(outputs.rows(), std::ssize(skips.front().sources)));
    for (const Skip& skip : skips)
        for (Index first = 0, count = 1; first < outputs.cols(); first += std::exchange(count, 1)) {
            const int source = skip.sources[first];
            if (source < 0)
                continue;
            while (first + count < outputs.cols() && skip.sources[first + count] == source + count)
                ++count;
            outputs.middleCols(first, count) += skip.weight * values[skip.from + 1].middleCols(source, count);
        }
}

Index SkipWiring::outputs(const Layer& layer) const {
    return skips.empty() ? layer.nodes() : std::ssize(skips.front().sources);
}

MatrixF SkipWiring::apply(const Layer& layer, Signals<MatrixF> before, Arithmetic arithmetic) const {
    MatrixF result = applyOwn(layer, before.values, arithmetic);
    addSkips(skips, before.values, result);
    return result;
}

Graph::Value SkipWiring::write(const Layer& layer, Signals<Graph::Value> before, Graph& graph) const {
    std::vector<Graph::Value> terms;
    if (layer.nodes() > 0) { // Pruning may leave only what the skips bring.
        const Graph::Value own = writeOwn(layer, before.values, graph);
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

std::vector<Skip> SkipWiring::skipsInto(std::span<const int> outputs) const {
    std::vector<Skip> kept;
    for (const Skip& skip : skips) {
        Skip part{.from = skip.from, .weight = skip.weight};
        for (const int output : outputs)
            part.sources.push_back(skip.sources[output]);
        if (std::ranges::any_of(part.sources, [](int source) { return source >= 0; }))
            kept.push_back(std::move(part));
    }
    return kept;
}

NamedArrays SkipWiring::skipArrays() const {
    if (skips.empty())
        return {};
    VectorI from(skips.size());
    VectorF weights(from.size());
    MatrixI sources(from.size(), skips.front().sources.size());
    for (Index k = 0; k < from.size(); ++k) {
        from[k] = skips[k].from;
        weights[k] = skips[k].weight;
        std::ranges::copy(skips[k].sources, sources.row(k).begin());
    }
    return {{"skip_from", from}, {"skip_weight", weights}, {"skip_sources", sources}};
}

void SkipWiring::readSkips(const ArrayReader& in, Index nodes, Index inputs, std::span<const Layer> earlier) {
    if (!in.has("skip_from"))
        return;
    const VectorI from = in.indices("skip_from", 1, ArrayReader::anySize, -1, std::ssize(earlier));
    const VectorF weights = in.floats("skip_weight", 1, from.size());
    const MatrixI sources = in.indices("skip_sources", from.size(), ArrayReader::anySize, -1, 1 << 30);
    for (Index k = 0; k < from.size(); ++k) {
        in.require(sources.cols() >= nodes &&
                       (sources.row(k).array() < (from[k] < 0 ? inputs : earlier[from[k]].outputs())).all(),
                   "skip_sources", "does not fit the layers that it joins");
        skips.push_back({from[k], weights[k], {sources.row(k).begin(), sources.row(k).end()}});
    }
}

Layer withOutputsBeside(Layer layer, int from, int count) {
    const auto before = int(layer.outputs());
    const std::shared_ptr<SkipWiring> wiring = dynamic_cast<const SkipWiring&>(*layer.wiring).copy();
    for (Skip& skip : wiring->skips)
        skip.sources.resize(before + count, -1);
    Skip& added = wiring->skips.emplace_back(Skip{.from = from, .sources = rowRange(-before, count)});
    std::fill_n(added.sources.begin(), before, -1);
    layer.wiring = wiring;
    return layer;
}

void dropUnusedOutputs(std::vector<Layer>& layers) {
    const auto* last = dynamic_cast<const SkipWiring*>(layers.back().wiring.get());
    if (layers.size() < 2 || last == nullptr || last->seesLayerBefore())
        return;
    const int before = int(layers.size()) - 2;
    const std::shared_ptr<SkipWiring> wiring = last->copy();
    std::vector<int> used;
    if (const auto skip = std::ranges::find(wiring->skips, before, &Skip::from); skip != wiring->skips.end())
        for (int& source : skip->sources)
            if (source >= 0)
                used.push_back(std::exchange(source, int(used.size())));
    layers[before] = keepOutputs(layers[before], used.empty() ? std::vector{0} : used); // No layer may be empty.
    layers.back().wiring = wiring;
}

} // namespace hebb
