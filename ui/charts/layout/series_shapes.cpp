#include "ui/charts/layout/series_shapes.h"

#include "ui/charts/layout/colouring.h"
#include "ui/charts/layout/mark_geometry.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr float histogramOpacity = 0.48F;

double bounded(double value, double least, double most) {
    return std::isfinite(value) ? std::clamp(value, least, most) : 1;
}

/// How a series is drawn, in a plot and in its legend alike.
struct Appearance {
    Appearance(const Series& series, const ChartStyle& style) : colour(colourOf(series, style)) {
        const double weight = bounded(series.weight, 0.05, 20);
        const int place = series.shade ? 0 : std::max(0, placeOf(series.colour));
        colour.setAlphaF(float(bounded(series.opacity, 0, 1)));
        pen = QPen(colour, (style.medium == Medium::Screen ? 0.16 : 0.14) * style.fontSize * weight, Qt::SolidLine,
                   Qt::FlatCap, Qt::RoundJoin);
        static const std::array<QList<double>, 5> greyDashes{
            {{6, 2}, {6, 1.5, 1.2, 1.5}, {1.2, 1.2}, {10, 2}, {5, 1.3, 1.2, 1.3, 1.2, 1.3}}};
        if (series.dashed)
            pen.setDashPattern({3.2, 2});
        else if (style.greyscale && place % 6 > 0 && (series.mark == Mark::Line || series.mark == Mark::LinePoints))
            pen.setDashPattern(greyDashes[place % 6 - 1]);
        radius = 0.23 * style.fontSize * weight;
        // Shapes tell series apart where colours cannot: in greyscale, in a photocopy, and past the palette's ten.
        const bool printed = series.mark == Mark::LinePoints && style.medium != Medium::Screen;
        shape = style.greyscale || printed ? place : place / 10;
        sparseMarkers = style.greyscale && series.mark == Mark::Line && !series.name.isEmpty() && !series.shade &&
                        series.colour >= 0;
    }

    [[nodiscard]] QColor faded(float share) const {
        QColor result = colour;
        result.setAlphaF(colour.alphaF() * share);
        return result;
    }

    [[nodiscard]] QPen outline(const ChartStyle& style) const {
        QPen thin = pen;
        thin.setWidthF(1.2 * style.hairline());
        return thin;
    }

    QColor colour;
    QPen pen;
    double radius;
    int shape;
    bool sparseMarkers; ///< Without colour, a few markers help to tell lines apart.
};

class SeriesShapes {
public:
    SeriesShapes(std::vector<Shape>& shapes, const PlotScales& scales, const QRectF& area, const ChartStyle& style)
        : m_shapes(shapes), m_scales(scales), m_area(area.adjusted(-0.01, -0.01, 0.01, 0.01)), m_style(style),
          m_onScreen(style.medium == Medium::Screen) {}

    void add(const Plot& plot) {
        qsizetype scattered = 0;
        int lines = 0;
        for (const Series& series : plot.series) {
            scattered += series.mark == Mark::Points ? series.points.size() : 0;
            lines += int(series.mark == Mark::Line);
        }
        // Points shrink as they get more, but stay large enough to be seen one by one.
        m_leastRadius = (scattered > 5000 ? 0.12 : 0.16) * m_style.fontSize;
        m_markerScale = std::clamp(std::pow(150.0 / double(std::max<qsizetype>(scattered, 1)), 0.2),
                                   m_style.greyscale ? 0.7 : 0.36, 1.0);
        m_manyLines = lines > 12;

        for (const Series& series : plot.series)
            if (!series.hidden && (series.mark == Mark::Line || series.mark == Mark::LinePoints))
                addBand(series);
        const std::vector<BarSlot> bars = barSlots(plot, m_scales);
        for (size_t i = 0; i < plot.series.size(); ++i)
            if (!plot.series[i].hidden)
                addMarks(plot.series[i], bars[i]);
        for (const Guide& guide : plot.guides) {
            const QPointF at = m_scales.position({guide.value, guide.value});
            const QLineF line = guide.orientation == Qt::Horizontal
                                    ? QLineF(m_area.left(), at.y(), m_area.right(), at.y())
                                    : QLineF(at.x(), m_area.top(), at.x(), m_area.bottom());
            stroke(QPolygonF({line.p1(), line.p2()}),
                   Appearance({.colour = guide.colour, .dashed = true, .weight = 0.7}, m_style).pen);
        }
    }

