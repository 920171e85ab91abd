#include "core/study/probability_metrics.h"

#include "core/math/kernels.h"
#include "core/model/confidence.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace hebb {
namespace {

/// The mean over rows of loss(the row, the probability of its own class), which is 0 if the model does not know that.
std::optional<double> meanLoss(const Predictions& predictions, const std::function<double(Index, double)>& loss) {
    const MatrixD& chances = predictions.probabilities;
    if (chances.size() == 0)
        return std::nullopt;
    double sum = 0;
    for (Index row = 0; row < chances.rows(); ++row) {
        const int label = predictions.truth.labels[row];
        sum += loss(row, label < chances.cols() ? chances(row, label) : 0);
    }
    return sum / double(chances.rows());
}

} // namespace

Predictions predictionsOf(const Model& model, const Dataset& data, Rows rows, MatrixD outputs, double level) {
    Predictions result{.rows = std::move(rows), .outputs = std::move(outputs), .level = level};
    result.truth = Targets::of(data, result.rows);
    if (whyUncalibrated(model, Task::Classification).empty()) {
        result.probabilities = probabilities(model, result.outputs);
        result.decided = decisionOf(model).classesOf(result.probabilities);
    } else if (whyUncalibrated(model, Task::Regression).empty()) {
        result.halfWidths = intervals(model, data, result.rows, result.outputs, level).upper - result.outputs;
        result.coveringLevels = coveringLevels(model, data, result.rows, result.outputs);
    }
    return result;
}

std::vector<ReliabilityBin> reliability(const Predictions& predictions, int label) {
    constexpr int count = 10;
    const MatrixD& chances = predictions.probabilities;
    std::vector<ReliabilityBin> bins(count);
    for (Index row = 0; row < chances.rows(); ++row) {
        const int stated = label < 0 ? predictedClass(chances, row) : label;
        ReliabilityBin& bin = bins[std::min(count - 1, int(count * chances(row, stated)))];
        ++bin.rows;
        bin.stated += (chances(row, stated) - bin.stated) / bin.rows;
        bin.observed += (double(predictions.truth.labels[row] == stated) - bin.observed) / bin.rows;
    }
    std::erase_if(bins, [](const ReliabilityBin& bin) { return bin.rows == 0; });
    return bins;
}

std::optional<double> logLoss(const Predictions& predictions) {
    return meanLoss(predictions, [](Index, double own) { return -std::log(std::max(own, 1e-15)); });
}

std::optional<double> brierScore(const Predictions& predictions) {
    const MatrixD& chances = predictions.probabilities;
    return meanLoss(predictions, [&chances](Index row, double own) {
        return std::max(0.0, chances.row(row).squaredNorm() - 2 * own + 1) / (chances.cols() == 2 ? 2 : 1);
    });
}

std::optional<double> calibrationError(const Predictions& predictions) {
    if (predictions.probabilities.size() == 0)
        return std::nullopt;
    double sum = 0;
    for (const ReliabilityBin& bin : reliability(predictions))
        sum += bin.rows * std::abs(bin.stated - bin.observed);
    return sum / double(predictions.probabilities.rows());
}

std::optional<double> coverage(const Predictions& predictions, Index target, double level) {
    const MatrixD& levels = predictions.coveringLevels;
    if (levels.size() == 0)
        return std::nullopt;
    return double((levels.col(target).array() < level).count()) / double(levels.rows());
}

std::vector<ThresholdCount> countsByThreshold(const MatrixD& scores, const std::vector<int>& labels, int label) {
    std::array<std::vector<double>, 2> lists; // The scores of the other rows, and those of the class's own.
    for (Index row = 0; row < scores.rows() && label < scores.cols(); ++row)
        lists[labels[row] == label].push_back(std::isnan(scores(row, label)) ? -INFINITY : scores(row, label));
    for (std::vector<double>& list : lists)
        sortAscending(list.data(), std::ssize(list));
    std::vector<ThresholdCount> counts;
    counts.reserve(labels.size());
    const auto highest = [](const std::vector<double>& list) { return list.empty() ? -INFINITY : list.back(); };
    for (ThresholdCount count; !lists[0].empty() || !lists[1].empty(); counts.push_back(count)) {
        count.threshold = std::max(highest(lists[0]), highest(lists[1]));
        for (; !lists[0].empty() && lists[0].back() == count.threshold; lists[0].pop_back())
            ++count.others;
        for (; !lists[1].empty() && lists[1].back() == count.threshold; lists[1].pop_back())
            ++count.hits;
    }
    return counts;
}

std::vector<ThresholdPoint> precisionRecallCurve(const Predictions& predictions, int label) {
    const MatrixD& scores = predictions.probabilities.size() > 0 ? predictions.probabilities : predictions.outputs;
    const std::vector<ThresholdCount> counts = countsByThreshold(scores, predictions.truth.labels, label);
    if (counts.empty() || counts.back().hits == 0)
        return {};
    std::vector<ThresholdPoint> curve;
    curve.reserve(counts.size());
    for (const auto& [threshold, hits, others] : counts)
        curve.push_back({threshold, hits / (hits + others), hits / counts.back().hits});
    return curve;
}

std::optional<double> averagePrecision(const std::vector<ThresholdPoint>& curve) {
    double sum = 0;
    for (double recall = 0; const ThresholdPoint& point : curve)
        sum += (point.recall - std::exchange(recall, point.recall)) * point.precision;
    return curve.empty() ? std::nullopt : std::optional(sum);
}

} // namespace hebb
