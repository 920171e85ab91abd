#pragma once

#include "core/model/model.h"

namespace hebb {

/// Sentences that name the new rows that are unlike the model's training rows, and say what is done with them: values
/// far outside their column's range, rows that are mostly blank, and pixels on another scale.
[[nodiscard]] std::vector<std::string> describeUnusualRows(const Model& model, const Dataset& data,
                                                           const Control& control = {});

} // namespace hebb
