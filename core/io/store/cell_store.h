#pragma once

#include "core/study/sweep.h"

// A sweep's finished cells, a small file each. A file is named by a hash of all that decides its scores: the build, the
// data, the split, the options and the sizes. So sweeps may share a folder, and folders may be merged.
namespace hebb {

/// The sweep throws InputError if the folder cannot be made or written to. A file that is damaged counts as none.
[[nodiscard]] CellStorage cellFolder(const std::string& path);

/// The user's cache, for sweeps that name no folder. Only a long sweep stores its cells, and only until it is whole.
[[nodiscard]] CellStorage temporaryCellFolder();

} // namespace hebb
