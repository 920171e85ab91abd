#include "ui/results/confidence_charts.h"

#include "core/model/confidence.h"
#include "core/study/probability_metrics.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr int mostTargets = 9;
constexpr const char* uncalibrated = "This model was made without a calibration. Train it again to have one.";

Axis shareAxis(const QString& title) {
    return {.title = title, .least = -0.02, .most = 1.02};
}

Plot againstDiagonal(const QString& stated, const QString& observed) {
    return {.x = shareAxis(stated),
            .y = shareAxis(observed),
            .series = {{.points = {{0, 0}, {1, 1}}, .colour = mutedColour, .dashed = true, .weight = 0.6}}};
}

Plot reliabilityPlot(const Predictions& predictions, const Schema& schema) {
    const bool two = predictions.probabilities.cols() == 2;
    Plot plot =
        two ? againstDiagonal("Probability of " + QString::fromStdString(schema.classes[1]), "Share that have it")
            : againstDiagonal("Probability of the likeliest class", "Share that have it");
    Series curve{.mark = Mark::LinePoints};
    Series errors{.mark = Mark::Segments, .weight = 0.6, .opacity = 0.5};
    for (const ReliabilityBin& bin : reliability(predictions, two ? 1 : -1)) {
        curve.points.append({bin.stated, bin.observed});
        // Wilson's interval, at two standard errors.
        const double rows = bin.rows;
        const double centre = (rows * bin.observed + 2) / (rows + 4);
        const double reach = 2 * std::sqrt(rows * bin.observed * (1 - bin.observed) + 1) / (rows + 4);
        errors.points << QPointF(bin.stated, centre - reach) << QPointF(bin.stated, centre + reach);
    }
    plot.series.insert(plot.series.end(), {errors, curve});
    return plot;
}

Plot coveragePlot(const Predictions& predictions, const Schema& schema) {
    Plot plot = againstDiagonal("Level of the intervals", "Share of rows covered");
    for (int target = 0; target < std::min(schema.outputs(), mostTargets); ++target) {
        Series curve{.name = schema.outputs() > 1 ? QString::fromStdString(schema.targets[target]) : "",
                     .colour = target};
        for (int percent = 1; percent < 100; ++percent)
            curve.points.append({percent / 100.0, coverage(predictions, target, percent / 100.0).value_or(0)});
        plot.series.push_back(std::move(curve));
    }
    return plot;
}

Plot intervalPlot(const Predictions& predictions, int target, const QString& name) {
    constexpr Index mostRows = 120;
    Rows places = rowRange(0, int(predictions.outputs.rows()));
    std::ranges::stable_sort(places, {}, [&](int place) { return predictions.outputs(place, target); });
    const Index drawn = std::min(std::ssize(places), mostRows);
    Series bars{.name = "Interval", .mark = Mark::Segments, .colour = mutedColour, .opacity = 0.45};
    Series inside{.name = "Actual, inside", .mark = Mark::Points, .weight = 0.6};
    Series outside{.name = "Actual, outside", .mark = Mark::Points, .colour = 1, .weight = 0.7};
    for (Index index = 0; index < drawn; ++index) {
        const int place = places[(2 * index + 1) * std::ssize(places) / (2 * drawn)];
        const auto x = double(index + 1);
        const double centre = predictions.outputs(place, target);
        const double reach = predictions.halfWidths(place, target);
        const double actual = predictions.truth.values(place, target);
        bars.points << QPointF(x, centre - reach) << QPointF(x, centre + reach);
        (predictions.coveringLevels(place, target) < predictions.level ? inside : outside).points.append({x, actual});
    }
    return {.x = {.title = drawn < std::ssize(places)
                               ? QString("%1 of %2 rows, by their prediction").arg(drawn).arg(places.size())
                               : "Rows, by their prediction",
                  .integer = true},
            .y = {.title = name},
            .series = {bars, inside, outside}};
}

} // namespace