    void addBand(const Series& series) {
        if (series.spread.empty())
            return;
        QPolygonF upper;
        QPolygonF lower;
        for (qsizetype i = 0; i <= series.points.size(); ++i) {
            if (i < series.points.size() && isFinite(m_scales.position(series.points[i]))) {
                const QPointF point = series.points[i];
                const double x = m_scales.x.position(point.x());
                const QPointF top(x, m_scales.y.position(point.y() + spreadAt(series, i)));
                const QPointF bottom(x, m_scales.y.footPosition(point.y() - spreadAt(series, i)));
                if (isFinite(top) && isFinite(bottom)) {
                    upper.append(top);
                    lower.append(bottom);
                }
                continue;
            }
            std::ranges::reverse(lower);
            fill(reduced(upper) + reduced(lower), Appearance(series, m_style).faded(0.15F));
            upper.clear();
            lower.clear();
        }
    }

    void addMarks(const Series& series, BarSlot slot) {
        const Appearance look(series, m_style);
        switch (series.mark) {
        case Mark::Line:
        case Mark::LinePoints:
            addLine(series, look);
            break;
        case Mark::Points:
            addErrorBars(series, {}, look.colour);
            markers(positionsOf(series, m_scales), look, m_markerScale);
            break;
        case Mark::Bars:
        case Mark::HorizontalBars:
            addBars(series, slot, look);
            break;
        case Mark::Histogram:
            addHistogram(series, slot, look);
            break;
        case Mark::Arrows:
        case Mark::Segments:
            addPairs(series, look);
            break;
        case Mark::Boxes:
            addBoxes(series, look);
            break;
        }
    }

    void addPairs(const Series& series, const Appearance& look) {
        const QPolygonF ends = positionsOf(series, m_scales);
        for (qsizetype i = 0; i + 1 < ends.size(); i += 2) {
            std::optional<QLineF> line = clippedLine({ends[i], ends[i + 1]}, m_area);
            if (!line || line->length() < 1e-3)
                continue;
            if (series.mark == Mark::Arrows) { // One that leaves the plot has its head at the edge.
                const double head = std::min(0.35 * m_style.fontSize + 2.5 * look.pen.widthF(), 0.6 * line->length());
                const QPointF along = (line->p2() - line->p1()) * (head / line->length());
                const QPointF across = QPointF(-along.y(), along.x()) * 0.42;
                fill(QPolygonF({line->p2(), line->p2() - along + across, line->p2() - along - across}), look.colour);
                line->setP2(line->p2() - 0.9 * along);
            }
            stroke(QPolygonF({line->p1(), line->p2()}), look.pen);
        }
    }

private:
    [[nodiscard]] QPolygonF reduced(const QPolygonF& line) const {
        const double column = m_onScreen ? 1.5 : m_style.fontSize / 32;
        return double(line.size()) > m_area.width() / column ? thinned(line, column) : line;
    }

    void stroke(const QPolygonF& line, const QPen& pen) {
        for (QPolygonF& piece : clippedPolyline(line, m_area))
            m_shapes.emplace_back(LineShape{std::move(piece), pen});
    }

    void fill(const QPolygonF& polygon, const QColor& colour, const QPen& outline = Qt::NoPen) {
        if (QPolygonF visible = clippedPolygon(polygon, m_area); visible.size() >= 3)
            m_shapes.emplace_back(AreaShape{std::move(visible), colour, outline});
    }

    void markers(QPolygonF centres, const Appearance& look, double scale) {
        centres.removeIf([&](QPointF centre) { return !isFinite(centre) || !m_area.contains(centre); });
        const double radius = std::max({look.radius * scale, m_leastRadius, 0.5});
        // A scatter series takes quadratic time to fill, and no one shape may hold up the window.
        const qsizetype batch = look.shape == 0 ? 2000 : 250;
        for (qsizetype first = 0; first < centres.size(); first += batch)
            m_shapes.emplace_back(MarkerShape{centres.mid(first, batch), look.colour, radius, look.shape});
    }

