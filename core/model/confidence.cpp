#include "core/model/confidence.h"

#include "core/base/error.h"
#include "core/math/parallel.h"
#include "core/model/training.h"
#include "core/readout/calibration.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace hebb {
namespace {

constexpr Index mostBiasedClasses = 100;
constexpr Index widestScaleInputs = 500;

/// Places among the first `available` rows: the first `wanted`, and later ones of the classes that those have few of.
Rows samplePlaces(const Targets& targets, Index available, Index wanted) {
    constexpr Index mostScores = 60'000; // Some milliseconds of work.
    if (targets.classes())
        wanted = std::min(
            wanted, std::max(mostScores / targets.outputs(), std::min<Index>(1000, 2'000'000 / targets.outputs())));
    Rows places = rowRange(0, int(std::min(available, wanted)));
    std::vector<Index> taken(targets.classWeights.size());
    for (int place = 0; place < available && targets.classes(); ++place)
        if (++taken[targets.labels[place]] <= wanted / (4 * targets.outputs()) && place >= wanted)
            places.push_back(place);
    return places;
}

Rows rowsAt(RowSpan rows, Rows places) {
    for (int& place : places)
        place = rows[place];
    return places;
}

MatrixD heldWithin(MatrixD values, const MatrixD& bounds) {
    for (Index column = 0; column < bounds.cols(); ++column)
        values.col(column) = values.col(column).cwiseMax(bounds(0, column)).cwiseMin(bounds(1, column));
    return values;
}

std::shared_ptr<const Calibration> learn(const Model& model, const Dataset& data, const Rows& rows, MatrixD heldOut,
                                         const VectorD& classWeights, const VectorD& counts) {
    if (rows.empty() || !heldOut.allFinite())
        return nullptr;
    Targets truth = Targets::of(data, rows);
    if (!truth.classes()) {
        const bool byInputs = !model.schema.image && model.preprocessor.width() <= widestScaleInputs;
        return std::make_shared<const Calibration>(
            calibrateNumbers(heldWithin(std::move(heldOut), model.outputBounds()), truth.values,
                             byInputs ? scaleTerms(model.preprocessor.apply(data, rows)) : MatrixD()));
    }
    if (truth.rowWeights.size() > 0)
        truth.rowWeights /= truth.rowWeights.mean();
    // A class without rows has the rate of the sample as a whole.
    const double rate = double(rows.size()) / counts.sum();
    const VectorD rates = (classCounts(data, rows).array() + 1e-3 * rate) / (counts.array() + 1e-3);
    return std::make_shared<const Calibration>(
        calibrateClasses({std::move(heldOut), truth.labels, truth.rowWeights, classWeights, rates},
                         calibrationMovesDecisions(model.options, counts)));
}

const Calibration& calibrationOf(const Model& model, Task task) {
    if (const std::string reason = whyUncalibrated(model, task); !reason.empty())
        throw InputError(reason);
    return *model.calibration;
}

/// rows x targets: how large the errors of these rows should be, but for a common factor.
MatrixD errorScales(const Model& model, const Dataset& data, RowSpan rows, const MatrixD& outputs) {
    const Calibration& calibration = calibrationOf(model, Task::Regression);
    MatrixD links = calibration.links(outputs);
    if (const MatrixD& slopes = calibration.inputSlopes; slopes.size() > 0)
        parallelBlocks(links.rows(), 1024, [&](Index first, Index count) {
            const MatrixD terms = scaleTerms(model.preprocessor.apply(data, rows.subspan(first, count)));
            for (Index term = 0; term < slopes.rows(); ++term)
                for (Index target = 0; target < slopes.cols(); ++target)
                    if (slopes(term, target) != 0)
                        links.col(target).segment(first, count) += slopes(term, target) * terms.col(term);
        });
    return heldWithin(std::move(links), calibration.logScaleRange).unaryExpr([](double link) {
        return std::exp(link);
    });
}

/// The class and the number of "CLASS=NUMBER". The class is -1 if the schema has none of that name.
std::pair<int, double> classAndNumber(const Schema& schema, std::string_view entry) {
    const size_t equals = entry.rfind('=');
    const auto name = std::ranges::find(schema.classes, trimmed(entry.substr(0, equals)));
    return {equals == std::string::npos || name == schema.classes.end() ? -1 : int(name - schema.classes.begin()),
            parseNumber(trimmed(entry.substr(equals + 1))).value_or(NAN)};
}

} // namespace

