#include "ui/charts/render/strokes.h"

#include <QPainter>

#include <array>
#include <cmath>
#include <numbers>

namespace hebb {
namespace {

/// The segments of a polyline, or the dashes along it.
QList<QLineF> segmentsOf(const QPolygonF& line, const QPen& pen) {
    const QList<double> pattern = pen.style() == Qt::SolidLine ? QList<double>{1e12, 0} : pen.dashPattern();
    QList<QLineF> segments;
    qsizetype phase = 0;
    double left = pattern[0] * pen.widthF();
    for (qsizetype i = 1; i < line.size(); ++i) {
        const QLineF segment(line[i - 1], line[i]);
        const double length = segment.length();
        for (double done = 0; length - done > 1e-6;) {
            const double step = std::min(left, length - done);
            if (phase % 2 == 0)
                segments.append({segment.pointAt(done / length), segment.pointAt((done + step) / length)});
            done += step;
            left -= step;
            if (left <= 0) {
                phase = (phase + 1) % pattern.size();
                left = pattern[phase] * pen.widthF();
            }
        }
    }
    return segments;
}

/// A marker about the origin, with roughly the weight of a circle of this radius. Empty for the circle itself.
QPolygonF markerOutline(int shape, double radius) {
    struct Outline {
        int corners;
        double turn; ///< Of the first corner from the top.
        double reach;
        double waist; ///< Of a star, as a share of its reach.
    };
    constexpr std::array<Outline, 10> outlines{{{0, 0, 1, 0},
                                                {4, 0.125, 1.25, 0},
                                                {3, 0, 1.4, 0},
                                                {4, 0, 1.3, 0},
                                                {3, 0.5, 1.4, 0},
                                                {4, 0.125, 1.6, 0.38},
                                                {5, 0, 1.55, 0.45},
                                                {3, 0.25, 1.4, 0},
                                                {4, 0, 1.6, 0.38},
                                                {3, 0.75, 1.4, 0}}};
    const Outline& outline = outlines[shape % outlines.size()];
    const int count = outline.corners * (outline.waist > 0 ? 2 : 1);
    QPolygonF polygon;
    for (int i = 0; i < count; ++i) {
        const double angle = 2 * std::numbers::pi * (outline.turn + double(i) / count);
        polygon.append(QPointF(std::sin(angle), -std::cos(angle)) * radius * outline.reach *
                       (outline.waist > 0 && i % 2 == 1 ? outline.waist : 1));
    }
    return polygon;
}

void drawMarkers(QPainter& painter, const QPolygonF& centres, int shape, double radius, const QColor& colour) {
    const QPolygonF outline = markerOutline(shape, radius);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    for (const QPointF& centre : centres) {
        if (outline.isEmpty())
            painter.drawEllipse(centre, radius, radius);
        else
            painter.drawPolygon(outline.translated(centre));
    }
}

} // namespace

void strokePolyline(QPainter& painter, const QPolygonF& line, const QPen& pen, bool quickly) {
    // Filling the outline of a long wide polyline takes Qt tens of times as long as drawing its segments one by one.
    if (!quickly || (pen.widthF() <= 1 && pen.style() == Qt::SolidLine)) {
        QPen exact = pen;
        if (quickly) { // One device pixel wide, which has a rasteriser of its own.
            exact.setCosmetic(true);
            exact.setWidthF(1);
        }
        painter.setPen(exact);
        painter.drawPolyline(line);
        return;
    }
    const bool overlap = pen.style() == Qt::SolidLine && pen.color().alpha() == 255; // It closes the joints.
    painter.setPen(QPen(pen.color(), pen.widthF(), Qt::SolidLine, overlap ? Qt::SquareCap : Qt::FlatCap));
    painter.drawLines(segmentsOf(line, pen));
}

void paintMarkers(QPainter& painter, const QPolygonF& centres, int shape, double radius, const QColor& colour,
                  bool quickly) {
    if (!quickly || centres.size() < 40) {
        drawMarkers(painter, centres, shape, radius, colour);
        return;
    }
    const double ratio = painter.device()->devicePixelRatioF();
    const int side = 2 * int(std::ceil(radius * ratio * (shape == 0 ? 1 : 1.6))) + 1;
    const QPointF middle = QPointF(side, side) / (2 * ratio);
    QImage sprite(side, side, QImage::Format_ARGB32_Premultiplied);
    sprite.setDevicePixelRatio(ratio);
    sprite.fill(Qt::transparent);
    {
        QPainter spritePainter(&sprite);
        spritePainter.setRenderHint(QPainter::Antialiasing);
        drawMarkers(spritePainter, QPolygonF({middle}), shape, radius, colour);
    }
    for (const QPointF& centre : centres)
        painter.drawImage(centre - middle, sprite);
}

} // namespace hebb
