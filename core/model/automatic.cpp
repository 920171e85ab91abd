#include "core/model/automatic.h"

#include "core/model/fit.h"
#include "core/model/folds.h"
#include "core/model/option_use.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr size_t trialRows = 1000;
constexpr size_t fewestTrialRows = 20;
constexpr int trialNodes = 250;
constexpr double mostReweightedScores = 3e7;
constexpr int smallestSide = 5; // Smaller images have no room for patches that differ.

int scaled(double nodes, double effort) {
    return std::max(20, int(std::lround(nodes * std::sqrt(effort)))); // Time grows as the square of the width.
}

/// Pictures suit convolution so often that it is taken unless the other is ahead by more than chance.
Approach compareOnImages(const Dataset& data, const Split& split, ModelOptions options, const Control& control) {
    options.method = Method::Conv;
    if (split.train.size() < fewestTrialRows)
        return {options, {"The inputs are images, so it learned convolution filters."}};
    const Random random = streamOf(split, options.seed).stream("trial");
    Split trial = holdOut(data, split.train, 0.3, split.timeOrder, random);
    for (Rows* rows : {&trial.train, &trial.test}) {
        shuffleForLearning(*rows, random);
        rows->resize(std::min(rows->size(), trialRows));
    }
    const Targets truth = Targets::of(data, trial.test);
    const auto lossesOf = [&](Method method, double from) {
        const ModelOptions small{.method = method, .nodes = trialNodes, .seed = options.seed};
        return truth.losses(predict(fit(data, trial, small, control.part(from, from + 0.5)), data, trial.test));
    };
    const VectorD sliding = lossesOf(Method::Conv, 0);
    const VectorD whole = lossesOf(Method::Pslelm, 0.5);
    const VectorD lead = sliding - whole;
    if (lead.sum() > (lead.array() - lead.mean()).matrix().norm())
        options.method = Method::Pslelm;
    return {options,
            {concat("It chose ", options.method == Method::Conv ? "convolution" : "PSLELM", ". In a small trial on ",
                    trial.test.size(), " held-out training images, convolution's error was ",
                    truth.errorText(truth.errorOf(sliding.mean())), " and PSLELM's ",
                    truth.errorText(truth.errorOf(whole.mean())), ".")}};
}

/// Colour needs many kinds of filter. On many grey images a second layer does more than width.
std::string convolutionLayers(const Training& training, std::optional<int> nodes) {
    const ImageShape& image = *training.image;
    const double effort = training.options.effort;
    if (nodes || image.channels > 1)
        return concat("conv:", nodes.value_or(scaled(4000, effort)));
    const bool deep = training.inputs.rows >= 10000 && std::min(image.width, image.height) >= 20 &&
                      std::max(image.width, image.height) <= 40;
    return deep ? concat("conv:filters=", std::clamp(int(16 * std::sqrt(effort)), 16, 64),
                         ":patch=5:grid=10,conv:", scaled(2300, effort))
                : concat("conv:", scaled(2000, effort));
}

std::string tableLayers(const Training& training, std::optional<int> nodes) {
    if (nodes) {
        const auto inputs = int(training.inputs.columns);
        const bool direct = 4 * inputs <= *nodes;
        const int own = *nodes - (direct ? inputs : 0);
        // A grown node does more than a drawn one, which tells most when nodes are few.
        const int relevant = own / (own < 100 ? 4 : 2);
        return concat(relevant > 0 ? concat("relevant:", relevant, ",") : "", "grown:", own - relevant,
                      direct ? ":direct" : "");
    }
    const Index rows = Folds::rowsOf(training);
    const double effort = training.options.effort;
    const double each = 300.0 * std::sqrt(double(std::min<Index>(rows, 25000)) / 1000);
    return concat("relevant:", Folds::membersFor(training, Folds::judgingRows) * scaled(each, effort), ",grown:",
                  Folds::growersFor(training) * int(std::min(600 * std::pow(effort, 0.25), double(rows) + 40)),
                  ":early:direct");
}

} // namespace

ModelOptions autoOptions(const ModelOptions& asked) {
    ModelOptions options = asked;
    for (const Option<ModelOptions>& each : modelOptionTable())
        if (!bearsOn(each.name, asked))
            each.set(options, each.get({}));
    return options;
}

Approach chooseApproach(const Dataset& data, const Split& split, const ModelOptions& asked, const Control& control) {
    ModelOptions options = autoOptions(asked);
    if (data.schema.task == Task::None) {
        options.method = Method::Pslelm;
        return {options, {"There is no target, so it learned Hebbian weights from the inputs alone."}};
    }
    const std::optional<ImageShape>& image = data.schema.image;
    if (image && std::min(image->width, image->height) >= smallestSide)
        return compareOnImages(data, split, options, control);
    // Reweighting passes over every row's score for every class some thousands of times.
    if (const int classes = data.schema.outputs();
        double(split.train.size()) * classes > mostReweightedScores && classes > 100) {
        options.method = Method::Pslelm;
        return {options,
                {concat("It chose PSLELM, which needs one pass over the rows: growing nodes for ", classes,
                        " outputs would take too long.")}};
    }
    return {options};
}

Recipe autoRecipe(const Training& training, std::optional<int> nodes) {
    ModelOptions options = training.options;
    options.nodes = nodes;
    if (options.method != Method::Pslelm) {
        options.layers =
            options.method == Method::Conv ? convolutionLayers(training, nodes) : tableLayers(training, nodes);
        options.method = Method::Stack;
    } else if (!nodes && training.targets.outputs() > 0) {
        options.nodes = scaled(std::clamp(double(training.inputs.rows) / 10, 300.0, 2000.0), options.effort);
    }
    return recipeOf(options);
}

} // namespace hebb
