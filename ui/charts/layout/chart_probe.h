#pragma once

#include "ui/charts/layout/chart_layout.h"

namespace hebb {

/// What lies under a position in a chart.
struct Probe {
    int panel = -1; ///< The one whose data area holds the position.
    int tile = -1;
    int guide = -1; ///< One that can be dragged from here.
    int row = -1;   ///< Of a heat map.
    int column = -1;
    std::optional<SeriesRef> legendEntry;
    std::optional<QPointF> point; ///< The position of a point close by.
    QStringList description;      ///< Its name and values, a line each.
};

[[nodiscard]] Probe probeChart(const ChartSpec& spec, const ChartLayout& layout, QPointF position);

/// Where the things that can be read lie: a row for each series, each row of a heat map and each panel of tiles.
[[nodiscard]] std::vector<QList<QPointF>> markRows(const ChartSpec& spec, const ChartLayout& layout);

/// For those who cannot see the chart: what it is called, and what its panels show.
[[nodiscard]] QString spokenName(const ChartSpec& spec);
[[nodiscard]] QString spokenDescription(const ChartSpec& spec);

} // namespace hebb
