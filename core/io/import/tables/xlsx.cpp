#include "core/io/files/archive.h"
#include "core/io/files/names.h"
#include "core/io/files/text_file.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/layout.h"
#include "core/io/import/tables/readers.h"
#include "core/io/import/tables/xlsx_formats.h"

#include <QDir>
#include <QXmlStreamReader>

#include <algorithm>

// SpreadsheetML, ECMA-376 part 1: a zip of XML parts, tied together by relationships.
namespace hebb {
namespace {

struct SheetCell {
    int column = 0;
    bool date = false;
    double value = 0;
};

struct SheetRow {
    int number = 0;
    std::vector<SheetCell> cells; ///< Those that are not empty.
};

struct Sheet {
    std::string name;
    QString part;
    bool hidden = false;
    std::vector<SheetRow> rows;
    std::size_t cells = 0;
    int uncomputed = 0;
};

QString attribute(const QXmlStreamReader& xml, QStringView name) {
    const QXmlStreamAttributes all = xml.attributes(); // A loop over one that is not const would copy it.
    for (const QXmlStreamAttribute& each : all)
        if (each.name() == name)
            return each.value().toString();
    return {};
}

/// The text of a string item or an inline string: its runs, without their phonetic guides.
std::string richText(QXmlStreamReader& xml) {
    QString text;
    for (int depth = 1; depth > 0 && !xml.atEnd();) {
        xml.readNext();
        if (xml.isEndElement())
            --depth;
        else if (xml.isStartElement() && xml.name() == u"t")
            text += xml.readElementText();
        else if (xml.isStartElement() && xml.name() == u"rPh")
            xml.skipCurrentElement();
        else if (xml.isStartElement())
            ++depth;
    }
    return text.remove(QStringLiteral("_x000D_")).toStdString();
}

/// From 0, for a reference such as AB12; -1 if there is none.
int columnOf(QStringView reference) {
    int column = 0;
    for (const QChar letter : reference.left(3)) {
        if (letter < u'A' || letter > u'Z')
            break;
        column = 26 * column + letter.unicode() - 'A' + 1;
    }
    return column - 1;
}

/// A merged range such as A2:A11 stores its value once, and means it for each of its rows.
void fillMerged(Sheet& sheet, QStringView range) {
    const auto rowOf = [](QStringView reference) {
        return QStringView(std::ranges::find_if(reference, [](QChar c) { return c.isDigit(); }), reference.end())
            .toInt();
    };
    const qsizetype colon = range.indexOf(u':');
    const int top = rowOf(range.left(colon));
    const int bottom = rowOf(range.mid(colon + 1));
    auto row = std::ranges::lower_bound(sheet.rows, top, {}, &SheetRow::number);
    if (row == sheet.rows.end() || row->number != top)
        return;
    const auto found = std::ranges::find(row->cells, columnOf(range), &SheetCell::column);
    if (found == row->cells.end())
        return;
    for (++row; row != sheet.rows.end() && row->number <= bottom &&
                std::ranges::count(row->cells, found->column, &SheetCell::column) == 0;
         ++row)
        row->cells.push_back(*found);
}

class Workbook {
public:
    Workbook(const File& file, const Control& control)
        : m_file(file), m_control(control), m_parts(readArchive(file, control.part(0, 0.2))) {
        QString main = QStringLiteral("xl/workbook.xml");
        if (findPart(QStringLiteral("_rels/.rels")))
            forEachRelationship({}, [&main](const QString&, const QString& type, const QString& part) {
                main = type.endsWith(u"/officeDocument") ? part : main;
            });
        QHash<QString, QString> sheetParts;
        forEachRelationship(main, [&](const QString& id, const QString& type, const QString& part) {
            if (type.endsWith(u"/worksheet"))
                sheetParts[id] = part;
            else if (type.endsWith(u"/sharedStrings") && m_strings.empty() && findPart(part))
                readStrings(part);
            else if (type.endsWith(u"/styles") && m_styles.empty() && findPart(part))
                readStyles(part);
        });
        forEachElement(main, [&](QXmlStreamReader& xml) {
            if (xml.name() == u"workbookPr" && isOneOf(attribute(xml, u"date1904").toStdString(), {"1", "true"}))
                m_firstDay = 1462;
            if (xml.name() == u"sheet" && sheetParts.contains(attribute(xml, u"id")))
                sheets.push_back({.name = attribute(xml, u"name").toStdString(),
                                  .part = sheetParts.take(attribute(xml, u"id")),
                                  .hidden = attribute(xml, u"state").contains(u"hidden", Qt::CaseInsensitive)});
        });
        if (sheets.empty())
            file.fail("has no worksheet.");
    }

