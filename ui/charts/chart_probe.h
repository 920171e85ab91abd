#pragma once

#include "ui/charts/chart_layout.h"

namespace hebb {

/// What lies under a position in a chart.
struct Probe {
    int panel = -1; ///< The one whose data area holds the position.
    int tile = -1;
    int row = -1; ///< Of a heat map.
    int column = -1;
    std::optional<SeriesRef> legendEntry;
    std::optional<QPointF> point; ///< The position of a point close by.
    QStringList description;      ///< Its name and values, a line each.
};

[[nodiscard]] Probe probeChart(const ChartSpec& spec, const ChartLayout& layout, QPointF position);

} // namespace hebb
