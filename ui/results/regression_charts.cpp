#include "ui/results/regression_charts.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr Index mostPoints = 5000;
constexpr int mostPanels = 9;

Plot plotOf(RegressionView view, const Predictions& predictions, int target, const QString& name) {
    const Index rows = predictions.outputs.rows();
    const Index drawn = std::min(rows, mostPoints);
    Series dots{.mark = Mark::Points, .weight = drawn > 1000 ? 0.5 : 0.8, .opacity = drawn > 100 ? 0.55 : 1};
    for (Index index = 0; index < drawn; ++index)
        dots.points.append(regressionPoint(view, predictions, index * rows / drawn, target));
    if (view == RegressionView::Residual)
        return {.x = {.title = "Predicted " + name},
                .y = {.title = "Actual − predicted"},
                .series = {dots},
                .guides = {{.colour = mutedColour}}};
    const double least = predictions.truth.values.col(target).minCoeff();
    const double most = predictions.truth.values.col(target).maxCoeff();
    return {.x = {.title = "Actual " + name},
            .y = {.title = "Predicted " + name},
            .series = {{.points = {{least, least}, {most, most}}, .colour = mutedColour, .weight = 0.7}, dots}};
}

} // namespace

QPointF regressionPoint(RegressionView view, const Predictions& predictions, Index row, int target) {
    const double actual = predictions.truth.values(row, target);
    const double predicted = predictions.outputs(row, target);
    return view == RegressionView::Predicted ? QPointF(actual, predicted) : QPointF(predicted, actual - predicted);
}

ChartSpec regressionChart(RegressionView view, const Predictions& predictions, const Schema& schema) {
    ChartSpec chart =
        view == RegressionView::Predicted
            ? ChartSpec{"predicted", "Predicted against actual", "A point per scored row. On the line the two agree."}
            : ChartSpec{"residuals", "Residuals",
                        "The error of each scored row. A curve or a fan is a pattern that the model has missed."};
    if (const Index rows = predictions.outputs.rows(); rows > mostPoints)
        chart.title += QString(" (%1 of %2 rows)").arg(mostPoints).arg(rows);
    if (schema.outputs() > mostPanels)
        chart.title += QString(" (%1 of %2 targets)").arg(mostPanels).arg(schema.outputs());
    for (int target = 0; target < std::min(schema.outputs(), mostPanels); ++target)
        chart.panels.push_back({plotOf(view, predictions, target, QString::fromStdString(schema.targets[target]))});
    return chart;
}

} // namespace hebb