    void addLine(const Series& series, const Appearance& look) {
        const QPolygonF points = positionsOf(series, m_scales);
        QPen pen = look.pen;
        if (m_manyLines && series.weight <= 1)
            pen.setWidthF(m_onScreen && m_style.fontSize < 18 ? std::min(1.0, pen.widthF()) : 0.6 * pen.widthF());
        stroke(reduced(points), pen);

        // Markers keep their distance, and a point with no neighbour to join gets one so that it shows.
        const double spacing = series.mark == Mark::LinePoints ? 1.6 * look.radius : 4 * m_style.fontSize;
        const bool marked = series.mark == Mark::LinePoints || look.sparseMarkers;
        QPolygonF centres;
        for (qsizetype i = 0; i < points.size(); ++i) {
            if (!isFinite(points[i]))
                continue;
            const bool alone =
                (i == 0 || !isFinite(points[i - 1])) && (i + 1 == points.size() || !isFinite(points[i + 1]));
            const auto apart = [&] {
                const QPointF step = points[i] - centres.last();
                return (look.sparseMarkers ? std::abs(step.x()) : step.manhattanLength()) >= spacing;
            };
            if (alone || (marked && (centres.isEmpty() || points.size() <= 25 || apart())))
                centres.append(points[i]);
        }
        markers(centres, look, series.mark == Mark::LinePoints && points.size() > 40 ? 0.7 : 1);
        if (points.size() == 1)
            addErrorBars(series, {}, look.colour);
    }

    void addErrorBars(const Series& series, BarSlot slot, const QColor& colour) {
        const bool sideways = series.mark == Mark::HorizontalBars;
        const Scale& base = sideways ? m_scales.y : m_scales.x;
        const Scale& height = sideways ? m_scales.x : m_scales.y;
        const QPen pen(colour, 1.2 * m_style.hairline(), Qt::SolidLine, Qt::FlatCap);
        const double cap = std::min(0.25 * m_style.fontSize, 0.3 * slot.width * base.length() / (base.high - base.low));
        const auto line = [&](QPointF a, QPointF b) {
            stroke(sideways ? QPolygonF({a.transposed(), b.transposed()}) : QPolygonF({a, b}), pen);
        };
        for (qsizetype i = 0; i < std::min(series.points.size(), qsizetype(series.spread.size())); ++i) {
            const double spread = spreadAt(series, i);
            if (spread == 0)
                continue;
            const QPointF value = sideways ? series.points[i].transposed() : series.points[i];
            const double at = base.place(base.transformed(value.x()) + slot.offset);
            const double low = height.footPosition(value.y() - spread);
            const double high = height.position(value.y() + spread);
            line({at, low}, {at, high});
            for (const double end : {low, high})
                line({at - cap, end}, {at + cap, end});
        }
    }

    void addBars(const Series& series, BarSlot slot, const Appearance& look) {
        // Gaps between bars only a pixel or two wide would shimmer, so such bars touch.
        const double pitch = slot.width / barShare;
        if (series.mark == Mark::Bars && slot.offset == 0 &&
            pitch * m_scales.x.length() / (m_scales.x.high - m_scales.x.low) < 0.3 * m_style.fontSize) {
            fill(reduced(stepsOf(series, pitch)), look.colour);
        } else {
            const QPen outline = m_style.greyscale ? QPen(m_style.ink(), 0.7 * m_style.hairline()) : QPen(Qt::NoPen);
            for (qsizetype i = 0; i < series.points.size(); ++i)
                if (const QRectF bar = barRect(series, i, slot, m_scales) & m_area; bar.isValid())
                    fill(bar, look.colour, outline);
        }
        addErrorBars(series, slot, m_style.ink());
    }

