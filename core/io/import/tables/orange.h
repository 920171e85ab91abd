#pragma once

#include "core/io/import/tables/layout.h"

namespace hebb {

/// Applies the types and roles that an Orange file declares, in three header rows or before the names of one.
/// Any other file's layout is left as it is. Outside a .tab file, single letters such as c and d are not enough.
void readOrangeHeader(const std::vector<TextRow>& rows, bool tabFile, Layout& layout);

} // namespace hebb
