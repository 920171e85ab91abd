#include "core/model/training.h"

#include "core/base/error.h"
#include "core/data/validation.h"
#include "core/model/confidence.h"
#include "core/model/layer_kind.h"

#include <algorithm>
#include <unordered_map>

namespace hebb {
namespace {

constexpr int validationFolds = 4;

Scaling scalingOf(const Recipe& recipe, const ModelOptions& options) {
    if (!recipe.empty() && recipe.front().kind->slides())
        return Scaling::OneMean;
    return options.preset == Preset::Paper ? Scaling::Each : Scaling::Tuned;
}

/// A mistyped target would outweigh all other rows in the squared error, so it is held to their range.
void holdStrayTargets(MatrixD& values) {
    for (Index target = 0; target < values.cols() && values.rows() > 0; ++target) {
        const auto sample = values.col(target).head(std::min(values.rows(), mostShuffledRows));
        std::vector<double> seen(sample.begin(), sample.end());
        if (sample.size() < values.rows())
            seen.insert(seen.end(), {values.col(target).minCoeff(), values.col(target).maxCoeff()});
        const Tails tails = tailsOf(std::move(seen));
        const double reach = tails.reach();
        for (double& value : values.col(target))
            if (value < tails.least - reach || value > tails.most + reach)
                value = std::clamp(value, tails.least, tails.most);
    }
}

} // namespace

Random streamOf(const Split& split, int seed) {
    return Random(seed).stream("repeat", split.repeat).stream("fold", split.fold);
}

Targets weightedTargets(const Dataset& data, RowSpan rows, const ModelOptions& options) {
    Targets targets = Targets::of(data, rows);
    if (options.preset == Preset::Tuned && options.method != Method::Majority)
        holdStrayTargets(targets.values);
    weighClasses(targets, data.schema, options.classWeights);
    if (options.method == Method::Majority) // The baseline is the commonest class, whatever the weights.
        targets.classWeights.setOnes();
    return targets;
}

Training::Training(const Dataset& data, const Split& split, const ModelOptions& asked, const Control& control)
    : schema(data.schema), options(asked), random(streamOf(split, asked.seed)), rows(split.train),
      image(data.schema.image) {
    requireTrainable(data, rows);
    requireInRange(modelOptionTable(), options);
    (void)decisionOf(data.schema, options); // Refuses a bad threshold before any work.
    const Recipe recipe = recipeOf(options);
    const Scaling scaling = scalingOf(recipe, options);
    if (scaling == Scaling::OneMean && !image)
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
    preprocessor = Preprocessor::learn(data, split.train, scaling, control);
    inputs = preprocessor.source(data, rows);
    ridge = ridgeOptionsOf(options, inputs.rows, inputs.columns);
    ridge.folds = foldsOfRelatedRows(data, rows, split.timeOrder);
}

double Training::weightRange(Index fanIn) const {
    return options.preset == Preset::Paper ? 1 : std::sqrt(3 / double(fanIn));
}

std::vector<int> foldsOfRelatedRows(const Dataset& data, RowSpan rows, bool timeOrder) {
    rows = rows.first(std::min<size_t>(rows.size(), mostShuffledRows));
    std::vector<int> folds;
    if (rows.size() < size_t(2) * validationFolds)
        return folds;
    if (timeOrder) {
        Rows sorted(rows.begin(), rows.end());
        std::ranges::sort(sorted);
        for (const int row : rows)
            folds.push_back(
                int((std::ranges::lower_bound(sorted, row) - sorted.begin()) * validationFolds / std::ssize(rows)));
    } else if (!data.groups.empty()) {
        std::unordered_map<int, int> foldOfGroup;
        for (const int row : rows)
            folds.push_back(
                foldOfGroup.try_emplace(data.groups[row], int(foldOfGroup.size() % validationFolds)).first->second);
        // A few copies hardly move the error of leave-one-out, which is quicker and steadier.
        if (foldOfGroup.size() < 2 || 10 * foldOfGroup.size() > 9 * rows.size())
            folds.clear();
    }
    return folds;
}

RidgeOptions ridgeOptionsOf(const ModelOptions& options, Index rows, Index inputs) {
    RidgeOptions ridge{.C = options.method == Method::Majority ? 0 : options.C};
    if (options.preset == Preset::Paper) {
        ridge.grid = {1e-4, 1e-3, 1e-2, 0.05, 0.1, 0.5, 1, 10, 50, 100, 1000};
        ridge.intercept = false;
    }
    // Few rows cost little in double. Nodes on two or three inputs are so nearly collinear that float would not do.
    ridge.precise = rows <= 2000 || inputs <= (options.method == Method::Linear ? 64 : 3);
    return ridge;
}

} // namespace hebb
