#include "core/study/settings.h"

#include "core/readout/criterion_names.h"
#include "core/study/sweep_metrics.h"

namespace hebb {
namespace {

template <class Part>
void include(Options<Settings>& table, Part Settings::* part, const Options<Part>& options) {
    for (const Option<Part>& each : options)
        table.push_back({each, [part, &each](const Settings& settings) { return each.get(settings.*part); },
                         [part, &each](Settings& settings, std::string_view text) { each.set(settings.*part, text); }});
}

Option<SweepOptions> metricOption() {
    OptionInfo info{.name = "metric",
                    .label = "Metric",
                    .help = "What the curves, tests and ranks compare. Automatic: accuracy, or RMSE. For log loss, "
                            "Brier score and calibration error every method is calibrated, which takes longer.",
                    .group = "Sweep",
                    .kind = OptionKind::Choice,
                    .automatic = true};
    for (const SweepMetric& metric : sweepMetrics()) {
        info.choices.push_back(metric.name);
        info.choiceLabels.push_back(metric.label);
    }
    return {info, [](const SweepOptions& options) { return options.metric.empty() ? "auto" : options.metric; },
            [info](SweepOptions& options, std::string_view text) {
                options.metric = text == "auto" || text.empty() ? "" : info.choices[info.choice(text)];
            }};
}

} // namespace

const Options<SweepOptions>& sweepOptionTable() {
    static const Options<SweepOptions> table{
        option(&SweepOptions::methods,
               {.name = "methods",
                .label = "Methods",
                .help = "The methods to compare, with commas between them. Empty: the chosen method and the plain ELM "
                        "and, in a sweep that runs alone, the baselines linear and majority.",
                .group = "Sweep",
                .choices = methodNames(),
                .choiceLabels = methodLabels()}),
        option(&SweepOptions::sizes, {.name = "sizes",
                                      .label = "Sizes",
                                      .help = "The numbers of hidden nodes to try, with commas between them. Empty: "
                                              "about six, up to the chosen number.",
                                      .group = "Sweep",
                                      .least = 1}),
        option(&SweepOptions::criteria, {.name = "criteria",
                                         .label = "Criteria",
                                         .help = "Pruning criteria to compare. Each prunes a model of the largest size "
                                                 "down to the others, beside models that were fitted at those sizes.",
                                         .group = "Sweep",
                                         .choices = criterionNames(),
                                         .choiceLabels = criterionLabels()}),
        option(&SweepOptions::vary, {.name = "vary",
                                     .label = "Vary",
                                     .help = "One or two options with their values, for a heat map: C=0.01,1,100 is "
                                             "drawn against nodes, and rank=16,64,shape=0.5,2 against each other.",
                                     .group = "Sweep"}),
        option(&SweepOptions::against, {.name = "against",
                                        .label = "Test against",
                                        .help = "The curve that the others are tested against, such as linear or "
                                                "elm+ips. Empty: the plain ELM, or else the first.",
                                        .group = "Sweep"}),
        metricOption(),
    };
    return table;
}

const Options<EvaluationOptions>& evaluationOptionTable() {
    static const Options<EvaluationOptions> table{
        option(&EvaluationOptions::importance,
               {.name = "importance",
                .label = "Input importance",
                .help = "Measure which inputs matter, by shuffling each among the first split's test rows.",
                .group = protocolOptionTable().front().group}),
        option(&EvaluationOptions::interval,
               {.name = "interval",
                .label = "Interval level",
                .help = "The share of new rows that a regression's prediction intervals are to cover.",
                .group = protocolOptionTable().front().group,
                .least = 0.001,
                .most = 0.99999}),
        option(
            &EvaluationOptions::dependence,
            {.name = "dependence",
             .label = "Partial dependence",
             .help =
                 "Inputs whose effect on the answer is to be drawn, with commas between them. A:B draws two together.",
             .group = protocolOptionTable().front().group}),
    };
    return table;
}

const Options<Settings>& settingsOptionTable() {
    static const Options<Settings> table = [] {
        Options<Settings> all;
        include(all, &Settings::read, readOptionTable());
        include(all, &Settings::model, modelOptionTable());
        include(all, &Settings::protocol, protocolOptionTable());
        include(all, &Settings::evaluation, evaluationOptionTable());
        include(all, &Settings::sweep, sweepOptionTable());
        include(all, &Settings::pruning, pruneOptionTable());
        return all;
    }();
    return table;
}

} // namespace hebb
