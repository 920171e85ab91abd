#pragma once

#include "core/layers/dense.h"
#include "core/model/recipe.h"

namespace hebb {

/// Feature reuse: the layer receives every earlier one of its kind, times lambda, added node for node or set beside it.
[[nodiscard]] std::vector<Skip> skipsInto(const Recipe& recipe, size_t index, const ModelOptions& options);

} // namespace hebb
