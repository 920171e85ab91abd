#pragma once

#include "core/io/import/tables/table.h"

namespace hebb {

/// Whether a number has the form of a code for a missing value: -999, 9999, -99.9, -200, 65535 and the like.
[[nodiscard]] bool looksLikeCode(double value);
/// Whether a value lies too far outside the range from `least` to `most` to be one more measurement.
[[nodiscard]] bool liesFarOutside(double value, double least, double most);

/// The numbers in the training rows of a column that look like codes and stand apart from its other numbers.
[[nodiscard]] std::vector<double> findMissingCodes(const Table& table, int column);

/// Makes the cells of a column that hold one of the codes missing.
void blankCodes(Table& table, int column, const std::vector<double>& codes);
/// Makes every cell missing that is one of these words or numbers. "none" is no such word: see ReadOptions::missing.
void blankValues(Table& table, const std::vector<std::string>& values);

} // namespace hebb
