#include "core/model/prune_model.h"

#include "core/base/error.h"
#include "core/data/validation.h"
#include "core/layers/skips.h"
#include "core/model/confidence.h"
#include "core/model/fit.h"
#include "core/model/layer_kind.h"
#include "core/model/model_graph.h"
#include "core/model/training.h"

#include <algorithm>
#include <array>

namespace hebb {

namespace {

Split holdBack(const Dataset& data, const Split& split, int seed) {
    const Random random = streamOf(split, seed);
    Split inner = holdOut(data, split.train, 0.2, split.timeOrder, random.stream("held-back"));
    shuffleForLearning(inner.train, random.stream("order"));
    if (!split.timeOrder)
        shuffleForLearning(inner.test, random.stream("stream"));
    return inner;
}

/// The most nodes, up to `most`, with which the model's C header fits in so many kilobytes.
int nodesThatFit(const Model& model, const Trajectory& trajectory, int most, double kilobytes) {
    Model trial = model;
    const auto flashWith = [&](int count) {
        const std::vector<int> nodes = trajectory.nodesLeft(count);
        trial.layers.back() = keepOutputs(model.layers.back(), nodes);
        trial.readout.weights = model.readout.weights(nodes, Eigen::indexing::all);
        return footprintOf(trial).flash();
    };
    const Rows sizes = rowRange(1, most + 1);
    const auto tooMany =
        std::ranges::partition_point(sizes, [&](int count) { return flashWith(count) <= 1000 * kilobytes; });
    if (tooMany == sizes.begin())
        throw InputError(concat("Even with one node the model takes ", byteCount(flashWith(1)), ", more than ",
                                mention("kilobytes", exactNumber(kilobytes)),
                                " allows. Pruning shrinks only the last layer, and leaves every input in."));
    return *std::prev(tooMany);
}

/// Layers that follow the targets have seen a row even when the readout leaves it out. Only the rows that pruning held
/// back are new to them, so those are predicted by a readout that is fitted on the others.
std::shared_ptr<const Calibration> calibrateOnHeldBack(const Model& model, const Dataset& data, const Split& split,
                                                       const VectorD& classWeights, RidgeOptions ridge,
                                                       const Control& control) {
    const Split inner = holdBack(data, split, model.options.seed);
    const RowSource hidden = hiddenOutputs(model, data, inner.train);
    const Targets targets = weightedTargets(data, inner.train, model.options);
    ridge.C = model.readout.C;
    RidgeFit fit = RidgeProblem(hidden, targets, std::array{int(hidden.columns)}, std::move(ridge), control)
                       .solve(hidden.columns, control);
    fit.heldOut = predict(model, fit.readout, data, inner.test, control);
    Targets truth = Targets::of(data, inner.test);
    truth.classWeights = classWeights;
    return calibrate(model, data, inner.test, truth, fit, control, classCounts(data, split.train));
}

} // namespace

Model modelToPrune(const Model& model, const Dataset& data, const Split& split, const Control& control) {
    const auto remembers = [&split](const LayerRecipe& layer) {
        return 20 * size_t(layer.kind->fittedDirections(layer)) > split.train.size();
    };
    ModelOptions options = model.options;
    if (options.method == Method::Auto && !options.nodes) // Pruning takes the cube of the width.
        options.nodes = int(std::min<Index>(model.nodes(), 600));
    else if (std::ranges::none_of(model.recipe, remembers))
        return model;
    if (data.schema.task == Task::None)
        return model;
    Split unseen = split;
    unseen.train = holdBack(data, split, model.options.seed).train;
    return fit(data, unseen, options, control);
}

Trajectory pruningTrajectory(const Model& model, const Dataset& data, const Split& split, const PruneOptions& options,
                             const Control& control, const TrajectorySink& sink) {
    requireInRange(pruneOptionTable(), options);
    if (model.layers.empty())
        throw UsageError(concat("The method ", infoOf(model.options.method).name, " has no hidden nodes to prune."));
    if (data.schema.task == Task::None)
        throw InputError(concat(data.name, " has no target, and pruning needs one."));
    const Layer& last = model.layers.back();
    if (options.wholeFilters && !last.wiring->patch())
        throw UsageError(concat(mention("whole-filters"), " needs a model whose last layer is a convolution."));
    std::vector<int> filters;
    for (Index output = 0; options.wholeFilters && output < last.outputs(); ++output)
        filters.push_back(int(last.wiring->nodeOf(last, output)));
    const Split inner = holdBack(data, split, model.options.seed);
    const auto rowsOf = [&](const Rows& rows) {
        return PruningRows{hiddenOutputs(model, data, rows), weightedTargets(data, rows, model.options), filters};
    };
    Trajectory trajectory =
        prune(rowsOf(inner.train), rowsOf(inner.test), options,
              ridgeOptionsOf(model.options, Index(inner.train.size()), model.preprocessor.width()), control, sink);
    if (options.kilobytes && options.schedule == Schedule::Trajectory)
        trajectory.chosen =
            nodesThatFit(model, trajectory, options.keep.value_or(int(last.outputs())), *options.kilobytes);
    return trajectory;
}

Model prunedModel(const Model& model, const Dataset& data, const Split& split, const Trajectory& trajectory, int nodes,
                  const Control& control) {
    Model pruned = model;
    pruned.sums.reset();
    pruned.layers.back() = keepOutputs(model.layers.back(), trajectory.nodesLeft(nodes));
    dropUnusedOutputs(pruned.layers);
    pruned.reasons.clear();
    Rows rows = split.train;
    shuffleForLearning(rows, streamOf(split, model.options.seed).stream("order"));
    const RowSource hidden = hiddenOutputs(pruned, data, rows);
    const Targets targets = weightedTargets(data, rows, model.options);
    RidgeOptions ridge = ridgeOptionsOf(model.options, hidden.rows, model.preprocessor.width());
    ridge.folds = foldsOfRelatedRows(data, rows, split.timeOrder);
    ridge.heldOut =
        std::ranges::none_of(model.recipe, [](const LayerRecipe& layer) { return layer.kind->followsTargets(); });
    const RidgeProblem problem(hidden, targets, std::array{int(hidden.columns)}, ridge, control);
    const RidgeFit solved = problem.solve(hidden.columns, control);
    pruned.readout = solved.readout;
    pruned.calibration = ridge.heldOut ? calibrate(pruned, data, rows, targets, solved, control)
                                       : calibrateOnHeldBack(pruned, data, split, targets.classWeights, ridge, control);
    return pruned;
}

} // namespace hebb
