#include "ui/charts/render/shape_charts.h"

#include <QGraphicsLayout>
#include <QPaintEngine>
#include <QPainter>
#include <QValueAxis>

#include <array>
#include <cmath>

namespace hebb {
namespace {

constexpr double canvasSide = 1 << 18; // The largest figure, at the magnification of its smallest symbols.
constexpr QRectF wholeCanvas(0, 0, canvasSide, canvasSide);
constexpr double qtTickLength = 4; // Qt Charts has no setting for it, so an axis is scaled instead.
constexpr double symbolSize = 16;  // Qt Charts rounds the sizes of symbols, so they are scaled too.

/// A dash longer than any line. Qt Charts draws a dashed line as one path, but a solid one segment by segment, which is
/// quick on screen but leaves beads in translucent lines and bloats vector files.
constexpr double endlessDash = 1e6;

void style(QCategoryAxis* axis, const AxisShape& shape, double scale) {
    const auto scaled = [scale](QPen pen) {
        pen.setWidthF(pen.widthF() / scale);
        return pen;
    };
    axis->setLineVisible(shape.line != Qt::NoPen);
    axis->setLinePen(scaled(shape.line));
    axis->setGridLineVisible(shape.grid != Qt::NoPen);
    axis->setGridLinePen(scaled(shape.grid));
}

} // namespace

ShapeCharts::Canvas::Canvas() {
    chart->legend()->hide();
    chart->setBackgroundVisible(false);
    chart->setMargins({});
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    scene.setItemIndexMethod(QGraphicsScene::NoIndex);
    scene.setSceneRect(wholeCanvas);
    scene.addItem(chart);
    chart->resize(wholeCanvas.size());
}

void ShapeCharts::Canvas::show(QAbstractSeries* series) const {
    chart->addSeries(series);
    for (const Qt::Alignment side : {Qt::AlignBottom, Qt::AlignLeft}) {
        auto* axis = new QValueAxis;
        axis->setVisible(false);
        axis->setReverse(side == Qt::AlignLeft);
        chart->addAxis(axis, side);
        series->attachAxis(axis);
        axis->setRange(0, canvasSide);
    }
    chart->setPlotArea(wholeCanvas);
    chart->layout()->activate();
}

void ShapeCharts::Canvas::render(QPainter& painter) {
    const QRectF withTicks = chart->plotArea() + QMarginsF(2, 2, 2, 2) * qtTickLength;
    scene.render(&painter, withTicks, withTicks);
}

ShapeCharts::ShapeCharts() {
    m_xCanvas.chart->addAxis(m_xAxis, Qt::AlignBottom);
    m_yCanvas.chart->addAxis(m_yAxis, Qt::AlignLeft);
    m_xAxis->setLabelsVisible(false);
    m_yAxis->setLabelsVisible(false);
    // The upper boundary is the whole outline. Without a lower one, the area would reach down to the axis.
    m_area->setUpperSeries(new QLineSeries(m_area));
    m_area->setLowerSeries(new QLineSeries(m_area));
    m_scatter->setMarkerSize(symbolSize);
    m_lineCanvas.show(m_line);
    m_areaCanvas.show(m_area);
    m_pointCanvas.show(m_points);
    m_scatterCanvas.show(m_scatter);
}

void ShapeCharts::draw(QPainter& painter, const AxisShape& shape, Medium medium) {
    painter.setRenderHint(QPainter::Antialiasing, medium != Medium::Screen); // On screen they fall on whole pixels.
    AxisShape part = shape;
    if (shape.grid != Qt::NoPen && !shape.ticks.empty()) {
        // A category axis also has grid lines at its ends, so for the grid it spans only the ticks.
        if (medium == Medium::Screen) // Well within a pixel, so that the lines at the ends fall on those of the ticks.
            for (double& tick : part.ticks)
                tick = std::floor(tick) + 0.3;
        const double first = part.ticks.front() - 0.01;
        const double length = part.ticks.back() + 0.01 - first;
        part.line = Qt::NoPen;
        drawTicks(painter, part,
                  shape.orientation == Qt::Horizontal ? QRectF(first, shape.area.top(), length, shape.area.height())
                                                      : QRectF(shape.area.left(), first, shape.area.width(), length));
    }
    part = shape;
    part.grid = Qt::NoPen;
    if (shape.line != Qt::NoPen)
        drawTicks(painter, part, shape.area);
    painter.setRenderHint(QPainter::Antialiasing);
}

void ShapeCharts::drawTicks(QPainter& painter, const AxisShape& shape, const QRectF& area) {
    const bool horizontal = shape.orientation == Qt::Horizontal;
    Canvas& canvas = horizontal ? m_xCanvas : m_yCanvas;
    QCategoryAxis* axis = horizontal ? m_xAxis : m_yAxis;
    // Qt Charts puts the x axis on a whole unit, so the scale is adjusted to make the height one.
    const double height = std::ceil(area.height() * qtTickLength / shape.tickLength);
    const double scale = horizontal ? area.height() / height : shape.tickLength / qtTickLength;
    const double length = horizontal ? area.width() : area.height();
    style(axis, shape, scale);

    // Ticks stand between categories. The first and the last category reach beyond the axis.
    const QStringList before = axis->categoriesLabels();
    std::for_each(before.rbegin(), before.rend(), [axis](const QString& label) { axis->remove(label); });
    axis->setRange(-0.005, length + 0.005);
    axis->setStartValue(-length);
    for (size_t i = 0; i < shape.ticks.size(); ++i)
        axis->append(QString::number(i), horizontal ? shape.ticks[i] - area.left()
                                                    : area.bottom() - shape.ticks[shape.ticks.size() - 1 - i]);
    axis->append("end", 2 * length);
    canvas.chart->setPlotArea({0, 0, area.width() / scale, horizontal ? height : area.height() / scale});
    canvas.chart->layout()->activate();

    painter.save();
    painter.translate(area.topLeft());
    painter.scale(scale, scale);
    canvas.render(painter);
    painter.restore();
}

void ShapeCharts::draw(QPainter& painter, const LineShape& shape, Medium medium) {
    QPen pen = shape.pen;
    const bool solid = pen.style() == Qt::SolidLine;
    if (solid && medium != Medium::Screen && shape.points.size() > 2) {
        pen.setDashPattern({endlessDash, 1});
    } else if (solid && pen.widthF() <= 1 && medium == Medium::Screen) {
        pen.setCosmetic(true); // One device pixel wide, which has a faster rasteriser.
        pen.setWidthF(1);
        pen.setDashPattern({endlessDash, 1});
    } else if (solid && shape.points.size() > 2 && pen.color().alpha() == 255) {
        pen.setCapStyle(Qt::SquareCap); // It closes the joints between segments.
    }
    m_line->setPen(pen);
    m_line->replace(shape.points);
    m_lineCanvas.render(painter);
}

void ShapeCharts::draw(QPainter& painter, const AreaShape& shape, Medium /*medium*/) {
    m_area->setPen(shape.pen);
    m_area->setBrush(shape.fill);
    m_area->upperSeries()->replace(shape.outline);
    m_areaCanvas.render(painter);
}

void ShapeCharts::draw(QPainter& painter, const MarkerShape& shape, Medium medium) {
    constexpr qsizetype leastForSprites = 40;
    const auto drawVectors = shape.symbol == 0 ? &ShapeCharts::drawCircles : &ShapeCharts::drawSymbols;
    // A recording would store the sprite once for each point.
    if (medium != Medium::Screen || shape.centres.size() < leastForSprites ||
        painter.paintEngine()->type() != QPaintEngine::Raster) {
        (this->*drawVectors)(painter, shape);
        return;
    }
    const double ratio = painter.device()->devicePixelRatioF();
    const int side = 2 * int(std::ceil(shape.radius * (shape.symbol == 0 ? 1 : 1.6)));
    QImage sprite(QSize(side, side) * ratio, QImage::Format_ARGB32_Premultiplied);
    sprite.fill(Qt::transparent);
    QPainter spritePainter(&sprite);
    spritePainter.setRenderHint(QPainter::Antialiasing);
    spritePainter.scale(ratio, ratio);
    (this->*drawVectors)(spritePainter,
                         {QPolygonF({QPointF(side, side) / 2}), shape.colour, shape.radius, shape.symbol});
    spritePainter.end();

    m_points->setPointsVisible(false);
    m_points->setLightMarker(sprite);
    m_points->setMarkerSize(side);
    m_points->replace(shape.centres);
    m_pointCanvas.render(painter);
    m_points->replace(QList<QPointF>());
    m_points->setLightMarker({});
}

/// As the points of a line without a pen: a scatter series makes a graphics item, and an SVG group, of each point.
void ShapeCharts::drawCircles(QPainter& painter, const MarkerShape& shape) {
    m_points->setPen(QPen(shape.colour, 0, Qt::NoPen));
    m_points->setMarkerSize(shape.radius);
    m_points->setPointsVisible(true);
    m_points->replace(shape.centres);
    m_pointCanvas.render(painter);
    m_points->replace(QList<QPointF>());
}

void ShapeCharts::drawSymbols(QPainter& painter, const MarkerShape& shape) {
    // With the width, in radii, at which each looks as heavy as the circle. Every other round of them is hollow.
    constexpr std::array<std::pair<QScatterSeries::MarkerShape, double>, 6> symbols{
        {{QScatterSeries::MarkerShapeCircle, 2},
         {QScatterSeries::MarkerShapeRectangle, 1.8},
         {QScatterSeries::MarkerShapeTriangle, 2.3},
         {QScatterSeries::MarkerShapeRotatedRectangle, 2.6},
         {QScatterSeries::MarkerShapeStar, 3.1},
         {QScatterSeries::MarkerShapePentagon, 2.3}}};
    const auto [symbol, width] = symbols[shape.symbol % symbols.size()];
    const bool hollow = shape.symbol / symbols.size() % 2 == 1;
    const double outline = hollow ? symbolSize / 5 : 0;
    const double scale = width * shape.radius / symbolSize;
    m_scatter->setMarkerShape(symbol);
    m_scatter->setPen(QPen(shape.colour, outline, hollow ? Qt::SolidLine : Qt::NoPen));
    m_scatter->setBrush(QBrush(shape.colour, hollow ? Qt::NoBrush : Qt::SolidPattern));
    // Qt Charts centres a symbol as if its outline lay within it.
    m_scatter->replace(
        QTransform::fromScale(1 / scale, 1 / scale).map(shape.centres).translated(outline / 2, outline / 2));
    painter.save();
    painter.scale(scale, scale);
    m_scatterCanvas.render(painter);
    painter.restore();
}

} // namespace hebb
