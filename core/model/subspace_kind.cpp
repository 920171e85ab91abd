#include "core/model/subspace_kind.h"

#include "core/layers/hebbian.h"
#include "core/layers/subspace.h"
#include "core/layers/typed_rule.h"
#include "core/model/layer_kind.h"
#include "core/model/recorder.h"
#include "core/model/training.h"

#include <algorithm>
#include <numeric>

// The principal-subspace layer (Algorithms 4 and 5 of Chen et al.).
namespace hebb {
namespace {

constexpr int paperEpochs = 20;

/// The layers of the same kind that come before one.
std::vector<int> earlierOfKind(const Recipe& recipe, size_t index) {
    std::vector<int> earlier = rowRange(0, int(index));
    std::erase_if(earlier, [&](int other) { return recipe[other].kind != recipe[index].kind; });
    return earlier;
}

std::string skipWords(const Recipe& recipe, size_t index, const ModelOptions& options) {
    if (skipsInto(recipe, index, options).empty())
        return {};
    return concat(", with the earlier Hebbian layers ",
                  options.merge == Merge::Add ? "added to them" : "set beside them", " at the weight ", options.lambda);
}

class SubspaceKind final : public LayerKind {
public:
    SubspaceKind()
        : LayerKind("psl", "Hebbian weights and plasticity; it also receives every earlier psl layer, times lambda",
                    {"rank", "shape", "spread", "direct"}) {}

    [[nodiscard]] bool learnsWeights() const override { return true; }
    [[nodiscard]] int fittedDirections(const LayerRecipe& layer) const override { return layer.rank.value_or(0); }

    void takeOptions(Recipe& recipe, size_t index, const ModelOptions& options) const override {
        LayerRecipe& layer = recipe[index];
        if (!layer.rank && earlierOfKind(recipe, index).empty())
            layer.rank = options.rank;
        if (layer.rank || options.preset == Preset::Paper)
            layer.rank = std::min(layer.rank.value_or(*layer.nodes), *layer.nodes);
    }

    [[nodiscard]] MatrixF directions(const Training& training, const LayerRecipe& layer, const RowSource& inputs,
                                     const Control& control) const override {
        return learnSubspace(inputs, {.rank = layer.rank.value_or(*layer.nodes)}, training.layerStream(0), control);
    }

    [[nodiscard]] double memory(const Recipe& recipe, size_t index, const Training& training,
                                double inputs) const override {
        const LayerRecipe& layer = recipe[index];
        const double rank = std::min({double(layer.rank.value_or(*layer.nodes)), double(training.inputs.rows), inputs});
        return 28 * rank * inputs + 4 * rank * *layer.nodes;
    }

    [[nodiscard]] double outputs(const Recipe& recipe, size_t index, const ModelOptions& options) const override {
        double width = *recipe[index].nodes;
        for (const int from : earlierOfKind(recipe, index))
            width += options.merge == Merge::Join ? *recipe[from].nodes : 0;
        return width;
    }

    Layer learn(LayerTask& task) const override {
        const ModelOptions& options = task.training.options;
        const Random random = task.training.layerStream(task.index);
        const RowSource inputs = task.index > 0 ? centred(task.seen, task.control) : task.seen;
        if (task.recorder != nullptr)
            task.recorder->beginLayer(task.layer(), inputs);
        const SubspaceOptions subspace{*task.layer().rank, solverOf(options),
                                       options.preset == Preset::Paper ? options.epochs.value_or(paperEpochs)
                                                                       : options.epochs,
                                       options.rate, options.rule};
        MatrixF components = learnSubspace(inputs, subspace, random, task.control,
                                           task.recorder != nullptr ? task.recorder->watcher() : SubspaceWatcher());
        task.layer().rank = int(components.rows());
        return subspaceLayer(std::move(components), *task.layer().nodes, task.activation(), random,
                             skipsInto(task.recipe, task.index, options));
    }

    [[nodiscard]] bool nests(const LayerRecipe& part, const LayerRecipe& whole,
                             const ModelOptions& options) const override {
        // Under an online rule a component does not depend on the later ones.
        const bool unmixed = options.rule.empty() && ruleOf(solverOf(options)).online() && part.rank == part.nodes &&
                             part.rank <= whole.rank;
        return part.rank == whole.rank || unmixed;
    }

    std::vector<std::string> resolve(ModelOptions& options, const Recipe& recipe, size_t index) const override {
        options.rank = recipe[index].rank;
        if (!options.rule.empty())
            return {"rank", "rule", "epochs"};
        options.solver = solverOf(options);
        if (ruleOf(*options.solver).online())
            return {"rank", "solver", "epochs", "rate"};
        return {"rank", "solver", "epochs"};
    }

    [[nodiscard]] std::string describe(const Recipe& recipe, size_t index, const ModelOptions& options) const override {
        if (!options.rule.empty())
            return concat("whose weights span ", recipe[index].rank.value_or(*recipe[index].nodes),
                          " directions learned by the rule ", printRule(parseRule(options.rule)),
                          options.epochs ? concat(" (", *options.epochs, " epochs)") : "",
                          skipWords(recipe, index, options));
        return concat("whose weights span ", recipe[index].rank.value_or(*recipe[index].nodes),
                      " principal components learned by the generalised Hebbian algorithm [1] (",
                      ruleOf(solverOf(options)).summary, options.epochs ? concat(", ", *options.epochs, " epochs") : "",
                      options.rate ? concat(", first step ", *options.rate) : "", ")",
                      skipWords(recipe, index, options));
    }
};

} // namespace

std::vector<Skip> skipsInto(const Recipe& recipe, size_t index, const ModelOptions& options) {
    std::vector<Skip> skips;
    if (options.lambda == 0)
        return skips;
    int width = *recipe[index].nodes;
    for (const int from : earlierOfKind(recipe, index)) {
        const int first = options.merge == Merge::Join ? width : 0;
        const int count = options.merge == Merge::Join ? *recipe[from].nodes : std::min(*recipe[from].nodes, width);
        width = std::max(width, first + count);
        Skip& skip = skips.emplace_back(Skip{from, float(options.lambda), std::vector<int>(width, -1)});
        std::iota(skip.sources.begin() + first, skip.sources.begin() + first + count, 0);
    }
    for (Skip& skip : skips)
        skip.sources.resize(width, -1);
    return skips;
}

const LayerKind& subspaceKind() {
    static const SubspaceKind kind;
    return kind;
}

} // namespace hebb
