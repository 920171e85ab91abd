#pragma once

#include <QString>

namespace hebb {

/// What a workbook's format tells of the numbers that it shows.
struct NumberFormat {
    bool date = false; ///< A date or a time of day.
    int digits = 0;    ///< A code such as 00501, padded with zeros to this length.
};

[[nodiscard]] NumberFormat builtInFormat(int id);
[[nodiscard]] NumberFormat customFormat(const QString& code);

} // namespace hebb
