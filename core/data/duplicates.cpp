#include "core/data/duplicates.h"

#include "core/math/parallel.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace hebb {

namespace {

template <class Scalar>
std::string_view bytesOf(const Matrix<Scalar>& matrix, int row) {
    return {reinterpret_cast<const char*>(matrix.row(row).data()), matrix.cols() * sizeof(Scalar)};
}

} // namespace

Rows firstIdenticalRows(const Dataset& data) {
    const auto identical = [&data](int first, int second) {
        return data.withRows(std::array{first, second}, [](const auto& matrix, RowSpan places) {
            return bytesOf(matrix, places[0]) == bytesOf(matrix, places[1]);
        });
    };
    std::vector<std::pair<std::size_t, int>> hashes(data.rows());
    parallelBlocks(data.rows(), data.blockRows(), [&](Index first, Index size) {
        data.withRows(rowRange(int(first), int(first + size)), [&](const auto& matrix, RowSpan places) {
            for (Index k = 0; k < size; ++k)
                hashes[first + k] = {std::hash<std::string_view>()(bytesOf(matrix, places[k])), int(first + k)};
        });
    });
    std::ranges::sort(hashes);
    Rows firsts(data.rows());
    for (std::size_t k = 0, run = 0; k < hashes.size(); ++k) {
        run = hashes[k].first == hashes[run].first ? run : k;
        std::size_t same = run;
        while (same < k && !identical(hashes[same].second, hashes[k].second))
            ++same;
        firsts[hashes[k].second] = hashes[same].second;
    }
    return firsts;
}

} // namespace hebb
