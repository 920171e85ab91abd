#include "core/base/memory.h"
#include "core/io/files/compound_file.h"
#include "core/io/files/text_file.h"
#include "core/io/import/tables/readers.h"
#include "core/io/import/tables/sheet.h"

#include <QHash>

#include <algorithm>
#include <array>
#include <bit>

// [MS-XLS]: the workbooks of Excel 5 to 2003 are a stream of records, first the book's and then each sheet's. FreeXL is
// not used, since it reads a formula as an empty cell and drops the time of day from many dates.
namespace hebb {
namespace {

enum RecordType : std::uint16_t {
    Formula = 0x06,
    EndOfPart = 0x0a,
    DateMode = 0x22,
    Password = 0x2f,
    Continuation = 0x3c,
    CodePage = 0x42,
    SheetEntry = 0x85,
    PackedNumbers = 0xbd,
    RichLabel = 0xd6,
    CellStyle = 0xe0,
    MergedCells = 0xe5,
    SharedTexts = 0xfc,
    SharedLabel = 0xfd,
    Number = 0x203,
    Label = 0x204,
    BooleanOrError = 0x205,
    FormulaText = 0x207,
    PackedNumber = 0x27e,
    NumberFormatCode = 0x41e,
    StartOfPart = 0x809,
};

/// Reads a stream record by record. A long record goes on in the continuations that follow it.
class Records {
public:
    Records(const File& file, std::string_view stream) : m_file(file), m_rest(stream) {}

    [[nodiscard]] std::size_t streamLeft() const { return m_rest.size(); }
    [[nodiscard]] std::size_t left() const { return m_body.size(); }

    /// Moves to the next record, and returns its type.
    std::uint16_t next() {
        if (m_rest.size() < 4 || m_rest.size() - 4 < peek(2))
            fail();
        const std::uint16_t type = peek(0);
        m_body = m_rest.substr(4, peek(2));
        m_rest.remove_prefix(4 + m_body.size());
        return type;
    }

    /// Whether the record has more bytes, here or in a continuation.
    bool more() {
        while (m_body.empty() && m_rest.size() >= 4 && peek(0) == Continuation)
            next();
        return !m_body.empty();
    }

    std::uint64_t take(int bytes) {
        std::uint64_t value = 0;
        for (int byte = 0; byte < bytes; ++byte) {
            if (!more())
                fail();
            value |= std::uint64_t(std::uint8_t(m_body[0])) << 8 * byte;
            m_body.remove_prefix(1);
        }
        return value;
    }

    /// Letters take one byte or two, which each continuation says anew. Fonts and phonetic guides follow them.
    std::string takeUnicode(std::size_t letters) {
        const std::uint64_t flags = take(1);
        std::uint64_t extra = (flags & 8) != 0 ? 4 * take(2) : 0;
        extra += (flags & 4) != 0 ? take(4) : 0;
        QString text;
        for (int width = 1 + int(flags & 1); letters > 0; --letters) {
            if (m_body.empty())
                width = 1 + int(take(1) & 1);
            text += QChar(char16_t(take(width)));
        }
        for (; extra > 0; --extra)
            take(1);
        return text.toStdString();
    }

    [[noreturn]] void fail() const { m_file.fail("is damaged or cut short."); }

private:
    [[nodiscard]] std::uint16_t peek(std::size_t offset) const {
        return std::uint16_t(std::uint8_t(m_rest[offset]) | std::uint8_t(m_rest[offset + 1]) << 8);
    }

    const File& m_file;
    std::string_view m_rest;
    std::string_view m_body;
};

/// Thirty bits, of an integer or of the top of a double, which may be in hundredths.
double unpacked(std::uint64_t bits) {
    const double number = (bits & 2) != 0 ? std::int32_t(bits) >> 2 : std::bit_cast<double>(bits >> 2 << 34);
    return (bits & 1) != 0 ? number / 100 : number;
}

class XlsReader {
public:
    XlsReader(const File& file, std::string_view stream)
        : m_file(file), m_size(stream.size()), m_records(file, stream) {}

