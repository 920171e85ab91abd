#pragma once

#include "ui/charts/layout/plot_shapes.h"

namespace hebb {

/// Adds a plot's visible series and its guides.
void addSeriesShapes(std::vector<Shape>& shapes, const Plot& plot, const PanelLayout& layout, const ChartStyle& style);

/// Adds a sample of the series, for a legend.
void addSwatchShapes(std::vector<Shape>& shapes, const Series& series, const QRectF& box, const ChartStyle& style);

} // namespace hebb
