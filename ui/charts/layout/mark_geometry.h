#pragma once

#include "ui/charts/layout/axis_scale.h"

#include <QLineF>
#include <QPolygonF>

// The shapes of a plot's marks, in the painter's units. Qt writes no clipping to SVG, so shapes are clipped here.
namespace hebb {

[[nodiscard]] bool isFinite(QPointF point);
/// The nearest point of the area.
[[nodiscard]] QPointF heldWithin(QPointF point, const QRectF& area);

[[nodiscard]] std::optional<QLineF> clippedLine(const QLineF& line, const QRectF& area);
/// The pieces of a polyline that lie in the area. It breaks at points that are not finite.
[[nodiscard]] std::vector<QPolygonF> clippedPolyline(const QPolygonF& line, const QRectF& area);
[[nodiscard]] QPolygonF clippedPolygon(QPolygonF polygon, const QRectF& area);

/// Of each run of points within one column, keeps the highest, the lowest and the last.
[[nodiscard]] QPolygonF thinned(const QPolygonF& line, double columnWidth);

[[nodiscard]] QPolygonF positionsOf(const Series& series, const PlotScales& scales);
/// Not valid if the axes cannot show the point.
[[nodiscard]] QRectF barRect(const Series& series, qsizetype point, BarSlot slot, const PlotScales& scales);
[[nodiscard]] QRectF cellRect(const HeatMap& map, const PlotScales& scales, int row, int column);
/// The row or column that holds a value, or -1.
[[nodiscard]] int cellIndex(const HeatMap& map, Qt::Orientation direction, double value);

/// How many of the plot's marks a box would cover.
[[nodiscard]] int marksWithin(const Plot& plot, const PlotScales& scales, const QRectF& box);

} // namespace hebb
