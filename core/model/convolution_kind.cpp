#include "core/base/error.h"
#include "core/layers/competitive.h"
#include "core/layers/convolution.h"
#include "core/math/products.h"
#include "core/model/layer_kind.h"
#include "core/model/recorder.h"
#include "core/model/training.h"

#include <algorithm>
#include <array>

namespace hebb {
namespace {

constexpr int mostPatchValues = 4096;
constexpr int filterFrames = 60;
constexpr int usualEpochs = 3;
constexpr double sparseShape = 0.2; // Far sparser than suits a dense layer: pooling sums hundreds of outputs.

int nearest(double value, int least, int most) {
    return std::max(least, std::min(int(std::lround(value)), most));
}

/// Patches grow with the root of the image's side, and spread out so that a side has about 25 to 50 of them.
PatchLayout layoutFor(const LayerRecipe& layer, const ImageShape& image, bool onPixels) {
    const double side = std::sqrt(double(image.width) * image.height);
    const int shorter = std::min(image.width, image.height);
    const double usual = onPixels ? std::sqrt(side) * (image.channels > 1 ? 0.75 : 1.15) : 4;
    const int patch = layer.patch.value_or(nearest(usual, 2, std::min(shorter, 16)));
    if (patch > shorter)
        throw UsageError(concat("Patches of ", patch, "x", patch, " do not fit in ", onPixels ? "images" : "a grid",
                                " of ", image.width, "x", image.height, "."));
    if (const double values = double(patch) * patch * image.channels; values > mostPatchValues)
        throw UsageError(concat("Patches of ", patch, "x", patch, "x", image.channels, " have ", values,
                                " values; the most is ", mostPatchValues, "."));
    return {image, patch, layer.stride.value_or(nearest(side / 36, 1, patch))};
}

int gridFor(const LayerRecipe& layer, const PatchLayout& layout, bool feedsConvolution) {
    const int most = std::min(layout.across(), layout.down());
    if (layer.grid > most)
        throw UsageError(concat("A grid of ", *layer.grid, " is finer than the ", layout.across(), "x", layout.down(),
                                " patches of an image."));
    if (feedsConvolution)
        return layer.grid.value_or(nearest(most / 2.0, 1, 16));
    // Patches of several channels come in more kinds, so there the width goes to filters and not to cells.
    const int finest = std::min(most, layout.image.channels > 1 ? 3 : 5);
    const double nodes = layer.filters ? *layer.filters * 20.0 : *layer.nodes;
    const auto steps =
        std::ranges::count_if(std::array{16, 100, 300, 3000}, [nodes](int from) { return nodes >= from; });
    return layer.grid.value_or(std::min(finest, 1 + int(steps)));
}

/// The filters of a layer whose sizes are set. The last of them may not have all its cells among the outputs.
int filtersOf(const LayerRecipe& layer) {
    const int cells = *layer.grid * *layer.grid;
    return (*layer.nodes + cells - 1) / cells;
}

/// What a convolution gets: the data's images, or the cells of the one before as pixels.
ImageShape imageFor(const Recipe& recipe, size_t index, const Training& training) {
    if (index == 0)
        return *training.image;
    const LayerRecipe& before = recipe[index - 1];
    return {*before.grid, *before.grid, filtersOf(before)};
}

bool feedsConvolution(const Recipe& recipe, size_t index) {
    return index + 1 < recipe.size() && recipe[index + 1].kind == recipe[index].kind;
}

/// How many patches so many filters learn from.
Index patchesFor(Index filters) {
    return std::clamp<Index>(300 * filters, 20000, 100000);
}

std::shared_ptr<const Convolution> wiringOf(const LayerRecipe& layer, const ImageShape& image) {
    const auto wiring = std::make_shared<Convolution>();
    wiring->layout = {image, *layer.patch, *layer.stride};
    wiring->grid = *layer.grid;
    wiring->mirror = layer.mirror;
    const int filters = filtersOf(layer);
    const int cells = *layer.grid * *layer.grid;
    for (int cell = 0; cell < cells; ++cell)
        for (int filter = 0; filter < filters; ++filter)
            if (filter * cells + cell < *layer.nodes)
                wiring->kept.push_back(cell * filters + filter);
    return wiring;
}

/// Whitens the patches and lets the filters compete for them. The weights that result suit the patches as they are.
MatrixF learnFilters(const LayerTask& task, const ImageShape& patch) {
    MatrixF white = gather(task.seen, task.control);
    const MatrixF whitening = whiteningOf(white);
    white = timesTransposed(white, whitening);
    const RowSource samples = sourceOf(std::move(white));
    if (task.recorder != nullptr)
        task.recorder->beginCompetition(task.layer(), patch, samples);

    CompetitiveLearner learner(samples, filtersOf(task.layer()), task.training.layerStream(task.index));
    const Index batches =
        task.training.options.epochs.value_or(usualEpochs) * samples.rows / CompetitiveLearner::batchRows;
    for (int frame = 0; frame <= filterFrames; ++frame) {
        // Closer together at the start, where the filters change fastest.
        const Index due = frame == 0 ? 0 : std::llround(std::pow(double(batches), double(frame) / filterFrames));
        const Index done = learner.samplesSeen() / CompetitiveLearner::batchRows;
        if (frame > 0 && due <= done)
            continue;
        task.control.report("Learning filters", double(done) / double(batches));
        learner.step(due - done, task.control);
        if (task.recorder != nullptr)
            task.recorder->addCompetitiveFrame(learner.weights(), learner.samplesSeen());
    }
    return times(learner.weights(), whitening);
}

class ConvolutionKind final : public LayerKind {
public:
    ConvolutionKind()
        : LayerKind("conv", "Hebbian filters on patches of images",
                    {"filters", "patch", "stride", "grid", "mirror", "shape"}) {}

