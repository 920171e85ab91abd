#pragma once

#include "core/study/importance.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/results/table_spec.h"

namespace hebb {

/// Bars for the columns that matter most, or a heat map over an image.
[[nodiscard]] ChartSpec importanceChart(const Importance& importance, const Schema& schema);

/// Every input, the most important first.
[[nodiscard]] TableSpec importanceTable(const Importance& importance, const Schema& schema);

} // namespace hebb
