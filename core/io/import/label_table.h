#pragma once

#include "core/io/import/tables/table.h"

namespace hebb {

/// Adds the columns of a file of labels to a table, as its targets. Rows are matched by a column of ids that both have,
/// by the names of image files, or else by their order. Throws InputError if they cannot be matched.
void attachLabelTable(Table& table, const File& file, const ReadRequest& request);

} // namespace hebb
