#include "core/study/probability_metrics.h"

#include "core/model/confidence.h"

#include <algorithm>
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

std::vector<ThresholdPoint> precisionRecallCurve(const Predictions& predictions, int label) {
    const MatrixD& scores = predictions.probabilities.size() > 0 ? predictions.probabilities : predictions.outputs;
    const std::vector<int>& labels = predictions.truth.labels;
    const auto positives = double(std::ranges::count(labels, label));
    if (positives == 0 || label >= scores.cols())
        return {};
    std::vector<std::pair<double, bool>> ranked(labels.size());
    for (Index row = 0; row < scores.rows(); ++row)
        ranked[row] = {scores(row, label), labels[row] == label};
    std::ranges::sort(ranked, std::greater());

    std::vector<ThresholdPoint> curve;
    double hits = 0;
    for (size_t taken = 1; taken <= ranked.size(); ++taken) {
        hits += double(ranked[taken - 1].second);
        if (taken == ranked.size() || ranked[taken].first != ranked[taken - 1].first)
            curve.push_back({ranked[taken - 1].first, hits / double(taken), hits / positives});
    }
    return curve;
}

std::optional<double> averagePrecision(const std::vector<ThresholdPoint>& curve) {
    double sum = 0;
    for (double recall = 0; const ThresholdPoint& point : curve)
        sum += (point.recall - std::exchange(recall, point.recall)) * point.precision;
    return curve.empty() ? std::nullopt : std::optional(sum);
}

} // namespace hebb
