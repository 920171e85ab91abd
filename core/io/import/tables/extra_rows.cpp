#include "core/io/files/names.h"
#include "core/io/import/tables/layout.h"

#include <algorithm>
#include <numeric>

// Rows in and below a table that are not data: repeats of the header, totals, remarks and blank rows.
namespace hebb {
namespace {

bool isKnownCategory(const Schema* schema, const std::string& word) {
    const auto has = [key = folded(word)](const std::vector<std::string>& names) {
        return std::ranges::find(names, key, folded) != names.end();
    };
    return schema && (has(schema->classes) || std::ranges::any_of(schema->inputs, has, &Column::categories));
}

bool isTotalsRow(const Table& table, int row, const Schema* schema) {
    for (int c = 0; c < table.columns(); ++c) {
        const double cell = table.cells(row, c);
        if (isMissing(cell))
            continue;
        if (!isText(cell))
            return false;
        std::string_view word = table.texts.text(cell);
        word.remove_suffix(word.ends_with(':'));
        const auto same = [cell](double other) { return isText(other) && textIndex(other) == textIndex(cell); };
        return isOneOf(word, {"total", "totals", "grand total", "subtotal", "sum", "average", "mean"}) &&
               std::ranges::none_of(table.cells.col(c).head(row), same) &&
               !isKnownCategory(schema, table.texts.text(cell));
    }
    return false;
}

} // namespace

void dropRepeatedHeaders(Table& table) {
    const auto isHeader = [&table](int row) {
        for (int c = 0; c < table.columns(); ++c)
            if (const double cell = table.cells(row, c);
                isText(cell) ? table.texts.text(cell) != table.fields[c].name : !table.fields[c].name.empty())
                return false;
        return !table.positional;
    };
    const int before = table.rows();
    table.keepRows([&isHeader](int row) { return !isHeader(row); });
    if (table.rows() < before)
        table.notes.push_back(concat("Skipped ", counted(before - table.rows(), "repeat"), " of the header."));
}

void dropRowsBelow(Table& table, const Layout& layout) {
    constexpr int mostTotals = 3; // A sum, a mean and a grand total.
    if (layout.everyRow) {
        for (int row = table.rows() - 1;
             row > 0 && table.totalsRows < mostTotals && isTotalsRow(table, row, layout.schema); --row) {
            ++table.totalsRows;
            table.notes.push_back(concat("The row on ", table.place(row),
                                         " looks like totals, so it is neither scored nor learned from."));
        }
        return;
    }
    const auto isRemark = [&table](int row) {
        const auto cells = table.cells.row(row);
        return cells.size() > 2 && isText(cells[0]) && std::ranges::all_of(cells.tail(cells.size() - 1), isMissing);
    };
    int end = table.rows();
    for (int row = end - 1; row > 0 && isRemark(row); --row)
        if (table.lines[row] > table.lines[row - 1] + 1)
            end = row;
    if (end < table.rows())
        table.notes.push_back(concat("Skipped the remarks below the table, from ", table.place(end), "."));
    for (int totals = 0; totals < mostTotals && end > 1 && isTotalsRow(table, end - 1, layout.schema); ++totals)
        table.notes.push_back(concat("Skipped ", table.place(--end), ", which holds totals."));
    if (end < table.rows())
        table.keepRows([end](int row) { return row < end; });
}

void restoreBlankRows(Table& table, const Layout& layout, const std::vector<TextRow>& rows) {
    if (!layout.everyRow || table.lines.empty())
        return;
    const int first = layout.header ? rows[layout.firstData - 1].line + 1 : table.lines.front();
    const int count = table.lines.back() - first + 1;
    if (count <= table.rows() || !std::ranges::is_sorted(table.lines) || table.lines.front() < first)
        return;
    const MatrixD filled = std::move(table.cells);
    table.allocate(count);
    table.cells.setConstant(missingCell);
    for (Index row = 0; row < filled.rows(); ++row)
        table.cells.row(table.lines[row] - first) = filled.row(row);
    table.lines.resize(count);
    std::iota(table.lines.begin(), table.lines.end(), first);
}

} // namespace hebb