    Workbook read(const Control& control) {
        if (m_records.next() != StartOfPart)
            m_records.fail();
        constexpr std::uint64_t excel97 = 0x600;
        m_unicode = m_records.take(2) >= excel97;
        for (std::uint16_t type = 0; type != EndOfPart; type = m_records.next())
            readBookRecord(type);
        if (m_book.sheets.empty())
            m_file.fail("has no worksheet.");
        while (!m_sheetAt.empty()) {
            control.report("Reading", 1 - double(m_records.streamLeft()) / double(m_size));
            const auto sheet = m_sheetAt.extract(m_size - m_records.streamLeft());
            if (m_records.next() == StartOfPart && sheet)
                readSheet(m_book.sheets[sheet.mapped()]);
        }
        return std::move(m_book);
    }

private:
    /// A text that follows its length, which takes so many bytes.
    std::string takeText(int lengthBytes) {
        const std::size_t letters = m_records.take(lengthBytes);
        if (m_unicode)
            return letters == 0 && !m_records.more() ? std::string() : m_records.takeUnicode(letters);
        std::string bytes;
        while (bytes.size() < letters)
            bytes += char(m_records.take(1));
        const bool ascii = std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 128; });
        return ascii ? bytes : std::string(asUtf8(File(m_file.name(), bytes), m_encoding).loaded().bytes());
    }

    void readBookRecord(std::uint16_t type) {
        if (type == Password) {
            m_file.fail("is protected by a password. Save it without one.");
        } else if (type == DateMode) {
            m_book.from1904 = m_records.take(2) == 1;
        } else if (type == CodePage) {
            const std::uint64_t page = m_records.take(2);
            m_encoding =
                page == 10000 || page == 0x8000 ? "macintosh" : concat("cp", page > 1258 || page == 1200 ? 1252 : page);
        } else if (type == NumberFormatCode) {
            const int id = int(m_records.take(2));
            m_formats[id] = customFormat(QString::fromStdString(takeText(m_unicode ? 2 : 1)));
        } else if (type == CellStyle) {
            const int id = int(m_records.take(4) >> 16);
            m_styles.push_back(m_formats.value(id, builtInFormat(id)));
        } else if (type == SheetEntry) {
            const std::size_t offset = m_records.take(4);
            const bool hidden = (m_records.take(1) & 3) != 0;
            if (const bool worksheet = m_records.take(1) == 0; worksheet) {
                m_sheetAt.emplace(offset, m_book.sheets.size());
                m_book.sheets.push_back({.name = cleanText(takeText(1)).value_or("?"), .hidden = hidden});
            }
        } else if (type == SharedTexts) {
            for (std::uint64_t count = m_records.take(8) >> 32; count > 0 && m_records.more(); --count)
                m_shared.push_back(m_book.textCell(0, takeText(2)));
        }
    }

    std::optional<SheetCell> numberCell(int column, std::size_t style, double number) {
        return m_book.numberCell(column, number, style < m_styles.size() ? m_styles[style] : NumberFormat());
    }

    std::optional<SheetCell> flagCell(int column, bool error, bool value) {
        return m_book.textCell(column, error ? "#N/A" : value ? "TRUE" : "FALSE");
    }

    /// A result that is no number has all of its last two bytes set. A text follows in a record of its own.
    std::optional<SheetCell> formulaCell(int column, std::size_t style) {
        enum { Text, Boolean, Error };
        const std::uint64_t result = m_records.take(8);
        const std::uint64_t kind = result & 0xff;
        if (result >> 48 != 0xffff)
            return numberCell(column, style, std::bit_cast<double>(result));
        return kind == Boolean || kind == Error ? flagCell(column, kind == Error, (result >> 16 & 1) != 0)
                                                : std::nullopt;
    }

