#pragma once

#include "core/io/import/tables/layout.h"

namespace hebb {

/// Applies the types and roles that an Orange .tab file declares, in three header rows or before the names of one.
/// Any other file's layout is left as it is.
void readOrangeHeader(const std::vector<TextRow>& rows, Layout& layout);

} // namespace hebb
