#include "core/readout/prune_options.h"

#include "core/readout/criterion_names.h"

namespace hebb {

const Options<PruneOptions>& pruneOptionTable() {
    using O = PruneOptions;
    static const Options<O> table{
        option(
            &O::keep,
            {.name = "keep",
             .label = "Nodes to keep",
             .help =
                 "Prune down to so many nodes. Automatic: by the thresholds if any is set, else the fewest nodes whose "
                 "error on held-back training rows is within half a standard error of the best.",
             .group = "Pruning",
             .least = 1}),
        option(&O::kilobytes, {.name = "kilobytes",
                               .label = "Kilobytes",
                               .help = "Keep the most nodes with which the model, exported as a C header, fits in so "
                                       "much of a microcontroller's flash. Automatic: no limit.",
                               .group = "Pruning",
                               .least = 0.1,
                               .most = 1e6}),
        option(
            &O::criterion,
            {.name = "criterion",
             .label = "Criterion",
             .help =
                 "Which node goes next. ips: the least sensitive. sa: ranked once by mean output times weight. imsap: "
                 "that ranking, repeated with C chosen anew. exact: the least true rise in error.",
             .group = "Pruning",
             .choices = criterionNames(),
             .choiceLabels = criterionLabels()}),
        option(
            &O::schedule,
            {.name = "schedule",
             .label = "Schedule",
             .help =
                 "trajectory: a node a step, down to one. stream: the paper's steps S3 to S5, a held-back row a step.",
             .group = "Pruning",
             .choices = {"trajectory", "stream"},
             .choiceLabels = {"A node a step", "A row a step, as in the paper"}}),
        option(&O::wholeFilters, {.name = "whole-filters",
                                  .label = "Whole filters",
                                  .help = "In a convolution, remove all the nodes of one filter before those of the "
                                          "next, so that prediction gets quicker.",
                                  .group = "Pruning"}),
        option(&O::alpha, {.name = "alpha",
                           .label = "Alpha",
                           .help = "The scale in Sen = exp(-alpha / d). Automatic: the median node starts at 0.5.",
                           .group = "Pruning",
                           .least = 1e-12,
                           .most = 1e12}),
        option(&O::q, {.name = "q",
                       .label = "Norm q",
                       .help = "The Minkowski norm in d = |beta|_q |h|_q.",
                       .group = "Pruning",
                       .least = 1,
                       .most = 10}),
        option(
            &O::epsilon,
            {.name = "epsilon",
             .label = "Error threshold",
             .help =
                 "Prune only while the squared error of a held-back row (stream) or their mean (trajectory) is under "
                 "this. Automatic, for stream: the unpruned model's median.",
             .group = "Pruning",
             .most = 1e30}),
        option(&O::epsilonSe, {.name = "epsilon-se",
                               .label = "Sensitivity threshold",
                               .help = "Remove only nodes whose sensitivity is under this. Automatic, for stream: the "
                                       "unpruned model's median.",
                               .group = "Pruning",
                               .most = 1}),
    };
    return table;
}

} // namespace hebb
