#pragma once

#include "core/data/dataset.h"
#include "core/io/import/tables/table.h"

namespace hebb {

/// The data set that a reader's table holds: with a schema of its own, or else with the request's.
[[nodiscard]] Dataset interpret(Table table, const ReadRequest& request);

} // namespace hebb
