#pragma once

#include "core/base/option.h"
#include "ui/results/table_spec.h"

namespace hebb {

/// What a user chooses when a table is exported.
struct TableOptions {
    std::vector<std::string> columns; ///< By heading, or by number from 1. Empty: all.
    std::optional<std::string> caption;
    std::string label;
    bool noBold = false;
    bool noDeviations = false;
};

[[nodiscard]] const Options<TableOptions>& tableOptionTable();

/// Throws UsageError for a column that the table does not have.
[[nodiscard]] TableSpec withTableOptions(const TableSpec& table, const TableOptions& options);

} // namespace hebb
