#include "ui/results/table_spec.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/export/csv_writer.h"
#include "core/io/files/atomic_file.h"

#include <QFileInfo>
#include <QHash>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

/// None for whole numbers, and otherwise enough to give the largest four digits.
int decimalsOf(const TableSpec& table, size_t column) {
    double largest = 0;
    bool whole = true;
    for (size_t row = 0; row < table.rows.size(); ++row) {
        const TableCell& cell = table.cell(row, column);
        for (const double value : {cell.value.value_or(0), cell.deviation.value_or(0)}) {
            if (std::isfinite(value)) {
                largest = std::max(largest, std::abs(value));
                whole = whole && value == std::floor(value);
            }
        }
    }
    return whole ? 0 : std::clamp(3 - int(std::floor(std::log10(largest))), 0, 6);
}

QString numberText(double value, int decimals) {
    if (std::isnan(value))
        return "–";
    if (std::isinf(value))
        return value > 0 ? "∞" : "-∞";
    const bool wouldVanish = value != 0 && std::abs(value) < std::pow(10.0, -decimals); // A small p, say.
    return wouldVanish || std::abs(value) >= 1e12 ? QString::number(value, 'g', 2)
                                                  : QString::number(value + 0.0, 'f', decimals);
}

QString markdownText(const QString& text) {
    static const QRegularExpression special(R"(([\\`*_\[\]<>|&~$]))");
    return text.simplified().replace(special, R"(\\1)");
}

QString latexText(const QString& text) {
    static const QHash<QChar, QString> commands = [] {
        QHash<QChar, QString> table{{u'\\', R"(\textbackslash{})"},
                                    {u'^', R"(\textasciicircum{})"},
                                    {u'~', R"(\textasciitilde{})"},
                                    {u'<', R"(\textless{})"},
                                    {u'>', R"(\textgreater{})"},
                                    {u'|', R"(\textbar{})"},
                                    {u'"', R"(\texttt{\char34})"},
                                    {u'`', R"(\textasciigrave{})"},
                                    {u'±', R"($\pm$)"},
                                    {u'−', "$-$"},
                                    {u'×', R"($\times$)"},
                                    {u'≤', R"($\leq$)"},
                                    {u'≥', R"($\geq$)"},
                                    {u'∞', R"($\infty$)"},
                                    {u'≈', R"($\approx$)"},
                                    {u'Δ', R"($\Delta$)"}};
        for (const QChar letter : QStringView(u"&%$#_{}"))
            table[letter] = QString('\\') + letter;
        for (const QChar letter : QStringView(u"[*")) // The end of the row before would take these as its argument.
            table[letter] = QString('{') + letter + '}';
        char16_t greek = u'α';
        for (const QString& name : QString("alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi "
                                           "mathit{o} pi rho varsigma sigma tau upsilon phi chi psi omega")
                                       .split(' '))
            table[greek++] = "$\\" + name + '$';
        return table;
    }();
    QString result;
    for (const QChar letter : text.simplified()) {
        if (letter == u'-' && result.endsWith(u'-'))
            result += "{}"; // Two would join into a dash.
        if (letter.category() != QChar::Other_Control)
            result += commands.value(letter, letter);
    }
    return result;
}

/// The header and then each row, with every cell passed through `write`.
template <class Write>
std::vector<QStringList> writtenRows(const TableSpec& table, Write write) {
    std::vector<QStringList> rows = cellTexts(table);
    rows.insert(rows.begin(), table.header);
    for (size_t row = 0; row < rows.size(); ++row)
        for (qsizetype column = 0; column < table.header.size(); ++column)
            rows[row][column] = write(rows[row][column], row, column);
    return rows;
}

} // namespace

const TableCell& TableSpec::cell(size_t row, size_t column) const {
    static const TableCell empty;
    return column < rows[row].size() ? rows[row][column] : empty;
}

bool TableSpec::isNumeric(size_t column) const {
    return std::ranges::any_of(rows, [&](const auto& row) { return column < row.size() && row[column].value; });
}

