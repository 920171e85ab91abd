#pragma once

#include "core/data/dataset.h"
#include "core/io/import/tables/column_names.h"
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
    std::vector<int> groups;
    std::vector<Finding> findings;
    std::vector<std::string> knownNames; ///< From matchPlan: per column, its name in the schema.
};

/// Follows the options, then what the file declares, and guesses the rest, with a note for each guess.
[[nodiscard]] Plan guessPlan(Table& table, const ReadOptions& options);

/// Gives a table that has no names of its own those of a schema's file. Throws InputError if its width fits no order.
void nameByPosition(Table& table, const Schema& schema);

/// Finds a schema's columns in a table. Throws InputError, naming them, if inputs are missing.
[[nodiscard]] Plan matchPlan(Table& table, const Schema& schema, const ReadOptions& options);

/// Carries out a plan, using up the table. Categories, classes and notations follow the request's schema, if it has
/// one.
[[nodiscard]] Dataset buildDataset(Table table, Plan plan, const ReadRequest& request);

} // namespace hebb
