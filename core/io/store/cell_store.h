#pragma once

#include "core/base/stopwatch.h"
#include "core/study/sweep.h"

namespace hebb {

/// The user's cache, for sweeps that name no folder of their own.
[[nodiscard]] CellFolder temporaryCellFolder();

/// A sweep's finished cells, a small file each. A file is named by a hash of all that decides its scores: the program's
/// version, the data, the split, the options and the sizes. So sweeps may share a folder, and folders may be merged.
class CellStore {
public:
    /// Throws InputError if the folder cannot be made. The sweep's cells are not looked at.
    CellStore(CellFolder folder, const Dataset& data, const std::vector<PackedSplit>& splits, const Sweep& sweep);

    /// By its index in Sweep::cells. A file that is damaged counts as none.
    [[nodiscard]] std::optional<Cell> find(size_t index) const;
    void keep(size_t index, const Cell& cell) const;
    /// The sweep is whole, so temporary cells can go.
    void finish() const;

private:
    CellFolder m_folder;
    size_t m_sizes;
    std::vector<std::string> m_paths; ///< Per cell; empty if nothing is stored.
    Stopwatch m_age;
};

} // namespace hebb
