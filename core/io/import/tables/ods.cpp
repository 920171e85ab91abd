#include "core/base/memory.h"
#include "core/io/files/archive.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/readers.h"
#include "core/io/import/tables/sheet.h"

#include <QRegularExpression>
#include <QSet>
#include <QXmlStreamReader>

#include <algorithm>
#include <array>

// OpenDocument 1.3, part 3, chapter 9: a zip whose content.xml holds the sheets. Equal neighbours are stored once.
namespace hebb {
namespace {

constexpr double mostSheetRows = 1 << 24;
constexpr double mostSheetColumns = 1 << 14;

/// The value of an attributeNamed, whatever its prefix. Of two, the last, which is LibreOffice's own.
QStringView attributeNamed(const QXmlStreamAttributes& all, QStringView name) {
    QStringView value;
    for (const QXmlStreamAttribute& each : all)
        if (each.name() == name)
            value = each.value();
    return value;
}

double countOf(const QXmlStreamAttributes& all, QStringView name) {
    return std::max(1U, attributeNamed(all, name).toUInt());
}

/// The paragraphs of a cell, without its comments and drawings.
std::string textOf(QXmlStreamReader& xml) {
    QString text;
    for (int depth = 1; depth > 0 && !xml.atEnd();) {
        xml.readNext();
        if (xml.isEndElement()) {
            --depth;
        } else if (xml.isCharacters() && depth > 1) {
            text += xml.text();
        } else if (xml.isStartElement() && (depth == 1 ? xml.name() != u"p" : xml.name() == u"annotation")) {
            xml.skipCurrentElement();
        } else if (xml.isStartElement()) {
            ++depth;
            if (xml.name() == u"s")
                text += QString(int(std::min(100.0, countOf(xml.attributes(), u"c"))), u' ');
            else if (xml.name() == u"p" || xml.name() == u"line-break" || xml.name() == u"tab")
                text += xml.name() == u"tab" ? u'\t' : u'\n';
        }
    }
    return text.trimmed().toStdString();
}

/// A time such as PT12H30M00S, in days.
double daysOfDuration(QStringView text) {
    static const QRegularExpression pattern(
        QStringLiteral(R"(^(-)?P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$)"));
    const QRegularExpressionMatch match = pattern.match(text.toString());
    const auto part = [&match](int group) { return match.capturedView(group).toDouble(); };
    const double days = (((part(2) * 24 + part(3)) * 60 + part(4)) * 60 + part(5)) / 86400;
    return !match.hasMatch() ? missingCell : match.capturedLength(1) > 0 ? -days : days;
}

class OdsReader {
public:
    OdsReader(const File& file, const File& content)
        : m_file(file), m_size(double(content.size())),
          m_xml(QByteArray::fromRawData(std::data(content.bytes()), qsizetype(content.size()))) {}

