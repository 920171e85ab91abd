#include "core/study/setting_rules.h"

#include "core/base/error.h"
#include "core/model/automatic.h"
#include "core/model/option_use.h"
#include "core/study/sweep_plan.h"

#include <algorithm>
#include <set>

namespace hebb {
namespace {

template <class Owner>
bool isIn(const Options<Owner>& table, const std::string& option) {
    return std::ranges::count(table, option, &OptionInfo::name) > 0;
}

bool isVaried(const std::string& option, const Settings& settings) {
    return std::ranges::count(parseAxes(settings.sweep.vary), option, &SweepAxis::option) > 0;
}

std::vector<ModelOptions> modelsOf(const Settings& settings, Stages stages) {
    std::vector<ModelOptions> models;
    if (stages.fit || stages.prune)
        models.push_back(settings.model);
    if (stages.sweep)
        std::ranges::transform(planSweep(settings, true).variants, std::back_inserter(models), &Variant::model);
    return models;
}

/// Empty if the option bears on any of the models.
std::string whyNotBearing(const std::string& option, const std::vector<ModelOptions>& models) {
    std::set<std::string> names;
    for (const ModelOptions& model : models) {
        if (bearsOn(option, model))
            return {};
        names.insert(infoOf(model.method).name);
    }
    std::vector<std::string> others;
    for (const MethodInfo& method : methods())
        if (method.method != Method::Stack && bearsOn(option, {.method = method.method}))
            others.push_back(method.name);
    const bool overridden =
        std::ranges::any_of(others, [&names](const std::string& name) { return names.contains(name); });
    return concat(mention(option), " has no effect on ", joinList({names.begin(), names.end()}),
                  overridden || names.contains(infoOf(Method::Stack).name)
                      ? " with the other options given."
                      : concat(": it is for ", joinList(others), "."));
}

std::string whyModelOptionUnused(const std::string& option, const Settings& settings, Stages stages) {
    const bool onlySweep = !stages.fit && !stages.prune;
    if (onlySweep && option == "method" && !settings.sweep.methods.empty())
        return concat(mention("method"), " has no effect, since ", mention("methods"), " names the methods.");
    if (onlySweep && option == "nodes" && !settings.sweep.sizes.empty())
        return concat(mention("nodes"), " has no effect, since ", mention("sizes"), " gives the sizes.");
    if (onlySweep && isVaried(option, settings))
        return concat(mention(option), " has no effect, since ", mention("vary"), " gives its values.");
    std::string reason = whyNotBearing(option, modelsOf(settings, stages));
    if (option == "layers" && !reason.empty())
        return concat(mention("layers"), " describes the method stack; leave out ",
                      mention(settings.sweep.methods.empty() ? "method" : "methods"), ", or ", mention("layers"), ".");
    return reason;
}

std::string whyPruneOptionUnused(const std::string& option, const Settings& settings, Stages stages) {
    const PruneOptions& pruning = settings.pruning;
    if (!stages.prune && option != "q")
        return concat(mention(option), " has no effect on a sweep, which prunes to its sizes by its criteria.");
    if (!stages.prune && (!stages.sweep || settings.sweep.criteria.empty()))
        return concat(mention(option), " has no effect without ", mention("criteria"), ".");
    const bool stream = pruning.schedule == Schedule::Stream;
    if ((option == "epsilon" || option == "epsilon-se") && (pruning.keep || pruning.kilobytes) && !stream)
        return concat(mention(option), " has no effect, since ", mention(pruning.keep ? "keep" : "kilobytes"),
                      " says where to stop.");
    if (option == "kilobytes" && stream)
        return concat(mention(option), " has no effect on ", mention("schedule", "stream"), ", which stops by itself.");
    return {};
}

/// A sweep that runs alone has default methods and sizes of its own.
SweepOptions spelledOut(const RunResult& run) {
    SweepOptions sweep = run.settings.sweep;
    if (sweep.sizes.empty() && (run.stages.fit || run.stages.prune))
        sweep.sizes = planSweep(run.settings, false).sizes;
    sweep.methods = sweptMethods(run.settings, !run.stages.fit && !run.stages.prune);
    return sweep;
}

} // namespace

void giveWayTo(std::string_view option, Settings& settings, const OptionValues& given) {
    if (option == "folds" && !given.contains("holdout"))
        settings.protocol.holdout.reset();
    else if (option == "holdout" && !given.contains("folds"))
        settings.protocol.folds.reset();
    else if (option == "layers" && !settings.model.layers.empty() && !given.contains("method"))
        settings.model.method = Method::Stack;
    else if (option == "method" && settings.model.method == Method::Auto && given.empty())
        settings.model = withOptions(modelOptionTable(), {{"nodes", "auto"}}, autoOptions(settings.model));
    else if (settings.model.method == Method::Auto && !given.contains("method") && !bearsOn(option, settings.model) &&
             bearsOn(option, {.method = Method::Pslelm}))
        settings.model.method = Method::Pslelm;
}

std::string whyUnused(const std::string& option, const Settings& settings, Stages stages, std::optional<Task> task) {
    static const std::set<std::string> forScores{"folds",         "holdout",   "repeats", "importance", "C",
                                                 "class-weights", "threshold", "costs",   "interval",   "dependence"};
    if (task == Task::None && forScores.contains(option))
        return concat(mention(option), " has no effect, since the data has no target.");
    if (task == Task::Classification && option == "interval")
        return concat(mention(option), " has no effect, since the target is a class.");
    if (option == "threshold" || option == "costs") {
        if (task == Task::Regression)
            return concat(mention(option), " has no effect, since the target is a number.");
        if (!stages.fit && !stages.prune)
            return concat(mention(option), " has no effect on a sweep, which scores the likeliest class.");
    }
    if (option == "test" && (settings.protocol.folds || settings.protocol.holdout))
        return concat("Scores come from one of ", mention("test"), ", ", mention("folds"), " and ", mention("holdout"),
                      "; give only one.");
    if (isIn(modelOptionTable(), option))
        return whyModelOptionUnused(option, settings, stages);
    if (isIn(pruneOptionTable(), option))
        return whyPruneOptionUnused(option, settings, stages);
    if (isIn(evaluationOptionTable(), option) && !stages.fit && !stages.prune)
        return concat(mention(option), " has no effect on a sweep.");
    if (isIn(sweepOptionTable(), option) && !stages.sweep)
        return concat(mention(option), " is only for a sweep.");
    if (option == "sizes" && isVaried("nodes", settings))
        return concat(mention(option), " has no effect, since ", mention("vary"), " gives the sizes.");
    if (option == "vary")
        for (const SweepAxis& axis : parseAxes(settings.sweep.vary))
            if (std::string reason = axis.option == "threshold" || axis.option == "costs"
                                         ? whyUnused(axis.option, settings, {.sweep = true})
                                         : whyNotBearing(axis.option, modelsOf(settings, stages));
                !reason.empty())
                return concat(mention(option), ": ", reason);
    if (option == "criteria" && std::ranges::none_of(modelsOf(settings, stages), hasHiddenLayer, &ModelOptions::method))
        return concat(mention(option), " has no effect on methods without hidden nodes.");
    return {};
}

Settings defaultsOf(Stages stage) {
    return {.model = {.method = stage.prune ? Method::Elm : stage.fit ? Method::Auto : Method::Pslelm}};
}

void completeSettings(Settings& settings, Stages stage, const OptionValues& given, std::optional<Task> task) {
    for (const auto& [option, value] : given)
        giveWayTo(option, settings, given);
    if (stage.prune && settings.model.method == Method::Elm && !given.contains("activation"))
        settings.model.activation = Activation::Sigmoid; // As in the second paper.
    for (const auto& [option, value] : given) {
        const bool swept = option == "method" && std::ranges::count(settings.sweep.methods, settings.model.method) > 0;
        if (const std::string reason = whyUnused(option, settings, stage, task); !reason.empty() && !swept)
            throw UsageError(reason);
    }
}

std::vector<StageOptions> optionsToRepeat(const RunResult& run) {
    Settings settings = run.settings;
    const std::optional<Task> task = run.schema ? std::optional(run.schema->task) : std::nullopt;
    std::vector<StageOptions> all;
    const auto add = [&](const char* name, Stages stage) {
        StageOptions& entry = all.emplace_back(StageOptions{name});
        for (const Option<Settings>& each : settingsOptionTable()) {
            // These are named even at their defaults, which differ between the stages or which a reader looks for.
            const bool always = each.name == "method" || each.name == "nodes" || each.name == "seed" ||
                                (each.name == "activation" && stage.prune);
            std::string value = each.get(settings);
            if (each.name == "step")
                for (const std::string& step : settings.read.steps)
                    entry.options.emplace_back(&each, step);
            else if ((always || value != each.get({})) && whyUnused(each.name, settings, stage, task).empty())
                entry.options.emplace_back(&each, std::move(value));
        }
    };
    if (run.stages.fit)
        add("train", {.fit = true});
    if (run.stages.sweep) {
        settings.sweep = spelledOut(run);
        add("sweep", {.sweep = true});
    }
    if (run.stages.prune)
        add("prune", {.prune = true});
    return all;
}

} // namespace hebb
