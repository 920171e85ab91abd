#include "core/model/training.h"

#include "core/base/error.h"
#include "core/data/validation.h"
#include "core/model/layer_kind.h"

#include <algorithm>

namespace hebb {
namespace {

/// Throws UsageError for a value that the option would not have taken from a user.
template <class Owner>
void requireInRange(const Options<Owner>& table, Owner owner) {
    for (const Option<Owner>& each : table)
        each.set(owner, each.get(owner));
}

/// A filter should see the same patch wherever it lies, which taking off the mean image would spoil.
Preprocessor withOneMean(const Preprocessor& pixels) {
    std::vector<Feature> features = pixels.features();
    double mean = 0;
    for (const Feature& feature : features)
        mean += feature.mean / double(features.size());
    for (Feature& feature : features)
        feature.mean = mean;
    return Preprocessor(std::move(features));
}

} // namespace

Random streamOf(const Split& split, int seed) {
    return Random(seed).stream("repeat", split.repeat).stream("fold", split.fold);
}

Targets weightedTargets(const Dataset& data, RowSpan rows, const ModelOptions& options) {
    Targets targets = Targets::of(data, rows);
    weighClasses(targets, data.schema, options.classWeights);
    if (options.method == Method::Majority) // The baseline is the commonest class, whatever the weights.
        targets.classWeights.setOnes();
    return targets;
}

Training::Training(const Dataset& data, const Split& split, const ModelOptions& asked, const Control& control)
    : options(asked), random(streamOf(split, asked.seed)), rows(split.train), image(data.schema.image) {
    requireTrainable(data, rows);
    requireInRange(modelOptionTable(), options);
    const Recipe recipe = recipeOf(options);
    const bool convolves = !recipe.empty() && recipe.front().kind->slides();
    if (convolves && !image)
        throw InputError(concat("Convolution needs images, and ", data.name,
                                " is a table. If its columns are pixels, give their size with ",
                                mention("image-size", "WxH"), "."));
    if (rows.size() < 2)
        throw InputError(concat(data.name, " leaves too few rows to train on: ", rows.size(), "."));
    shuffleForLearning(rows, random.stream("order"));
    targets = weightedTargets(data, rows, options);
    // A fold may lack a rare class; only data that has no other is refused.
    if (targets.classes() && std::none_of(data.labels.begin(), data.labels.end() - data.testRows,
                                          [this](int label) { return label >= 0 && label != targets.labels.front(); }))
        throw InputError(concat(data.name, " has only one class, \"", data.schema.classes[targets.labels.front()],
                                "\", so there is nothing to tell apart. Is the target the right column?"));
    preprocessor = Preprocessor::learn(data, split.train, options.preset == Preset::Paper && !convolves, control);
    if (convolves)
        preprocessor = withOneMean(preprocessor);
    inputs = preprocessor.source(data, rows);
}

double Training::weightRange(Index fanIn) const {
    return options.preset == Preset::Paper ? 1 : std::sqrt(3 / double(fanIn));
}

RidgeOptions ridgeOptionsOf(const ModelOptions& options, Index rows, Index inputs) {
    RidgeOptions ridge{.C = options.method == Method::Majority ? 0 : options.C};
    if (options.preset == Preset::Paper) {
        ridge.grid = {1e-4, 1e-3, 1e-2, 0.05, 0.1, 0.5, 1, 10, 50, 100, 1000};
        ridge.intercept = false;
    }
    // Smooth functions of a few inputs are nearly collinear, and what tells them apart is below float's rounding.
    const bool smooth = options.activation != Activation::Relu || options.method == Method::Linear;
    ridge.precise = rows <= 2000 || inputs <= (smooth ? 64 : 3);
    return ridge;
}

} // namespace hebb
