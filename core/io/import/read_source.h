#pragma once

#include "core/data/dataset.h"
#include "core/io/import/tables/table.h"

namespace hebb {

using TableReader = std::function<Table(const ReadRequest&)>;
/// A file, a folder or "sample:NAME"; or what makes a table that is in no file.
using Source = std::variant<std::string, TableReader>;

// readDataset and readDatasetFor, for either kind of source.
[[nodiscard]] Dataset readSource(const Source& source, const ReadOptions& options, const Control& control);
[[nodiscard]] Dataset readSourceFor(const Schema& schema, const Source& source, const ReadOptions& options,
                                    const Control& control);

} // namespace hebb
