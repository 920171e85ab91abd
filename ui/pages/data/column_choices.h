#pragma once

#include "core/data/read_options.h"
#include "core/data/reading.h"

// The read options that name columns, as the import dialog changes them.
namespace hebb {

/// What a column can be used as, in the order of the preview's menus.
enum class ColumnUse { Numbers, Categories, Target, Group, LeftOut };

/// The options that give a column of a data set, as it was read, another use.
[[nodiscard]] ReadOptions withColumnUse(ReadOptions options, const Reading& reading, int column, ColumnUse use);

[[nodiscard]] bool namesColumns(const std::string& option);

/// Options, and the columns that they were chosen among.
struct ColumnChoices {
    ReadOptions options;
    std::vector<SourceColumn> columns;

    /// The other options with these choices of columns in place of their own.
    [[nodiscard]] ReadOptions appliedTo(ReadOptions other) const;
    /// The same, for a table that now has other columns. A choice follows its column's name or, if the same table has
    /// only been given other names, its place. Choices of columns that have gone are left out.
    [[nodiscard]] ReadOptions appliedTo(ReadOptions other, const std::vector<SourceColumn>& now) const;
};

} // namespace hebb