    Workbook read(const Control& control) {
        QString style;
        QSet<QString> hiddenStyles;
        while (!m_xml.atEnd()) {
            if (m_xml.readNext() == QXmlStreamReader::DTD)
                m_xml.raiseError(QStringLiteral("A workbook has no document type."));
            if (m_xml.isEndElement() && m_xml.name() == u"table" && !m_book.sheets.empty())
                for (const auto& [column, top, bottom] : std::exchange(m_merged, {}))
                    m_book.sheets.back().fillMerged(column, top, bottom);
            if (!m_xml.isStartElement())
                continue;
            const QXmlStreamAttributes all = m_xml.attributes();
            if (m_xml.name() == u"style") {
                style = attributeNamed(all, u"name").toString();
            } else if (m_xml.name() == u"table-properties" && attributeNamed(all, u"display") == u"false") {
                hiddenStyles.insert(style);
            } else if (m_xml.name() == u"shapes" || m_xml.name() == u"dde-links") {
                m_xml.skipCurrentElement();
            } else if (m_xml.name() == u"table") {
                m_row = 1;
                m_book.sheets.push_back(
                    {.name = attributeNamed(all, u"name").toString().toStdString(),
                     .hidden = hiddenStyles.contains(attributeNamed(all, u"style-name").toString())});
            } else if (m_xml.name() == u"table-row" && !m_book.sheets.empty()) {
                readRow(m_book.sheets.back(), countOf(all, u"number-rows-repeated"));
                control.report("Reading", double(m_xml.characterOffset()) / m_size);
            }
        }
        if (m_xml.hasError())
            m_file.fail("its contents are damaged. ", m_xml.errorString().toStdString());
        if (m_book.sheets.empty())
            m_file.fail("has no worksheet.");
        return std::move(m_book);
    }

private:
    std::optional<SheetCell> readCell(const QXmlStreamAttributes& all, Sheet& sheet) {
        const QStringView type = attributeNamed(all, u"value-type");
        const std::string text = textOf(m_xml);
        if (type == u"float" || type == u"percentage" || type == u"currency") {
            const double number =
                parseNumber(attributeNamed(all, u"value").toString().toStdString()).value_or(missingCell);
            const bool padded = text.starts_with('0') && text.find_first_not_of("0123456789") == std::string::npos;
            return m_book.numberCell(0, number, {.digits = padded ? int(text.size()) : 0});
        }
        if (type == u"time")
            return m_book.numberCell(0, daysOfDuration(attributeNamed(all, u"time-value")), {});
        if (type == u"date") {
            const Spelling date = readSpelling(attributeNamed(all, u"date-value").toString().toStdString());
            return m_book.numberCell(0, date.values[0].value_or(missingCell), {.date = true});
        }
        sheet.uncomputed += type.isEmpty() && text.empty() && !attributeNamed(all, u"formula").isEmpty();
        if (type == u"boolean")
            return m_book.textCell(0, attributeNamed(all, u"boolean-value") == u"true" ? "TRUE" : "FALSE");
        if (const QStringView given = attributeNamed(all, u"string-value"); !given.isEmpty())
            return m_book.textCell(0, given.toString().toStdString());
        return m_book.textCell(0, type == u"error" ? "#N/A" : text);
    }

    void readRow(Sheet& sheet, double repeats) {
        std::vector<SheetCell> cells;
        for (double column = 0; m_xml.readNextStartElement();) {
            const QXmlStreamAttributes all = m_xml.attributes();
            const double first = std::exchange(column, column + countOf(all, u"number-columns-repeated"));
            std::optional<SheetCell> cell = readCell(all, sheet);
            if (!cell)
                continue;
            if (column > mostSheetColumns || m_row + repeats > mostSheetRows + 1)
                m_file.fail("has a cell past the limit of ", int(mostSheetRows), " rows and ", int(mostSheetColumns),
                            " columns.");
            for (cell->column = int(first); cell->column < column; ++cell->column)
                cells.push_back(*cell);
            if (const double spanned = countOf(all, u"number-rows-spanned"); spanned > 1)
                m_merged.push_back({int(first), int(m_row), int(std::min(mostSheetRows, m_row + spanned - 1))});
        }
        m_cells += repeats * double(cells.size());
        if (m_cells > std::max(1e6, 10 * m_size))
            m_file.fail("repeats its cells over a million times, and over ten times for each of its bytes.");
        if (m_cells > m_cellsAllowed)
            requireMemory(3 * sizeof(SheetCell) * (m_cellsAllowed = 1.5 * m_cells), "Reading " + m_file.name());
        for (int copy = 0; !cells.empty() && copy < repeats; ++copy)
            for (const SheetCell& cell : cells)
                sheet.add(int(m_row) + copy, cell);
        m_row += repeats;
    }

    const File& m_file;
    double m_size;
    QXmlStreamReader m_xml;
    Workbook m_book;
    std::vector<std::array<int, 3>> m_merged; ///< Column, top and bottom.
    double m_row = 1;
    double m_cells = 0;
    double m_cellsAllowed = 0; ///< By the last check of the memory.
};

} // namespace

bool isOds(const File& file) {
    return file.head(100).find("mimetypeapplication/vnd.oasis.opendocument.spreadsheet") != std::string::npos;
}

Table readOds(const File& file, const ReadRequest& request) {
    const std::vector<File> members = readArchive(file, request.control.part(0, 0.2));
    const File* content = findMember(members, "content.xml");
    if (!content)
        file.fail("is not a whole workbook: it lacks \"content.xml\", or is protected by a password.");
    if (const File* manifest = findMember(members, "META-INF/manifest.xml");
        manifest && manifest->bytes().find("encryption-data") != std::string_view::npos)
        file.fail("is protected by a password. Save it without one.");
    Workbook book = OdsReader(file, *content).read(request.control.part(0.2, 1));
    return tableOfWorkbook(book, file, request);
}

} // namespace hebb
