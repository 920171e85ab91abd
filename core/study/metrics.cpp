#include "core/study/metrics.h"

#include "core/math/parallel.h"
#include "core/study/probability_metrics.h"

#include <algorithm>
#include <ranges>

namespace hebb {
namespace {

std::optional<double> ratio(double part, double whole) {
    return whole > 0 ? std::optional(part / whole) : std::nullopt;
}

template <class Item, class Value>
std::optional<double> meanOf(const std::vector<Item>& items, Value valueOf) {
    double sum = 0;
    int count = 0;
    for (const Item& item : items)
        if (const std::optional<double> value = std::invoke(valueOf, item)) {
            sum += *value;
            ++count;
        }
    return ratio(sum, count);
}

/// By trapezoids, which is the chance that a row of the class outscores another row, with a tie counting half.
std::optional<double> areaUnder(const std::vector<RocPoint>& curve) {
    if (curve.empty())
        return std::nullopt;
    double area = 0;
    for (size_t i = 1; i < curve.size(); ++i)
        area += (curve[i].falseRate - curve[i - 1].falseRate) * (curve[i].trueRate + curve[i - 1].trueRate) / 2;
    return area;
}

std::vector<ClassMetrics> classMetrics(const Predictions& predictions, const Control& control) {
    std::vector<ClassMetrics> classes(predictions.truth.outputs());
    for (const auto& [pair, count] : confusionOf(predictions)) {
        classes[pair.first].rows += count;
        classes[pair.second].predicted += count;
        if (pair.first == pair.second)
            classes[pair.first].correct = count;
    }
    parallelFor(std::ssize(classes), [&](Index label) {
        control.poll();
        ClassMetrics& each = classes[label];
        each.precision = ratio(each.correct, each.predicted);
        each.recall = ratio(each.correct, each.rows);
        each.f1 = ratio(2.0 * each.correct, double(each.rows) + each.predicted);
        each.rocArea = areaUnder(rocCurve(predictions, int(label)));
        each.averagePrecision = averagePrecision(precisionRecallCurve(predictions, int(label)));
    });
    return classes;
}

/// The sum of squared deviations from the mean. It is exactly 0 for equal values, whose mean may be rounded.
double squaredDeviations(const Eigen::Ref<const Eigen::ArrayXd>& values) {
    return values.size() > 0 && values.minCoeff() < values.maxCoeff() ? (values - values.mean()).square().sum() : 0;
}

TargetMetrics targetMetrics(const Eigen::ArrayXd& actual, const Eigen::ArrayXd& predicted,
                            const std::vector<int>& periodStarts) {
    const double squaredError = (actual - predicted).square().mean();
    TargetMetrics metrics{.rmse = std::sqrt(squaredError), .mae = (actual - predicted).abs().mean()};
    // In time order each period is measured from its own mean. Otherwise a model that only carries the last level of
    // a random walk forwards would seem to explain it.
    double deviations = 0;
    for (Index end = actual.size(); const int start : std::views::reverse(periodStarts)) {
        const Index first = std::clamp<Index>(start, 0, end);
        deviations += squaredDeviations(actual.segment(first, end - first));
        end = first;
    }
    if (deviations == 0)
        deviations = squaredDeviations(actual);
    if (deviations > 0)
        metrics.r2 = 1 - squaredError / (deviations / double(actual.size()));
    return metrics;
}

} // namespace

Metrics metricsOf(const Predictions& predictions, const Control& control) {
    Metrics metrics{.rows = int(predictions.rows.size())};
    if (predictions.truth.classes())
        metrics.classes = classMetrics(predictions, control);
    for (Index target = 0; target < predictions.truth.values.cols(); ++target)
        metrics.targets.push_back(targetMetrics(predictions.truth.values.col(target), predictions.outputs.col(target),
                                                predictions.periodStarts));
    for (Index target = 0; target < predictions.halfWidths.cols(); ++target) {
        metrics.targets[target].coverage = coverage(predictions, target, predictions.level);
        metrics.targets[target].width = 2 * predictions.halfWidths.col(target).mean();
    }
    for (const ClassMetrics& each : metrics.classes)
        metrics.mistakes += each.rows - each.correct;
    metrics.balancedAccuracy = meanOf(metrics.classes, &ClassMetrics::recall);
    metrics.macroF1 =
        meanOf(metrics.classes, [](const ClassMetrics& each) { return each.rows > 0 ? each.f1 : std::nullopt; });
    metrics.rocArea = meanOf(metrics.classes, &ClassMetrics::rocArea);
    metrics.mae = meanOf(metrics.targets, &TargetMetrics::mae);
    metrics.r2 = meanOf(metrics.targets, &TargetMetrics::r2);
    metrics.averagePrecision = meanOf(metrics.classes, &ClassMetrics::averagePrecision);
    metrics.coverage = meanOf(metrics.targets, &TargetMetrics::coverage);
    metrics.width = meanOf(metrics.targets, &TargetMetrics::width);
    metrics.level = predictions.level;
    metrics.logLoss = logLoss(predictions);
    metrics.brierScore = brierScore(predictions);
    metrics.calibrationError = calibrationError(predictions);
    return metrics;
}

std::optional<double> balancedAccuracyIfUnequal(const Predictions& predictions) {
    VectorD rows = VectorD::Zero(predictions.truth.classWeights.size());
    for (const int label : predictions.truth.labels)
        ++rows[label];
    if (!areUnequal(rows))
        return std::nullopt;
    VectorD correct = VectorD::Zero(rows.size());
    for (Index place = 0; const int label : predictions.truth.labels)
        correct[label] += double(predictions.classAt(place++) == label);
    return balancedAccuracy(correct, rows);
}

Confusion confusionOf(const Predictions& predictions) {
    Confusion counts;
    for (Index row = 0; row < predictions.outputs.rows(); ++row)
        ++counts[{predictions.truth.labels[row], predictions.classAt(row)}];
    return counts;
}

std::vector<RocPoint> rocCurve(const Predictions& predictions, int label) {
    const std::vector<ThresholdCount> counts = countsByThreshold(predictions.outputs, predictions.truth.labels, label);
    if (counts.empty() || counts.back().hits == 0 || counts.back().others == 0)
        return {};
    std::vector<RocPoint> curve(1);
    curve.reserve(counts.size() + 1);
    for (const ThresholdCount& count : counts)
        curve.push_back({count.others / counts.back().others, count.hits / counts.back().hits});
    return curve;
}

Rows worstRows(const Predictions& predictions) {
    const MatrixD& outputs = predictions.probabilities.size() > 0 ? predictions.probabilities : predictions.outputs;
    const VectorD losses = predictions.truth.losses(outputs);
    std::vector<std::pair<double, int>> ranked;
    for (Index row = 0; row < outputs.rows(); ++row) {
        if (!predictions.truth.classes()) {
            ranked.emplace_back(-losses[row], predictions.rows[row]);
        } else if (const int label = predictions.truth.labels[row]; label != predictions.classAt(row)) {
            const double own = label < outputs.cols() ? outputs(row, label) : 0;
            ranked.emplace_back(own - outputs(row, predictions.classAt(row)), predictions.rows[row]);
        }
    }
    std::ranges::sort(ranked);
    Rows rows;
    std::ranges::transform(ranked, std::back_inserter(rows), &std::pair<double, int>::second);
    return rows;
}

} // namespace hebb
