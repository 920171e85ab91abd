#pragma once

#include "core/data/dataset.h"

#include <cstdint>

namespace hebb {

/// For each row of a data set, whether it is selected. Empty while there is no selection.
using RowFlags = std::vector<std::uint8_t>;

[[nodiscard]] RowFlags flagsOf(RowSpan rows, int count);
/// The rows that are selected, or those that are not, in order.
[[nodiscard]] Rows rowsOf(const RowFlags& flags, bool selected = true);

/// The rows before `end` or, if there are too many, one at random from each of `most` equal runs of them.
[[nodiscard]] Rows sampleOfRows(int end, Index most);

/// The rows in the order of their keys, which are given for every row of the data. Missing keys come last.
[[nodiscard]] Rows sortedBy(Rows rows, const std::vector<double>& keys, bool descending = false);

/// The rows whose value is from `least` to `most`.
[[nodiscard]] Rows rowsBetween(const std::vector<double>& values, double least, double most);
[[nodiscard]] Rows rowsMissing(const std::vector<double>& values);
/// The least and the most of these rows' values.
[[nodiscard]] std::pair<double, double> rangeOf(const std::vector<double>& values, RowSpan rows);

} // namespace hebb
