#include "ui/results/table_spec.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/export/csv_writer.h"
#include "core/io/files/atomic_file.h"
#include "ui/charts/spec/rich_title.h"

#include <QFileInfo>
#include <QHash>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <string_view>

namespace hebb {
namespace {

/// Of a column, or of a row if the table has a scale for each. None for whole numbers, and otherwise enough to give the
/// largest four digits.
int decimalsOf(const TableSpec& table, size_t line) {
    double largest = 0;
    bool whole = true;
    for (size_t place = 0; place < (table.scalePerRow ? table.header.size() : table.rows.size()); ++place) {
        const TableCell& cell = table.scalePerRow ? table.cell(line, place) : table.cell(place, line);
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

/// Whether pdflatex sets the character without any package.
bool isPlainLatin(char32_t code) {
    constexpr std::u32string_view lacking = U"«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";
    constexpr std::u32string_view further = U"–—‘’“”…€•‰";
    return code < 0x180 ? lacking.find(code) == lacking.npos : further.find(code) != further.npos;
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
                                    {u'²', "$^2$"}};
        for (const QChar letter : QStringView(u"&%$#_{}"))
            table[letter] = QString('\\') + letter;
        for (const QChar letter : QStringView(u"[*")) // The end of the row before would take these as its argument.
            table[letter] = QString('{') + letter + '}';
        for (const auto& [name, letter] : greekLetters().asKeyValueRange())
            table[letter] = "$\\" + name + '$';
        return table;
    }();
    QString result;
    for (const char32_t code : text.simplified().normalized(QString::NormalizationForm_C).toUcs4()) {
        const QString letter = QString::fromUcs4(&code, 1);
        if (code == u'-' && result.endsWith(u'-'))
            result += "{}"; // Two would join into a dash.
        if (QChar::category(code) == QChar::Other_Control)
            continue;
        if (commands.contains(letter[0]) || isPlainLatin(code))
            result += commands.value(letter[0], letter);
        else // XeLaTeX and LuaLaTeX get the character. pdflatex would stop at it, and gets its number.
            result +=
                QString(R"({\ifdefined\Umathchar %1\else[U+%2]\fi})").arg(letter, QString::number(code, 16).toUpper());
    }
    return result;
}

/// "2e-05" becomes 2 times 10 to the -5.
QString latexNumber(QString text) {
    static const QRegularExpression power(R"(e(?:\+|(?:\$(-)\$))0*(\d+))");
    return latexText(text.replace(u'-', u'−')).replace(power, R"($\times10^{\1\2}$)");
}

/// Only what is safe in a LaTeX label and an HTML id.
QString labelText(QString label) {
    static const QRegularExpression unsafe("[^A-Za-z0-9:._-]+");
    return label.replace(unsafe, "-");
}

/// The header is row 0.
bool isBest(const TableSpec& table, size_t row, size_t column) {
    return row > 0 && table.cell(row - 1, column).best;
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

void markBest(const std::vector<TableCell*>& rivals, bool lowerIsBetter) {
    const auto merit = [lowerIsBetter](const TableCell* cell) {
        return !cell->value || std::isnan(*cell->value) ? -HUGE_VAL : lowerIsBetter ? -*cell->value : *cell->value;
    };
    if (rivals.size() < 2)
        return;
    const double best = merit(std::ranges::max(rivals, {}, merit));
    for (TableCell* cell : rivals)
        cell->best = std::abs(merit(cell) - best) <= 1e-12 * std::abs(best) && std::isfinite(best);
}

std::vector<QStringList> cellTexts(const TableSpec& table) {
    std::vector<QStringList> rows(table.rows.size());
    std::vector<int> decimalsByLine(table.scalePerRow ? rows.size() : table.header.size());
    for (size_t line = 0; line < decimalsByLine.size(); ++line)
        decimalsByLine[line] = decimalsOf(table, line);
    for (qsizetype column = 0; column < table.header.size(); ++column) {
        for (size_t row = 0; row < rows.size(); ++row) {
            const int decimals = decimalsByLine[table.scalePerRow ? row : column];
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
    std::vector<QStringList> rows = writtenRows(table, [&table](const QString& text, size_t row, size_t column) {
        return isBest(table, row, column) ? "**" + markdownText(text) + "**" : markdownText(text);
    });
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
    const std::vector<QStringList> rows = writtenRows(table, [&](const QString& text, size_t row, size_t column) {
        const QString cell = row > 0 && table.cell(row - 1, column).value ? latexNumber(text) : latexText(text);
        return isBest(table, row, column) ? "{\\bfseries\\boldmath " + cell + '}' : cell;
    });
    // In an article of two columns, a wide table spans both.
    const QString environment = table.header.size() > 5 ? "{table*}\n" : "{table}\n";
    QString text = "% Needs \\usepackage{booktabs,graphicx}\n\\begin" + environment + "\\centering\n";
    if (!table.title.isEmpty() || !table.label.isEmpty())
        text += "\\caption{" + latexText(table.title) + "}\n\\label{" +
                labelText(table.label.isEmpty() ? "tab:" + table.id : table.label) + "}\n\\smallskip\n";
    text += "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n\\begin{tabular}{";
    for (qsizetype column = 0; column < table.header.size(); ++column)
        text += table.isNumeric(column) ? 'r' : 'l';
    text += "}\n\\toprule\n";
    for (const QStringList& row : rows)
        text += row.join(" & ") + (&row == rows.data() ? " \\\\\n\\midrule\n" : " \\\\\n");
    return text + "\\bottomrule\n\\end{tabular}}\n\\end" + environment;
}

QString tableHtml(const TableSpec& table) {
    const std::vector<QStringList> rows = writtenRows(table, [&](const QString& text, size_t row, size_t column) {
        return QString(R"(<%1 align="%2">%3</%1>)")
            .arg(row == 0 ? "th" : "td", table.isNumeric(column) ? "right" : "left",
                 isBest(table, row, column) ? "<b>" + text.toHtmlEscaped() + "</b>" : text.toHtmlEscaped());
    });
    QString text = table.label.isEmpty() ? "<table>\n" : "<table id=\"" + labelText(table.label) + "\">\n";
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
