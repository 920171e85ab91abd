#pragma once

#include "core/io/import/tables/table.h"

namespace hebb {

/// Whether a path lies in a folder such as "test" or "val" and the others in one such as "train": a flag per path, or
/// none if they are not split in that way. Then the part of each path up to that folder is removed.
[[nodiscard]] std::vector<bool> takeSplitFolders(std::vector<std::string>& paths);

/// The class of each image: its folder, or in a flat folder the start of its name. Empty where there is none.
[[nodiscard]] std::vector<std::string> classesFromPaths(std::vector<std::string> paths, const ReadRequest& request,
                                                        Table& table);

} // namespace hebb
