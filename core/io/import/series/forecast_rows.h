#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"
#include "core/data/read_options.h"

// Turns a table into forecasts: see timeline.h. The table's groups are its series, and `groupNames` names their codes.
namespace hebb {

/// The options to read the table with. Throws UsageError if they do not go with their horizon, or lack one.
[[nodiscard]] ReadOptions forecastOptions(ReadOptions options);

/// Chooses the inputs from the table's early rows.
[[nodiscard]] Dataset forecastsOf(Dataset table, std::vector<std::string> groupNames, const ReadOptions& options,
                                  const Control& control);

/// The schema to read a table with, for a model that forecasts.
[[nodiscard]] Schema tableSchemaOf(Schema schema);
/// Makes the inputs of such a model.
[[nodiscard]] Dataset forecastsFor(const Schema& schema, Dataset table, const std::vector<std::string>& groupNames,
                                   const Control& control);

} // namespace hebb