    void readCell(std::uint16_t type) {
        m_row = int(m_records.take(2)) + 1;
        int column = m_column = int(m_records.take(2));
        const std::size_t style = m_records.take(2);
        if (type == Number) {
            add(numberCell(column, style, std::bit_cast<double>(m_records.take(8))));
        } else if (type == PackedNumber || type == PackedNumbers) {
            add(numberCell(column, style, unpacked(m_records.take(4))));
            while (type == PackedNumbers && m_records.left() >= 6) {
                const std::size_t own = m_records.take(2);
                add(numberCell(++column, own, unpacked(m_records.take(4))));
            }
        } else if (type == SharedLabel) {
            const std::size_t index = m_records.take(4);
            if (index >= m_shared.size())
                m_file.fail("a cell refers to a text that the workbook does not have.");
            if (const std::optional<SheetCell>& shared = m_shared[index])
                add(SheetCell{column, false, shared->value});
        } else if (type == BooleanOrError) {
            const std::uint64_t flags = m_records.take(2);
            add(flagCell(column, flags > 0xff, (flags & 1) != 0));
        } else {
            add(type == Formula ? formulaCell(column, style) : m_book.textCell(column, takeText(2)));
        }
    }

    void add(const std::optional<SheetCell>& cell) {
        if (cell)
            m_cells.emplace_back(m_row, *cell);
    }

    void readSheet(Sheet& sheet) {
        constexpr std::array cellTypes{Formula, PackedNumbers, RichLabel,      SharedLabel,
                                       Number,  Label,         BooleanOrError, PackedNumber};
        std::vector<std::array<int, 4>> merged; // Top, bottom, left and right.
        for (int depth = 1; depth > 0;) {
            const std::uint16_t type = m_records.next();
            depth += (type == StartOfPart) - (type == EndOfPart);
            if (depth != 1) // A chart has records for its own cells.
                continue;
            if (std::ranges::count(cellTypes, type) > 0)
                readCell(type);
            else if (type == FormulaText)
                add(m_book.textCell(m_column, takeText(2)));
            for (std::uint64_t count = type == MergedCells ? m_records.take(2) : 0; count > 0; --count)
                for (int& end : merged.emplace_back())
                    end = int(m_records.take(2));
        }
        std::ranges::stable_sort(m_cells, {}, &std::pair<int, SheetCell>::first);
        for (const auto& [row, cell] : std::exchange(m_cells, {}))
            sheet.add(row, cell);
        constexpr int mostXlsColumns = 256;
        for (const auto& [top, bottom, left, right] : merged)
            if (left < mostXlsColumns)
                sheet.fillMerged(left, top + 1, bottom + 1);
    }

    const File& m_file;
    std::size_t m_size;
    Records m_records;
    Workbook m_book;
    bool m_unicode = true; ///< Earlier texts are in the workbook's code page.
    std::string m_encoding = "cp1252";
    QHash<int, NumberFormat> m_formats;
    std::vector<NumberFormat> m_styles;
    std::vector<std::optional<SheetCell>> m_shared;
    std::map<std::size_t, std::size_t> m_sheetAt; ///< The sheets still to come, by their offset in the stream.
    std::vector<std::pair<int, SheetCell>> m_cells;
    int m_row = 1; ///< Of the latest cell.
    int m_column = 0;
};

} // namespace

Table readXls(const File& file, const ReadRequest& request) {
    requireMemory(16 * double(file.size()), "Reading " + file.name());
    std::optional<std::string> stream = compoundStream(file, "workbook");
    if (!stream)
        stream = compoundStream(file, "book");
    if (!stream)
        file.fail(compoundStream(file, "encryptedpackage") ? "is protected by a password. Save it without one."
                                                           : "is an Office document, but not a workbook.");
    Workbook book = XlsReader(file, *stream).read(request.control);
    return tableOfWorkbook(book, file, request);
}

} // namespace hebb
