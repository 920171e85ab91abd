#include "core/data/dataset.h"

#include <numeric>

namespace hebb {

int Dataset::rows() const {
    return std::visit([](const auto& matrix) { return int(matrix.rows()); }, values);
}

double Dataset::value(Index row, Index column) const {
    return std::visit([&](const auto& matrix) { return double(matrix(row, column)); }, values);
}

bool Dataset::hasTarget(int row) const {
    if (schema.task == Task::Classification)
        return labels[row] >= 0;
    return schema.task == Task::Regression && !targets.row(row).hasNaN();
}

Rows rowRange(int first, int end) {
    Rows rows(end - first);
    std::iota(rows.begin(), rows.end(), first);
    return rows;
}

} // namespace hebb
