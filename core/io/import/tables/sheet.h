#pragma once

#include "core/io/import/tables/layout.h"
#include "core/io/import/tables/xlsx_formats.h"

// What the readers of workbooks share, once they have decoded their cells.
namespace hebb {

struct SheetCell {
    int column = 0;
    bool date = false;
    double value = 0;
};

struct SheetRow {
    int number = 0;               ///< From 1.
    std::vector<SheetCell> cells; ///< Those that are not empty.
};

struct Sheet {
    std::string name;
    bool hidden = false;
    std::vector<SheetRow> rows;
    std::size_t cells = 0;
    int uncomputed = 0;

    /// Rows come in ascending order. Nothing is added for an empty cell.
    void add(int row, const std::optional<SheetCell>& cell);
    /// A range that is merged down a column stores its value once, and means it for each of its rows.
    void fillMerged(int column, int top, int bottom);
};

struct Workbook {
    std::vector<Sheet> sheets;
    TextPool texts;
    bool from1904 = false; ///< Its dates count from that year.

    [[nodiscard]] std::optional<SheetCell> textCell(int column, std::string_view text);
    [[nodiscard]] std::optional<SheetCell> numberCell(int column, double number, NumberFormat format);
};

/// The table on the sheet that is asked for, or else on the first that is not far smaller than the largest, as a sheet
/// of notes is. If the sheets are still empty, `load` fills in the one of that index.
[[nodiscard]] Table tableOfWorkbook(Workbook& book, const File& file, const ReadRequest& request,
                                    const std::function<void(std::size_t)>& load = {});

/// Finds the table among the rows of a sheet, whose texts are the table's. It must have a cell.
void findTable(const Sheet& sheet, const ReadRequest& request, Table& table);
/// Takes all the rows, for a table that has its fields.
void takeRows(const Sheet& sheet, const ReadRequest& request, Table& table);

} // namespace hebb
