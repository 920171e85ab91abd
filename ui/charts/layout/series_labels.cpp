#include "ui/charts/layout/series_labels.h"

#include "ui/charts/layout/colouring.h"
#include "ui/charts/layout/legend_layout.h"
#include "ui/charts/layout/mark_geometry.h"
#include "ui/charts/layout/panel_layout.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace hebb {
namespace {

constexpr size_t mostLabels = 7;    // More colours than this are hard to match without swatches.
constexpr double widestShare = 0.3; // Of the cell, for the margin.
constexpr double gapInEms = 0.6;

struct SeriesLabel {
    LegendEntry entry;
    Label label;
    const Series* series;
    bool atEnd; ///< Or else within the plot, by a point of the series.
};

std::vector<SeriesLabel> labelsOf(const ChartSpec& spec, int panel, double cellWidth, const ChartStyle& style) {
    const auto& all = std::get<Plot>(spec.panels[panel].content).series;
    const bool histograms = std::ranges::count(all, Mark::Histogram, &Series::mark) > 0;
    const Typeface face = Typeface{style.fontFamily, style.fontSize, true}.scaled(0.9);
    std::vector<SeriesLabel> labels;
    for (const LegendEntry& entry : legendEntries(spec, {panel}, style)) {
        const Series& series = seriesAt(spec, entry.members.front());
        const bool atEnd = !histograms && !series.labelX;
        Label label = face.set(series.name, (atEnd ? widestShare : 0.5) * cellWidth, 2);
        label.alignment = 0;
        label.colour = series.hidden ? style.tone(0.35) : textColourOf(series, style);
        labels.push_back({entry, label, &series, atEnd});
    }
    return labels;
}

/// Where a label belongs: by the point nearest to labelX, the rightmost point or the highest. With no point in
/// view, one for the margin waits at its foot, and another has no place.
std::optional<QPointF> anchorOf(const SeriesLabel& each, const PanelLayout& layout) {
    QPolygonF points = positionsOf(*each.series, layout.scales);
    const QRectF& area = layout.area;
    points.removeIf([&](QPointF at) { return !isFinite(at) || at.x() < area.left() - 1 || at.x() > area.right() + 1; });
    if (points.isEmpty())
        return each.atEnd ? std::optional(area.bottomRight()) : std::nullopt;
    const double wanted = each.series->labelX ? layout.scales.x.position(*each.series->labelX) : area.right();
    const bool byX = each.atEnd || each.series->labelX;
    const auto distance = [&](QPointF at) { return byX ? std::abs(at.x() - wanted) : at.y(); };
    std::ranges::reverse(points); // Of equals, the last.
    return heldWithin(std::ranges::min(points, {}, distance), area);
}

/// Halfway up a filled histogram under its peak, if the bins there are tall enough to hold the label.
std::optional<Label> placeWithin(const SeriesLabel& each, QPointF peak, const PanelLayout& layout,
                                 const ChartStyle& style) {
    const Series& series = *each.series;
    if (series.mark != Mark::Histogram || series.dashed || series.hidden || series.labelX)
        return std::nullopt;
    Label label = each.label.at({peak.x(), std::midpoint(peak.y(), layout.area.bottom())}, 0.5, 0);
    label.colour = blend(label.colour, style.ink(), 0.6);
    const QRectF box = label.box + QMarginsF(0.5, 0, 0.5, 0) * label.size;
    const bool sticksOut = std::ranges::any_of(positionsOf(series, layout.scales), [&](QPointF top) {
        return top.x() > box.left() && top.x() < box.right() && top.y() > box.top();
    });
    return sticksOut || !layout.area.contains(box) ? std::nullopt : std::optional(label);
}

/// The nearest free place round the anchor, of those that cover the least.
std::optional<Label> placeBeside(const SeriesLabel& each, QPointF anchor, const Plot& plot, const PanelLayout& layout,
                                 const LabelSet& taken) {
    const QRectF& area = layout.area;
    const double gap = 0.3 * each.label.size;
    std::optional<Label> best;
    int leastCovered = 0;
    for (const double rows : {0, 1, 2}) {
        for (const double down : {1, 0}) {
            for (const double across : {0.5, -0.1, 1.1, -0.7, 1.7}) {
                const double away = gap + rows * each.label.height();
                Label trial = each.label.at(anchor + QPointF(0, down > 0 ? -away : away), across, down);
                trial.box.moveLeft(
                    std::max(area.left() + gap, std::min(trial.box.left(), area.right() - trial.width())));
                if (!area.contains(trial.box) || !taken.hasRoom(trial.box))
                    continue;
                const int covered = marksWithin(plot, layout.scales, trial.box);
                if (covered == 0)
                    return trial;
                if (!best || covered < leastCovered) {
                    best = trial;
                    best->backed = true;
                    leastCovered = covered;
                }
            }
        }
    }
    return best;
}

/// Moves labels up or down, keeping their order, until they are clear of each other and within the span.
void spreadVertically(std::vector<Label*> labels, double top, double bottom) {
    std::ranges::stable_sort(labels, {}, [](const Label* label) { return label->box.center().y(); });
    for (Label* label : labels) {
        label->box.moveTop(std::max(label->box.top(), top));
        top = label->box.bottom();
    }
    for (Label* label : std::views::reverse(labels)) {
        label->box.moveBottom(std::min(label->box.bottom(), bottom));
        bottom = label->box.top();
    }
}

} // namespace

