#pragma once

#include <QStringList>

#include <optional>
#include <vector>

namespace hebb {

/// Text, a number, or a mean and its standard deviation: {"ELM", 1000, {0.94, 0.002}} is a row.
struct TableCell {
    TableCell() = default;
    TableCell(QString words) : text(std::move(words)) {}
    TableCell(const char* words) : text(words) {}
    template <class Number>
        requires std::is_arithmetic_v<Number>
    TableCell(Number number) : value(double(number)) {}
    TableCell(double mean, double standardDeviation) : value(mean), deviation(standardDeviation) {}

    QString text;
    std::optional<double> value;
    std::optional<double> deviation;
    bool best = false; ///< Set in bold.
};

/// A table is a value, as a chart is. All text is plain text.
struct TableSpec {
    QString id; ///< A stable name, fit for a file.
    QString title;
    QStringList header;
    std::vector<std::vector<TableCell>> rows; ///< Cells that a row lacks are empty.
    bool scalePerRow = false;                 ///< The numbers of a row share their decimals, and not those of a column.
    QString label;                            ///< For LaTeX's \ref and HTML's links. Empty: "tab:" and the id in LaTeX.

    [[nodiscard]] const TableCell& cell(size_t row, size_t column) const;
    [[nodiscard]] bool isNumeric(size_t column) const;
};

/// Marks the best of these cells, and any that tie with it.
void markBest(const std::vector<TableCell*>& rivals, bool lowerIsBetter);

/// The rows as a reader sees them: the numbers of a column have the same decimals.
[[nodiscard]] std::vector<QStringList> cellTexts(const TableSpec& table);

/// With all digits, and standard deviations in columns of their own.
[[nodiscard]] QString tableCsv(const TableSpec& table, char separator = ',');
[[nodiscard]] QString tableMarkdown(const TableSpec& table);
/// A table environment that needs the packages booktabs and graphicx. It shrinks if it is wider than the text.
[[nodiscard]] QString tableLatex(const TableSpec& table);
/// A table element, without a page round it.
[[nodiscard]] QString tableHtml(const TableSpec& table);

/// Writes .csv, .md, .tex or .html, by the path's suffix. Throws InputError if it cannot.
void exportTable(const TableSpec& table, const QString& path);

} // namespace hebb
