#pragma once

#include "core/io/import/tables/table.h"

namespace hebb {

/// The most categories that an input may have, and the most classes.
inline constexpr int mostCategories = 1000;
inline constexpr int mostClasses = 10000;

/// What one quick pass over the cells tells of a column.
struct ColumnCounts {
    int numbers = 0;
    int texts = 0;
    bool fractions = false;  ///< Whether any number is not whole.
    double least = INFINITY; ///< Of the numbers in the training rows.
    double most = -INFINITY;

    [[nodiscard]] int present() const { return numbers + texts; }
};
[[nodiscard]] std::vector<ColumnCounts> countCells(const Table& table);

/// A distinct cell of a column.
struct Tally {
    double cell = 0;
    int count = 0;
    int firstRow = 0;
};
/// The distinct cells of a column in order of appearance, missing ones apart. Numbers past `mostNumbers` are left out.
[[nodiscard]] std::vector<Tally> tallyColumn(const Table& table, int column, int mostNumbers);

struct CodedColumn {
    int column = 0;
    std::vector<std::string>* categories = nullptr;
    int most = 0; ///< More categories are an error.
};
/// Replaces the cells of each column by indices into its categories, to which new ones are added in natural order. A
/// rare spelling of a word joins the commonest, unless the field has a declared type, and the table's notes say so.
void convertToCodes(Table& table, const std::vector<CodedColumn>& columns);

/// What the ways of typing one value share: Red, RED and "red.", or 1, 1.0 and +1.
[[nodiscard]] std::string looseKey(const std::string& name);

/// The index of each name in `known`, to which new ones are added. Failing an exact match, 1 matches 1.0
/// and +1, and Red matches red.
[[nodiscard]] std::vector<int> codesOf(const std::vector<std::string>& names, std::vector<std::string>& known);

} // namespace hebb
