#include "ui/results/pruning_chart.h"

#include "ui/results/chart_words.h"

#include <algorithm>

namespace hebb {
namespace {

Plot errorPlot(const Trajectory& trajectory, std::span<const PrunePoint> points, Task task, bool whole) {
    Series training{.name = "Training"};
    Series validation{.name = "Validation", .colour = 1};
    for (const PrunePoint& point : points) {
        training.points.append({double(point.nodes), scoreScale(task) * point.trainingError});
        validation.points.append({double(point.nodes), scoreScale(task) * point.validationError});
    }
    const int most = points.front().nodes;
    Plot plot{.x = {.title = "Nodes left",
                    .log = most >= 20,
                    .reversed = true,
                    .integer = true,
                    .least = std::max(1, std::min(points.back().nodes, most / 2)),
                    .most = std::max(2, most)},
              .y = {.title = task == Task::Regression ? "RMSE" : "Error (%)", .least = 0},
              .series = {training, validation}};
    if (whole)
        plot.guides.push_back({Qt::Vertical, double(*trajectory.chosen), QString("%1 kept").arg(*trajectory.chosen)});
    return plot;
}

Plot stepPlot(const Trajectory& trajectory, std::span<const PrunePoint> points) {
    Series line{.colour = 2};
    for (const PrunePoint& point : points) {
        if (!line.points.isEmpty() && point.step > line.points.back().x() + 1)
            line.points.append({double(point.step - 1), line.points.back().y()});
        line.points.append({double(point.step), double(point.nodes)});
    }
    const int most = points.front().nodes;
    return {.x = {.title = "Step",
                  .integer = true,
                  .least = 0,
                  .most = std::max(trajectory.chosen ? 1 : most - 1, trajectory.steps)},
            .y = {.title = "Nodes", .integer = true, .least = 0, .most = most},
            .series = {line}};
}

/// While nodes go, those that are left as they now are; in the end, all of them as they began.
Plot sensitivityPlot(const Trajectory& trajectory, int nodesLeft) {
    const VectorD& values = trajectory.chosen ? trajectory.initialSensitivities : trajectory.sensitivities;
    const std::vector<int> left = trajectory.nodesLeft(nodesLeft);
    Series kept{.name = "Kept", .mark = Mark::Points, .colour = 2, .weight = 0.6};
    Series removed{.name = "Removed", .mark = Mark::Points, .colour = mutedColour, .weight = 0.5, .opacity = 0.6};
    for (int node = 0; node < values.size(); ++node)
        (std::ranges::binary_search(left, node) ? kept : removed)
            .points.append(
                {double(node + 1), std::isnan(values[node]) ? trajectory.initialSensitivities[node] : values[node]});
    return {.x = {.title = "Node", .integer = true},
            .y = {.title = trajectory.chosen ? "First sensitivity" : "Sensitivity", .least = 0, .most = 1},
            .series = {removed, kept},
            .guides = {{.value = trajectory.epsilonSe, .label = "threshold"}}};
}

} // namespace

ChartSpec pruningChart(const Trajectory& trajectory, Task task, std::optional<size_t> points) {
    const std::span<const PrunePoint> shown(trajectory.points.data(),
                                            std::clamp<size_t>(points.value_or(-1), 1, trajectory.points.size()));
    const bool whole = trajectory.chosen && shown.size() == trajectory.points.size();
    return {
        .id = "pruning",
        .title = "Pruning trajectory",
        .caption =
            "Error on the fitted and on held-back training rows as nodes are removed, the nodes left at each step, "
            "and each node's sensitivity in the unpruned model against the threshold. Sensitivities are found again "
            "after each removal, and the least goes next.",
        .panels = {{errorPlot(trajectory, shown, task, whole), QRectF(0, 0, 0.55, 1)},
                   {stepPlot(trajectory, shown), QRectF(0.55, 0, 0.45, 0.5)},
                   {sensitivityPlot(trajectory, whole ? *trajectory.chosen : shown.back().nodes),
                    QRectF(0.55, 0.5, 0.45, 0.5)}}};
}

std::optional<int> nodesAt(const Trajectory& trajectory, int panel, QPointF position) {
    if (panel != 0 && panel != 1)
        return std::nullopt;
    return std::ranges::min(trajectory.points, {},
                            [&](const PrunePoint& point) {
                                return std::abs((panel == 0 ? point.nodes : point.step) - position.x());
                            })
        .nodes;
}

} // namespace hebb
