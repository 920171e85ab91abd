#include "core/data/dataset.h"

#include "core/data/sparse_rows.h"

#include <algorithm>
#include <numeric>

namespace hebb {

int Dataset::rows() const {
    return stored ? stored->rows() : std::visit([](const auto& matrix) { return int(matrix.rows()); }, values);
}

double Dataset::value(Index row, Index column) const {
    if (const SparseRows* sparse = stored ? SparseRows::of(*this) : nullptr)
        return sparse->value(row, column);
    const int wanted = int(row);
    return withRows({&wanted, 1}, [column](const auto& matrix, RowSpan at) { return double(matrix(at[0], column)); });
}

int Dataset::blockRows() const {
    return std::clamp((1 << 21) / std::max(1, columns()), 1, 4096);
}

bool Dataset::hasTarget(int row) const {
    if (schema.task == Task::Classification)
        return labels[row] >= 0;
    return schema.task == Task::Regression && !targets.row(row).hasNaN();
}

MatrixD inputsOf(const Dataset& data, const Rows& rows) {
    return data.withRows(rows, [](const auto& matrix, RowSpan places) -> MatrixD {
        return matrix(places, Eigen::indexing::all).template cast<double>();
    });
}

Rows rowRange(int first, int end) {
    Rows rows(end - first);
    std::iota(rows.begin(), rows.end(), first);
    return rows;
}

} // namespace hebb
