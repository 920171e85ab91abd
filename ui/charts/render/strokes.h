#pragma once

#include <QPen>
#include <QPolygonF>

class QPainter;

// Lines and markers, each drawn either exactly or, for the screen, in a way that Qt's rasteriser is quick at.
namespace hebb {

void strokePolyline(QPainter& painter, const QPolygonF& line, const QPen& pen, bool quickly);

/// `shape` counts through circle, square, triangle, diamond and so on, and starts again after ten.
void paintMarkers(QPainter& painter, const QPolygonF& centres, int shape, double radius, const QColor& colour,
                  bool quickly);

} // namespace hebb
