#pragma once

#include "core/io/import/tables/table.h"

namespace hebb {

/// Whether a table with so many entries that are not zero is worth keeping sparse: it is large, and they are few.
[[nodiscard]] bool staysSparse(double rows, double columns, double entries);
/// Throws InputError if a sparse table is past the limits. Time still grows with all of its cells.
void requireSparseSize(const std::string& source, double rows, double columns);
/// How many rows of a sparse table are made dense at a time.
[[nodiscard]] int sparsePieceRows(Index columns);

/// The cells that a file lists, row by row.
struct SparseCells {
    std::vector<double> omitted; ///< Per column, what the other cells hold.
    std::vector<std::pair<int, double>> entries;
    std::vector<std::size_t> ends; ///< Of each row's entries.
};

/// Lets a table, which has its fields, texts and lines, be read in pieces and stay sparse.
void offerSparse(Table& table, SparseCells cells);

} // namespace hebb