ChartSpec calibrationChart(const Predictions& predictions, const Metrics& metrics, const Schema& schema) {
    ChartSpec chart{.id = "calibration", .title = "Calibration", .placeholder = uncalibrated};
    if (metrics.calibrationError) {
        chart.title += QString(" (expected error %1)").arg(*metrics.calibrationError, 0, 'f', 3);
        chart.caption = "Scored rows in ten bins by their stated probability, and how often it came true. On the "
                        "diagonal the two agree. Bars show how far chance alone could move each point.";
        chart.panels.push_back({reliabilityPlot(predictions, schema)});
    } else if (metrics.coverage) {
        chart.title = "Coverage of the intervals";
        chart.caption = "The share of scored rows whose interval held the truth, at every level. On the diagonal the "
                        "intervals keep their promise.";
        chart.panels.push_back({coveragePlot(predictions, schema)});
    }
    return chart;
}

ChartSpec intervalChart(const Predictions& predictions, const Schema& schema) {
    ChartSpec chart{.id = "intervals",
                    .title = QString("%1% prediction intervals").arg(100 * predictions.level),
                    .caption = "Conformal intervals of scored rows, with their actual values. They are wider where the "
                               "model erred more on held-out training rows.",
                    .placeholder = uncalibrated};
    for (int target = 0; target < std::min<Index>(predictions.halfWidths.cols(), mostTargets); ++target)
        chart.panels.push_back({intervalPlot(predictions, target, QString::fromStdString(schema.targets[target]))});
    return chart;
}

std::optional<double> thresholdOf(const Decision& decision, int label) {
    if (decision.label == label)
        return decision.threshold;
    if (decision.costs.size() != 2)
        return std::nullopt;
    return decision.label >= 0 ? 1 - decision.threshold : decision.costs[1 - label] / decision.costs.sum();
}

ChartSpec thresholdChart(const Predictions& predictions, const Schema& schema, const Decision& decision, int label,
                         bool draggable) {
    const QString name = QString::fromStdString(schema.classes[label]);
    ChartSpec chart{.id = "threshold",
                    .title = "Threshold for " + name,
                    .caption = "Precision, recall and F1 if a row is taken for this class when its probability reaches "
                               "the threshold.",
                    .placeholder =
                        predictions.probabilities.size() > 0 ? "No scored row has this class." : uncalibrated};
    const std::vector<ThresholdPoint> curve = precisionRecallCurve(predictions, label);
    if (curve.empty() || predictions.probabilities.size() == 0)
        return chart;
    Plot plot{.x = {.title = "Probability of " + name, .least = 0, .most = 1},
              .y = shareAxis("Share"),
              .series = {{.name = "Precision"}, {.name = "Recall", .colour = 1}, {.name = "F1", .colour = 2}}};
    for (int step = 0; step <= 200; ++step) {
        const double threshold = step / 200.0;
        const auto below = std::ranges::upper_bound(curve, threshold, std::greater(), &ThresholdPoint::threshold);
        const ThresholdPoint point = below == curve.begin() ? ThresholdPoint() : *(below - 1);
        if (below != curve.begin()) // No row is taken, so there is no precision.
            plot.series[0].points.append({threshold, point.precision});
        plot.series[1].points.append({threshold, point.recall});
        plot.series[2].points.append({threshold, point.recall > 0 ? 2 / (1 / point.precision + 1 / point.recall) : 0});
    }
    if (const std::optional<double> threshold = thresholdOf(decision, label); threshold || draggable)
        plot.guides.push_back({.orientation = Qt::Vertical,
                               .value = threshold.value_or(0.5),
                               .label = draggable ? "Threshold" : QString::number(threshold.value_or(0), 'g', 3),
                               .colour = threshold ? inkColour : mutedColour,
                               .draggable = draggable});
    chart.panels.push_back({std::move(plot)});
    return chart;
}

} // namespace hebb
