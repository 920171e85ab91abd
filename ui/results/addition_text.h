#pragma once

#include "core/data/dataset.h"

namespace hebb {

/// What withRowsAdded did to a model that had this schema: "Added 90 rows of 100. New classes: c."
[[nodiscard]] std::string describeAddition(const Schema& before, const Dataset& data);

} // namespace hebb
