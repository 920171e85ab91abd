#pragma once

#include "core/io/import/tables/table.h"

namespace hebb {

/// Gives every field a name, and no two the same one.
void nameFields(Table& table);
[[nodiscard]] std::string defaultName(int column);

/// The columns that an option names: by name in any letter case, by number from 1, or by range. Throws InputError for
/// one that is not there, unless `option` is empty.
[[nodiscard]] std::vector<int> findColumns(const Table& table, const std::vector<std::string>& names,
                                           std::string_view option = {});

/// Whether a list is the one word "none".
[[nodiscard]] bool isNone(const std::vector<std::string>& names);

} // namespace hebb
