#pragma once

#include "ui/charts/layout/plot_shapes.h"

#include <QAreaSeries>
#include <QCategoryAxis>
#include <QChart>
#include <QGraphicsScene>
#include <QLineSeries>
#include <QScatterSeries>

namespace hebb {

/// A chart for each kind of shape, without background, legend or text. Adding a series to a QChart costs far more than
/// replacing its points, so the charts are kept and each shape passes through the series of its kind.
class ShapeCharts {
public:
    ShapeCharts();

    void draw(QPainter& painter, const AxisShape& shape, Medium medium);
    void draw(QPainter& painter, const LineShape& shape, Medium medium);
    void draw(QPainter& painter, const AreaShape& shape, Medium medium);
    void draw(QPainter& painter, const MarkerShape& shape, Medium medium);

private:
    /// A chart in a scene of its own, whose data units are those of the painter.
    struct Canvas {
        Canvas();
        void show(QAbstractSeries* series) const;
        void render(QPainter& painter);

        QGraphicsScene scene;
        QChart* chart = new QChart;
    };

    void drawTicks(QPainter& painter, const AxisShape& shape, const QRectF& area);
    void drawCircles(QPainter& painter, const MarkerShape& shape);
    void drawSymbols(QPainter& painter, const MarkerShape& shape);

    Canvas m_xCanvas, m_yCanvas, m_lineCanvas, m_areaCanvas, m_pointCanvas, m_scatterCanvas;
    // The charts own these.
    QCategoryAxis* m_xAxis = new QCategoryAxis;
    QCategoryAxis* m_yAxis = new QCategoryAxis;
    QLineSeries* m_line = new QLineSeries;
    QAreaSeries* m_area = new QAreaSeries;
    QLineSeries* m_points = new QLineSeries;
    QScatterSeries* m_scatter = new QScatterSeries;
};

} // namespace hebb
