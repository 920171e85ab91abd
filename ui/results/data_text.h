#pragma once

#include "core/data/splits.h"
#include "core/data/summary.h"

#include <QString>

namespace hebb {

/// "150 rows, 4 inputs; 3 classes of species".
[[nodiscard]] QString describeShape(const Dataset& data);
/// "Missing values: 0. Constant inputs: 0. Duplicate rows: 1."
[[nodiscard]] QString describeFlaws(const Summary& summary);
/// The findings and then the notes, one a line. Options are named by their labels.
[[nodiscard]] QString describeNotes(const Dataset& data, const Protocol& protocol = {});

/// A row's class, or the value of its first target. Empty if it has none.
[[nodiscard]] QString targetText(const Dataset& data, int row);

} // namespace hebb
