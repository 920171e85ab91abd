#include "ui/charts/layout/mark_geometry.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

/// How far a point lies inside each of the area's four edges.
std::array<double, 4> depths(QPointF point, const QRectF& area) {
    return {point.x() - area.left(), area.right() - point.x(), point.y() - area.top(), area.bottom() - point.y()};
}

} // namespace

bool isFinite(QPointF point) {
    return std::isfinite(point.x()) && std::isfinite(point.y());
}

QPointF heldWithin(QPointF point, const QRectF& area) {
    return {std::clamp(point.x(), area.left(), area.right()), std::clamp(point.y(), area.top(), area.bottom())};
}

// Liang and Barsky's method.
std::optional<QLineF> clippedLine(const QLineF& line, const QRectF& area) {
    if (!isFinite(line.p1()) || !isFinite(line.p2()))
        return std::nullopt;
    const auto start = depths(line.p1(), area);
    const auto end = depths(line.p2(), area);
    double enter = 0;
    double leave = 1;
    for (size_t edge = 0; edge < start.size(); ++edge) {
        if (start[edge] < 0 && end[edge] < 0)
            return std::nullopt;
        if (start[edge] < 0)
            enter = std::max(enter, start[edge] / (start[edge] - end[edge]));
        else if (end[edge] < 0)
            leave = std::min(leave, start[edge] / (start[edge] - end[edge]));
    }
    if (enter > leave)
        return std::nullopt;
    return QLineF(line.pointAt(enter), line.pointAt(leave));
}

std::vector<QPolygonF> clippedPolyline(const QPolygonF& line, const QRectF& area) {
    std::vector<QPolygonF> pieces;
    bool joined = false;
    for (qsizetype i = 1; i < line.size(); ++i) {
        const std::optional<QLineF> segment = clippedLine({line[i - 1], line[i]}, area);
        if (segment) {
            if (!joined)
                pieces.emplace_back().append(segment->p1());
            pieces.back().append(segment->p2());
        }
        joined = segment && segment->p2() == line[i];
    }
    return pieces;
}

// Sutherland and Hodgman's method.
QPolygonF clippedPolygon(QPolygonF polygon, const QRectF& area) {
    if (area.contains(polygon.boundingRect()))
        return polygon;
    for (size_t edge = 0; edge < 4; ++edge) {
        QPolygonF kept;
        for (qsizetype i = 0; i < polygon.size(); ++i) {
            const QLineF side(polygon.at(i), polygon.at((i + 1) % polygon.size()));
            const double start = depths(side.p1(), area)[edge];
            const double end = depths(side.p2(), area)[edge];
            if (start >= 0)
                kept.append(side.p1());
            if ((start < 0) != (end < 0))
                kept.append(side.pointAt(start / (start - end)));
        }
        polygon = kept;
    }
    return polygon;
}

QPolygonF thinned(const QPolygonF& line, double columnWidth) {
    QPolygonF kept;
    for (qsizetype first = 0, end = 0; first < line.size(); first = end) {
        qsizetype top = first;
        qsizetype bottom = first;
        for (end = first + 1; end < line.size() && isFinite(line[first]) && isFinite(line[end]) &&
                              std::abs(line[end].x() - line[first].x()) < columnWidth;
             ++end) {
            top = line[end].y() < line[top].y() ? end : top;
            bottom = line[end].y() > line[bottom].y() ? end : bottom;
        }
        qsizetype previous = -1;
        const bool slight = first > 0 && line[bottom].y() - line[top].y() < columnWidth / 2;
        for (const qsizetype i : {std::min(top, bottom), std::max(top, bottom), end - 1})
            if ((!slight || i == end - 1) && std::exchange(previous, i) != i)
                kept.append(line[i]);
    }
    return kept;
}

QPolygonF positionsOf(const Series& series, const PlotScales& scales) {
    QPolygonF positions(series.points.size());
    std::ranges::transform(series.points, positions.begin(), [&](QPointF point) { return scales.position(point); });
    return positions;
}

QRectF barRect(const Series& series, qsizetype point, BarSlot slot, const PlotScales& scales) {
    const bool sideways = series.mark == Mark::HorizontalBars;
    const Scale& base = sideways ? scales.y : scales.x;
    const Scale& height = sideways ? scales.x : scales.y;
    const QPointF value = sideways ? series.points[point].transposed() : series.points[point];
    const double middle = base.transformed(value.x()) + slot.offset;
    const QPointF foot(base.place(middle - slot.width / 2), height.footPosition(0));
    const QPointF head(base.place(middle + slot.width / 2), height.position(value.y()));
    if (!isFinite(foot) || !isFinite(head))
        return {};
    return (sideways ? QRectF(foot.transposed(), head.transposed()) : QRectF(foot, head)).normalized();
}

QRectF cellRect(const HeatMap& map, const PlotScales& scales, int row, int column) {
    const QRectF extent = extentOf(map);
    const auto corner = [&](int r, int c) {
        return QPointF(scales.x.footPosition(extent.left() + extent.width() * c / map.columns),
                       scales.y.footPosition(extent.top() + extent.height() * r / map.rows));
    };
    return QRectF(corner(row, column), corner(row + 1, column + 1)).normalized();
}

int cellIndex(const HeatMap& map, Qt::Orientation direction, double value) {
    const QRectF extent = extentOf(map);
    const bool across = direction == Qt::Horizontal;
    const int count = across ? map.columns : map.rows;
    const double index =
        count * (across ? (value - extent.left()) / extent.width() : (value - extent.top()) / extent.height());
    return index >= 0 && index < count ? int(index) : -1;
}

int marksWithin(const Plot& plot, const PlotScales& scales, const QRectF& box) {
    if (box.isEmpty())
        return 0;
    int count = heatMapOf(plot) ? 1 : 0;
    const std::vector<BarSlot> bars = barSlots(plot, scales);
    for (size_t k = 0; k < plot.series.size(); ++k) {
        const Series& series = plot.series[k];
        const QPolygonF points = series.hidden ? QPolygonF() : positionsOf(series, scales);
        const bool standing = standsOnAxis(series.mark);
        for (qsizetype i = 0; i < points.size(); ++i) {
            const QPointF spread(0, spreadAt(series, i));
            const QLineF upright(scales.position(series.points[i] - spread),
                                 scales.position(series.points[i] + spread));
            const bool joins = i > 0 && series.mark != Mark::Points && !standing;
            count += int(clippedLine(upright, box) || (joins && clippedLine({points[i - 1], points[i]}, box)) ||
                         (standing && barRect(series, i, bars[k], scales).intersects(box)));
        }
    }
    for (const Guide& guide : plot.guides) {
        const bool level = guide.orientation == Qt::Horizontal;
        const double at = (level ? scales.y : scales.x).position(guide.value);
        count += int(level ? at > box.top() && at < box.bottom() : at > box.left() && at < box.right());
    }
    return count;
}

} // namespace hebb
