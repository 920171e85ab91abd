#include "core/io/import/tables/table.h"

#include "core/base/memory.h"

#include <algorithm>

namespace hebb {

double TextPool::cell(std::string_view text) {
    if (const auto found = m_cells.find(text); found != m_cells.end())
        return found->second;
    const auto cell = std::bit_cast<double>(textTag << 32 | m_texts.size());
    m_cells.emplace(m_texts.emplace_back(text), cell);
    return cell;
}

std::string TextPool::spell(double cell) const {
    return isText(cell) ? text(cell) : std::isnan(cell) ? std::string() : exactNumber(cell + 0.0);
}

void Table::allocate(double rowCount) {
    requireSize(source, rowCount, double(fields.size()), sizeof(double));
    cells.resize(Index(rowCount), columns());
}

void Table::keepRows(const std::function<bool(int)>& keep) {
    const int firstTest = rows() - testRows;
    const int firstTotal = rows() - totalsRows;
    int kept = 0;
    for (int row = 0; row < rows(); ++row) {
        if (!keep(row)) {
            testRows -= row >= firstTest;
            totalsRows -= row >= firstTotal;
            continue;
        }
        if (kept != row) {
            cells.row(kept) = cells.row(row);
            if (!lines.empty())
                lines[kept] = lines[row];
            if (!rowNames.empty())
                rowNames[kept] = std::move(rowNames[row]);
            if (hasPixels())
                pixels.row(kept) = pixels.row(row);
        }
        ++kept;
    }
    shrinkInPlace(cells, kept, cells.cols());
    if (!lines.empty())
        lines.resize(kept);
    if (!rowNames.empty())
        rowNames.resize(kept);
    if (hasPixels())
        pixels.conservativeResize(kept, pixels.cols());
}

const PreparedColumn& Table::preparedColumn(int column) const {
    static const PreparedColumn untouched;
    const auto found = prepared.find(column);
    return found == prepared.end() ? untouched : found->second;
}

std::string Table::place(int row) const {
    return lines.empty() ? concat("row ", row + 1) : concat("line ", lines[row]);
}

Index pieceValues() {
    return Index(std::min(2e6, memoryLimit() / 64 / sizeof(double)));
}

void requireSize(const std::string& source, double rows, double columns, double bytesPerValue) {
    const std::string size = concat(exactNumber(rows), " rows of ", exactNumber(columns), " values");
    if (rows > mostRows || columns > mostColumns)
        throw InputError(
            concat(source, ": ", size, " are past the limit of ", mostRows, " rows and ", mostColumns, " columns."));
    constexpr double bytesPerColumn = 500; // Its name, in several places, and its statistics.
    constexpr double bytesPerRow = 16;
    requireMemory(rows * (columns * bytesPerValue + bytesPerRow) + columns * bytesPerColumn,
                  concat(source, ": ", size));
}

void shrinkInPlace(MatrixD& matrix, Index rows, Index columns) {
    // resize() keeps the storage while the size is the same, and a single column shrinks by realloc.
    matrix.resize(matrix.size(), 1);
    if (rows * columns > 0)
        matrix.conservativeResize(rows * columns, 1);
    matrix.resize(rows, columns);
}

} // namespace hebb
