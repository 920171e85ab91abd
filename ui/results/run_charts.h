#pragma once

#include "core/study/run.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// Every figure of a run, each with an id of its own.
[[nodiscard]] std::vector<ChartSpec> runCharts(const RunResult& run);

/// The id and title that a chart of one layer has among those of a run with so many.
[[nodiscard]] ChartSpec ofLayer(ChartSpec chart, size_t layer, size_t layers);

/// The first chart with the named curves of the second laid over it, dashed.
[[nodiscard]] ChartSpec overlaid(ChartSpec first, const QString& firstName, const ChartSpec& second,
                                 const QString& secondName);

} // namespace hebb
