#pragma once

#include "ui/charts/layout/chart_layout.h"

namespace hebb {

/// `scales` come from fitScales. The insets are at least `leastInsets`, which is how neighbours are lined up.
[[nodiscard]] PanelLayout layoutPlot(const Plot& plot, const PlotScales& scales, const QRectF& cell,
                                     const ChartStyle& style, const QMarginsF& leastInsets = {});

[[nodiscard]] PanelLayout layoutTiles(const Tiles& tiles, const QRectF& cell, const ChartStyle& style);

[[nodiscard]] inline bool isDraggable(const Guide& guide) {
    return guide.draggable && guide.orientation == Qt::Vertical;
}

/// A plot with neither axis shown, which needs little room.
[[nodiscard]] inline bool isBare(const Plot& plot) {
    return plot.x.hidden && plot.y.hidden;
}

} // namespace hebb
