#include "ui/results/forecast_chart.h"

#include "core/io/export/prediction_table.h"
#include "core/io/import/series/clock.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr int mostSeriesPanels = 4;
constexpr int mostForecastRows = 10'000;

int seriesAt(const Predictions& predictions, Index place) {
    return predictions.series.empty() ? 0 : predictions.series[place];
}

/// The last so many places of a series.
std::vector<Index> latestOf(const Predictions& predictions, int series, Index most) {
    std::vector<Index> places;
    for (Index place = std::ssize(predictions.times); place-- > 0 && std::ssize(places) < most;)
        if (seriesAt(predictions, place) == series)
            places.push_back(place);
    std::ranges::reverse(places);
    return places;
}

Series curveOf(Series curve, const Predictions& predictions, const std::vector<Index>& places, Index target) {
    for (const Index place : places) {
        curve.points.append({predictions.times[place], predictions.outputs(place, target)});
        if (predictions.halfWidths.size() > 0)
            curve.spread.push_back(predictions.halfWidths(place, target));
    }
    if (!std::ranges::all_of(curve.spread, [](double half) { return std::isfinite(half); }))
        curve.spread.clear();
    return curve;
}

} // namespace

ChartSpec forecastChart(const Predictions& scored, const Schema& schema, const Predictions& continuation) {
    const Forecasting& design = *schema.forecast;
    const int targets = schema.outputs();
    const int panels = targets * std::max(1, int(scored.seriesNames.size()));
    // Enough to show the season several times, and few enough to tell the two curves apart.
    const Index shown =
        std::clamp(std::max({6 * design.horizon, design.season, std::min(4 * design.season, 200)}), 60, 2000);
    ChartSpec chart{.id = "forecast",
                    .title = "Forecasts " + QString::fromStdString(stepText(design.horizon, design)) + " ahead",
                    .caption = "The latest scored forecasts, each from a model that was trained on earlier values.",
                    .columns = 1};
    if (scored.halfWidths.size() > 0) {
        chart.title += QString(", with %1% intervals").arg(100 * scored.level);
        chart.caption += QString(" The band should hold %1% of the actual values.").arg(100 * scored.level);
    }
    if (panels > mostSeriesPanels)
        chart.title += QString(" (%1 of %2 series)").arg(mostSeriesPanels).arg(panels);
    for (int panel = 0; panel < std::min(panels, mostSeriesPanels); ++panel) {
        const int series = panel / targets;
        const int target = panel % targets;
        const std::vector<Index> past = latestOf(scored, series, shown);
        Series actual{.name = "Actual", .colour = inkColour, .weight = 0.6};
        for (const Index place : past)
            actual.points.append({scored.times[place], scored.truth.values(place, target)});
        Plot plot{.title = scored.seriesNames.empty() ? QString() : QString::fromStdString(scored.seriesNames[series]),
                  .x = {.title = design.time.empty() ? "Row" : QString::fromStdString(joinList(design.time))},
                  .y = {.title = QString::fromStdString(schema.targets[target])},
                  .series = {curveOf({.name = "Forecast", .weight = 0.8}, scored, past, target), actual}};
        plot.x.dates = design.dates;
        if (const std::vector<Index> future = latestOf(continuation, series, design.horizon); !future.empty())
            plot.series.push_back(curveOf({.name = "Next",
                                           .mark = future.size() > 24 ? Mark::Line : Mark::LinePoints,
                                           .colour = 1,
                                           .weight = 0.8},
                                          continuation, future, target));
        chart.panels.push_back({std::move(plot)});
    }
    return chart;
}

bool isInForecastRegion(const Predictions& scored, Index place, int panel, const QRectF& region) {
    return seriesAt(scored, place) == panel / scored.outputs.cols() && scored.times[place] >= region.left() &&
           scored.times[place] <= region.right();
}

TableSpec continuationTable(const Predictions& continuation, const Dataset& data) {
    std::vector<OwnUnits> targets;
    targets.reserve(data.schema.targets.size());
    for (Index target = 0; target < data.schema.outputs(); ++target)
        targets.emplace_back(data.schema, target);
    const bool intervals = continuation.halfWidths.size() > 0;
    TableSpec table{"continuation", "The next values", {"Time"}};
    if (!continuation.series.empty())
        table.header << "Series";
    for (const OwnUnits& target : targets) {
        table.header << (targets.size() == 1 && target.name() == data.schema.targets[0]
                             ? "Forecast"
                             : QString::fromStdString(target.name()));
        if (intervals)
            table.header << "Lower" << "Upper";
    }
    for (Index place = 0; place < std::min<Index>(mostForecastRows, continuation.outputs.rows()); ++place) {
        auto& row = table.rows.emplace_back();
        row.emplace_back(QString::fromStdString(data.rowNames[continuation.rows[place]]));
        if (!continuation.series.empty())
            row.emplace_back(QString::fromStdString(continuation.seriesNames[continuation.series[place]]));
        for (Index target = 0; target < std::ssize(targets); ++target) {
            const double value = continuation.outputs(place, target);
            const OwnUnits& own = targets[target];
            row.emplace_back(own(value));
            if (intervals)
                row.insert(row.end(), {own(value - continuation.halfWidths(place, target)),
                                       own(value + continuation.halfWidths(place, target))});
        }
    }
    return table;
}

} // namespace hebb
