#include "core/layers/subspace.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/layers/hebbian.h"
#include "core/layers/typed_learner.h"
#include "core/math/decompositions.h"
#include "core/math/products.h"

namespace hebb {
namespace {

constexpr int onlineEpochs = 20;
constexpr Index typedSamples = 10000;
constexpr Index batchSamples = 12288;
constexpr Index cachedValues = 8 << 20;

/// Runs a learner for so many of its steps, stopping for each frame.
template <class Learner>
MatrixF runLearner(Learner learner, Index steps, const Control& control, const SubspaceWatcher& watcher) {
    const auto show = [&] {
        if (watcher.show)
            watcher.show(learner.weights().topRows(std::min(watcher.filters, learner.weights().rows())),
                         learner.samplesSeen());
    };
    show();
    const int stops = watcher.show ? std::max(1, watcher.frames - 1) : 32;
    Index done = 0;
    for (int stop = 1; done < steps; ++stop) {
        // When frames are shown, they can take as long as the steps between them.
        const double learned = double(done) / double(steps);
        control.report("Hebbian learning", watcher.show ? (learned + double(stop) / stops) / 2 : learned);
        const Index next =
            std::clamp(Index(std::ceil(double(steps) * std::pow(double(stop) / stops, 3))), done + 1, steps);
        learner.step(next - done, control);
        done = next;
        show();
    }
    return learner.weights();
}

/// `batchSamples` rows capture nearly as much variance as the true components. Narrow data is cheap, so it gets more.
Index batchSteps(const RowSource& inputs, const SubspaceOptions& options) {
    const Index batch = BatchLearner::batchRows(inputs.rows, options.rank);
    if (options.epochs)
        return (*options.epochs * inputs.rows + batch - 1) / batch;
    const Index settling = std::min<Index>(100, 40000 / (inputs.columns * options.rank));
    return std::max(settling, std::clamp<Index>(batchSamples / batch, 5, 24));
}

MatrixF learnByBatches(const RowSource& inputs, const SubspaceOptions& options, const Random& random,
                       const Control& control, const SubspaceWatcher& watcher) {
    return runLearner(BatchLearner(inputs, options.rank, random), batchSteps(inputs, options), control, watcher);
}

/// Few rows of many inputs span a small space. Learning in its coordinates, Z = X Q', is the same but far cheaper.
MatrixF learnInSpan(const RowSource& inputs, SubspaceOptions options, const Random& random, const Control& control,
                    const SubspaceWatcher& watcher) {
    const MatrixF rows = gather(inputs, control);
    const MatrixD gram = rowGram(rows);
    const std::vector<int> spanning = spanningRows(gram, 1e-5);
    const std::optional<Cholesky> factor = spanning.empty() ? std::nullopt : Cholesky::of(gram(spanning, spanning));
    if (!factor)
        return {};
    // With L L' the Gram matrix of the spanning rows S, Q = L^-1 S is orthonormal and Z' = L^-1 S X'.
    const MatrixF coordinates = factor->forwardSolve(gram(spanning, Eigen::indexing::all)).transpose().cast<float>();
    const auto size = Index(spanning.size());
    MatrixF fromRows = MatrixF::Zero(size, rows.rows());
    fromRows(Eigen::indexing::all, spanning) = factor->forwardSolve(MatrixD::Identity(size, size)).cast<float>();
    const auto expand = [&](const MatrixF& weights) { return times(times(weights, fromRows), rows); };

    SubspaceWatcher expanded = watcher;
    if (watcher.show)
        expanded.show = [&](const MatrixF& filters, Index seen) { watcher.show(expand(filters), seen); };
    options.rank = std::min(options.rank, size);
    return expand(learnByBatches(sourceOf(coordinates), options, random, control, expanded));
}

/// Components past the data's rank respond only to rounding, which plasticity would blow up.
Index componentsWithinRank(const MatrixF& components, const RowSource& inputs, const Control& control) {
    const auto project = [&](const MatrixF& block) { return timesTransposed(block, components); };
    const auto energiesOver = [&](Index rows) -> VectorF {
        return gather(mapped(inputs.head(rows), components.rows(), project), control).colwise().squaredNorm();
    };
    // Mostly a few rows show that even the last responds far above rounding.
    if (const VectorF few = energiesOver(32); few[few.size() - 1] > 1e-7F * few.maxCoeff())
        return components.rows();
    const VectorF energies = energiesOver(std::max<Index>(512, components.rows() + 64));
    Index rank = components.rows();
    while (rank > 0 && !(energies[rank - 1] > 1e-9F * energies.maxCoeff()))
        --rank;
    return rank;
}

MatrixF learnByTypedRule(const RowSource& inputs, const SubspaceOptions& options, const Random& random,
                         const Control& control, const SubspaceWatcher& watcher) {
    MatrixF weights = runLearner(TypedLayerLearner(parseRule(options.rule), inputs, options.rank, random),
                                 options.epochs ? *options.epochs * inputs.rows : typedSamples, control, watcher);
    if (weights.isZero())
        throw InputError("The typed rule left every weight at 0, so its layer would pass nothing on.");
    return weights;
}

} // namespace

MatrixF learnSubspace(const RowSource& inputs, const SubspaceOptions& options, const Random& random,
                      const Control& control, const SubspaceWatcher& watcher) {
    const HebbianRule& rule = ruleOf(options.solver);
    if (!rule.findsComponents)
        throw UsageError(concat(rule.summary, " does not find principal components, so it cannot train a layer."));
    SubspaceOptions bounded = options;
    bounded.rank = std::max<Index>(1, std::min({options.rank, inputs.columns, inputs.rows - 1}));
    if (!options.rule.empty())
        return learnByTypedRule(inputs.head(mostShuffledRows), bounded, random, control, watcher);
    const bool small = inputs.rows <= batchSamples / 2 && inputs.rows * inputs.columns <= cachedValues;
    const Index cost = bounded.rank + (small ? 0 : 64); // Making a row afresh takes as long as 64 components do.
    const bool fewRows = inputs.rows < inputs.columns && inputs.rows * inputs.rows < batchSamples * cost;

    MatrixF components;
    if (!rule.online() && fewRows) {
        components = learnInSpan(inputs, bounded, random, control, watcher);
    } else {
        const RowSource source = small ? sourceOf(gather(inputs, control)) : inputs.head(mostShuffledRows);
        components = !rule.online()
                         ? learnByBatches(source, bounded, random, control, watcher)
                         : runLearner(OnlineLearner(options.solver, source, bounded.rank, options.gain, random),
                                      options.epochs.value_or(onlineEpochs) * source.rows, control, watcher);
        if (const Index rank = componentsWithinRank(components, source, control); rank < components.rows())
            components = MatrixF(components.topRows(rank));
    }
    if (components.rows() == 0)
        throw InputError("Hebbian learning found no direction in which the inputs of its layer vary.");
    return components;
}

MatrixF mixingWeights(Index nodes, Index rank, const Random& random) {
    MatrixF weights = MatrixF::Identity(nodes, rank);
    for (Index node = rank; node < nodes; ++node) {
        Random stream = random.stream("mixture", node);
        for (Index component = 0; component < rank; ++component)
            weights(node, component) = float(stream.normal());
    }
    return weights;
}

Layer subspaceLayer(MatrixF components, Index nodes, Activation activation, const Random& random,
                    std::vector<Skip> skips) {
    const auto wiring = std::make_shared<Dense>();
    wiring->skips = std::move(skips);
    MatrixF weights;
    if (components.rows() >= nodes) {
        weights = components.topRows(nodes);
    } else {
        weights = mixingWeights(nodes, components.rows(), random);
        if (nodes * components.cols() <= components.size() + weights.size())
            weights = times(weights, components);
        else
            wiring->basis = std::move(components);
    }
    Layer layer = layerOf(std::move(weights), activation);
    layer.wiring = wiring;
    return layer;
}

} // namespace hebb
