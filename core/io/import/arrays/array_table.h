#pragma once

#include "core/io/import/arrays/array_roles.h"
#include "core/io/import/tables/table.h"

namespace hebb {

/// The data set that named arrays hold. With three or four dimensions, the inputs are images.
[[nodiscard]] Table tableOfArrays(const std::string& source, const std::vector<Array>& arrays,
                                  const ReadRequest& request);

} // namespace hebb
