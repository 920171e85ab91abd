#include "core/model/model_options.h"

#include "core/layers/convolution.h"
#include "core/layers/hebbian.h"
#include "core/layers/typed_rule.h"
#include "core/model/choice_names.h"

#include <algorithm>
#include <limits>

namespace hebb {

const std::vector<MethodInfo>& methods() {
    static const std::vector<MethodInfo> table{
        {Method::Auto, "auto", "Auto", "relevant,grown", "layers, width and C chosen from the training rows",
         "Automatic", "Chooses the layers and their width from your data."},
        {Method::Elm, "elm", "ELM", "random", "random weights", "Plain ELM",
         "Keeps random weights, and fits only the readout."},
        {Method::Iplelm, "iplelm", "IPLELM", "ipl", "random weights, then intrinsic plasticity",
         "Plastic layer (IPLELM)", "Keeps random weights, and tunes the slope and bias of each node."},
        {Method::Celm, "celm", "CELM", "constrained", "weights from differences between classes", "Constrained (CELM)",
         "Takes its weights from differences between samples of two classes."},
        {Method::Pslelm, "pslelm", "PSLELM", "psl", "Hebbian weights, then intrinsic plasticity",
         "Hebbian layer (PSLELM)", "Learns its weights from the inputs alone."},
        {Method::Hfmelm, "hfmelm", "HFMELM", "psl,ipl:middle,psl", "two Hebbian layers around a wide plastic one",
         "Deep Hebbian (HFMELM)", "Sets two Hebbian layers around a wide plastic one."},
        {Method::Conv, "conv", "Convolution", "conv", "Hebbian filters on patches of images, pooled over a grid",
         "Convolution", "Learns small filters, and slides them over an image."},
        {Method::Stack, "stack", "Stack", "", "the layers that " + mention("layers") + " lists", "Custom stack",
         "Has the layers that you choose."},
        {Method::Linear, "linear", "Linear", "", "ridge regression on the inputs", "Linear model",
         "Ridge regression, with no hidden nodes."},
        {Method::Majority, "majority", "Majority", "", "always the commonest class, or the mean",
         "Majority (constant guess)", "Always gives the commonest class, or the mean."},
        {Method::Knn, "knn", "kNN", "", "k nearest neighbours, in sweeps only", "Nearest neighbours (kNN)",
         "Answers as the most similar training rows do."},
        {Method::Svm, "svm", "SVM", "", "a support vector machine, in sweeps only", "Support vector machine",
         "LIBSVM, with a Gaussian kernel."},
        {Method::Forest, "forest", "Forest", "", "a random forest, in sweeps only", "Random forest",
         "Averages many deep trees."},
        {Method::Boosting, "boosting", "Boosting", "", "boosted trees, in sweeps only", "Boosted trees (XGBoost)",
         "Adds small trees, each of which mends the errors of those before."},
    };
    return table;
}

const MethodInfo& infoOf(Method method) {
    return methods()[size_t(method)];
}

std::vector<std::string> methodNames() {
    std::vector<std::string> names;
    for (const MethodInfo& method : methods())
        names.push_back(method.name);
    return names;
}

std::vector<std::string> methodLabels() {
    std::vector<std::string> labels;
    std::ranges::transform(methods(), std::back_inserter(labels), &MethodInfo::label);
    return labels;
}

bool hasHiddenLayer(Method method) {
    return method != Method::Linear && method != Method::Majority && !isRival(method);
}

bool isRival(Method method) {
    return method >= Method::Knn;
}

namespace {

std::string methodHelp() {
    std::vector<std::string> lines;
    for (const MethodInfo& method : methods())
        lines.push_back(method.name + ": " + method.summary + ".");
    return joinList(lines, " ");
}

Option<ModelOptions> solverOption() {
    OptionInfo info{.name = "solver",
                    .label = "Solver",
                    .help = "How principal components are learned.",
                    .group = "Hebbian learning and plasticity",
                    .basic = true};
    for (const HebbianRule& rule : hebbianRules())
        if (rule.findsComponents) {
            info.choices.push_back(rule.name);
            info.choiceLabels.push_back(rule.title + (rule.online() ? " (best to watch)" : " (quick)"));
            info.help += concat(" ", rule.name, ": ", rule.summary, ".");
        }
    info.help += " Automatic: batch when tuned, sanger for paper or with " + mention("rate") + ".";
    return option(&ModelOptions::solver, info);
}

Option<ModelOptions> ruleOption() {
    std::vector<std::string> presets;
    std::ranges::transform(rulePresets(), std::back_inserter(presets), &RulePreset::name);
    Option<ModelOptions> rule = option(
        &ModelOptions::rule,
        {.name = "rule",
         .label = "Typed rule",
         .help = concat("A learning rule for the Hebbian layers in place of the solver, such as \"dw = eta*y*(x - "
                        "cumsum(y*w))\", or one of ",
                        joinList(presets), ". It trains as many nodes as ", mention("rank"),
                        " says, on 10000 rows unless ", mention("epochs"), " is given."),
         .group = "Hebbian learning and plasticity"});
    rule.set = [](ModelOptions& options, std::string_view text) {
        if (!text.empty())
            requireValues(parseRule(text));
        options.rule = text;
    };
    return rule;
}

} // namespace

const Options<ModelOptions>& modelOptionTable() {
    using O = ModelOptions;
    static const Options<O> table{
        option(&O::method, {.name = "method",
                            .label = "Method",
                            .help = methodHelp(),
                            .group = "Model",
                            .choices = methodNames(),
                            .choiceLabels = methodLabels(),
                            .basic = true}),
        option(&O::nodes, {.name = "nodes",
                           .label = "Hidden nodes",
                           .help = "The width of the hidden layer. Automatic: the method auto chooses it; else 300.",
                           .group = "Model",
                           .least = 1,
                           .basic = true}),
        option(&O::effort, {.name = "effort",
                            .label = "Effort",
                            .help = "Trades time for accuracy in the method auto: 4 takes about four times as long.",
                            .group = "Model",
                            .least = 0.05,
                            .most = 100,
                            .basic = true}),
        option(
            &O::preset,
            {.name = "preset",
             .label = "Preset",
             .help =
                 "tuned: C, rank and shape are chosen from the training rows. paper: the first paper, taken literally.",
             .group = "Model",
             .choices = presetNames(),
             .choiceLabels = {"Tuned to the data", "As in the paper"}}),
        option(&O::activation,
               {.name = "activation",
                .label = "Activation",
                .help = "The nodes' function. sine and rbf have no inverse, so they cannot be used with plasticity. "
                        "Automatic: when tuned, sigmoid for dense plastic layers; else relu.",
                .group = "Model",
                .choices = activationNames(),
                .choiceLabels = {"ReLU", "Sigmoid", "Tanh", "Sine", "RBF"},
                .basic = true}),
        option(&O::C,
               {.name = "C",
                .label = "C",
                .help = "The readout's penalty is 1/C; inf gives the pseudo-inverse. Automatic: by leave-one-out.",
                .group = "Readout",
                .least = 1e-12,
                .most = std::numeric_limits<double>::infinity()}),
        option(&O::rank,
               {.name = "rank",
                .label = "Rank",
                .help =
                    "How many principal components the first Hebbian layer learns. Further nodes are mixtures of them.",
                .group = "Hebbian learning and plasticity",
                .least = 1}),
        option(&O::shape,
               {.name = "shape",
                .label = "Weber shape",
                .help = "The shape of the Weber (Weibull) distribution that plasticity aims at; 1 is the exponential.",
                .group = "Hebbian learning and plasticity",
                .least = 0.1,
                .most = 20}),
        solverOption(),
        ruleOption(),
        option(
            &O::epochs,
            {.name = "epochs",
             .label = "Epochs",
             .help =
                 "Passes of Hebbian learning over the rows. Automatic: 20, but about 12000 rows for batch when tuned.",
             .group = "Hebbian learning and plasticity",
             .least = 1,
             .most = 100000}),
        option(&O::rate,
               {.name = "rate",
                .label = "Learning rate",
                .help = "Sanger's first step, in units of 1 / mean |x|^2. Automatic: 0.3, with outliers held in check.",
                .group = "Hebbian learning and plasticity",
                .least = 1e-9,
                .most = 1e6}),
        option(&O::filters, {.name = "filters",
                             .label = "Filters",
                             .help = "How many filters the convolution learns. If given, the width is filters x grid x "
                                     "grid, in place of " +
                                     mention("nodes") + ".",
                             .group = "Convolution",
                             .least = 1,
                             .most = 100000}),
        option(&O::patch, {.name = "patch",
                           .label = "Patch size",
                           .help = "The side of a filter, in pixels. Automatic: about the root of the image's side.",
                           .group = "Convolution",
                           .least = 2,
                           .most = 64}),
        option(&O::stride,
               {.name = "stride",
                .label = "Stride",
                .help = "Pixels from one patch to the next. Automatic: 1, and more for images over 53 pixels a side.",
                .group = "Convolution",
                .least = 1,
                .most = Convolution::widestStride}),
        option(
            &O::grid,
            {.name = "grid",
             .label = "Grid",
             .help = "Each filter's responses are pooled to grid x grid outputs. Automatic: finer for a wider layer.",
             .group = "Convolution",
             .least = 1,
             .most = Convolution::finestGrid}),
        option(&O::mirror, {.name = "mirror",
                            .label = "Mirror images",
                            .help = "Treat an image and its mirror image alike. It suits photographs, but not writing.",
                            .group = "Convolution"}),
        option(
            &O::layers,
            {.name = "layers",
             .label = "Layers",
             .help =
                 "The layers of the method stack, as KIND[:NODES][:rank=R][:shape=K] with commas between them. KIND is "
                 "psl, ipl, random, constrained, conv, relevant or grown; without NODES it is " +
                 mention("nodes") +
                 " wide. psl and ipl also take "
                 ":spread and :direct, grown :early and :direct, and conv :filters=, "
                 ":patch=, :stride=, :grid= and :mirror.",
             .group = "Stacks"}),
        option(&O::middleNodes, {.name = "middle-nodes",
                                 .label = "Middle nodes",
                                 .help = "The width of HFMELM's middle layer.",
                                 .group = "Stacks",
                                 .least = 1}),
        option(&O::lambda, {.name = "lambda",
                            .label = "Lambda",
                            .help = "The weight with which a Hebbian layer receives the earlier ones.",
                            .group = "Stacks",
                            .most = 1000}),
        option(&O::merge, {.name = "merge",
                           .label = "Merge",
                           .help = "add: H = H3 + lambda H1. join: side by side, which widens the readout.",
                           .group = "Stacks",
                           .choices = {"add", "join"},
                           .choiceLabels = {"Added together", "Side by side"}}),
        option(&O::classWeights,
               {.name = "class-weights",
                .label = "Class weights",
                .help = "equal: every row counts the same. balanced: every class does. Or CLASS=WEIGHT,...",
                .group = "Readout"}),
        option(&O::threshold, {.name = "threshold",
                               .label = "Threshold",
                               .help = "CLASS=P: choose that class when its probability reaches P, and only then. P "
                                       "alone is for the second of two classes. Empty: choose the likeliest class.",
                               .group = "Readout"}),
        option(&O::costs, {.name = "costs",
                           .label = "Costs of a miss",
                           .help = "CLASS=COST,...: what it costs to miss a row of each class; the others cost 1. The "
                                   "class with the least expected cost is chosen.",
                           .group = "Readout"}),
        option(&O::seed, {.name = "seed",
                          .label = "Seed",
                          .help = "Decides every random draw, the folds too.",
                          .group = "Scoring",
                          .most = 2147483647}),
    };
    return table;
}

} // namespace hebb