    /// The weight scales a box's width, and not its lines.
    void addBoxes(const Series& series, const Appearance& look) {
        const QPolygonF at = positionsOf(series, m_scales);
        const double half =
            bounded(series.weight, 0.05, 1.5) *
            std::min(0.3 * m_scales.x.length() / (m_scales.x.high - m_scales.x.low), 2.2 * m_style.fontSize);
        const QPen thin = look.outline(m_style);
        for (qsizetype i = 0; i + 4 < at.size(); i += 5) {
            const QPointF side(half, 0);
            if (isFinite(at[i + 1]) && isFinite(at[i + 3]))
                fill(QRectF(at[i + 1] - side, at[i + 3] + side).normalized(), look.faded(0.3F), thin);
            for (const auto& [end, edge] : {std::pair(at[i], at[i + 1]), std::pair(at[i + 4], at[i + 3])})
                stroke(QPolygonF({edge, end, end - 0.4 * side, end + 0.4 * side}), thin);
            stroke(QPolygonF({at[i + 2] - side, at[i + 2] + side}),
                   QPen(look.colour, 0.18 * m_style.fontSize, Qt::SolidLine, Qt::FlatCap));
        }
    }

    void addHistogram(const Series& series, BarSlot slot, const Appearance& look) {
        const QPolygonF steps = stepsOf(series, slot.width);
        if (!series.dashed)
            fill(steps, look.faded(histogramOpacity));
        if (series.dashed || m_style.greyscale || series.colour == mutedColour) // A pale grey needs an edge.
            stroke(steps, look.outline(m_style));
    }

    /// The outline of bars of this width, from the axis up and back down to it.
    [[nodiscard]] QPolygonF stepsOf(const Series& series, double width) const {
        const double foot = m_scales.y.footPosition(0);
        QPolygonF steps;
        for (const QPointF& bin : series.points) {
            const double middle = m_scales.x.transformed(bin.x());
            if (std::isnan(middle))
                continue;
            const double top = m_scales.y.footPosition(std::isfinite(bin.y()) ? bin.y() : 0);
            const double left = m_scales.x.place(middle - width / 2);
            if (steps.isEmpty() || std::abs(steps.last().x() - left) > 0.5) { // The first bin, or one after a gap.
                if (!steps.isEmpty())
                    steps.append({steps.last().x(), foot});
                steps.append({left, foot});
            }
            steps << QPointF(left, top) << QPointF(m_scales.x.place(middle + width / 2), top);
        }
        if (!steps.isEmpty())
            steps.append({steps.last().x(), foot});
        return steps;
    }

    std::vector<Shape>& m_shapes;
    const PlotScales& m_scales;
    QRectF m_area;
    const ChartStyle& m_style;
    bool m_onScreen;
    double m_markerScale = 1;
    double m_leastRadius = 0;
    bool m_manyLines = false;
};

} // namespace

void addSeriesShapes(std::vector<Shape>& shapes, const Plot& plot, const PanelLayout& layout, const ChartStyle& style) {
    SeriesShapes(shapes, layout.scales, layout.area, style).add(plot);
}

void addSwatchShapes(std::vector<Shape>& shapes, const Series& series, const QRectF& box, const ChartStyle& style) {
    Series sample = series;
    sample.weight = std::clamp(bounded(series.weight, 0, 20), 0.8, 1.4);
    sample.opacity = series.hidden ? 0.25 : std::max(0.7, series.opacity);
    sample.spread.clear();
    const Appearance look(sample, style);
    if (standsOnAxis(series.mark)) {
        const bool histogram = series.mark == Mark::Histogram;
        const bool hollow = histogram && series.dashed;
        const QPen outline = style.greyscale ? QPen(style.ink(), style.hairline()) : QPen(Qt::NoPen);
        shapes.emplace_back(
            AreaShape{box.adjusted(0.1 * box.width(), 0.2 * box.height(), -0.1 * box.width(), -0.2 * box.height()),
                      look.faded(hollow      ? 0
                                 : histogram ? histogramOpacity
                                             : 1),
                      hollow ? look.outline(style) : outline});
        return;
    }
    if (series.mark != Mark::Points) {
        const PlotScales unit{{.from = box.left(), .to = box.right()}, {.from = box.bottom(), .to = box.top()}};
        sample.points = {{0, 0.5}, {1, 0.5}};
        SeriesShapes(shapes, unit, box, style).addPairs(sample, look);
    }
    if (series.mark == Mark::Points || series.mark == Mark::LinePoints || look.sparseMarkers)
        shapes.emplace_back(MarkerShape{QPolygonF({box.center()}), look.colour, look.radius, look.shape});
}

} // namespace hebb