std::shared_ptr<const Calibration> calibrate(const Model& model, const Dataset& data, RowSpan rows,
                                             const MatrixD& heldOut) {
    return calibrate(model, data, rows, weightedTargets(data, rows, model.options), {.heldOut = heldOut}, {});
}

std::shared_ptr<const Calibration> calibrate(const Model& model, const Dataset& data, RowSpan rows,
                                             const Targets& targets, const RidgeFit& fit, const Control& control,
                                             VectorD counts) {
    if (counts.size() == 0)
        counts = classCounts(data, rows);
    if (fit.heldOut.rows() > 0) {
        const Rows places = samplePlaces(targets, fit.heldOut.rows(), calibrationRows);
        return learn(model, data, rowsAt(rows, places), fit.heldOut(places, Eigen::indexing::all), targets.classWeights,
                     counts);
    }
    // Leaving a row out divides its residual by 1 - leverage. As in generalised cross-validation, the mean leverage
    // stands for each row's, so a sample's outputs are all that it takes.
    const Rows places =
        samplePlaces(targets, targets.rows(), std::clamp(targets.rows() / 25, calibrationRows / 2, calibrationRows));
    const Rows sample = rowsAt(rows, places);
    const RowSource hidden = hiddenOutputs(model, data, sample);
    const double odds = fit.meanLeverage / std::max(1 - fit.meanLeverage, 1e-3);
    MatrixD outputs(hidden.rows, targets.outputs());
    parallelBlocks(hidden.rows, 256, [&](Index first, Index count) {
        control.poll();
        outputs.middleRows(first, count) =
            outputsOf(fit.readout, hidden.read(first, count, Arithmetic::Rounded).leftCols(fit.readout.weights.rows()));
    });
    for (Index row = 0; row < outputs.rows(); ++row)
        outputs.row(row) += odds * targets.weight(places[row]) * (outputs.row(row) - targets.block(places[row], 1));
    return learn(model, data, sample, std::move(outputs), targets.classWeights, counts);
}

bool calibrationMovesDecisions(const ModelOptions& options, const VectorD& counts) {
    return options.preset != Preset::Paper && options.method != Method::Majority && counts.size() > 1 &&
           counts.size() <= mostBiasedClasses &&
           (areUnequal(counts) || options.classWeights != ModelOptions().classWeights);
}

std::string whyUncalibrated(const Model& model, Task task) {
    const bool classes = task == Task::Classification;
    if (model.schema.task != task)
        return classes ? "Probabilities need a model that tells classes apart."
                       : "Intervals need a model that predicts numbers.";
    if (model.calibration)
        return {};
    return concat("The model was saved without a calibration, so it has no ", classes ? "probabilities" : "intervals",
                  ". Train it again to have them.");
}

MatrixD probabilities(const Model& model, const MatrixD& outputs) {
    return softmax(calibrationOf(model, Task::Classification).links(outputs));
}

std::vector<int> Decision::classesOf(const MatrixD& probabilities) const {
    std::vector<int> classes(probabilities.rows());
    VectorD worth;
    for (Index row = 0; row < probabilities.rows(); ++row) {
        worth = probabilities.row(row).cwiseProduct(costs);
        if (label >= 0)
            worth[label] = probabilities(row, label) < threshold ? -1 : INFINITY;
        classes[row] = predictedClass(worth, 0);
    }
    return classes;
}

