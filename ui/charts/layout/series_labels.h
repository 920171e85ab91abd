#pragma once

#include "ui/charts/layout/chart_layout.h"

// Series named in place, in their own colours, instead of in a legend.
namespace hebb {

/// The margin that the names need at the right of a plot in a cell of this size; none if a legend would serve better.
/// It depends on the names and not on the data, so a live plot does not switch between the two.
[[nodiscard]] std::optional<double> seriesLabelMargin(const ChartSpec& spec, int panel, QSizeF cell,
                                                      const ChartStyle& style);

/// The names as a legend without swatches, or none if one has no room. The layout must have left that margin.
[[nodiscard]] std::optional<Legend> labelSeries(const ChartSpec& spec, int panel, const PanelLayout& layout,
                                                const ChartStyle& style);

} // namespace hebb