std::vector<QStringList> cellTexts(const TableSpec& table) {
    std::vector<QStringList> rows(table.rows.size());
    for (qsizetype column = 0; column < table.header.size(); ++column) {
        const int decimals = decimalsOf(table, column);
        for (size_t row = 0; row < rows.size(); ++row) {
            const TableCell& cell = table.cell(row, column);
            QString text = cell.value ? numberText(*cell.value, decimals) : cell.text;
            if (cell.deviation && std::isfinite(*cell.deviation))
                text += " ± " + QString::number(*cell.deviation, 'f', decimals);
            rows[row].append(text);
        }
    }
    return rows;
}

QString tableCsv(const TableSpec& table, char separator) {
    CsvWriter csv(separator);
    std::vector<bool> deviations;
    for (const QString& name : table.header) {
        const size_t column = deviations.size();
        deviations.push_back(std::ranges::any_of(
            table.rows, [&](const auto& row) { return column < row.size() && row[column].deviation; }));
        csv.text(name.toStdString());
        if (deviations.back())
            csv.text(name.toStdString() + " SD");
    }
    csv.endRow();
    for (size_t row = 0; row < table.rows.size(); ++row) {
        for (size_t column = 0; column < deviations.size(); ++column) {
            const TableCell& cell = table.cell(row, column);
            if (cell.value)
                csv.number(*cell.value);
            else
                csv.text(cell.text.toStdString());
            if (deviations[column])
                csv.number(cell.deviation.value_or(std::nan("")));
        }
        csv.endRow();
    }
    return QString::fromStdString(csv.bytes());
}

QString tableMarkdown(const TableSpec& table) {
    std::vector<QStringList> rows =
        writtenRows(table, [](const QString& text, size_t, size_t) { return markdownText(text); });
    QStringList rule;
    for (qsizetype column = 0; column < table.header.size(); ++column)
        rule.append(table.isNumeric(column) ? "--:" : ":--");
    rows.insert(rows.begin() + 1, rule);
    QString text;
    for (const QStringList& row : rows)
        text += "| " + row.join(" | ") + " |\n";
    return text;
}

QString tableLatex(const TableSpec& table) {
    const std::vector<QStringList> rows = writtenRows(table, [&](QString text, size_t row, size_t column) {
        return latexText(row > 0 && table.cell(row - 1, column).value ? text.replace(u'-', u'−') : text);
    });
    QString text = "\\begin{table}\n\\centering\n";
    if (!table.title.isEmpty())
        text += "\\caption{" + latexText(table.title) + "}\n";
    text += "\\begin{tabular}{";
    for (qsizetype column = 0; column < table.header.size(); ++column)
        text += table.isNumeric(column) ? 'r' : 'l';
    text += "}\n\\toprule\n";
    for (const QStringList& row : rows)
        text += row.join(" & ") + (&row == rows.data() ? " \\\\\n\\midrule\n" : " \\\\\n");
    return text + "\\bottomrule\n\\end{tabular}\n\\end{table}\n";
}

QString tableHtml(const TableSpec& table) {
    const std::vector<QStringList> rows = writtenRows(table, [&](const QString& text, size_t row, size_t column) {
        return QString(R"(<%1 align="%2">%3</%1>)")
            .arg(row == 0 ? "th" : "td", table.isNumeric(column) ? "right" : "left", text.toHtmlEscaped());
    });
    QString text = "<table>\n";
    if (!table.title.isEmpty())
        text += "<caption>" + table.title.toHtmlEscaped() + "</caption>\n";
    for (const QStringList& row : rows)
        text +=
            &row == rows.data() ? "<thead><tr>" + row.join("") + "</tr></thead>\n" : "<tr>" + row.join("") + "</tr>\n";
    return text + "</table>\n";
}

void exportTable(const TableSpec& table, const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    QString text;
    if (suffix == "csv")
        text = tableCsv(table);
    else if (suffix == "md")
        text = tableMarkdown(table);
    else if (suffix == "tex")
        text = tableLatex(table);
    else if (suffix == "html")
        text = "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>" + table.title.toHtmlEscaped() + "</title>\n" +
               tableHtml(table);
    else
        throw InputError(
            concat("Cannot write ", path.toStdString(), ": a table's name must end in .csv, .md, .tex or .html."));
    writeFileAtomically(path, text.toUtf8());
}

} // namespace hebb
