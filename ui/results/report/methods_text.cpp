#include "ui/results/report/methods_text.h"

#include "core/data/steps.h"
#include "core/io/import/series/clock.h"
#include "core/io/import/series/forecast_design.h"
#include "core/model/choice_names.h"
#include "core/model/layer_kind.h"
#include "core/study/rivals/rival.h"
#include "core/study/sweep_metrics.h"

#include <algorithm>

namespace hebb {
namespace {

std::string valueOf(const Settings& settings, std::string_view name) {
    return findOption(settingsOptionTable(), name).get(settings);
}

std::string preprocessingText(const Model& model) {
    const std::vector<Feature>& features = model.preprocessor.features();
    const auto any = [&features](const auto& holds) { return std::ranges::any_of(features, holds); };
    const auto differ = [&](double Feature::* field) {
        return any([&](const Feature& feature) { return feature.*field != features.front().*field; });
    };
    std::vector<std::string> steps;
    if (!model.schema.image)
        steps.emplace_back("Numeric inputs were standardised");
    else if (differ(&Feature::scale))
        steps.emplace_back("Every pixel was standardised");
    else
        steps.push_back(concat(differ(&Feature::mean) ? "The mean image" : "The mean of all pixels",
                               " was subtracted and all pixels were divided by one standard deviation"));
    if (any([](const Feature& feature) { return feature.category >= 0; }))
        steps.emplace_back("categories were coded one-hot");
    if (any([](const Feature& feature) { return feature.isBin(); }))
        steps.emplace_back("binned inputs were cut at quantiles and coded one-hot");
    if (std::ranges::any_of(model.schema.inputs, [](const Column& input) { return input.clippedShare > 0; }))
        steps.emplace_back("clipped inputs were held between quantiles");
    if (any([](const Feature& feature) { return feature.category == Feature::gap && !feature.isBin(); }))
        steps.emplace_back("missing and stray values were set to the mean and marked by an input of their own");
    if (any([](const Feature& feature) { return feature.unit > 0; }))
        steps.emplace_back("inputs with heavy tails also entered as logarithms");
    if (model.targetRange.size() > 0)
        steps.emplace_back("new inputs and predictions were held within half the training range beyond it");
    return joinList(steps) + ", using the training rows of each split alone.";
}

std::string forecastText(const Forecasting& design) {
    static const std::vector<std::string> anchors{
        "the last known value", "the mean of the latest values", "the last known value plus its latest change",
        "the value a season earlier", "the value a season earlier plus the change since"};
    return concat("The target was forecast ", stepText(design.horizon, design), " ahead, as its difference from ",
                  anchors.at(size_t(design.anchor)), ", from the lags ", joinList(printLags(design.lags)),
                  ". Each model was trained on values that were known when its first scored forecast was made.");
}

const char* choiceText(const Model& model) {
    switch (model.readout.choice) {
    case PenaltyChoice::LeaveOneOut:
        return ", chosen by leave-one-out on the training rows";
    case PenaltyChoice::Gcv:
        return ", chosen by generalised cross-validation on the training rows";
    case PenaltyChoice::Folds:
        return ", chosen by cross-validation over whole groups or stretches of time among the training rows";
    case PenaltyChoice::Blend:
    case PenaltyChoice::Unrecorded:
        break;
    }
    return model.options.C ? "" : ", chosen on the training rows";
}

std::string layerText(const Model& model, size_t index) {
    const Recipe& recipe = model.recipe;
    const LayerRecipe& layer = recipe[index];
    return concat(*layer.nodes, " ", nameOf(model.layers[index].activation), " nodes ",
                  layer.kind->describe(recipe, index, model.options),
                  layer.shape
                      ? concat(", each fitted by intrinsic plasticity [1] to a Weber (Weibull) distribution of shape ",
                               *layer.shape,
                               layer.spread == true ? " and then shifted to bend at a random training row" : "")
                      : "",
                  layer.direct && layer.kind->followsTargets() ? ", with direct links from the inputs to the readout"
                  : layer.direct ? ", of which the last gave way to direct links from the inputs to the readout"
                                 : "");
}

std::string modelText(const Model& model, const Settings& settings, bool ofAllRows) {
    const MethodInfo& method = infoOf(settings.model.method);
    if (model.recipe.empty())
        return concat(
            "The model was the baseline ", method.title, ": ", method.summary,
            model.readout.C > 0 ? concat(", with C = ", roundedNumber(model.readout.C), choiceText(model)) : "", ".");
    std::vector<std::string> layers;
    layers.reserve(model.recipe.size());
    for (size_t index = 0; index < model.recipe.size(); ++index)
        layers.push_back(layerText(model, index));
    std::string text = concat("The model was an extreme learning machine (", method.title, ") with ",
                              layers.size() == 1 ? "a hidden layer of " : concat(layers.size(), " hidden layers: "),
                              joinList(layers, "; "), ".");
    if (model.schema.task == Task::None)
        return text + " The data has no target, so no readout was fitted and nothing was scored.";
    text += concat(model.readout.choice == PenaltyChoice::Blend
                       ? concat(" Groups of nodes each left out a fold of the training rows, and got a readout by ",
                                model.schema.task == Task::Regression ? "ridge" : "penalised logistic",
                                " regression; those were blended by their errors on the rows left out")
                       : concat(" The readout was fitted by ridge regression with the penalty 1/C and C = ",
                                roundedNumber(model.readout.C), choiceText(model)),
                   settings.model.classWeights == ModelOptions().classWeights
                       ? ""
                       : ", with the class weights " + settings.model.classWeights,
                   ".");
    if (model.calibration)
        text +=
            model.schema.task == Task::Regression
                ? " Prediction intervals were conformal, from the errors of held-out training rows over a fitted scale."
                : " Probabilities were calibrated on the scores of held-out training rows.";
    if (!model.options.threshold.empty())
        text += concat(" Classes were decided with the threshold ", model.options.threshold, ".");
    if (!model.options.costs.empty())
        text += concat(" The costs of a miss were ", model.options.costs, ".");
    for (const std::string& reason : model.reasons)
        text += " " + reason;
    return text +
           " Automatic choices were made anew in each split, without its test rows; the values given are those of the "
           "model " +
           (ofAllRows ? "fitted on all training rows, while figures of filters and histograms show the first split."
                      : "of the first split.");
}

std::string sweepText(const Sweep& sweep, const Settings& settings) {
    std::vector<std::string> titles;
    std::vector<std::string> sizes;
    std::ranges::transform(sweep.variants, std::back_inserter(titles), &Variant::title);
    std::ranges::transform(sweep.sizes, std::back_inserter(sizes), [](int size) { return concat(size); });
    std::string text = concat("The sweep scored ", joinList(titles));
    if (std::ranges::any_of(sweep.variants, [](const Variant& each) { return each.sized(); }))
        text += concat(" at ", joinList(sizes), " hidden nodes",
                       settings.model.activation ? concat(" (", nameOf(*settings.model.activation), ")") : "");
    text += ", all on the same splits and seeds.";
    for (const Variant& variant : sweep.variants)
        if (isRival(variant.model.method))
            text += concat(" ", variant.title, " was ", describeRival(variant.model), ".");
    return sweep.metric.empty() ? text : concat(text, " Its metric was ", metricOf(sweep).label, ".");
}

std::string pruningText(const RunResult& run) {
    const Trajectory& trajectory = *run.trajectory;
    const PruneOptions& options = run.settings.pruning;
    const bool thresholds = options.schedule == Schedule::Stream || options.epsilon || options.epsilonSe;
    std::string text =
        concat("Nodes were then pruned by ",
               options.criterion == Criterion::Ips
                   ? concat("their sensitivity exp(-alpha / d) [2], with alpha = ", roundedNumber(trajectory.alpha, 3),
                            " and q = ", options.q)
                   : "the criterion " + valueOf(run.settings, "criterion"),
               options.schedule == Schedule::Stream ? ", a held-back row a step" : ", a node a step",
               ", and judged on a fifth of the training rows that was held back from the readout.");
    if (trajectory.chosen)
        text += concat(
            " In the first split ", *trajectory.chosen, " of ", trajectory.points.front().nodes, " nodes were kept, ",
            options.kilobytes && options.schedule != Schedule::Stream
                ? concat("within ", *options.kilobytes, " kB of flash")
            : options.keep ? "as asked"
            : thresholds
                ? concat("by the thresholds (sensitivity ", roundedNumber(trajectory.epsilonSe, 3),
                         trajectory.epsilon ? ", squared error " + roundedNumber(*trajectory.epsilon, 3) : "", ")")
                : "the fewest whose held-back error was within half a standard error of the best",
            ".");
    return text;
}

/// The data knows groups that were found as well as those that were named.
std::string groupingText(const Run& run) {
    std::vector<std::string> columns = run.result.settings.read.group;
    std::erase(columns, "none");
    std::vector<std::string> kinds;
    for (const Finding& finding : run.data ? std::span(run.data->findings) : std::span<const Finding>())
        if (finding.kind == Finding::Kind::RepeatedId)
            columns = finding.columns;
        else if (finding.kind == Finding::Kind::CopiedRows && !finding.undo.empty())
            kinds.emplace_back("copied rows");
    if (!columns.empty())
        kinds.push_back("rows of equal " + joinList(columns));
    return kinds.empty() ? "" : concat(", with ", joinList(kinds, " and "), " kept together");
}

} // namespace

QString methodsText(const Run& run) {
    const RunResult& result = run.result;
    const Settings& settings = result.settings;
    std::vector<std::string> sentences{concat("The analysis was made with Hebbench ", run.version,
                                              ", which implements [1] and [2], under its preset \"",
                                              valueOf(settings, "preset"), "\" and with seed ", settings.model.seed,
                                              ", from which every split and random weight is drawn.")};
    if (std::vector<std::string> steps = settings.read.steps; !steps.empty()) {
        std::ranges::transform(steps, steps.begin(), shortStep);
        sentences.push_back(concat("The data was prepared by these steps, in order: ", joinList(steps, "; "), "."));
    }
    if (result.schema->forecast)
        sentences.push_back(forecastText(*result.schema->forecast));
    if (const auto& assessment = result.fitted ? result.fitted : result.pruned)
        sentences.insert(sentences.end(),
                         {preprocessingText(*assessment->model()),
                          modelText(*assessment->model(), settings, assessment->keptModel != nullptr)});
    if (result.sweep)
        sentences.push_back(sweepText(measuredSweep(result), settings));
    if (result.trajectory)
        sentences.push_back(pruningText(result));
    if (result.schema->task != Task::None)
        sentences.push_back(concat(result.schema->task == Task::Regression ? "The root mean squared error" : "Accuracy",
                                   " was measured on ", result.protocol, groupingText(run), "."));
    return QString::fromStdString(joinList(sentences, " "));
}

} // namespace hebb
