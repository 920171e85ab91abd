#pragma once

#include "core/data/dataset.h"
#include "core/io/import/tables/columns.h"

namespace hebb {

/// What each column of a table is for.
struct Plan {
    std::vector<SourceColumn> columns;
    std::vector<ColumnCounts> counts;
    std::vector<int> inputs;
    std::vector<int> targets;
    Task task = Task::None;
    std::optional<ImageShape> image;
};

/// Gives every field a name, and no two the same one.
void nameFields(Table& table);
[[nodiscard]] std::string defaultName(int column);

/// The columns that an option names: by name in any letter case, by number from 1, or by range.
[[nodiscard]] std::vector<int> findColumns(const Table& table, const std::vector<std::string>& names,
                                           std::string_view flag);

/// Follows the options, then what the file declares, and guesses the rest, with a note for each guess.
[[nodiscard]] Plan guessPlan(Table& table, const ReadOptions& options);

/// Finds a schema's columns in a table. Throws InputError, naming them, if inputs are missing.
[[nodiscard]] Plan matchPlan(Table& table, const Schema& schema, const ReadOptions& options);

/// Carries out a plan, using up the table. Categories and classes follow those of `known`, if there is one.
[[nodiscard]] Dataset buildDataset(Table table, Plan plan, const ReadOptions& options, const Schema* known,
                                   const Control& control);

} // namespace hebb
