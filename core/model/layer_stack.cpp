#include "core/model/layer_stack.h"

#include "core/base/memory.h"
#include "core/layers/plasticity.h"
#include "core/layers/random_layer.h"
#include "core/math/parallel.h"
#include "core/model/conv_layer.h"
#include "core/model/recorder.h"

#include <algorithm>
#include <numeric>

namespace hebb {
namespace {

constexpr Index cachedValues = 32 << 20;
constexpr int paperEpochs = 20;

/// Feature reuse: a Psl layer receives every earlier one, times lambda, added node for node or set beside it.
std::vector<Skip> skipsInto(size_t index, const Recipe& recipe, const ModelOptions& options) {
    std::vector<Skip> skips;
    if (recipe[index].kind != LayerKind::Psl || options.lambda == 0)
        return skips;
    int width = *recipe[index].nodes;
    for (size_t from = 0; from < index; ++from) {
        if (recipe[from].kind != LayerKind::Psl)
            continue;
        const int first = options.merge == Merge::Join ? width : 0;
        const int count = options.merge == Merge::Join ? *recipe[from].nodes : std::min(*recipe[from].nodes, width);
        width = std::max(width, first + count);
        Skip& skip = skips.emplace_back(Skip{int(from), float(options.lambda), std::vector<int>(width, -1)});
        std::iota(skip.sources.begin() + first, skip.sources.begin() + first + count, 0);
    }
    for (Skip& skip : skips)
        skip.sources.resize(width, -1);
    return skips;
}

Layer learnWeights(const Training& training, LayerRecipe& recipe, size_t index, const RowSource& inputs,
                   const Control& control, Recorder* recorder) {
    const ModelOptions& options = training.options;
    const Random random = training.layerStream(index);
    const bool hebbian = recipe.kind == LayerKind::Psl;
    const RowSource centredInputs = index > 0 && (hebbian || recorder != nullptr) ? centred(inputs, control) : inputs;
    if (recorder != nullptr)
        recorder->beginLayer(recipe, centredInputs);

    if (hebbian) {
        const SubspaceOptions subspace{
            *recipe.rank, solverOf(options),
            options.preset == Preset::Paper ? options.epochs.value_or(paperEpochs) : options.epochs, options.rate};
        MatrixF components = learnSubspace(centredInputs, subspace, random, control,
                                           recorder != nullptr ? recorder->watcher() : SubspaceWatcher());
        recipe.rank = int(components.rows());
        return subspaceLayer(std::move(components), *recipe.nodes, options.activation, random);
    }
    if (recipe.kind == LayerKind::Constrained)
        return constrainedLayer(*recipe.nodes, inputs, training.targets.labels, options.activation, random, control);
    if (options.activation == Activation::Rbf)
        return rbfLayer(*recipe.nodes, inputs, random, control);
    return randomLayer(*recipe.nodes, inputs.columns, training.weightRange(inputs.columns), options.activation, random);
}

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
        RowSource inputs = training.inputs;
        if (index > 0) {
            inputs = mapped(inputs, layers.back().outputs(),
                            [&layers](MatrixF block) { return forward(layers, std::move(block)); });
            if (inputs.rows <= plasticityRows * 2 && inputs.rows * inputs.columns <= cachedValues)
                inputs = sourceOf(gather(inputs, control));
        }
        std::optional<Convolution> convolution;
        if (recipe[index].kind == LayerKind::Conv) { // It learns as a dense layer whose rows are patches.
            convolution = convolutionOf(recipe, index, *training.image);
            inputs = sourceOf(samplePatches(convolution->layout, inputs, patchesFor(filtersOf(recipe[index])),
                                            training.layerStream(index).stream("patches"), control));
        }
        const Control learning = control.part(share(0), share(0.9));
        Layer layer =
            convolution ? learnFilters(training, recipe[index], index, convolution->layout, inputs, learning, recorder)
                        : learnWeights(training, recipe[index], index, inputs, learning, recorder);
        if (recipe[index].plastic() || recorder != nullptr)
            applyPlasticity(layer, recipe[index], inputs, control.part(share(0.9), share(1)), recorder);
        layer.convolution = std::move(convolution);
        layer.skips = skipsInto(index, recipe, training.options);
        layers.push_back(std::move(layer));
    }
    return layers;
}

void requireMemoryFor(const Training& training, const Recipe& recipe) {
    const auto rows = double(training.inputs.rows);
    auto inputs = double(training.inputs.columns);
    double bytes = 0;
    double received = 0;
    int widest = 0;
    double channels = training.image ? training.image->channels : 0;
    for (const LayerRecipe& layer : recipe) {
        const double nodes = *layer.nodes;
        const bool hebbian = layer.kind == LayerKind::Psl;
        const double rank = std::min({double(layer.rank.value_or(*layer.nodes)), rows, inputs});
        if (layer.kind == LayerKind::Conv) {
            const double values = *layer.patch * *layer.patch * std::exchange(channels, filtersOf(layer));
            bytes += 12 * values * (double(patchesFor(filtersOf(layer))) + filtersOf(layer));
        } else {
            bytes += hebbian ? 28 * rank * inputs + 4 * nodes * rank : 4 * nodes * inputs;
        }
        bytes += 8 * nodes * std::min(rows, std::max(double(plasticityRows), 1024.0 * threadCount()));
        inputs = nodes + (hebbian && training.options.merge == Merge::Join ? received : 0);
        received += hebbian ? nodes : 0;
        widest = std::max(widest, *layer.nodes);
    }
    if (training.targets.outputs() > 0 && training.options.method != Method::Majority)
        bytes += RidgeProblem::memoryNeeded(rows, inputs, double(training.targets.outputs()));
    requireMemory(bytes, recipe.empty() ? concat("A readout on ", training.inputs.columns, " inputs")
                                        : concat("A model of ", widest, " nodes on ", training.inputs.rows, " rows"));
}

} // namespace hebb
