#pragma once

#include "ui/charts/layout/chart_layout.h"

namespace hebb {

/// Paints a chart, background and all, from the painter's origin. The layout must have been made from this spec.
/// It works on any thread while that of the QApplication handles events: see drawShapes.
void paintLayout(QPainter& painter, const ChartSpec& spec, const ChartLayout& layout);

} // namespace hebb
