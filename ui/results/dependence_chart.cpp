#include "ui/results/dependence_chart.h"

#include "core/io/import/series/date_parts.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr int mostOutputs = 9;

Axis axisOf(const Dependence& dependence, const Schema& schema, size_t index) {
    const Column& column = schema.inputs[dependence.inputs[index]];
    Axis axis{.title = QString::fromStdString(column.name)};
    axis.dates = dateReadingOf(schema, dependence.inputs[index]) != nullptr;
    for (const double code : column.categorical() ? dependence.grids[index] : std::vector<double>())
        axis.categories.append(QString::fromStdString(column.categories[size_t(code)]));
    return axis;
}

/// `output` is -1 for several classes.
QString answerTitle(const Model& model, int output) {
    const Schema& schema = model.schema;
    if (schema.task == Task::Regression)
        return "Predicted " + QString::fromStdString(schema.targets[output]);
    return (model.calibration ? "Probability" : "Score") +
           (output < 0 ? "" : " of " + QString::fromStdString(schema.classes[output]));
}

Series curveOf(const Dependence& dependence, const Schema& schema, int output) {
    const std::vector<double>& grid = dependence.grids[0];
    const bool categories = schema.inputs[dependence.inputs[0]].categorical();
    Series curve{.mark = categories         ? Mark::Points
                         : grid.size() < 20 ? Mark::LinePoints
                                            : Mark::Line,
                 .weight = categories ? 1.5 : 1};
    for (Index point = 0; point < std::ssize(grid); ++point)
        curve.points.append({categories ? double(point) : grid[point], dependence.means(point, output)});
    return curve;
}

Plot mapOf(const Dependence& dependence, const Model& model, int output) {
    // Each cell is centred on its point of the grid.
    const auto ends = [&](size_t axis) {
        const std::vector<double>& grid = dependence.grids[axis];
        const double first = placeOnAxis(dependence, model.schema, axis, grid.front()).value_or(0);
        const double last = placeOnAxis(dependence, model.schema, axis, grid.back()).value_or(0);
        const double half = grid.size() > 1 ? (last - first) / double(grid.size() - 1) / 2 : 0.5;
        return std::pair(first - half, last + half);
    };
    const auto [left, right] = ends(0);
    const auto [bottom, top] = ends(1);
    const VectorD values = dependence.means.col(output);
    return {.x = axisOf(dependence, model.schema, 0),
            .y = axisOf(dependence, model.schema, 1),
            .heatMap = HeatMap{.rows = int(dependence.grids[1].size()),
                               .columns = int(dependence.grids[0].size()),
                               .values = {values.begin(), values.end()},
                               .extent = QRectF(left, bottom, right - left, top - bottom),
                               .barTitle = answerTitle(model, output)}};
}

} // namespace

std::optional<double> placeOnAxis(const Dependence& dependence, const Schema& schema, size_t axis, double value) {
    if (!schema.inputs[dependence.inputs[axis]].categorical())
        return std::isnan(value) ? std::nullopt : std::optional(value);
    const std::vector<double>& grid = dependence.grids[axis];
    const auto found = std::ranges::find(grid, value);
    return found == grid.end() ? std::nullopt : std::optional(double(found - grid.begin()));
}

ChartSpec dependenceChart(const Dependence& dependence, const Model& model, std::optional<int> output) {
    const Schema& schema = model.schema;
    const Rows outputs = output                       ? Rows{*output}
                         : schema.classes.size() == 2 ? Rows{1}
                                                      : rowRange(0, std::min(schema.outputs(), mostOutputs));
    ChartSpec chart{.id = "dependence"};
    QStringList names;
    for (const int input : dependence.inputs) {
        chart.id += QString("-%1").arg(input + 1);
        names.append(QString::fromStdString(schema.inputs[input].name));
    }
    chart.title = "Effect of " + names.join(" and ");
    if (!output && schema.outputs() > mostOutputs)
        chart.title += QString(" (%1 of %2 outputs)").arg(mostOutputs).arg(schema.outputs());
    chart.caption =
        QString("Partial dependence: the model's mean answer over %1 rows, when each is given the value on "
                "the axis and keeps its other inputs. It shows what the model does, not what causes the target.")
            .arg(dependence.rows);
    if (dependence.inputs.size() == 1 && schema.task == Task::Classification && outputs.size() > 1) {
        Plot plot{.x = axisOf(dependence, schema, 0), .y = {.title = answerTitle(model, -1)}};
        for (const int label : outputs) {
            Series& curve = plot.series.emplace_back(curveOf(dependence, schema, label));
            curve.name = QString::fromStdString(schema.classes[label]);
            curve.colour = label;
        }
        chart.panels.push_back({std::move(plot)});
        return chart;
    }
    for (const int each : outputs)
        chart.panels.push_back({dependence.inputs.size() == 2 ? mapOf(dependence, model, each)
                                                              : Plot{.x = axisOf(dependence, schema, 0),
                                                                     .y = {.title = answerTitle(model, each)},
                                                                     .series = {curveOf(dependence, schema, each)}}});
    return chart;
}

} // namespace hebb