std::optional<double> seriesLabelMargin(const ChartSpec& spec, int panel, QSizeF cell, const ChartStyle& style) {
    const auto* plot = std::get_if<Plot>(&spec.panels[panel].content);
    if (!plot || isBare(*plot) || plot->heatMap || plot->equalAspect || style.greyscale ||
        style.legend != LegendPosition::Automatic)
        return std::nullopt;
    const std::vector<SeriesLabel> labels = labelsOf(spec, panel, cell.width(), style);
    QSizeF column(0, 0);
    for (const auto& [entry, label, series, atEnd] : labels) {
        const bool curve = series->mark == Mark::Line || series->mark == Mark::LinePoints;
        if (label.elided || label.splitWord || (!curve && series->mark != Mark::Histogram && !series->labelX))
            return std::nullopt;
        if (atEnd)
            column = {std::max(column.width(), label.width() + gapInEms * style.fontSize),
                      column.height() + label.height()};
    }
    // A narrow plot has no width to spare.
    const bool fits = column.height() < 0.6 * cell.height() &&
                      (column.isEmpty() || cell.width() - column.width() > 16 * style.fontSize);
    return fits && !labels.empty() && labels.size() <= mostLabels ? std::optional(column.width()) : std::nullopt;
}

std::optional<Legend> labelSeries(const ChartSpec& spec, int panel, const PanelLayout& layout,
                                  const ChartStyle& style) {
    const Plot& plot = std::get<Plot>(spec.panels[panel].content);
    const QRectF& area = layout.area;
    if (!area.isValid())
        return std::nullopt;
    std::vector<SeriesLabel> labels = labelsOf(spec, panel, layout.text.bounds.width(), style);
    std::erase_if(labels, [&](const SeriesLabel& each) { return !anchorOf(each, layout); });

    const double gap = gapInEms * style.fontSize;
    std::vector<Label*> ends;
    for (SeriesLabel& each : labels) {
        if (each.atEnd) {
            each.label = each.label.at(*anchorOf(each, layout) + QPointF(gap, 0), 0, 0.5);
            ends.push_back(&each.label);
        }
    }
    spreadVertically(ends, std::max(layout.text.bounds.top(), area.top() - gap / 2), area.bottom() + gap / 2);

    Legend legend;
    LabelSet taken = layout.text;
    for (SeriesLabel& each : labels) {
        if (!each.atEnd) {
            const QPointF anchor = *anchorOf(each, layout);
            std::optional<Label> placed = placeWithin(each, anchor, layout, style);
            if (!placed || !taken.hasRoom(placed->box))
                placed = placeBeside(each, anchor, plot, layout, taken);
            if (!placed)
                return std::nullopt;
            each.label = *placed;
        } else if (!taken.hasRoom(each.label.box) || marksWithin(plot, layout.scales, each.label.box & area) > 0) {
            each.label.box.moveLeft(area.right() + gap); // Something lies beyond the line's end.
        }
        if (!taken.tryAdd(each.label))
            return std::nullopt;
        each.entry.box = each.label.box;
        legend.entries.push_back(each.entry);
        legend.labels.push_back(each.label);
    }
    return legend;
}

} // namespace hebb
