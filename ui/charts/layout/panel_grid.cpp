#include "ui/charts/layout/panel_grid.h"

#include "ui/charts/layout/panel_layout.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hebb {
namespace {

constexpr double narrowestPlot = 13; // In ems, with its axes.

bool hasAxes(const Panel& panel) {
    const auto* plot = std::get_if<Plot>(&panel.content);
    return plot && !isBare(*plot);
}

int rowsFor(int count, int columns) {
    return (count + columns - 1) / columns;
}

/// The most columns, up to `limit`, that need no more rows than `limit` does and leave the fewest cells empty.
int evenColumns(int count, int limit) {
    return rowsFor(count, rowsFor(count, std::clamp(limit, 1, count)));
}

/// What the spec asks for, unless that would squeeze a figure's plots.
struct Arrangement {
    bool placed = false;
    int columns = 0; ///< 0 leaves it to the shape of the room.
};

Arrangement arrangementOf(const ChartSpec& spec, const PanelGroup& group, double width, const ChartStyle& style) {
    const int count = int(group.panels.size());
    const auto any = [&](auto test) {
        return std::ranges::any_of(group.panels, [&](int i) { return test(spec.panels[i]); });
    };
    const double least = narrowestPlot * style.fontSize;
    Arrangement result{any([](const Panel& panel) { return panel.place.has_value(); }), std::min(group.columns, count)};
    if (style.medium == Medium::Screen || !any(hasAxes))
        return result;
    const bool squeezed = any([&](const Panel& panel) {
        return hasAxes(panel) && panel.place && panel.place->width() * width < 0.85 * least;
    });
    if (squeezed && count <= 4)
        result = {false, count};
    if (result.columns == 0 || result.columns * least > width)
        result.columns = result.columns == 0 && width >= 2 * least ? 0 : evenColumns(count, int(width / least));
    return result;
}

int fittingColumns(int count, QSizeF room) {
    int best = 1;
    double bestScore = 0;
    for (int columns = 1; columns <= count; ++columns) {
        const int rows = rowsFor(count, columns);
        const double score =
            std::min(room.width() / columns / 1.15, room.height() / rows) * (columns * rows == count ? 1.1 : 1);
        if (score > bestScore) {
            best = columns;
            bestScore = score;
        }
    }
    return best;
}

/// A share of the room, such that neighbouring shares lie `gap` apart.
QRectF share(const QRectF& room, const QRectF& fraction, QSizeF gap) {
    const QSizeF whole = room.size() + gap;
    return {room.left() + fraction.left() * whole.width(), room.top() + fraction.top() * whole.height(),
            std::max(0.0, fraction.width() * whole.width() - gap.width()),
            std::max(0.0, fraction.height() * whole.height() - gap.height())};
}

double groupHeight(const ChartSpec& spec, const PanelGroup& group, double width, const ChartStyle& style) {
    const int count = int(group.panels.size());
    if (count == 0)
        return 0.3 * width;
    const auto [placed, asked] = arrangementOf(spec, group, width, style);
    if (placed)
        return std::min(0.75 * width, std::max(0.42 * width, 22 * style.fontSize));
    const bool axes = std::ranges::any_of(group.panels, [&](int i) { return hasAxes(spec.panels[i]); });
    const int columns = asked > 0 ? asked
                        : axes    ? evenColumns(count, int(width / ((count > 3 ? 14 : 17) * style.fontSize)))
                                  : int(std::ceil(std::sqrt(count)));
    const double cell = width / columns;
    const auto* plot = std::get_if<Plot>(&spec.panels[group.panels[0]].content);
    if (count == 1 && (!plot || plot->equalAspect))
        return std::min(0.95 * cell, 42 * style.fontSize);
    return rowsFor(count, columns) *
           std::min(std::max(0.66 * cell, axes ? 15 * style.fontSize : 0), 28 * style.fontSize);
}

/// Parts of one panel stand in pairs where the width allows.
int groupColumns(const ChartSpec& spec, const std::vector<PanelGroup>& groups, double width, const ChartStyle& style) {
    const bool simple = std::ranges::all_of(groups, [](const PanelGroup& group) { return group.panels.size() <= 1; });
    if (spec.parts.empty())
        return 1;
    if (spec.columns > 0)
        return spec.columns;
    return simple ? evenColumns(int(groups.size()), int(width / (18 * style.fontSize))) : 1;
}

std::vector<double> rowHeights(const ChartSpec& spec, const std::vector<PanelGroup>& groups, double width, int columns,
                               const ChartStyle& style) {
    std::vector<double> heights(rowsFor(int(groups.size()), columns));
    for (size_t i = 0; i < groups.size(); ++i)
        heights[i / columns] = std::max(heights[i / columns], groupHeight(spec, groups[i], width / columns, style) +
                                                                  (spec.parts.empty() ? 0 : 4 * style.fontSize));
    return heights;
}

/// A room much lower than the parts would like, such as a slide, takes them side by side.
int groupColumnsIn(const ChartSpec& spec, const std::vector<PanelGroup>& groups, QSizeF room, const ChartStyle& style) {
    const auto height = [&](int columns) {
        const std::vector<double> heights = rowHeights(spec, groups, room.width(), columns, style);
        return std::reduce(heights.begin(), heights.end());
    };
    int best = groupColumns(spec, groups, room.width(), style);
    const int most = std::min(int(groups.size()), int(room.width() / (narrowestPlot * style.fontSize)));
    for (int columns = best + 1; spec.columns == 0 && columns <= most && height(best) > 1.3 * room.height(); ++columns)
        if (height(columns) < height(best))
            best = columns;
    return best;
}

} // namespace

