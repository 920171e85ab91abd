#include "core/io/files/archive.h"
#include "core/io/files/names.h"
#include "core/io/import/tables/readers.h"
#include "core/io/import/tables/sheet.h"

#include <QDir>
#include <QXmlStreamReader>

#include <algorithm>

// SpreadsheetML, ECMA-376 part 1: a zip of XML parts, tied together by relationships.
namespace hebb {
namespace {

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

/// Of a range such as A2:A11.
void fillMerged(Sheet& sheet, QStringView range) {
    const auto rowOf = [](QStringView reference) {
        return QStringView(std::ranges::find_if(reference, [](QChar c) { return c.isDigit(); }), reference.end())
            .toInt();
    };
    const qsizetype colon = range.indexOf(u':');
    sheet.fillMerged(columnOf(range), rowOf(range.left(colon)), rowOf(range.mid(colon + 1)));
}

class XlsxBook : public Workbook {
public:
    XlsxBook(const File& file, const Control& control)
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
                from1904 = true;
            if (xml.name() == u"sheet" && sheetParts.contains(attribute(xml, u"id"))) {
                m_sheetParts.push_back(sheetParts.take(attribute(xml, u"id")));
                sheets.push_back({.name = attribute(xml, u"name").toStdString(),
                                  .hidden = attribute(xml, u"state").contains(u"hidden", Qt::CaseInsensitive)});
            }
        });
        if (sheets.empty())
            file.fail("has no worksheet.");
    }

    void load(std::size_t index) {
        Sheet& sheet = sheets[index];
        int number = 0;
        int column = -1;
        forEachElement(m_sheetParts[index], [&](QXmlStreamReader& xml) {
            if (xml.name() == u"row") {
                number = std::clamp(attribute(xml, u"r").toInt(), number + 1, std::max(number + 1, 1 << 30));
                column = -1;
            } else if (xml.name() == u"c") {
                const int given = columnOf(attribute(xml, u"r"));
                column = given < 0 ? column + 1 : given;
                sheet.add(number, readCell(xml, column, sheet));
            } else if (xml.name() == u"mergeCell") {
                fillMerged(sheet, attribute(xml, u"ref"));
            }
        });
    }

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
                m_strings.push_back(textCell(0, richText(xml)));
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
        if (type == u"s") {
            if (std::isnan(number) || number < 0 || number >= double(m_strings.size()))
                m_file.fail("a cell refers to a text that the workbook does not have.");
            const std::optional<SheetCell>& shared = m_strings[std::size_t(number)];
            return shared ? std::optional(SheetCell{column, false, shared->value}) : std::nullopt;
        }
        if ((type.isEmpty() || type == u"n") && std::isfinite(number))
            return numberCell(column, number, style < m_styles.size() ? m_styles[style] : NumberFormat());
        return textCell(column, type == u"e" ? "#N/A" : type != u"b" ? stored : number == 0 ? "FALSE" : "TRUE");
    }

    const File& m_file;
    const Control& m_control;
    std::vector<File> m_parts;
    std::vector<QString> m_sheetParts;
    std::vector<std::optional<SheetCell>> m_strings;
    std::vector<NumberFormat> m_styles;
};

} // namespace

Table readXlsx(const File& file, const ReadRequest& request) {
    XlsxBook book(file, request.control);
    return tableOfWorkbook(book, file, request, [&book](std::size_t index) { book.load(index); });
}

} // namespace hebb
