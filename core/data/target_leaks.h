#pragma once

#include "core/data/dataset.h"

namespace hebb {

/// Adds a finding for inputs that are the target in another form: a linear or monotone function of it, or a recoding
/// of the classes. `sample` holds the inputs of `rows`. The inputs stay, since only the user knows if they are fair.
void findTargetLeaks(Dataset& data, const Rows& rows, const MatrixD& sample);

} // namespace hebb
