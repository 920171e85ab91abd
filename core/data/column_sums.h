#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"

namespace hebb {

/// The moments and the range of the values that a column has. Sums are of the values less `origin`, which is one of
/// them, so that a large mean costs no precision.
struct ColumnSums {
    double origin = 0;
    double count = 0;
    double sum = 0;
    double squares = 0;
    double least = INFINITY;
    double most = -INFINITY;
    bool binary = true;             ///< Every value is 0 or 1.
    std::vector<double> categories; ///< How many rows have each.

    /// A missing value is passed over.
    void add(double value) {
        if (std::isnan(value))
            return;
        if (count == 0)
            origin = value;
        count += 1;
        sum += value - origin;
        squares += (value - origin) * (value - origin);
        least = std::min(least, value);
        most = std::max(most, value);
        binary = binary && (value == 0 || value == 1);
    }
    void merge(const ColumnSums& other);

    [[nodiscard]] double mean() const { return count > 0 ? origin + sum / count : 0; }
    [[nodiscard]] double variance() const { return count > 0 ? std::max(0.0, squares - sum * sum / count) / count : 0; }
};

/// Of each input column, over these rows. Throws InputError for a category that its column does not have.
[[nodiscard]] std::vector<ColumnSums> columnSums(const Dataset& data, RowSpan rows, const Control& control = {});

} // namespace hebb
