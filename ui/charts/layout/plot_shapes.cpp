#include "ui/charts/layout/plot_shapes.h"

#include "ui/charts/layout/series_shapes.h"
#include "ui/charts/layout/ticks.h"

#include <algorithm>

namespace hebb {
namespace {

/// Whether values are read off the x axis as much as off the y axis.
bool needsVerticalGrid(const Plot& plot) {
    return plot.equalAspect || !plot.y.categories.isEmpty();
}

void addAxis(std::vector<Shape>& shapes, const Plot& plot, Qt::Orientation orientation, const PanelLayout& layout,
             const ChartStyle& style) {
    const bool horizontal = orientation == Qt::Horizontal;
    const Axis& axis = horizontal ? plot.x : plot.y;
    const bool onScreen = style.medium == Medium::Screen;
    if (axis.hidden)
        return;
    AxisShape shape{orientation, layout.area, horizontal ? layout.xTicks : layout.yTicks, 0.3 * style.fontSize};
    std::ranges::sort(shape.ticks);
    const bool named = !axis.categories.isEmpty();
    const bool map = heatMapOf(plot) != nullptr;
    if (!map && !named && (!horizontal || needsVerticalGrid(plot)))
        shape.grid = QPen(style.tone(0.11), style.hairline(), Qt::SolidLine, Qt::FlatCap);
    // On screen the grid stands in for the y axis. Cells with names need no axis.
    if (map ? !named : horizontal || !onScreen)
        shape.line = QPen(style.tone(onScreen ? 0.3 : 0.6), style.hairline(), Qt::SolidLine, Qt::SquareCap);
    if (shape.grid == Qt::NoPen && shape.line == Qt::NoPen)
        return;
    shapes.emplace_back(shape);

    const Scale& scale = horizontal ? layout.scales.x : layout.scales.y;
    shape.ticks = onScreen ? std::vector<double>() : minorTicks(scale, 1.5 * style.hairline());
    for (double& tick : shape.ticks)
        tick = scale.position(tick);
    std::ranges::sort(shape.ticks);
    shape.tickLength /= 2;
    shape.grid = Qt::NoPen;
    if (!shape.ticks.empty())
        shapes.emplace_back(shape);
}

} // namespace

std::vector<Shape> plotShapes(const ChartSpec& spec, const ChartLayout& layout) {
    const ChartStyle& style = layout.style;
    std::vector<Shape> shapes;
    for (size_t i = 0; i < layout.panels.size(); ++i) {
        const auto* plot = std::get_if<Plot>(&spec.panels[i].content);
        if (!plot || !layout.panels[i].area.isValid())
            continue;
        addAxis(shapes, *plot, Qt::Vertical, layout.panels[i], style);
        addAxis(shapes, *plot, Qt::Horizontal, layout.panels[i], style);
        addSeriesShapes(shapes, *plot, layout.panels[i], style);
    }
    for (const Legend& legend : layout.legends) {
        if (legend.framed) {
            QColor patch = style.background;
            patch.setAlphaF(0.88F);
            shapes.emplace_back(AreaShape{legend.box, patch, QPen(style.tone(0.11), style.hairline())});
        }
        for (const LegendEntry& entry : legend.entries)
            for (const SeriesRef member : entry.members)
                if (entry.swatch.isValid())
                    addSwatchShapes(shapes, seriesAt(spec, member), entry.swatch, style);
    }
    return shapes;
}

} // namespace hebb
