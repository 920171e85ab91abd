#include "ui/results/pruning_chart.h"

#include "ui/results/chart_words.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr int stepPanel = 2;

const PrunePoint& pointAt(std::span<const PrunePoint> points, double nodes) {
    return *std::ranges::min_element(points, {},
                                     [nodes](const PrunePoint& point) { return std::abs(point.nodes - nodes); });
}

Plot errorPlot(const Trajectory& trajectory, std::span<const PrunePoint> points, Task task) {
    const int most = points.front().nodes;
    // A size near the end could not be told from its neighbours on an even scale.
    const bool log = most >= 20 && 8 * trajectory.chosen.value_or(most) < most;
    Series training{.name = "Training", .labelX = log ? std::pow(most, 0.75) : 0.45 * most};
    Series validation{.name = "Validation", .colour = 1, .labelX = training.labelX};
    for (const PrunePoint& point : points) {
        training.points.append({double(point.nodes), scoreScale(task) * point.trainingError});
        validation.points.append({double(point.nodes), scoreScale(task) * point.validationError});
    }
    Plot plot{.x = {.title = "Nodes left",
                    .log = log,
                    .reversed = true,
                    .integer = true,
                    .least = log ? 1 : 0,
                    .most = std::max(2, most)},
              .y = {.title = task == Task::Regression ? "RMSE" : "Error (%)", .least = 0},
              .series = {validation, training}};

    // The errors of the last few nodes would flatten the part that a size is chosen from.
    const double worst = std::ranges::max(trajectory.points, {}, &PrunePoint::validationError).validationError;
    const double enough =
        std::max({4 * points.front().validationError, worst / 3,
                  1.2 * pointAt(trajectory.points, trajectory.chosen.value_or(most)).validationError});
    if (enough < worst)
        plot.y.most = scoreScale(task) * enough;
    return plot;
}

/// Sensitivities change as nodes go, so each node has the one that it had when it went, or else its latest.
Plot sensitivityPlot(const Trajectory& trajectory, int kept) {
    std::vector<double> values;
    std::ranges::copy_if(trajectory.sensitivities, std::back_inserter(values),
                         [](double value) { return !std::isnan(value); });
    std::ranges::sort(values, std::greater());
    for (size_t point = trajectory.points.size() - 1; point > 0; --point)
        values.push_back(trajectory.points[point].sensitivity);
    Plot plot{.x = {.title = "Nodes, last to go first", .integer = true},
              .y = {.title = "Sensitivity", .least = 0, .most = 1},
              .series = {{.name = "Kept", .mark = Mark::Histogram, .colour = 2},
                         {.name = "Removed", .mark = Mark::Histogram, .colour = mutedColour}}};
    for (int place = 0; place < std::ssize(values); ++place)
        plot.series[place < kept ? 0 : 1].points.append({double(place + 1), values[place]});
    return plot;
}

Plot stepPlot(const Trajectory& trajectory, std::span<const PrunePoint> points) {
    Series line{.colour = 2};
    for (const PrunePoint& point : points) {
        if (!line.points.isEmpty() && point.step > line.points.back().x() + 1)
            line.points.append({double(point.step - 1), line.points.back().y()});
        line.points.append({double(point.step), double(point.nodes)});
    }
    return {.x = {.title = "Step", .integer = true, .least = 0, .most = std::max(1, trajectory.steps)},
            .y = {.title = "Nodes", .integer = true, .least = 0, .most = points.front().nodes},
            .series = {line}};
}

QString summaryOf(const PrunePoint& all, const PrunePoint& kept, Task task) {
    const auto error = [task](const PrunePoint& point) {
        return task == Task::Regression ? QString::number(point.validationError, 'g', 3)
                                        : QString("%1%").arg(100 * point.validationError, 0, 'f', 1);
    };
    if (kept.nodes == all.nodes)
        return QString("With all %1 nodes, validation error is %2.").arg(all.nodes).arg(error(all));
    return QString("At %1, validation error is %3 (was %2).")
        .arg(QString::fromStdString(counted(kept.nodes, "node")), error(all), error(kept));
}

} // namespace

ChartSpec pruningChart(const Trajectory& trajectory, Task task, const PruningView& view) {
    const std::span<const PrunePoint> shown(trajectory.points.data(),
                                            std::clamp<size_t>(view.points.value_or(-1), 1, trajectory.points.size()));
    const bool whole = trajectory.chosen && shown.size() == trajectory.points.size();
    const PrunePoint& kept = whole ? pointAt(shown, view.kept.value_or(*trajectory.chosen)) : shown.back();
    Plot errors = errorPlot(trajectory, shown, task);
    if (whole)
        errors.guides.push_back({.orientation = Qt::Vertical,
                                 .value = double(kept.nodes),
                                 .label = QString("%1 kept").arg(kept.nodes),
                                 .draggable = view.draggable});
    const bool idleSteps = trajectory.points.back().step >= std::ssize(trajectory.points);
    constexpr double left = 0.64;
    ChartSpec chart{
        .id = "pruning",
        .title = "Pruning trajectory",
        .caption = "Error on the fitted and on held-back training rows as nodes are removed, and each "
                   "node's sensitivity when it went. Sensitivities are found again after each removal.",
        .panels = {{std::move(errors), QRectF(0, 0, left, 1)},
                   {sensitivityPlot(trajectory, kept.nodes), QRectF(left, 0, 1 - left, idleSteps ? 0.5 : 1)}},
        .summary = summaryOf(shown.front(), kept, task) + (whole && view.draggable ? " Drag the line." : "")};
    if (idleSteps)
        chart.panels.push_back({stepPlot(trajectory, shown), QRectF(left, 0.5, 1 - left, 0.5)});
    return chart;
}

std::optional<ChartSpec> growthChart(const RunResult& run) {
    if (run.trace.empty() || run.trace.back().growth.empty())
        return std::nullopt;
    const Task task = run.schema->task;
    const std::vector<GrowthPoint>& points = run.trace.back().growth;
    const Mark mark = points.size() < 4 ? Mark::LinePoints : Mark::Line;
    Series training{.name = "Training", .mark = mark};
    Series heldOut{.name = "Held out", .mark = mark, .colour = 1};
    for (const GrowthPoint& point : points) {
        training.points.append({double(point.nodes), scoreScale(task) * point.trainingError});
        heldOut.points.append({double(point.nodes), scoreScale(task) * point.heldOutError});
    }
    const Plot plot{.x = {.title = "Nodes grown", .integer = true, .least = 0},
                    .y = {.title = task == Task::Regression ? "RMSE" : "Error (%)", .least = 0},
                    .series = {heldOut, training}};
    return ChartSpec{.id = "growth",
                     .title = "Growth",
                     .caption = "Error on the fitted and on held-out training rows as nodes are added. Several groups "
                                "of nodes grow side by side, and these are their mean errors; together they do better.",
                     .panels = {{plot}},
                     .summary = QString("%1, each added where the error was.")
                                    .arg(QString::fromStdString(counted(points.back().nodes, "node")))};
}

int nodesAt(const Trajectory& trajectory, int panel, double x) {
    if (panel != stepPanel)
        return pointAt(trajectory.points, x).nodes;
    return std::ranges::min(trajectory.points, {}, [x](const PrunePoint& point) { return std::abs(point.step - x); })
        .nodes;
}

} // namespace hebb
