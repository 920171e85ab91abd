#pragma once

#include "core/study/ranking.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/results/table_spec.h"

namespace hebb {

/// The mean score over the two varied options, or over one and the sizes: a panel for each method, on one colour scale.
/// It has no panels if no option was varied.
[[nodiscard]] ChartSpec heatMapChart(const Sweep& sweep);

/// Each curve less the reference, in the t-test's 95% confidence band.
[[nodiscard]] ChartSpec differenceChart(const Sweep& sweep, size_t reference);

/// The heat map if options were varied, and the curves and differences unless that leaves them a single point each.
[[nodiscard]] std::vector<ChartSpec> sweepCharts(const Sweep& sweep, size_t reference);

/// A row for each variant, at one size or at each: its score, the test against the reference, and its time.
[[nodiscard]] TableSpec comparisonTable(const Sweep& sweep, size_t reference, std::optional<size_t> onlySize = {});

/// The mean ranks, best first, each on a line as long as the critical difference.
[[nodiscard]] ChartSpec rankChart(const Ranking& ranking);

/// A row for each data set and a column for each method, and then their mean ranks.
[[nodiscard]] TableSpec rankTable(const Ranking& ranking);

} // namespace hebb
