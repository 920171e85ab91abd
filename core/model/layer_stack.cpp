#include "core/model/layer_stack.h"

#include "core/base/memory.h"
#include "core/layers/plasticity.h"
#include "core/math/parallel.h"
#include "core/model/layer_kind.h"
#include "core/model/recorder.h"

#include <algorithm>
#include <numeric>

namespace hebb {
namespace {

constexpr Index cachedValues = 32 << 20;

void applyPlasticity(Layer& layer, const LayerRecipe& recipe, const RowSource& inputs, const Control& control,
                     Recorder* recorder) {
    control.report("Intrinsic plasticity", 0);
    const auto respond = [&layer](const MatrixF& block) { return responses(layer, block); };
    const MatrixF sorted =
        sortedResponses(gather(mapped(inputs.head(plasticityRows), layer.nodes(), respond), control), control);
    const VectorF slopeBefore = layer.slope;
    const VectorF biasBefore = layer.bias;
    if (recipe.plastic())
        fitPlasticity(layer, sorted, *recipe.shape);
    if (recorder != nullptr)
        recorder->endLayer(layer, sorted, slopeBefore, biasBefore);
}

} // namespace

std::vector<Layer> learnLayers(const Training& training, Recipe& recipe, const Control& control, Recorder* recorder) {
    std::vector<Layer> layers;
    for (size_t index = 0; index < recipe.size(); ++index) {
        const auto share = [&](double fraction) { return (double(index) + fraction) / double(recipe.size()); };
        RowSource inputs = outputsOf(layers, training.inputs);
        if (index > 0 && inputs.rows <= plasticityRows * 2 && inputs.rows * inputs.columns <= cachedValues)
            inputs = sourceOf(gather(inputs, control));
        LayerTask task{training, recipe, index, inputs, control.part(share(0), share(0.9)), recorder};
        Layer layer = recipe[index].kind->learn(task);
        if (recipe[index].plastic() || recorder != nullptr)
            applyPlasticity(layer, recipe[index], task.seen, control.part(share(0.9), share(1)), recorder);
        layers.push_back(std::move(layer));
    }
    return layers;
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
        inputs = layer.kind->outputs(recipe, index++, training.options);
        widest = std::max(widest, *layer.nodes);
    }
    if (training.targets.outputs() > 0 && training.options.method != Method::Majority)
        bytes += RidgeProblem::memoryNeeded(rows, inputs, double(training.targets.outputs()));
    requireMemory(bytes, recipe.empty() ? concat("A readout on ", training.inputs.columns, " inputs")
                                        : concat("A model of ", widest, " nodes on ", training.inputs.rows, " rows"));
}

} // namespace hebb
