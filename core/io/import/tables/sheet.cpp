#include "core/io/import/tables/sheet.h"

#include "core/io/files/names.h"
#include "core/io/files/text_file.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/header_names.h"

#include <algorithm>
#include <limits>

namespace hebb {
namespace {

const Sheet& chooseSheet(Workbook& book, const std::string& wanted, const File& file,
                         const std::function<void(std::size_t)>& load, Table& table) {
    std::vector<std::string>& names = table.reading.choices["sheet"];
    for (const Sheet& sheet : book.sheets)
        names.push_back(sheet.name);
    if (!wanted.empty()) {
        auto found =
            std::ranges::find(book.sheets, folded(wanted), [](const Sheet& sheet) { return folded(sheet.name); });
        if (const double number = parseNumber(wanted).value_or(0);
            found == book.sheets.end() && number >= 1 && number <= double(names.size()))
            found = book.sheets.begin() + int(number) - 1;
        if (found == book.sheets.end())
            file.fail("has no sheet ", inQuotes(wanted), ". Its sheets are ", shortList(names), ".");
        if (load)
            load(found - book.sheets.begin());
        return *found;
    }
    const bool allHidden = std::ranges::all_of(book.sheets, &Sheet::hidden);
    std::size_t most = 0;
    int used = 0;
    for (Sheet& sheet : book.sheets) {
        if (sheet.hidden && !allHidden)
            sheet = {.name = sheet.name};
        else if (load)
            load(&sheet - book.sheets.data());
        most = std::max(most, sheet.cells);
        used += sheet.cells > 0;
    }
    const Sheet& chosen =
        *std::ranges::find_if(book.sheets, [most](const Sheet& sheet) { return 2 * sheet.cells >= most; });
    if (used > 1)
        table.notes.push_back(concat("Read the sheet ", inQuotes(chosen.name), " of ", used, " in use; ",
                                     mention("sheet"), " chooses another."));
    return chosen;
}

std::vector<TextRow> firstRows(const Sheet& sheet, const TextPool& texts, int left, int width, int skipped) {
    std::vector<TextRow> rows;
    const std::size_t most = std::clamp(300'000 / width, 4, 600);
    for (std::size_t r = 0; r < sheet.rows.size() && rows.size() < most; ++r) {
        if (sheet.rows[r].number <= skipped)
            continue;
        rows.push_back({.line = sheet.rows[r].number, .cells = std::vector<std::string>(width), .offset = r});
        for (const SheetCell& cell : sheet.rows[r].cells)
            rows.back().cells[cell.column - left] = cell.date ? dateText(cell.value) : texts.spell(cell.value);
    }
    return rows;
}

void fillCells(const Sheet& sheet, std::size_t first, int left, Table& table) {
    table.allocate(double(sheet.rows.size() - first));
    table.cells.setConstant(missingCell);
    std::vector<int> dateBalance(table.columns());
    ConventionVote vote;
    for (int r = 0; r < table.rows(); ++r) {
        table.lines.push_back(sheet.rows[first + r].number);
        for (const SheetCell& cell : sheet.rows[first + r].cells) {
            const int c = cell.column - left;
            if (c >= table.columns() ||
                (isText(cell.value) && isMissingText(table.fields[c], table.texts.text(cell.value))))
                continue;
            table.cells(r, c) = cell.value;
            dateBalance[c] += cell.date ? 1 : -1;
            if (isText(cell.value) && r < 1000)
                if (const Spelling spelling = readSpelling(table.texts.text(cell.value)); !spelling.date)
                    vote.add(spelling);
        }
    }
    table.decimal = vote.winner<DecimalMark>();
    for (int c = 0; c < table.columns(); ++c)
        if (dateBalance[c] > 0)
            table.fields[c].type = ColumnType::Date;
}

} // namespace

void Sheet::add(int row, const std::optional<SheetCell>& cell) {
    if (!cell)
        return;
    if (rows.empty() || rows.back().number != row)
        rows.push_back({.number = row});
    rows.back().cells.push_back(*cell);
    ++cells;
}

void Sheet::fillMerged(int column, int top, int bottom) {
    auto row = std::ranges::lower_bound(rows, top, {}, &SheetRow::number);
    if (row == rows.end() || row->number != top)
        return;
    const auto found = std::ranges::find(row->cells, column, &SheetCell::column);
    if (found == row->cells.end())
        return;
    for (++row;
         row != rows.end() && row->number <= bottom && std::ranges::count(row->cells, column, &SheetCell::column) == 0;
         ++row)
        row->cells.push_back(*found);
}

std::optional<SheetCell> Workbook::textCell(int column, std::string_view text) {
    const std::string clean = cleanText(text).value_or("?");
    return clean.empty() ? std::nullopt : std::optional(SheetCell{column, false, texts.cell(clean)});
}

std::optional<SheetCell> Workbook::numberCell(int column, double number, NumberFormat format) {
    constexpr double daysTo1904 = 1462;
    if (!std::isfinite(number))
        return textCell(column, "#N/A");
    if (format.digits > 1 && number >= 0 && number == std::floor(number) && number <= 1e15)
        if (const QByteArray code = QByteArray::number(qint64(number)).rightJustified(format.digits, '0');
            code.startsWith('0'))
            return textCell(column, code.toStdString());
    return SheetCell{column, format.date, format.date && from1904 && number >= 1 ? number + daysTo1904 : number};
}

void findTable(const Sheet& sheet, const ReadRequest& request, Table& table) {
    int left = std::numeric_limits<int>::max();
    int right = 0;
    for (const SheetRow& row : sheet.rows)
        for (const SheetCell& cell : row.cells) {
            left = std::min(left, cell.column);
            right = std::max(right, cell.column);
        }
    const int width = right - left + 1;
    requireSize(table.source, double(sheet.rows.size()), width, sizeof(double));

    const std::vector<TextRow> rows = firstRows(sheet, table.texts, left, width, request.options.skipRows.value_or(0));
    const Layout layout = findLayout(rows, request);
    applyLayout(layout, rows, table);
    fillCells(sheet, rows[layout.firstData].offset, left, table);
    restoreBlankRows(table, layout, rows);
    dropRepeatedHeaders(table);
    dropRowsBelow(table, layout);
}

void takeRows(const Sheet& sheet, const ReadRequest& request, Table& table) {
    markTextFields(table.fields, firstRows(sheet, table.texts, 0, table.columns(), 0), request);
    fillCells(sheet, 0, 0, table);
}

Table tableOfWorkbook(Workbook& book, const File& file, const ReadRequest& request,
                      const std::function<void(std::size_t)>& load) {
    Table table{.source = file.name()};
    const Sheet& sheet = chooseSheet(book, request.options.sheet, file, load, table);
    table.texts = std::move(book.texts);
    table.record(&ReadOptions::sheet, sheet.name);
    if (sheet.rows.empty())
        file.fail("the sheet ", inQuotes(sheet.name), " is empty.");
    findTable(sheet, request, table);
    if (sheet.uncomputed > 0)
        table.notes.push_back(concat(counted(sheet.uncomputed, "formula"),
                                     " with no stored result read as missing; saving the "
                                     "workbook in a spreadsheet program stores the results."));
    return table;
}

} // namespace hebb
