#pragma once

#include "core/model/model_options.h"

namespace hebb {

/// Whether the model option of this name has an effect on the model that the others describe. Throws UsageError if
/// their layers cannot be read.
[[nodiscard]] bool bearsOn(std::string_view option, const ModelOptions& model);

} // namespace hebb
