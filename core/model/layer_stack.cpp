#include "core/model/layer_stack.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/layers/dense.h"
#include "core/layers/plasticity.h"
#include "core/math/parallel.h"
#include "core/model/layer_kind.h"
#include "core/model/recorder.h"

#include <algorithm>
#include <numeric>

namespace hebb {
namespace {

constexpr Index cachedValues = 32 << 20;

// So many nodes and quantiles give the median distance to about 0.005, in a few milliseconds.
constexpr Index measuredNodes = 64;
constexpr Index measuredQuantiles = 256;

/// Fits the layer if it is plastic, and returns what its nodes respond with.
ResponseTrace applyPlasticity(Layer& layer, const LayerTask& task, const Control& control) {
    control.report("Intrinsic plasticity", 0);
    const auto respond = [&](Index first, Index count, Arithmetic) {
        return responses(layer, task.seen.read(first, count, Arithmetic::Rounded));
    };
    const RowSource sample{std::min(plasticityRows, task.seen.rows), layer.nodes(), respond};
    ResponseTrace trace{.activation = layer.activation,
                        .quantiles = sortedResponses(gather(sample, control), control),
                        .slopeBefore = layer.slope,
                        .biasBefore = layer.bias,
                        .shape = task.layer().shape};
    if (task.layer().plastic())
        trace.shifts = makePlastic(layer, trace.quantiles, task.layer(), task.training.layerStream(task.index));
    trace.slopeAfter = layer.slope;
    trace.biasAfter = layer.bias;
    trace.fittedRows = trace.quantiles.cols();
    return trace;
}

/// Links keep the width, as long as that leaves a quarter of the nodes.
int nodesBesideLinks(const LayerRecipe& layer, Index inputs) {
    return int(std::max<Index>(*layer.nodes - inputs, (*layer.nodes + 3) / 4));
}

PlasticityFit fitOf(const ResponseTrace& trace) {
    const Index nodes = trace.quantiles.rows();
    const ResponseTrace sample = trace.thinned(nodes, (nodes + measuredNodes - 1) / measuredNodes, measuredQuantiles);
    return {sample.medianDistance(false), sample.medianDistance(true)};
}

} // namespace

VectorF makePlastic(Layer& layer, const ViewF& sorted, const LayerRecipe& recipe, const Random& random) {
    fitPlasticity(layer, sorted, *recipe.shape);
    // The components themselves are unlike each other anyway.
    return recipe.spread == true ? spreadBends(layer, sorted, recipe.rank.value_or(1), random) : VectorF();
}

std::vector<Committee> learnLayers(Model& model, const Training& training, const Folds* folds, const Control& control,
                                   Recorder* recorder) {
    std::vector<Committee> committees;
    Recipe& recipe = model.recipe;
    std::vector<Layer>& layers = model.layers;
    for (size_t index = 0; index < recipe.size(); ++index) {
        const auto share = [&](double fraction) { return (double(index) + fraction) / double(recipe.size()); };
        RowSource inputs = outputsOf(layers, training.inputs);
        if (index > 0 && !recipe[index].kind->followsTargets() && inputs.rows <= plasticityRows * 2 &&
            inputs.rows * inputs.columns <= cachedValues)
            inputs = sourceOf(gather(inputs, control));
        LayerTask task{training, recipe, index,     inputs, control.part(share(0), share(0.9)),
                       recorder, folds,  committees};
        Layer layer = recipe[index].kind->learn(task);
        if (recipe[index].direct && !recipe[index].kind->followsTargets())
            layer = withOutputsBeside(keepOutputs(layer, rowRange(0, nodesBesideLinks(recipe[index], inputs.columns))),
                                      -1, int(inputs.columns));
        if (recipe[index].plastic() || task.recorder != nullptr) {
            const ResponseTrace trace = applyPlasticity(layer, task, control.part(share(0.9), share(1)));
            if (recipe[index].plastic() && !model.plasticity)
                model.plasticity = fitOf(trace);
            if (task.recorder != nullptr)
                task.recorder->endLayer(layer, trace);
        }
        layers.push_back(std::move(layer));
    }
    return committees;
}

Recipe withSizesSet(Recipe recipe, const Training& training) {
    for (size_t index = 0; index < recipe.size(); ++index)
        recipe[index].kind->fitToInputs(recipe, index, training);
    return recipe;
}

void requireMemoryFor(const Training& training, const Recipe& recipe) {
    const auto rows = double(training.inputs.rows);
    const double rowsAtOnce = std::min(rows, std::max(double(plasticityRows), 1024.0 * threadCount()));
    auto inputs = double(training.inputs.columns);
    double bytes = 0;
    int widest = 0;
    for (size_t index = 0; const LayerRecipe& layer : recipe) {
        bytes += layer.kind->memory(recipe, index, training, inputs) + 8 * rowsAtOnce * *layer.nodes;
        inputs = layer.kind->outputs(recipe, index++, training.options) + (layer.direct ? inputs : 0);
        widest = std::max(widest, *layer.nodes);
    }
    if (!recipe.empty() && recipe.front().kind->followsTargets() && training.targets.outputs() == 0)
        throw InputError(
            concat("A ", recipe.front().kind->name, " layer learns from a target, and the data has none."));
    const bool blended = !recipe.empty() && recipe.back().kind->followsTargets();
    if (!blended && training.targets.outputs() > 0 && training.options.method != Method::Majority)
        bytes += RidgeProblem::memoryNeeded(rows, inputs, double(training.targets.outputs()), training.ridge);
    requireMemory(bytes, recipe.empty() ? concat("A readout on ", training.inputs.columns, " inputs")
                                        : concat("A model of ", widest, " nodes on ", training.inputs.rows, " rows"));
}

} // namespace hebb
