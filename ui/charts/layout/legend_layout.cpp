#include "ui/charts/layout/legend_layout.h"

#include <QHash>

#include <algorithm>
#include <numeric>

namespace hebb {
namespace {

// Lengths in ems.
constexpr double swatchWidth = 1.7;
constexpr double swatchRoom = 2.1;
constexpr double columnGap = 0.9;
constexpr double rowGap = 0.12;

std::vector<SeriesRef> namedSeries(const ChartSpec& spec, const std::vector<int>& panels) {
    std::vector<SeriesRef> named;
    for (const int panel : panels)
        if (const auto* plot = std::get_if<Plot>(&spec.panels[panel].content))
            for (int i = 0; i < int(plot->series.size()); ++i)
                if (!plot->series[i].name.isEmpty())
                    named.push_back({panel, i});
    return named;
}

/// Columns and rows that are each as large as their largest label.
struct Grid {
    std::vector<double> widths;
    std::vector<double> heights;

    Grid(const std::vector<Label>& labels, size_t columns, double em)
        : widths(columns), heights((labels.size() + columns - 1) / columns) {
        for (size_t i = 0; i < labels.size(); ++i) {
            widths[i % columns] = std::max(widths[i % columns], labels[i].width() + (swatchRoom + columnGap) * em);
            heights[i / columns] = std::max(heights[i / columns], labels[i].height() + rowGap * em);
        }
        size = QSizeF(std::reduce(widths.begin(), widths.end()) - columnGap * em,
                      std::reduce(heights.begin(), heights.end()));
    }

    QSizeF size;
};

Grid flattestGrid(const std::vector<Label>& labels, double width, double em, bool oneColumn) {
    Grid best(labels, 1, em);
    for (size_t columns = 2; !oneColumn && columns <= std::min<size_t>(labels.size(), 24); ++columns)
        if (Grid grid(labels, columns, em);
            grid.size.width() <= width && grid.size.height() < best.size.height() - 0.01)
            best = grid;
    return best;
}

} // namespace

std::vector<LegendEntry> legendEntries(const ChartSpec& spec, const std::vector<int>& panels, const ChartStyle& style) {
    std::vector<LegendEntry> entries;
    QHash<QString, size_t> places;
    for (const SeriesRef ref : namedSeries(spec, panels)) {
        const Series& series = seriesAt(spec, ref);
        if (series.hidden && style.medium != Medium::Screen)
            continue;
        if (!places.contains(series.name)) {
            places.insert(series.name, entries.size());
            entries.emplace_back();
        }
        std::vector<SeriesRef>& members = entries[places[series.name]].members;
        if (std::ranges::none_of(members, [&](SeriesRef other) {
                return other.panel != ref.panel || seriesAt(spec, other).mark == series.mark;
            }))
            members.push_back(ref);
    }
    return entries;
}

bool needSeparateLegends(const ChartSpec& spec, const std::vector<int>& panels) {
    const std::vector<SeriesRef> named = namedSeries(spec, panels);
    for (const SeriesRef first : named) {
        for (const SeriesRef second : named) {
            if (second.panel >= first.panel)
                break;
            const Series& a = seriesAt(spec, first);
            const Series& b = seriesAt(spec, second);
            const bool sameColour = a.colour == b.colour && a.shade == b.shade;
            if (a.name == b.name ? !sameColour && a.mark == b.mark
                                 : sameColour && a.dashed == b.dashed && a.mark == b.mark)
                return true;
        }
    }
    return false;
}

Legend layoutLegend(const ChartSpec& spec, std::vector<LegendEntry> entries, QSizeF room, const ChartStyle& style,
                    bool oneColumn) {
    constexpr size_t mostEntries = 120;
    const Typeface face = Typeface{style.fontFamily, style.fontSize}.scaled(0.9);
    const double em = face.size;
    const size_t total = entries.size();
    Legend legend;
    std::vector<Label> labels;
    labels.reserve(std::min(total, mostEntries));
    for (size_t i = 0; i < std::min(total, mostEntries); ++i)
        labels.push_back(face.set(seriesAt(spec, entries[i].members[0]).name, room.width() - swatchRoom * em, 4));

    for (size_t shown = labels.size(); shown > 0; shown -= 1 + shown / 16) {
        labels.resize(shown);
        legend.penalty = int(std::ranges::count_if(labels, &Label::elided));
        if (shown < total) {
            labels.push_back(face.set(QString("and %1 more").arg(total - shown)));
            legend.penalty += total <= 24 ? 3 : 0;
        }
        const Grid grid = flattestGrid(labels, room.width(), em, oneColumn);
        if (grid.size.height() > room.height() || grid.size.width() > room.width() + 0.01)
            continue;

        entries.resize(shown);
        const size_t columns = grid.widths.size();
        QPointF corner;
        for (size_t i = 0; i < labels.size(); ++i) {
            labels[i].alignment = 0;
            labels[i].box.moveTopLeft(corner + QPointF(swatchRoom * em, rowGap * em / 2));
            if (i < shown) {
                entries[i].swatch = QRectF(corner.x(), labels[i].box.top(), swatchWidth * em, face.lineHeight());
                entries[i].box = entries[i].swatch | labels[i].box;
                if (seriesAt(spec, entries[i].members[0]).hidden)
                    labels[i].colour = style.tone(0.4);
            }
            corner = (i + 1) % columns == 0 ? QPointF(0, corner.y() + grid.heights[i / columns])
                                            : corner + QPointF(grid.widths[i % columns], 0);
        }
        legend.entries = std::move(entries);
        legend.labels = std::move(labels);
        legend.box = QRectF(QPointF(), grid.size);
        return legend;
    }
    legend.penalty = total > 0 ? 6 : 0;
    return legend;
}

void moveLegend(Legend& legend, QPointF topLeft) {
    const QPointF shift = topLeft - legend.box.topLeft();
    legend.box.translate(shift);
    for (Label& label : legend.labels)
        label.box.translate(shift);
    for (LegendEntry& entry : legend.entries) {
        entry.swatch.translate(shift);
        entry.box.translate(shift);
    }
}

} // namespace hebb
