#pragma once

#include "core/data/dataset.h"

namespace hebb {

/// For each row, the first row with the same inputs, which is most often itself.
[[nodiscard]] Rows firstIdenticalRows(const Dataset& data);

} // namespace hebb