Decision decisionOf(const Schema& schema, const ModelOptions& options, const VectorD& classWeights) {
    const Index classes = std::ssize(schema.classes);
    if (classes == 0)
        return {};
    Decision decision{options.costs.empty() && classWeights.size() > 0 ? classWeights : VectorD::Ones(classes)};
    const auto refuse = [&schema](const char* option, const char* form, const std::string& found) {
        throw UsageError(concat(mention(option), " takes ", form, "; found ", inQuotes(found), ". The classes are ",
                                shortList(schema.classes), "."));
    };
    // An entry ends at a comma after its number, since a class may have commas in its name.
    std::string entry;
    for (size_t place = 0; !options.costs.empty() && place <= options.costs.size(); ++place) {
        const bool last = place == options.costs.size();
        const auto [label, cost] =
            last || options.costs[place] == ',' ? classAndNumber(schema, entry) : std::pair(-1, 0.0);
        if (label >= 0 && cost >= 1e-6 && cost <= 1e6) {
            decision.costs[label] = cost;
            entry.clear();
        } else if (last) {
            refuse("costs", "CLASS=COST,... with costs from 1e-6 to 1e6", entry);
        } else {
            entry += options.costs[place];
        }
    }
    if (!options.threshold.empty()) {
        std::tie(decision.label, decision.threshold) = classAndNumber(schema, options.threshold);
        if (classes == 2 && options.threshold.find('=') == std::string::npos)
            decision.label = 1;
        if (const bool inRange = decision.threshold >= 0 && decision.threshold <= 1; decision.label < 0 || !inRange)
            refuse("threshold", "CLASS=P with P from 0 to 1, or P alone for the second of two classes",
                   options.threshold);
    }
    return decision;
}

Decision decisionOf(const Model& model) {
    return decisionOf(model.schema, model.options, model.calibration ? model.calibration->classWeights : VectorD());
}

std::vector<int> decidedClasses(const Model& model, const MatrixD& outputs) {
    return decisionOf(model).classesOf(model.calibration ? probabilities(model, outputs) : outputs);
}

MatrixD answers(const Model& model, const MatrixD& outputs) {
    if (model.schema.task != Task::Classification)
        return outputs;
    return Targets{decidedClasses(model, outputs), VectorD::Ones(outputs.cols())}.block(0, outputs.rows());
}

// Of n held-out errors, a new one is at most the k-th smallest with the chance k / (n + 1). Few rows cannot vouch for a
// level above n / (n + 1), and there the errors are taken to have an exponential tail.
Intervals intervals(const Model& model, const Dataset& data, RowSpan rows, const MatrixD& outputs, double level) {
    if (const bool inRange = level > 0 && level < 1; !inRange)
        throw UsageError(mention("interval") + " takes a level between 0 and 1, such as 0.9.");
    const MatrixD& errors = calibrationOf(model, Task::Regression).errors;
    const auto places = double(errors.rows() + 1);
    const auto rank = Index(std::ceil(level * places));
    const VectorD factors = errors.row(std::min(rank, errors.rows()) - 1) *
                            (rank > errors.rows() ? -std::log1p(-level) / std::log(places) : 1);
    const MatrixD halfWidths = errorScales(model, data, rows, outputs) * factors.asDiagonal();
    return {outputs - halfWidths, outputs + halfWidths};
}

MatrixD coveringLevels(const Model& model, const Dataset& data, RowSpan rows, const MatrixD& outputs) {
    MatrixD levels =
        (Targets::of(data, rows).values - outputs).cwiseAbs().cwiseQuotient(errorScales(model, data, rows, outputs));
    for (Index target = 0; target < levels.cols(); ++target) {
        const VectorD errors = model.calibration->errors.col(target);
        const auto places = double(errors.size() + 1);
        const double largest = errors[errors.size() - 1];
        for (double& value : levels.col(target))
            value = value > largest
                        ? 1 - std::pow(places, -value / largest)
                        : double(std::lower_bound(errors.begin(), errors.end(), value) - errors.begin()) / places;
    }
    return levels;
}

} // namespace hebb
