#pragma once

#include "core/data/summary.h"

#include <QString>

namespace hebb {

/// "150 rows, 4 inputs; 3 classes of species".
[[nodiscard]] QString describeShape(const Dataset& data);
/// "Missing values: 0. Constant inputs: 0. Duplicate rows: 1."
[[nodiscard]] QString describeFlaws(const Summary& summary);
/// A note a line.
[[nodiscard]] QString describeNotes(const Dataset& data);

} // namespace hebb
