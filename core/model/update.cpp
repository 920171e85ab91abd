#include "core/model/update.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/math/products.h"
#include "core/model/confidence.h"
#include "core/model/training.h"
#include "core/readout/calibration.h"

namespace hebb {
namespace {

bool isBlend(const Model& model) {
    return model.readout.choice == PenaltyChoice::Blend;
}

Moments exactMoments(const Model& model, const Dataset& data, RowSpan rows, const Targets& targets,
                     const Control& control) {
    requireMemory(
        2 * RidgeProblem::memoryNeeded(INFINITY, double(model.nodes()), double(targets.outputs()), {.precise = true}),
        concat("Keeping the sums of ", model.nodes(), " nodes"));
    return momentsOf(hiddenOutputs(model, data, rows), targets, true, control);
}

/// The old rows are gone, so the calibration is learned again only from enough new ones, with every class among them.
/// The logits of a blend keep their scale.
std::shared_ptr<const Calibration> recalibrated(const Model& model, const Dataset& data, Rows rows, const RidgeFit& fit,
                                                const Control& control) {
    constexpr int enoughRows = 200;
    const std::shared_ptr<const Calibration>& old = model.calibration;
    const VectorD& weights = model.sums->classWeights;
    if (isBlend(model) || std::ssize(rows) < std::min(enoughRows, old ? old->rows : enoughRows) ||
        (classCounts(data, rows).array() == 0).any())
        return old && old->classWeights.size() < weights.size()
                   ? std::make_shared<const Calibration>(withClassesAdded(*old, weights))
                   : old;
    shuffleForLearning(rows, Random(model.options.seed).stream("added"));
    Targets targets = Targets::of(data, rows);
    targets.classWeights = weights;
    const Moments& all = model.sums->moments;
    return calibrate(model, data, rows, targets, fit, control,
                     all.weight * all.mean.tail(weights.size()).cwiseQuotient(weights));
}

/// The moments whose ridge solution is the readout. For the classes of a blend the rows are weighted, and their
/// targets are logits: one round of reweighted least squares about the model's outputs. With `settled`, a blend's
/// targets are those outputs themselves, so that the model stays as it is until other rows move it.
Moments momentsFor(const Model& model, const Dataset& data, RowSpan rows, const Targets& targets, bool settled,
                   const Control& control) {
    if (!isBlend(model) || (!targets.classes() && !settled))
        return exactMoments(model, data, rows, targets, control);
    Targets working{.values = predict(model, data, rows, control.quiet())};
    working.values.conservativeResizeLike(MatrixD::Zero(targets.rows(), targets.outputs()));
    working.rowWeights.resize(targets.rows());
    for (Index row = 0; row < targets.rows(); ++row) {
        VectorD chances = (working.values.row(row).array() - working.values.row(row).maxCoeff()).exp();
        chances /= chances.sum();
        // The trace bounds the Hessian. A row that is confidently wrong has almost none, and may move by three logits.
        const double curvature =
            targets.classes()
                ? std::max({1e-3, 1 - chances.squaredNorm(), settled ? 0 : (1 - chances[targets.labels[row]]) / 3})
                : 1;
        working.rowWeights[row] = targets.weight(row) * curvature;
        if (!settled)
            working.values.row(row) += (targets.block(row, 1) - chances) / curvature;
    }
    Moments moments = exactMoments(model, data, rows, working, control);
    if (settled) {
        const Index nodes = moments.nodes;
        auto cross = moments.scatter.topRightCorner(nodes, moments.outputs());
        cross = times(moments.scatter.topLeftCorner(nodes, nodes), model.readout.weights) +
                model.readout.weights / model.readout.C;
        moments.scatter.bottomLeftCorner(moments.outputs(), nodes) = cross.transpose();
    }
    return moments;
}

} // namespace

Model withSums(Model model, const Dataset& data, RowSpan trainingRows, const Control& control) {
    if (model.schema.task == Task::None)
        throw InputError(concat(data.name, " has no target, so there is no readout to keep sums for."));
    const Targets targets = weightedTargets(data, trainingRows, model.options);
    model.sums = std::make_shared<const RowSums>(
        RowSums{momentsFor(model, data, trainingRows, targets, /*settled=*/true, control), targets.classWeights});
    return model;
}

Rows rowsToAdd(const Dataset& data) {
    Rows rows = rowRange(0, data.testRows < data.rows() ? data.rows() - data.testRows : data.rows());
    std::erase_if(rows, [&data](int row) { return !data.hasTarget(row); });
    return rows;
}

Model withRowsAdded(Model model, const Dataset& data, const Control& control) {
    if (model.schema.forecast) // Its lags need the old rows, which would then count twice.
        throw InputError("Rows cannot be added to a model that forecasts. Train it again on the longer series.");
    if (!model.sums)
        throw InputError(concat("The model was saved without the sums that adding rows needs. Train it with ",
                                mention("keep-sums"), "."));
    const Rows rows = rowsToAdd(data);
    if (rows.empty())
        throw InputError(concat(data.name, " has no ", joinList(model.schema.targets), " to learn from."));
    Targets targets = Targets::of(data, rows);
    targets.classWeights.head(model.sums->classWeights.size()) = model.sums->classWeights;
    RidgeOptions ridge = ridgeOptionsOf(model.options, Index(rows.size()), model.preprocessor.width());
    ridge.C = model.readout.C;
    ridge.intercept = ridge.intercept || ridge.C == 0 || isBlend(model);
    Moments all;
    RidgeFit solved;
    const int rounds = isBlend(model) && targets.classes() ? 4 : 1;
    for (int round = 0; round < rounds; ++round) {
        const Control own = control.part(double(round) / rounds, double(round + 1) / rounds);
        all = merged(model.sums->moments, momentsFor(model, data, rows, targets, /*settled=*/false, own.part(0, 0.9)));
        own.report("Solving the readout", 0.9);
        solved = solveFromMoments(all, rowRange(0, int(all.nodes)), targets.classes(), ridge);
        solved.readout.choice = model.readout.choice;
        model.readout = solved.readout;
    }
    if (model.targetRange.size() > 0)
        model.widenTargetRange(targets);
    if (const Decision decision = decisionOf(model); decision.label >= 0) // New classes must not make it ambiguous.
        model.options.threshold = concat(model.schema.classes[decision.label], "=", exactNumber(decision.threshold));
    model.schema.classes = data.schema.classes;
    model.sums = std::make_shared<const RowSums>(RowSums{std::move(all), targets.classWeights});
    model.calibration = recalibrated(model, data, rows, solved, control.quiet());
    return model;
}

} // namespace hebb
