#pragma once

#include "core/explore/row_sets.h"
#include "core/study/metrics.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// A chart of scored rows with the selected ones lit up. A chart that has no marks for rows stays as it is.
[[nodiscard]] ChartSpec withSelection(ChartSpec chart, const Predictions& predictions, const Metrics& metrics,
                                      const RowFlags& selected);

} // namespace hebb
