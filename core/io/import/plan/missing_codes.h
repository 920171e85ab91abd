#pragma once

#include "core/io/import/tables/columns.h"

namespace hebb {

/// Whether a value lies too far outside the range from `least` to `most` to be one more measurement.
[[nodiscard]] bool liesFarOutside(double value, double least, double most);

/// The numbers in the training rows of a column that have the form of a code (-999, 9999, -99.9, -200, 65535) and
/// stand apart from its other numbers. `counts` are from before its texts became numbers.
[[nodiscard]] std::vector<double> findMissingCodes(const Table& table, int column, const ColumnCounts& counts);

/// Makes the cells of a column that hold one of the codes missing.
void blankCodes(Table& table, int column, const std::vector<double>& codes);
/// Makes every cell missing that is one of these words or numbers. "none" is no such word: see ReadOptions::missing.
void blankValues(Table& table, const std::vector<std::string>& values);

} // namespace hebb
