#pragma once

#include "ui/charts/layout/chart_layout.h"

#include <QPen>
#include <QPolygonF>

// What Qt Charts is given to draw. Everything is in the layout's units, finite, clipped to its plot and thinned, since
// Qt Charts fails on values that are not finite, and Qt 6.4 writes no clipping to SVG.
namespace hebb {

/// An axis line with its ticks, along the bottom or the left of the area, and grid lines across the area.
struct AxisShape {
    Qt::Orientation orientation = Qt::Horizontal;
    QRectF area;
    std::vector<double> ticks; ///< Positions, in increasing order.
    double tickLength = 4;
    QPen line = Qt::NoPen;
    QPen grid = Qt::NoPen;
};

struct LineShape {
    QPolygonF points;
    QPen pen;
};

struct AreaShape {
    QPolygonF outline;
    QColor fill;
    QPen pen = Qt::NoPen;
};

struct MarkerShape {
    QPolygonF centres;
    QColor colour;
    double radius = 1;
    int symbol = 0; ///< Counts through circle, square, triangle and so on.
};

using Shape = std::variant<AxisShape, LineShape, AreaShape, MarkerShape>;

/// The grids, axes, series and guides of all the chart's plots and the swatches of its legends, from back to front.
[[nodiscard]] std::vector<Shape> plotShapes(const ChartSpec& spec, const ChartLayout& layout);

} // namespace hebb
