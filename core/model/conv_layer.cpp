#include "core/model/conv_layer.h"

#include "core/base/error.h"
#include "core/layers/competitive.h"
#include "core/math/products.h"
#include "core/model/recorder.h"

#include <algorithm>
#include <array>

namespace hebb {
namespace {

constexpr int mostPatchValues = 4096;
constexpr int frames = 60;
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

ImageShape outputShape(const LayerRecipe& layer) {
    return {*layer.grid, *layer.grid, filtersOf(layer)};
}

} // namespace

Recipe withConvolutionsSettled(Recipe recipe, const Training& training) {
    for (size_t index = 0; index < recipe.size() && recipe[index].kind == LayerKind::Conv; ++index) {
        LayerRecipe& layer = recipe[index];
        const bool feedsConvolution = index + 1 < recipe.size() && recipe[index + 1].kind == LayerKind::Conv;
        const PatchLayout layout =
            layoutFor(layer, index == 0 ? *training.image : outputShape(recipe[index - 1]), index == 0);
        layer.patch = layout.patch;
        layer.stride = layout.stride;
        layer.grid = gridFor(layer, layout, feedsConvolution);
        if (layer.filters || feedsConvolution) {
            const double nodes = double(layer.filters.value_or(filtersOf(layer))) * *layer.grid * *layer.grid;
            layer.nodes = int(findOption(modelOptionTable(), "nodes").number(exactNumber(nodes)));
        }
        layer.filters.reset();
        layer.shape = layer.shape.value_or(sparseShape);
    }
    return recipe;
}

int filtersOf(const LayerRecipe& recipe) {
    const int cells = *recipe.grid * *recipe.grid;
    return (*recipe.nodes + cells - 1) / cells;
}

Convolution convolutionOf(const Recipe& recipe, size_t index, const ImageShape& image) {
    const LayerRecipe& layer = recipe[index];
    Convolution convolution{
        {index == 0 ? image : outputShape(recipe[index - 1]), *layer.patch, *layer.stride}, *layer.grid, layer.mirror};
    const int filters = filtersOf(layer);
    const int cells = *layer.grid * *layer.grid;
    for (int cell = 0; cell < cells; ++cell)
        for (int filter = 0; filter < filters; ++filter)
            if (filter * cells + cell < *layer.nodes)
                convolution.outputs.push_back(cell * filters + filter);
    return convolution;
}

Index patchesFor(Index filters) {
    return std::clamp<Index>(300 * filters, 20000, 100000);
}

Layer learnFilters(const Training& training, const LayerRecipe& recipe, size_t index, const PatchLayout& layout,
                   const RowSource& patches, const Control& control, Recorder* recorder) {
    MatrixF white = gather(patches, control);
    const MatrixF whitening = whiteningOf(white);
    white = timesTransposed(white, whitening);
    const RowSource samples = sourceOf(std::move(white));
    if (recorder != nullptr)
        recorder->beginConvolution(recipe, layout.patchShape(), samples);

    CompetitiveLearner learner(samples, filtersOf(recipe), training.layerStream(index));
    const Index batches = training.options.epochs.value_or(usualEpochs) * samples.rows / CompetitiveLearner::batchRows;
    for (int frame = 0; frame <= frames; ++frame) {
        // Closer together at the start, where the filters change fastest.
        const Index due = frame == 0 ? 0 : std::llround(std::pow(double(batches), double(frame) / frames));
        const Index done = learner.samplesSeen() / CompetitiveLearner::batchRows;
        if (frame > 0 && due <= done)
            continue;
        control.report("Learning filters", double(done) / double(batches));
        learner.step(due - done, control);
        if (recorder != nullptr)
            recorder->addCompetitiveFrame(learner.weights(), learner.samplesSeen());
    }
    return layerOf(times(learner.weights(), whitening), training.options.activation);
}

} // namespace hebb