std::vector<PanelGroup> panelGroups(const ChartSpec& spec) {
    std::vector<PanelGroup> groups;
    groups.reserve(spec.parts.size());
    for (const ChartPart& part : spec.parts)
        groups.push_back({part.title, part.columns, {}});
    if (groups.empty())
        groups.push_back({{}, spec.columns, {}});
    for (int i = 0; i < int(spec.panels.size()); ++i)
        groups[std::clamp(spec.panels[i].part, 0, int(groups.size()) - 1)].panels.push_back(i);
    return groups;
}

std::vector<QRectF> groupCells(const ChartSpec& spec, const std::vector<PanelGroup>& groups, const QRectF& room,
                               const ChartStyle& style) {
    if (groups.size() == 1)
        return {room};
    const int columns = groupColumnsIn(spec, groups, room.size(), style);
    const std::vector<double> heights = rowHeights(spec, groups, room.width(), columns, style);
    const double total = std::reduce(heights.begin(), heights.end());
    std::vector<QRectF> cells;
    for (int i = 0; i < int(groups.size()); ++i) {
        const int row = i / columns;
        const double top = std::reduce(heights.begin(), heights.begin() + row);
        cells.push_back(share(room, {double(i % columns) / columns, top / total, 1.0 / columns, heights[row] / total},
                              QSizeF(1.2, 1) * style.fontSize));
    }
    return cells;
}

std::vector<QRectF> panelCells(const ChartSpec& spec, const PanelGroup& group, const QRectF& room,
                               const ChartStyle& style) {
    const Arrangement wanted = arrangementOf(spec, group, room.width(), style);
    const auto inGrid = [&](int panel) { return !wanted.placed || !spec.panels[panel].place; };
    const int count = std::max(1, int(std::ranges::count_if(group.panels, inGrid)));
    const int columns = wanted.columns > 0 ? wanted.columns : fittingColumns(count, room.size());
    const int rows = rowsFor(count, columns);
    const bool axes = std::ranges::any_of(group.panels, [&](int i) { return hasAxes(spec.panels[i]); });
    const QSizeF gap = (axes && group.panels.size() <= 8 ? QSizeF(0.7, 0.6) : QSizeF(0.35, 0.3)) * style.fontSize;
    std::vector<QRectF> cells;
    int next = 0;
    for (const int panel : group.panels) {
        if (!inGrid(panel)) {
            cells.push_back(share(room, *spec.panels[panel].place & QRectF(0, 0, 1, 1), gap));
            continue;
        }
        const int row = next / columns;
        const int column = next++ % columns;
        const int span = next == count && count == 3 ? columns - column : 1; // Three panels leave no hole.
        cells.push_back(
            share(room, {double(column) / columns, double(row) / rows, double(span) / columns, 1.0 / rows}, gap));
    }
    return cells;
}

double guessHeight(const ChartSpec& spec, double width, const ChartStyle& style) {
    const std::vector<PanelGroup> groups = panelGroups(spec);
    const std::vector<double> heights =
        rowHeights(spec, groups, width, groupColumns(spec, groups, width, style), style);
    return std::reduce(heights.begin(), heights.end());
}

} // namespace hebb
