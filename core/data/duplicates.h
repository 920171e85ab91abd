#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"

namespace hebb {

/// For each row, the first row with the same inputs, which is most often itself. Rows are compared by a 64-bit hash.
[[nodiscard]] Rows firstIdenticalRows(const Dataset& data, const Control& control = {});

/// Puts rows that copy one another into one group, with a finding. Unless `wanted` says so or not, rows with the same
/// inputs are copies if chance does not explain them, as judged from `sample`, the inputs of some training rows.
void groupCopies(Dataset& data, const MatrixD& sample, std::optional<bool> wanted, const Control& control = {});

} // namespace hebb
