#pragma once

#include "core/io/import/tables/table.h"

namespace hebb {

/// A row near the top of a text file or a sheet, as text.
struct TextRow {
    int line = 0;
    std::vector<std::string> cells;
    std::size_t offset = 0; ///< Where its reader finds it again.

    [[nodiscard]] int filled() const;
};

/// Where the table lies among titles, export details and rows of units.
struct Layout {
    std::optional<std::size_t> header; ///< Among the rows given.
    std::size_t headerRows = 1;
    std::size_t firstData = 0;
    std::vector<Field> fields;
    std::vector<bool> valued;       ///< Per field: whether it holds mostly numbers or dates.
    const Schema* schema = nullptr; ///< As in the request.
    bool everyRow = false;
};

/// The number of cells that most rows have, judged away from the top.
[[nodiscard]] std::size_t usualWidth(const std::vector<TextRow>& rows);

/// Finds the table in the first rows of a file, none of them empty.
[[nodiscard]] Layout findLayout(const std::vector<TextRow>& rows, const ReadRequest& request);

/// Gives a table the layout's fields, and records the guesses. Throws InputError if there is no data.
void applyLayout(const Layout& layout, const std::vector<TextRow>& rows, Table& table);

/// Whether a text in this field stands for a missing value.
[[nodiscard]] bool isMissingText(const Field& field, std::string_view text);

/// Drops repeats of the header, and says so.
void dropRepeatedHeaders(Table& table);
/// Drops totals and remarks below the table, and says so. Where every row is wanted, totals are only marked.
void dropRowsBelow(Table& table, const Layout& layout);
/// Where every row is wanted, puts a blank row wherever the lines of a sheet skip a number.
void restoreBlankRows(Table& table, const Layout& layout, const std::vector<TextRow>& rows);

} // namespace hebb