    void load(Sheet& sheet) {
        int number = 0;
        int column = -1;
        forEachElement(sheet.part, [&](QXmlStreamReader& xml) {
            if (xml.name() == u"row") {
                number = std::clamp(attribute(xml, u"r").toInt(), number + 1, std::max(number + 1, 1 << 30));
                column = -1;
            } else if (xml.name() == u"c") {
                const int given = columnOf(attribute(xml, u"r"));
                column = given < 0 ? column + 1 : given;
                const std::optional<SheetCell> cell = readCell(xml, column, sheet);
                if (!cell)
                    return;
                if (sheet.rows.empty() || sheet.rows.back().number != number)
                    sheet.rows.push_back({.number = number});
                sheet.rows.back().cells.push_back(*cell);
                ++sheet.cells;
            } else if (xml.name() == u"mergeCell") {
                fillMerged(sheet, attribute(xml, u"ref"));
            }
        });
    }

    std::vector<Sheet> sheets;
    TextPool texts;

private:
    [[nodiscard]] const File* findPart(const QString& name) const {
        const std::string wanted = folded(name.toStdString());
        const auto found =
            std::ranges::find_if(m_parts, [&](const File& part) { return folded(part.name()) == wanted; });
        return found == m_parts.end() ? nullptr : &*found;
    }

    void forEachElement(const QString& name, const std::function<void(QXmlStreamReader&)>& visit) const {
        const File* part = findPart(name);
        if (!part)
            m_file.fail("is not a whole workbook: it lacks ", inQuotes(name.toStdString()), ".");
        const QByteArrayView bytes(part->bytes());
        QXmlStreamReader xml(QByteArray::fromRawData(bytes.data(), bytes.size()));
        for (std::size_t count = 1; !xml.atEnd(); ++count) {
            if (xml.readNext() == QXmlStreamReader::DTD)
                xml.raiseError(QStringLiteral("A workbook has no document type."));
            else if (xml.isStartElement())
                visit(xml);
            if (count % 8192 == 0)
                m_control.report("Reading", 0.2 + 0.8 * double(xml.characterOffset()) / double(part->size()));
        }
        if (xml.hasError())
            m_file.fail("its part ", inQuotes(name.toStdString()), " is damaged. ", xml.errorString().toStdString());
    }

    template <class Visit>
    void forEachRelationship(const QString& owner, const Visit& visit) const {
        const QString folder = owner.left(owner.lastIndexOf(u'/') + 1);
        forEachElement(folder + "_rels/" + owner.mid(folder.size()) + ".rels", [&](QXmlStreamReader& xml) {
            if (const QString target = attribute(xml, u"Target"); xml.name() == u"Relationship")
                visit(attribute(xml, u"Id"), attribute(xml, u"Type"),
                      QDir::cleanPath(target.startsWith(u'/') ? target.mid(1) : folder + target));
        });
    }

    void readStrings(const QString& part) {
        forEachElement(part, [this](QXmlStreamReader& xml) {
            if (xml.name() == u"si")
                m_strings.push_back(textCell(richText(xml)));
        });
    }

