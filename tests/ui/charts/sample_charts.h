#pragma once

#include "ui/charts/spec/chart_spec.h"

#include <cmath>
#include <functional>
#include <random>

// Made-up charts of every kind that the product draws.
namespace hebb::samples {

inline const QStringList hostileNames{"<=50K", "<img src=x>", "a_b & 50%", "=1+1"};
inline const QStringList longNames{"Extreme learning machine",
                                   "Intrinsic plasticity (IPLELM)",
                                   "Constrained ELM",
                                   "Principal subspace learning with a long name",
                                   "Hierarchical feature mapping",
                                   "Linear baseline"};

inline QList<QPointF> sampled(int count, double from, double to, const std::function<double(double)>& function) {
    QList<QPointF> points;
    for (int i = 0; i < count; ++i) {
        const double x = from + (to - from) * i / std::max(1, count - 1);
        points.append({x, function(x)});
    }
    return points;
}

inline ChartSpec chartOf(const QString& id, const QString& title, Plot plot) {
    return {.id = id, .title = title, .panels = {{std::move(plot)}}};
}

inline ChartSpec sweep(const QStringList& names = longNames) {
    Plot plot{.x = {.title = "Hidden nodes", .log = true}, .y = {.title = "Test accuracy (%)"}};
    for (int k = 0; k < names.size(); ++k) {
        Series series{.name = names[k], .mark = Mark::LinePoints, .colour = k};
        for (const double nodes : {50, 100, 200, 400, 700, 1000}) {
            series.points.append({nodes, 97 - k * 0.6 - (150 - 22 * k) / std::sqrt(nodes)});
            series.spread.push_back(6 / std::sqrt(nodes));
        }
        plot.series.push_back(series);
    }
    return chartOf("sweep", "Accuracy versus hidden nodes", plot);
}

inline Tiles waves(int count, ImageShape shape) {
    Tiles tiles{.title = "Filters", .shape = shape, .selected = 2};
    for (int k = 0; k < count; ++k) {
        for (int i = 0; i < shape.values(); ++i) {
            const int row = i / shape.channels / shape.width;
            const double x = double(i / shape.channels % shape.width) / shape.width - 0.5;
            const double y = double(row) / shape.height - 0.5;
            tiles.pixels.push_back(
                float(std::exp(-9 * (x * x + y * y)) *
                      std::cos((6 + k / 3.0) * (x * std::cos(k) + y * std::sin(k)) + i % shape.channels)));
        }
        tiles.captions.append(QString::number(k + 1));
    }
    return tiles;
}

inline ChartSpec filters(ImageShape shape = {28, 28}) {
    Plot angles{.x = {.title = "Samples seen"}, .y = {.title = "Angle (°)", .least = 0, .most = 90}};
    for (int k = 0; k < 64; ++k)
        angles.series.push_back(
            {.points = sampled(200, 0, 20000,
                               [k](double x) { return 86 * std::exp(-x / (900 + 300 * k)) + 2 + std::sin(x * k); }),
             .shade = k / 63.0});
    const Plot variance{
        .x = {.title = "Samples seen"},
        .y = {.title = "Variance (%)"},
        .series = {{.name = "Captured",
                    .points = sampled(200, 0, 20000, [](double x) { return 85 - 80 * std::exp(-x / 3000); })}},
        .guides = {{.value = 86, .label = "PCA"}}};
    return {.id = "filters",
            .title = "Hebbian filters",
            .panels = {{waves(64, shape), QRectF(0, 0, 0.5, 1)},
                       {angles, QRectF(0.5, 0, 0.5, 0.5)},
                       {variance, QRectF(0.5, 0.5, 0.5, 0.5)}}};
}

inline ChartSpec histograms() {
    const auto weber = [](double x) { return 5 * x * std::exp(-5 * x * x); };
    const Plot node{.title = "Node 3",
                    .x = {.title = "Output"},
                    .y = {.title = "Density"},
                    .series = {{.name = "Before",
                                .mark = Mark::Histogram,
                                .points = sampled(24, 0.02, 0.98, [](double x) { return 9 * std::pow(x - 0.5, 2); }),
                                .colour = mutedColour},
                               {.name = "After", .mark = Mark::Histogram, .points = sampled(24, 0.02, 0.98, weber)},
                               {.name = "Weber target", .points = sampled(80, 0, 1, weber), .colour = 1}}};
    ChartSpec chart{.id = "histograms", .title = "Intrinsic plasticity", .panels = {{node, QRectF(0, 0, 0.52, 1)}}};
    for (int i = 0; i < 16; ++i) {
        const int row = i / 4;
        chart.panels.push_back({Plot{.x = {.hidden = true}, .y = {.hidden = true}, .series = node.series},
                                QRectF(0.52 + 0.12 * (i % 4), 0.25 * row, 0.12, 0.25)});
    }
    return chart;
}

inline ChartSpec pruning() {
    const Axis left{.title = "Nodes left", .reversed = true, .integer = true};
    const Plot error{
        .x = left,
        .y = {.title = "RMSE (rings)"},
        .series = {{.name = "Training", .points = sampled(100, 1, 100, [](double x) { return 2 + 1.2 / x; })},
                   {.name = "Validation",
                    .points = sampled(100, 1, 100, [](double x) { return 2.1 + 1.2 / x + x / 900; }),
                    .colour = 1}},
        .guides = {{Qt::Vertical, 12, "12 kept", inkColour, true}}};
    const Plot steps{.x = {.title = "Step", .integer = true},
                     .y = {.title = "Nodes"},
                     .series = {{.points = sampled(88, 0, 87, [](double x) { return 100 - x; }), .colour = 2}}};
    const Plot sensitivity{
        .x = {.title = "Node", .integer = true},
        .y = {.title = "Sensitivity", .log = true},
        .series = {{.mark = Mark::Bars,
                    .points = sampled(40, 1, 40, [](double x) { return std::pow(10, -3 + 2.5 * std::sin(x * x)); })}},
        .guides = {{.value = 1e-4, .label = "Threshold"}}};
    return {.id = "pruning", .title = "Pruning trajectory", .panels = {{error}, {steps}, {sensitivity}}, .columns = 3};
}

inline ChartSpec confusion(const QStringList& classes) {
    const int count = int(classes.size());
    HeatMap map{.rows = count, .columns = count, .barTitle = "Rows"};
    for (int i = 0; i < count * count; ++i) {
        map.values.push_back(i % (count + 1) == 0 ? 400 + i % 97 : i * i % 23);
        map.cellTexts.append(QString::number(map.values.back()));
    }
    return chartOf(QString("confusion-%1").arg(count), "Confusion matrix",
                   {.x = {.title = "Predicted", .categories = classes},
                    .y = {.title = "Actual", .reversed = true, .categories = classes},
                    .heatMap = map,
                    .equalAspect = true});
}

inline QStringList numbered(int count) {
    QStringList names;
    for (int i = 0; i < count; ++i)
        names.append(QString::number(i));
    return names;
}

inline ChartSpec scatter(int count) {
    std::mt19937 random(1);
    std::normal_distribution<double> normal;
    Plot plot{.x = {.title = "Component 1"}, .y = {.title = "Component 2"}, .equalAspect = true};
    for (int k = 0; k < 10; ++k) {
        Series series{.name = QString::number(k), .mark = Mark::Points, .colour = k, .opacity = 0.7};
        for (int i = 0; i < count / 10; ++i)
            series.points.append({5 * std::cos(k * 0.63) + normal(random), 3 * std::sin(k * 0.63) + normal(random)});
        plot.series.push_back(series);
    }
    return chartOf("scatter", "Principal components", plot);
}

inline ChartSpec bars(Mark mark) {
    const bool sideways = mark == Mark::HorizontalBars;
    Plot plot{.x = {.reversed = sideways, .categories = longNames}, .y = {.title = "Score"}};
    for (int k = 0; k < (sideways ? 1 : 4); ++k) {
        Series series{
            .name = sideways ? "" : hostileNames[k], .mark = mark, .spread = std::vector(6, 0.05), .colour = k};
        series.points = sampled(6, 0, 5, [=](double x) { return (sideways ? 0.1 : 0.6) + 0.3 * std::sin(x + k); });
        for (QPointF& point : series.points)
            point = sideways ? point.transposed() : point;
        plot.series.push_back(series);
    }
    if (sideways)
        std::swap(plot.x, plot.y);
    return chartOf(sideways ? "weights" : "bars", "Bars with error bars", plot);
}

inline ChartSpec surface() {
    HeatMap map{.rows = 60, .columns = 60, .extent = QRectF(-2, -2, 4, 4), .scale = ColourScale::Classes};
    for (int row = 0; row < 60; ++row)
        for (int column = 0; column < 60; ++column)
            map.values.push_back(row > 30 + 12 * std::sin(column / 8.0) ? 1 : 0);
    return chartOf("surface", "",
                   {.series = {{.name = "Samples",
                                .mark = Mark::Points,
                                .points = sampled(30, -1.8, 1.8, [](double x) { return std::sin(5 * x); })},
                               {.name = "Weights",
                                .mark = Mark::Arrows,
                                .points = {{0, 0}, {1, 1.2}, {0, 0}, {-9, 4}},
                                .colour = 1,
                                .weight = 1.5},
                               {.name = "Axes",
                                .mark = Mark::Segments,
                                .points = {{-5, -5}, {5, 5}},
                                .colour = inkColour,
                                .dashed = true}},
                    .heatMap = map,
                    .equalAspect = true});
}

inline ChartSpec degenerate() {
    const double nan = std::nan("");
    const auto panel = [](const QString& title, const QList<QPointF>& points, bool log = false) {
        return Panel{Plot{.title = title,
                          .y = {.log = log},
                          .series = {{.points = points, .spread = std::vector(points.size(), 0.2)}}}};
    };
    return {.id = "degenerate",
            .panels = {panel("NaN and infinity", {{0, 1}, {1, 2}, {2, nan}, {3, 2}, {4, HUGE_VAL}, {5, 1}, {6, 3}}),
                       panel("Zero on a log axis", {{0, 10}, {1, 0.1}, {2, 0}, {3, 1}, {4, 100}}, true),
                       panel("One point", {{3, 7}}), panel("Flat", {{0, 5}, {1e-9, 5}}),
                       panel("Huge", {{0, -1e300}, {1e7, 1e300}}), panel("Empty", {})}};
}

inline std::vector<ChartSpec> everyKind() {
    Tiles colour = waves(12, {16, 16, 3});
    return {sweep(),
            filters(),
            histograms(),
            pruning(),
            confusion(longNames),
            confusion(hostileNames),
            confusion(numbered(10)),
            confusion(numbered(100)),
            scatter(2000),
            bars(Mark::Bars),
            bars(Mark::HorizontalBars),
            surface(),
            degenerate(),
            {.id = "colour-tiles", .panels = {{colour}}}};
}

} // namespace hebb::samples
