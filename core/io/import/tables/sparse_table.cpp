#include "core/io/import/tables/sparse_table.h"

#include <algorithm>
#include <span>
#include <utility>

namespace hebb {

bool staysSparse(double rows, double columns, double entries) {
    return rows * columns > 2 * double(pieceValues()) && entries < 0.1 * rows * columns;
}

void requireSparseSize(const std::string& source, double rows, double columns) {
    requireSize(source, rows, columns, 0);
    if (rows * columns > 1e10)
        throw InputError(concat(source, ": ", exactNumber(rows), " rows of ", exactNumber(columns),
                                " values are past the limit of ten billion cells, zeros included."));
}

int sparsePieceRows(Index columns) {
    return int(std::max<Index>(8, pieceValues() / columns)); // Each piece also costs some work for each column.
}

void offerSparse(Table& table, SparseCells cells) {
    table.sparse = true;
    table.rowsInPieces = int(cells.ends.size());
    table.cells.resize(0, table.columns());
    table.readPieces = [all = std::move(cells), source = table.source, fields = table.fields, texts = table.texts.all(),
                        lines = std::exchange(table.lines, {})](const Control& control, const auto& take) {
        const auto rows = int(all.ends.size());
        const int step = sparsePieceRows(std::ssize(fields));
        for (int first = 0; first < rows; first += step) {
            control.report("Reading", double(first) / rows);
            const int end = std::min(rows, first + step);
            Table piece{.source = source, .fields = fields, .lines = {lines.begin() + first, lines.begin() + end}};
            const auto own = [&](double cell) {
                return isText(cell) ? piece.texts.cell(texts[textIndex(cell)]) : cell;
            };
            VectorD omitted(piece.columns());
            std::ranges::transform(all.omitted, omitted.begin(), own);
            piece.cells.resize(end - first, piece.columns());
            for (int row = first; row < end; ++row) {
                double* const values = &piece.cells(row - first, 0);
                std::copy_n(omitted.data(), omitted.size(), values);
                for (std::size_t entry = row > 0 ? all.ends[row - 1] : 0; entry < all.ends[row]; ++entry)
                    values[all.entries[entry].first] = own(all.entries[entry].second);
            }
            take(std::move(piece));
        }
    };
}

} // namespace hebb
