#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"
#include "core/data/read_options.h"

namespace hebb {

/// Reads a file, a folder or "sample:NAME". Throws InputError, naming the file, the line and the cause.
[[nodiscard]] Dataset readDataset(const std::string& source, const ReadOptions& options = {},
                                  const Control& control = {});

/// Reads new data for a model with this schema: every row, in order. Columns are matched by name, or by position where
/// there are no names, and the target may be absent. Unseen categories and classes follow the schema's own, and images
/// take its shape.
[[nodiscard]] Dataset readDatasetFor(const Schema& schema, const std::string& source, const ReadOptions& options = {},
                                     const Control& control = {});

} // namespace hebb
