#pragma once

#include "ui/charts/layout/axis_scale.h"
#include "ui/charts/spec/chart_style.h"

class QPainter;

namespace hebb {

/// Paints a plot's visible series and its guides, clipped to the area.
void paintSeries(QPainter& painter, const Plot& plot, const PlotScales& scales, const QRectF& area,
                 const ChartStyle& style);

/// Paints a sample of the series, for a legend.
void paintSwatch(QPainter& painter, const Series& series, const QRectF& box, const ChartStyle& style);

} // namespace hebb