    void readStyles(const QString& part) {
        QHash<int, QString> codes;
        bool inCellStyles = false;
        forEachElement(part, [&](QXmlStreamReader& xml) {
            const int id = attribute(xml, u"numFmtId").toInt();
            if (xml.name() == u"numFmt")
                codes[id] = attribute(xml, u"formatCode");
            else if (xml.name() == u"cellXfs" || xml.name() == u"cellStyleXfs")
                inCellStyles = xml.name() == u"cellXfs";
            else if (xml.name() == u"xf" && inCellStyles)
                m_styles.push_back(codes.contains(id) ? customFormat(codes[id]) : builtInFormat(id));
        });
    }

    std::optional<double> textCell(std::string_view raw) {
        const std::string text = cleanText(raw).value_or("?");
        return text.empty() ? std::nullopt : std::optional(texts.cell(text));
    }

    std::optional<SheetCell> readCell(QXmlStreamReader& xml, int column, Sheet& sheet) {
        const QString type = attribute(xml, u"t");
        const std::size_t style = attribute(xml, u"s").toUInt();
        std::string stored;
        bool formula = false;
        while (xml.readNextStartElement()) {
            formula |= xml.name() == u"f";
            if (xml.name() == u"v")
                stored = xml.readElementText().toStdString();
            else if (xml.name() == u"is")
                stored = richText(xml);
            else
                xml.skipCurrentElement();
        }
        sheet.uncomputed += formula && stored.empty() && type != u"str";
        if (stored.empty())
            return std::nullopt;
        const double number = parseNumber(trimmed(stored)).value_or(missingCell);
        std::optional<double> value;
        if (type == u"s") {
            if (std::isnan(number) || number < 0 || number >= double(m_strings.size()))
                m_file.fail("a cell refers to a text that the workbook does not have.");
            value = m_strings[std::size_t(number)];
        } else if (type == u"b") {
            value = textCell(number == 0 ? "FALSE" : "TRUE");
        } else if (type == u"e") {
            value = textCell("#N/A");
        } else if ((type.isEmpty() || type == u"n") && std::isfinite(number)) {
            const NumberFormat format = style < m_styles.size() ? m_styles[style] : NumberFormat();
            if (format.digits == 0 || number < 0 || number != std::floor(number) || number > 1e15)
                return SheetCell{column, format.date, format.date && number >= 1 ? number + m_firstDay : number};
            const QByteArray code = QByteArray::number(qint64(number)).rightJustified(format.digits, '0');
            value = code.size() > 1 && code.startsWith('0') ? textCell(code.toStdString()) : number;
        } else {
            value = textCell(stored);
        }
        return value ? std::optional(SheetCell{column, false, *value}) : std::nullopt;
    }

    const File& m_file;
    const Control& m_control;
    std::vector<File> m_parts;
    std::vector<std::optional<double>> m_strings;
    std::vector<NumberFormat> m_styles;
    double m_firstDay = 0;
};

/// The sheet asked for, or else the first that is not far smaller than the largest, as a sheet of notes is.
const Sheet& chooseSheet(Workbook& book, const std::string& wanted, const File& file, Table& table) {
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
        book.load(*found);
        return *found;
    }
    const bool allHidden = std::ranges::all_of(book.sheets, &Sheet::hidden);
    std::size_t most = 0;
    int used = 0;
    for (Sheet& sheet : book.sheets) {
        if (!sheet.hidden || allHidden)
            book.load(sheet);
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

Table readXlsx(const File& file, const ReadRequest& request) {
    Workbook book(file, request.control);
    Table table{.source = file.name()};
    const Sheet& sheet = chooseSheet(book, request.options.sheet, file, table);
    table.texts = std::move(book.texts);
    table.record(&ReadOptions::sheet, sheet.name);
    if (sheet.rows.empty())
        file.fail("the sheet ", inQuotes(sheet.name), " is empty.");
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
    if (sheet.uncomputed > 0)
        table.notes.push_back(concat(counted(sheet.uncomputed, "formula"),
                                     " with no stored result read as missing; saving the "
                                     "workbook in a spreadsheet program stores the results."));
    restoreBlankRows(table, layout, rows);
    dropRepeatedHeaders(table);
    dropRowsBelow(table, layout);
    return table;
}

} // namespace hebb
