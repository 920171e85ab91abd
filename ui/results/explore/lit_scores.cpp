#include "ui/results/explore/lit_scores.h"

#include "ui/results/class_charts.h"
#include "ui/results/forecast_chart.h"
#include "ui/results/regression_charts.h"

#include <QPolygonF>

namespace hebb {
namespace {

/// Cells without selected rows turn grey, and the others say how many of their rows are selected.
void lightCells(HeatMap& map, const Predictions& predictions, const Metrics& metrics, const std::vector<int>& lit) {
    std::vector<int> places(metrics.classes.size(), -1);
    for (int place = 0; const int label : confusionClasses(metrics))
        places[label] = place++;
    std::vector<int> counts(map.values.size());
    for (const int index : lit) {
        const int row = places[predictions.truth.labels[index]];
        const int column = places[predictions.classAt(index)];
        if (row >= 0 && column >= 0)
            ++counts[size_t(row) * map.columns + column];
    }
    for (qsizetype cell = 0; cell < std::ssize(counts); ++cell) {
        map.owners.push_back(counts[cell] > 0 || map.values[cell] == 0 ? 0 : -1);
        QString& text = map.cellTexts[cell];
        if (counts[cell] > 0 && counts[cell] < text.section('\n', 0, 0).toInt())
            text.prepend(QStringLiteral("%1/").arg(counts[cell]));
    }
}

void lightPoints(Plot& plot, RegressionView view, const Predictions& predictions, int target,
                 const std::vector<int>& lit) {
    constexpr Index mostPoints = 5000;
    Series dots = plot.series.back();
    plot.series.back().colour = mutedColour;
    plot.series.back().opacity = 0.25;
    dots.points.clear();
    dots.opacity = 0.8;
    for (const int place : sampleOfRows(int(lit.size()), mostPoints))
        dots.points << regressionPoint(view, predictions, lit[place], target);
    plot.series.push_back(std::move(dots));
}

void lightTimes(Plot& plot, const Predictions& predictions, int panel, const std::vector<int>& lit) {
    const QRectF drawn = QPolygonF(plot.series.front().points).boundingRect();
    Series dots{.mark = Mark::Points, .colour = 2};
    for (const int index : lit)
        if (isInForecastRegion(predictions, index, panel, drawn))
            dots.points << QPointF(predictions.times[index],
                                   predictions.truth.values(index, panel % predictions.outputs.cols()));
    plot.series.push_back(std::move(dots));
}

} // namespace

ChartSpec withSelection(ChartSpec chart, const Predictions& predictions, const Metrics& metrics,
                        const RowFlags& selected) {
    std::vector<int> lit = rowRange(0, int(predictions.rows.size()));
    std::erase_if(lit, [&](int index) { return selected[predictions.rows[index]] == 0; });
    const auto is = [&chart](const char* kind) { return chart.id.split('-').contains(kind); };
    for (int panel = 0; panel < std::ssize(chart.panels); ++panel) {
        Plot& plot = std::get<Plot>(chart.panels[panel].content);
        if (is("confusion"))
            lightCells(*plot.heatMap, predictions, metrics, lit);
        else if (is("predicted") || is("residuals"))
            lightPoints(plot, is("predicted") ? RegressionView::Predicted : RegressionView::Residual, predictions,
                        panel, lit);
        else if (is("forecast"))
            lightTimes(plot, predictions, panel, lit);
    }
    return chart;
}

} // namespace hebb
