#pragma once

#include "core/io/import/tables/columns.h"

// Columns whose numbers or dates are written as people write them: with units, thousands separators and the like.
namespace hebb {

/// Whether a column holds numbers (perhaps with a few dirty cells), dates, categories or free text.
[[nodiscard]] ColumnType guessType(const Table& table, int column, const ColumnCounts& counts);

/// How earlier rows of a column were written.
struct EarlierRows {
    const ColumnReading* reading = nullptr; ///< Null if there are none, or if it is not known.
    bool training = false;                  ///< They are a model's training rows, which new rows must agree with.
};

/// Replaces the texts of a column by the numbers or dates that they spell; the others become missing, with a note.
/// Returns how they were written. Throws InputError if none is a number, if they can be read in two ways, or if they
/// are in another unit than the training rows.
ColumnReading convertToNumbers(Table& table, int column, const ReadOptions& options, EarlierRows earlier = {});

} // namespace hebb
