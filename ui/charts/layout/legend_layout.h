#pragma once

#include "ui/charts/layout/chart_layout.h"

namespace hebb {

/// An entry for each name in these panels, in order of appearance. Hidden series are listed on screen only.
[[nodiscard]] std::vector<LegendEntry> legendEntries(const ChartSpec& spec, const std::vector<int>& panels,
                                                     const ChartStyle& style);

/// Whether one legend would mislead: two panels use one look for different names, or one name for different looks.
[[nodiscard]] bool needSeparateLegends(const ChartSpec& spec, const std::vector<int>& panels);

/// Sets the entries in as few rows as the width allows, or in one column, with its corner at the origin. Entries that
/// the height cannot hold are counted in a last one.
[[nodiscard]] Legend layoutLegend(const ChartSpec& spec, std::vector<LegendEntry> entries, QSizeF room,
                                  const ChartStyle& style, bool oneColumn = false);

void moveLegend(Legend& legend, QPointF topLeft);

} // namespace hebb
