#include "core/data/duplicates.h"

#include "core/math/parallel.h"

#include <algorithm>
#include <string_view>

namespace hebb {

Rows firstIdenticalRows(const Dataset& data) {
    const auto bytesOf = [&data](Index row) {
        return std::visit(
            [row](const auto& matrix) {
                return std::string_view(reinterpret_cast<const char*>(matrix.data() + row * matrix.cols()),
                                        matrix.cols() * sizeof(*matrix.data()));
            },
            data.values);
    };
    std::vector<std::pair<std::size_t, int>> hashes(data.rows());
    parallelBlocks(data.rows(), 1024, [&](Index first, Index size) {
        for (Index row = first; row < first + size; ++row)
            hashes[row] = {std::hash<std::string_view>()(bytesOf(row)), int(row)};
    });
    std::ranges::sort(hashes);
    Rows firsts(data.rows());
    for (std::size_t k = 0, run = 0; k < hashes.size(); ++k) {
        run = hashes[k].first == hashes[run].first ? run : k;
        std::size_t same = run;
        while (same < k && bytesOf(hashes[same].second) != bytesOf(hashes[k].second))
            ++same;
        firsts[hashes[k].second] = hashes[same].second;
    }
    return firsts;
}

} // namespace hebb
