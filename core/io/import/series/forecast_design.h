#pragma once

#include "core/io/import/series/series.h"

namespace hebb {

/// Completes a design whose time and series are settled: its lags, unless it has some, its season, its anchor, its
/// cycles and which columns trend. Only the values in about the first sixth of the training rows are looked at, as
/// every fold is trained on those. Returns the time of the last of them.
double chooseInputs(const std::vector<TimeSeries>& all, const std::vector<std::string>& targets, Forecasting& design);

/// How many steps of its series, up to its origin, a forecast needs.
[[nodiscard]] int historyOf(const Forecasting& design);

/// The lags of a list such as "1-24", "168". Throws UsageError.
[[nodiscard]] std::vector<int> parseLags(const std::vector<std::string>& list);
/// The list of these lags, with ranges.
[[nodiscard]] std::vector<std::string> printLags(const std::vector<int>& lags);

} // namespace hebb
