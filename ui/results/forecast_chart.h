#pragma once

#include "core/study/assessment.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/results/table_spec.h"

namespace hebb {

/// The latest actual values and forecasts against time, and then the continuation, if it has rows. There is a panel for
/// each target of each series, up to a few.
[[nodiscard]] ChartSpec forecastChart(const Predictions& scored, const Schema& schema,
                                      const Predictions& continuation = {});

/// Whether the forecast at this place belongs to that chart's panel, and lies within the times of the region.
[[nodiscard]] bool isInForecastRegion(const Predictions& scored, Index place, int panel, const QRectF& region);

/// A row for each forecast of a continuation.
[[nodiscard]] TableSpec continuationTable(const Predictions& continuation, const Dataset& data);

} // namespace hebb