    [[nodiscard]] bool learnsWeights() const override { return true; }
    /// Pooling sums hundreds of outputs, most of which must be exactly zero.
    [[nodiscard]] Activation usualActivation() const override { return Activation::Relu; }
    [[nodiscard]] bool slides() const override { return true; }
    [[nodiscard]] bool nests(const LayerRecipe&, const LayerRecipe&, const ModelOptions&) const override {
        return false;
    }

    /// The options speak of the convolution that sees the pixels. Mirror images are merged after the last.
    void takeOptions(Recipe& recipe, size_t index, const ModelOptions& options) const override {
        LayerRecipe& layer = recipe[index];
        if (index == 0) {
            layer.filters = layer.filters ? layer.filters : options.filters;
            layer.patch = layer.patch ? layer.patch : options.patch;
            layer.stride = layer.stride ? layer.stride : options.stride;
            layer.grid = layer.grid ? layer.grid : options.grid;
            layer.mirror = layer.mirror || options.mirror;
        } else if (recipe[index - 1].kind == this) {
            layer.mirror = std::exchange(recipe[index - 1].mirror, false) || layer.mirror;
        } else {
            throw UsageError(concat(mention("layers"),
                                    ": a conv layer needs images, so only other conv layers can come before it."));
        }
    }

    void fitToInputs(Recipe& recipe, size_t index, const Training& training) const override {
        LayerRecipe& layer = recipe[index];
        const PatchLayout layout = layoutFor(layer, imageFor(recipe, index, training), index == 0);
        layer.patch = layout.patch;
        layer.stride = layout.stride;
        layer.grid = gridFor(layer, layout, feedsConvolution(recipe, index));
        if (layer.filters || feedsConvolution(recipe, index))
            layer.nodes = layer.filters.value_or(filtersOf(layer)) * *layer.grid * *layer.grid;
        layer.filters.reset();
        layer.shape = layer.shape.value_or(sparseShape);
    }

    [[nodiscard]] double memory(const Recipe& recipe, size_t index, const Training& training,
                                double /*inputs*/) const override {
        const LayerRecipe& layer = recipe[index];
        const double values = double(*layer.patch) * *layer.patch * imageFor(recipe, index, training).channels;
        return 12 * values * (double(patchesFor(filtersOf(layer))) + filtersOf(layer));
    }

    /// It learns as a dense layer would whose rows are patches.
    Layer learn(LayerTask& task) const override {
        const auto wiring = wiringOf(task.layer(), imageFor(task.recipe, task.index, task.training));
        task.seen = sourceOf(samplePatches(wiring->layout, task.seen, patchesFor(filtersOf(task.layer())),
                                           task.training.layerStream(task.index).stream("patches"), task.control));
        Layer layer = layerOf(learnFilters(task, wiring->layout.patchShape()), task.activation());
        layer.wiring = wiring;
        return layer;
    }

    void read(Layer& layer, const ArrayReader& in, Index inputs, std::span<const Layer> earlier) const override {
        Convolution::read(layer, in, inputs, earlier);
    }

    std::vector<std::string> resolve(ModelOptions& options, const Recipe& recipe, size_t index) const override {
        const LayerRecipe& layer = recipe[index];
        options.nodes = recipe.back().nodes;
        options.filters = layer.grid ? std::optional(filtersOf(layer)) : std::nullopt;
        options.patch = layer.patch;
        options.stride = layer.stride;
        options.grid = layer.grid;
        options.mirror = std::ranges::any_of(recipe, &LayerRecipe::mirror);
        return {"filters", "patch", "stride", "grid", "mirror", "epochs"};
    }

    [[nodiscard]] std::string describe(const Recipe& recipe, size_t index, const ModelOptions&) const override {
        const LayerRecipe& layer = recipe[index];
        return concat("that pool, on a grid of side ", layer.grid.value_or(1),
                      ", filters learned by competitive Hebbian learning from whitened patches of side ",
                      layer.patch.value_or(1), " (stride ", layer.stride.value_or(1),
                      layer.mirror ? ", averaged with the mirror image" : "", ")");
    }
};

} // namespace

const LayerKind& convolutionKind() {
    static const ConvolutionKind kind;
    return kind;
}

} // namespace hebb
