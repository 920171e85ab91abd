#include "ui/results/class_charts.h"

#include <algorithm>
#include <functional>

#include "core/study/probability_metrics.h"

namespace hebb {
namespace {

constexpr size_t mostInMatrix = 200;
constexpr double leastErrorRange = 5; // In percent, so that a rare mistake is not painted the deepest red.
constexpr size_t mostNamedCurves = 10;
constexpr size_t namedAmongMany = 3;
constexpr size_t mostCurves = 200;

/// Leaves out points that are too close to the last one kept to be told from it.
QList<QPointF> thinned(const QList<QPointF>& curve) {
    constexpr double leastStep = 0.002;
    QList<QPointF> points{curve.front()};
    QPointF before = curve.front();
    for (const QPointF& point : curve) {
        if ((point - points.back()).manhattanLength() >= leastStep && before != points.back())
            points.append(before); // A corner stays sharp.
        if ((point - points.back()).manhattanLength() >= leastStep)
            points.append(point);
        before = point;
    }
    points.back() = curve.back();
    return points;
}

/// Adds a curve for each class that has the figure. Of many, the worst are named. With `loneFigure`, the
/// words after a single name, two classes get one curve.
void addClassCurves(Plot& plot, const Metrics& metrics, const Schema& schema,
                    std::optional<double> ClassMetrics::* figure, const QString& loneFigure,
                    const std::function<QList<QPointF>(int)>& curveOf) {
    const auto figureOf = [&](int label) { return (metrics.classes[label].*figure).value_or(-1); };
    std::vector<int> labels = rowRange(0, int(metrics.classes.size()));
    std::erase_if(labels, [&figureOf](int label) { return figureOf(label) < 0; });
    if (!loneFigure.isEmpty() && metrics.classes.size() == 2 && labels.size() == 2)
        labels = {1};
    if (labels.size() > mostNamedCurves) {
        std::ranges::stable_sort(labels, {}, figureOf);
        labels.resize(std::min(labels.size(), mostCurves));
        for (size_t index = namedAmongMany; index < labels.size(); ++index)
            plot.series.push_back({.name = QString("%1 better classes").arg(labels.size() - namedAmongMany),
                                   .points = thinned(curveOf(labels[index])),
                                   .colour = mutedColour,
                                   .weight = 0.5,
                                   .opacity = 0.6});
        labels.resize(namedAmongMany);
    }
    const QString form = labels.size() == 1 && !loneFigure.isEmpty() ? loneFigure : " (%1)";
    for (int colour = 0; const int label : labels)
        plot.series.push_back(
            {.name = QString::fromStdString(schema.classes[label]) + form.arg(figureOf(label), 0, 'f', 3),
             .points = thinned(curveOf(label)),
             .colour = colour++});
}

} // namespace

std::vector<int> confusionClasses(const Metrics& metrics) {
    std::vector<int> labels = rowRange(0, int(metrics.classes.size()));
    std::erase_if(labels, [&metrics](int label) { return !metrics.classes[label].f1; });
    std::ranges::stable_sort(labels, std::greater(), [&metrics](int label) {
        const ClassMetrics& each = metrics.classes[label];
        return each.rows + each.predicted - 2 * each.correct;
    });
    labels.resize(std::min(labels.size(), mostInMatrix));
    std::ranges::sort(labels);
    return labels;
}

ChartSpec confusionChart(const Predictions& predictions, const Metrics& metrics, const Schema& schema) {
    const std::vector<int> labels = confusionClasses(metrics);
    const Confusion counts = confusionOf(predictions);
    const int size = int(labels.size());
    HeatMap map{.rows = size,
                .columns = size,
                .scale = ColourScale::Errors,
                .barTitle = "Share of the actual class (%)",
                .least = 0,
                .most = leastErrorRange,
                .plainDiagonal = true};
    QStringList names;
    for (const int actual : labels) {
        names.append(QString::fromStdString(schema.classes[actual]));
        for (const int predicted : labels) {
            const auto found = counts.find({actual, predicted});
            const double share = found == counts.end() ? 0 : 100.0 * found->second / metrics.classes[actual].rows;
            map.values.push_back(share);
            map.cellTexts.append(share > 0 ? QString("%1\n%2%").arg(found->second).arg(share, 0, 'f', 1) : QString());
            if (predicted != actual)
                map.most = std::max(*map.most, share);
        }
    }
    const auto occurring = std::ranges::count_if(metrics.classes, [](const auto& each) { return each.f1.has_value(); });
    Plot plot{.title = size < occurring
                           ? QString("The %1 of %2 classes that are in the most mistakes").arg(size).arg(occurring)
                           : QString(),
              .x = {.title = "Predicted", .categories = names},
              .y = {.title = "Actual", .reversed = true, .categories = names},
              .heatMap = std::move(map),
              .equalAspect = true};
    return {.id = "confusion",
            .title = "Confusion matrix",
            .caption = QString("How the %1 scored rows of each actual class were classified. Numbers count rows. The "
                               "diagonal holds the right answers, and each mistake is redder the greater its share of "
                               "the actual class.")
                           .arg(metrics.rows),
            .panels = {{std::move(plot)}}};
}

ChartSpec rocChart(const Predictions& predictions, const Metrics& metrics, const Schema& schema) {
    ChartSpec chart{.id = "roc",
                    .title = "ROC curves and their areas",
                    .caption = "Each class against the rest as the threshold on its score falls, with the area under "
                               "the curve. The diagonal is chance.",
                    .placeholder = "ROC curves need rows of at least two classes."};
    if (!metrics.rocArea)
        return chart;
    Plot plot{.x = {.title = "False positive rate", .least = -0.01, .most = 1.01},
              .y = {.title = "True positive rate", .least = -0.01, .most = 1.01},
              .series = {{.points = {{0, 0}, {1, 1}}, .colour = mutedColour, .dashed = true, .weight = 0.6}}};
    // Of two classes, one curve is the other's mirror image.
    addClassCurves(plot, metrics, schema, &ClassMetrics::rocArea, " against the rest (area %1)", [&](int label) {
        QList<QPointF> points;
        for (const RocPoint& point : rocCurve(predictions, label))
            points.append({point.falseRate, point.trueRate});
        return points;
    });
    chart.panels.push_back({std::move(plot)});
    return chart;
}

ChartSpec precisionRecallChart(const Predictions& predictions, const Metrics& metrics, const Schema& schema) {
    ChartSpec chart{.id = "precision-recall",
                    .title = "Precision against recall",
                    .caption =
                        "Each class against the rest as the threshold on its probability falls, with its average "
                        "precision. By chance that would be the class's share of the rows.",
                    .placeholder = "The model knows none of these rows' classes."};
    if (!metrics.averagePrecision)
        return chart;
    Plot plot{.x = {.title = "Recall", .least = -0.01, .most = 1.01},
              .y = {.title = "Precision", .least = -0.01, .most = 1.01}};
    addClassCurves(plot, metrics, schema, &ClassMetrics::averagePrecision, {}, [&](int label) {
        QList<QPointF> points;
        for (const ThresholdPoint& point : precisionRecallCurve(predictions, label)) {
            points.append(
                {points.isEmpty() ? 0 : points.back().x(), point.precision}); // Steps, whose area is the average.
            points.append({point.recall, point.precision});
        }
        return points;
    });
    chart.panels.push_back({std::move(plot)});
    return chart;
}

} // namespace hebb
