#include "core/model/fit.h"

#include "core/base/error.h"
#include "core/math/parallel.h"
#include "core/model/automatic.h"
#include "core/model/confidence.h"
#include "core/model/layer_kind.h"
#include "core/model/layer_stack.h"
#include "core/model/recorder.h"
#include "core/model/tuning.h"

#include <algorithm>
#include <ranges>

namespace hebb {
namespace {

struct FamilyPlan {
    Recipe widest;
    std::vector<int> sizes;
    std::vector<Recipe> recipes;
};

std::vector<FamilyPlan> planFamilies(const Training& training, std::vector<int> sizes, bool automatic,
                                     const Control& control) {
    std::ranges::sort(sizes, std::greater());
    sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
    Tuner tuner(training);
    std::vector<FamilyPlan> plans;
    for (ModelOptions options = training.options; const int size : sizes) {
        options.nodes = size;
        const Recipe open = withSizesSet(
            automatic ? autoRecipe(training, size > 0 ? options.nodes : std::nullopt) : recipeOf(options), training);
        requireMemoryFor(training, open);
        const Recipe recipe = tuner.settle(open, control);
        requireMemoryFor(training, recipe);
        auto plan = std::ranges::find_if(
            plans, [&](const FamilyPlan& wider) { return nestsIn(recipe, wider.widest, options); });
        if (plan == plans.end())
            plan = plans.insert(plan, {.widest = recipe});
        plan->sizes.push_back(size);
        plan->recipes.push_back(recipe);
    }
    return plans;
}

Family fitFamily(const Dataset& data, const Training& training, const FamilyPlan& plan, const Control& control,
                 const TraceSink& sink, bool calibrated) {
    Family family{.widest = {data.schema, training.options, plan.widest, training.preprocessor}, .sizes = plan.sizes};
    Model& model = family.widest;
    std::optional<Recorder> recorder;
    if (sink)
        recorder.emplace(sink, data.schema.image, training.preprocessor.names(data.schema), control.quiet());
    const auto takesLong = [](const LayerRecipe& layer) { return layer.rank || layer.kind->followsTargets(); };
    const double layersShare = std::ranges::any_of(plan.widest, takesLong) ? 0.6 : 0.1;
    std::optional<Folds> folds;
    if (!plan.widest.empty() && plan.widest.front().kind->followsTargets())
        folds.emplace(training, control);
    std::vector<Committee> committees = learnLayers(model, training, folds ? &*folds : nullptr,
                                                    control.part(0, layersShare), recorder ? &*recorder : nullptr);
    if (folds && committees.size() == model.layers.size()) {
        const HeldOut heldOut =
            blendCommittees(model, std::move(committees), training, *folds, control.part(layersShare, 1));
        model.widenTargetRange(training.targets);
        model.calibration = calibrate(model, data, heldOut.rows, heldOut.outputs);
        family.calibrations = {model.calibration};
        family.readouts = {model.readout};
        return family;
    }
    if (training.targets.outputs() == 0)
        return family;

    std::vector<int> widths;
    widths.reserve(plan.recipes.size());
    for (const Recipe& recipe : plan.recipes)
        widths.push_back(recipe == plan.widest ? int(model.nodes()) : *recipe.back().nodes);
    const RowSource hidden = hiddenOutputs(model, data, training.rows);
    RidgeOptions ridge = training.ridge;
    ridge.heldOut = calibrated || calibrationMovesDecisions(model.options, classCounts(data, training.rows));
    const RidgeProblem problem(hidden, training.targets, widths, ridge, control.part(layersShare, 0.95));
    model.widenTargetRange(training.targets);
    family.readouts.resize(widths.size());
    family.calibrations.resize(widths.size());
    const auto repeated = [&widths](size_t index) { return index > 0 && widths[index] == widths.front(); };
    parallelFor(Index(widths.size()), [&](Index index) {
        if (repeated(index))
            return;
        RidgeFit solved = problem.solve(widths[index], control.quiet());
        if (ridge.heldOut)
            family.calibrations[index] =
                calibrate(model, data, training.rows, training.targets, solved, control.quiet());
        family.readouts[index] = std::move(solved.readout);
    });
    for (size_t index = 0; index < widths.size(); ++index)
        if (repeated(index)) {
            family.readouts[index] = family.readouts.front();
            family.calibrations[index] = family.calibrations.front();
        }
    model.readout = family.readouts.front();
    model.calibration = family.calibrations.front();
    return family;
}

} // namespace

void fitSizes(const Dataset& data, const Split& split, const ModelOptions& options, std::vector<int> sizes,
              const Control& control, const std::function<void(Family)>& take, const TraceSink& sink, bool calibrated) {
    if (isRival(options.method))
        throw UsageError(
            concat(infoOf(options.method).name,
                   " is a baseline to compare with, and is not trained as a model. Score it on the Compare "
                   "page, or by the command sweep with ",
                   mention("methods", infoOf(options.method).name), "."));
    const bool automatic = options.method == Method::Auto;
    const Approach approach =
        automatic ? chooseApproach(data, split, options, control.part(0, 0.05)) : Approach{options};
    const Training training(data, split, approach.options, control.quiet());
    const std::vector<FamilyPlan> plans = planFamilies(training, std::move(sizes), automatic, control.part(0.05, 0.1));
    double total = 0;
    for (const FamilyPlan& plan : plans)
        total += plan.sizes.front() + 1;
    // Small ones first, so that a curve starts to fill at once.
    double done = 0;
    for (const FamilyPlan& plan : std::views::reverse(plans)) {
        const double from = std::exchange(done, done + plan.sizes.front() + 1);
        Family family = fitFamily(data, training, plan,
                                  control.part(0.1 + 0.9 * from / total, 0.1 + 0.9 * done / total), sink, calibrated);
        Model& model = family.widest;
        model.options.method = options.method;
        model.options.nodes = plan.sizes.front() > 0 ? std::optional(plan.sizes.front()) : std::nullopt;
        model.reasons.insert(model.reasons.begin(), approach.reasons.begin(), approach.reasons.end());
        take(std::move(family));
    }
}

Model fit(const Dataset& data, const Split& split, const ModelOptions& options, const Control& control,
          const TraceSink& sink) {
    Model model;
    fitSizes(
        data, split, options, {options.method == Method::Auto ? options.nodes.value_or(0) : options.width()}, control,
        [&model](Family family) { model = std::move(family.widest); }, sink);
    return model;
}

} // namespace hebb
