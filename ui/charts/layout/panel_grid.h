#pragma once

#include "ui/charts/spec/chart_spec.h"
#include "ui/charts/spec/chart_style.h"

// How a chart's room is shared among its parts and panels.
namespace hebb {

/// The panels under one heading: those of a part, or all of a chart that has no parts.
struct PanelGroup {
    QString title;
    int columns = 0;
    std::vector<int> panels;
};

[[nodiscard]] std::vector<PanelGroup> panelGroups(const ChartSpec& spec);

/// A cell for each group, with gaps between them.
[[nodiscard]] std::vector<QRectF> groupCells(const ChartSpec& spec, const std::vector<PanelGroup>& groups,
                                             const QRectF& room, const ChartStyle& style);

/// A cell for each of the group's panels. In a figure too narrow for the spec's arrangement, they are stacked.
[[nodiscard]] std::vector<QRectF> panelCells(const ChartSpec& spec, const PanelGroup& group, const QRectF& room,
                                             const ChartStyle& style);

/// A first guess at the height of all the panels at this width.
[[nodiscard]] double guessHeight(const ChartSpec& spec, double width, const ChartStyle& style);

} // namespace hebb
