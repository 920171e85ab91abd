#pragma once

#include "core/io/import/arrays/array_roles.h"
#include "core/io/import/tables/table.h"

namespace hebb {

/// The data set that named arrays hold. With three or four dimensions, the inputs are images. If the option `variable`
/// is "none", the table holds only labels.
[[nodiscard]] Table tableOfArrays(ArraySet set, const ReadRequest& request);

} // namespace hebb
