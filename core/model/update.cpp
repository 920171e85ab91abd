#include "core/model/update.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/model/confidence.h"
#include "core/model/training.h"
#include "core/readout/calibration.h"

namespace hebb {
namespace {

Moments exactMoments(const Model& model, const Dataset& data, RowSpan rows, const Targets& targets,
                     const Control& control) {
    requireMemory(2 * RidgeProblem::memoryNeeded(INFINITY, double(model.nodes()), double(targets.outputs())),
                  concat("Keeping the sums of ", model.nodes(), " nodes"));
    return momentsOf(hiddenOutputs(model, data, rows), targets, true, control);
}

/// The old rows are gone, so the calibration is learned again only from enough new ones, with every class among them.
std::shared_ptr<const Calibration> recalibrated(const Model& model, const Dataset& data, Rows rows, const RidgeFit& fit,
                                                const Control& control) {
    constexpr int enoughRows = 200;
    const std::shared_ptr<const Calibration>& old = model.calibration;
    const VectorD& weights = model.sums->classWeights;
    if (std::ssize(rows) < std::min(enoughRows, old ? old->rows : enoughRows) ||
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

} // namespace

Model withSums(Model model, const Dataset& data, RowSpan trainingRows, const Control& control) {
    if (model.schema.task == Task::None)
        throw InputError(concat(data.name, " has no target, so there is no readout to keep sums for."));
    const Targets targets = weightedTargets(data, trainingRows, model.options);
    model.sums = std::make_shared<const RowSums>(
        RowSums{exactMoments(model, data, trainingRows, targets, control), targets.classWeights});
    return model;
}

Rows rowsToAdd(const Dataset& data) {
    Rows rows = rowRange(0, data.testRows < data.rows() ? data.rows() - data.testRows : data.rows());
    std::erase_if(rows, [&data](int row) { return !data.hasTarget(row); });
    return rows;
}

Model withRowsAdded(Model model, const Dataset& data, const Control& control) {
    if (!model.sums)
        throw InputError(concat("The model was saved without the sums that adding rows needs. Train it with ",
                                mention("keep-sums"), "."));
    const Rows rows = rowsToAdd(data);
    if (rows.empty())
        throw InputError(concat(data.name, " has no ", joinList(model.schema.targets), " to learn from."));
    Targets targets = Targets::of(data, rows);
    targets.classWeights.head(model.sums->classWeights.size()) = model.sums->classWeights;
    Moments all = merged(model.sums->moments, exactMoments(model, data, rows, targets, control.part(0, 0.9)));

    control.report("Solving the readout", 0.9);
    RidgeOptions ridge = ridgeOptionsOf(model.options, Index(rows.size()), model.preprocessor.width());
    ridge.C = model.readout.C;
    ridge.intercept = ridge.intercept || ridge.C == 0;
    const PenaltyChoice choice = model.readout.choice;
    const RidgeFit solved = solveFromMoments(all, rowRange(0, int(all.nodes)), targets.classes(), ridge);
    model.readout = solved.readout;
    model.readout.choice = choice;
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
