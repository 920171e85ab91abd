#pragma once

#include "core/base/expression.h"
#include "core/io/import/tables/columns.h"

namespace hebb {

/// The column of this name, as it is spelt or else in any letter case, or -1.
[[nodiscard]] int columnNamed(const Table& table, const std::string& name);

/// Gives steps the values of a table's columns as the data set would have them: with units, dates and the codes for
/// missing values read. The table keeps its cells. The first table settles how a column is written, unless a model
/// does.
class StepColumns {
public:
    explicit StepColumns(const ReadRequest& request);

    /// Throws InputError if the column holds words.
    [[nodiscard]] std::vector<double> numbers(Table& table, int column);
    /// What a formula needs of the column.
    [[nodiscard]] std::vector<double> values(Table& table, int column, const Expression::Input& input);
    /// Per row, 1 if the cell is one of these categories, 0 if it is another, and NaN if it is missing.
    [[nodiscard]] static std::vector<double> matches(const Table& table, int column,
                                                     const std::vector<std::string>& wanted);

    /// Of the training data alone, before any step changes it.
    void count(const Table& table) { m_counts = countCells(table); }
    [[nodiscard]] const std::vector<ColumnCounts>& counts() const { return m_counts; }
    [[nodiscard]] ColumnType type(const Table& table, int column) const;

    /// Adds how the columns were written to what a model will keep.
    void store(StoredReading& reading) const;

private:
    [[nodiscard]] const ColumnReading* knownReading(const Table& table, int column) const;

    ReadOptions m_options;
    const Schema* m_schema;
    std::vector<ColumnCounts> m_counts;
    std::map<int, ColumnReading> m_found;
};

} // namespace hebb
