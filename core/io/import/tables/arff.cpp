#include "core/io/files/names.h"
#include "core/io/files/text_file.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/columns.h"
#include "core/io/import/tables/field_cursor.h"
#include "core/io/import/tables/number_column.h"
#include "core/io/import/tables/readers.h"
#include "core/io/import/tables/sparse_table.h"

#include <QDateTime>
#include <QRegularExpression>

#include <algorithm>
#include <bit>

// Weka's format: https://waikato.github.io/weka-wiki/formats_and_processing/arff_stable/
namespace hebb {
namespace {

struct Token {
    std::string text;
    bool inQuotes = false;

    [[nodiscard]] bool is(std::string_view symbol) const { return !inQuotes && text == symbol; }
};

/// Words, quoted strings, braces and commas, up to a comment.
std::vector<Token> tokensOf(std::string_view line, const File& file, int number) {
    std::vector<Token> tokens;
    for (line = trimmed(line); !line.empty() && line[0] != '%'; line = trimmed(line)) {
        Token token{.inQuotes = line[0] == '\'' || line[0] == '"'};
        std::size_t end = 1;
        if (token.inQuotes) {
            for (; end < line.size() && line[end] != line[0]; ++end) {
                const bool escaped = line[end] == '\\' && end + 1 < line.size();
                const char c = line[end += escaped];
                token.text += !escaped ? c : c == 'n' ? '\n' : c == 't' ? '\t' : c == 'r' ? '\r' : c;
            }
            if (end++ == line.size())
                file.failAt(number, "a quote is opened and not closed.");
        } else {
            end = std::clamp<std::size_t>(line.find_first_of(" \t,{}%"), 1, line.size());
            token.text = line.substr(0, end);
        }
        token.text = cleanText(token.text, file, number);
        tokens.push_back(std::move(token));
        line.remove_prefix(end);
    }
    return tokens;
}

/// A pattern of Java's SimpleDateFormat in Qt's letters.
class DatePattern {
public:
    explicit DatePattern(const std::string& java) {
        static const QRegularExpression pieces(QStringLiteral(R"('[^']*'|(.)\1*)"));
        for (const QRegularExpressionMatch& match : pieces.globalMatch(QString::fromStdString(java))) {
            QString piece = match.captured();
            const char letter = piece[0].toLatin1();
            m_shortYear |= piece == u"yy";
            m_zoned |= letter == 'z' || letter == 'Z' || letter == 'X';
            if (letter == 'z' || letter == 'Z' || letter == 'X')
                piece = QStringLiteral("t");
            else if (letter == 'E')
                piece = QString(piece.size() < 4 ? 3 : 4, u'd');
            else if (letter == 'S')
                piece = QStringLiteral("zzz");
            else if (letter == 'a')
                piece = QStringLiteral("AP");
            else if (letter == 'y' && piece.size() != 2)
                piece = QStringLiteral("yyyy");
            m_formats[0] += piece;
            m_formats[1] += piece.size() == 2 && QStringView(u"MdHhms").contains(piece[0]) ? piece.left(1) : piece;
        }
    }

    [[nodiscard]] std::optional<double> days(const std::string& text) const {
        constexpr int longest = 64; // Qt's parser backtracks.
        for (const QString& format : m_formats) {
            if (text.size() > longest || format.size() > longest)
                break;
            const QString spelt = QString::fromStdString(text);
            QDateTime time =
                m_zoned ? QDateTime::fromString(spelt, format) : QDateTime::fromString(spelt + " Z", format + " t");
            if (m_shortYear && time.date().year() < 1969) // As POSIX reads two digits.
                time = time.addYears(100);
            if (time.isValid())
                return daysAtUnixEpoch + double(time.toMSecsSinceEpoch()) / 86400e3;
        }
        return std::nullopt;
    }

private:
    std::array<QString, 2> m_formats; ///< As declared, and then without leading zeros, which Java does not ask for.
    bool m_shortYear = false;
    bool m_zoned = false;
};

struct Attribute {
    std::unordered_map<std::string, double> values; ///< Of a nominal attribute, with their cells.
    double omitted = 0;                             ///< What a sparse row means by leaving it out.
    std::optional<DatePattern> dates;
};

class ArffReader {
public:
    explicit ArffReader(const File& file) : m_file(file), m_lines(file), m_table{.source = file.name()} {}

    Table read(const Control& control) {
        readHeader();
        double rows = 0;
        for (Lines ahead = m_lines; const auto line = ahead.next();)
            rows += !line->empty() && !line->starts_with('%');
        // No entry is shorter than four bytes. A sparse file is parsed a row at a time, and only its entries are kept.
        if (staysSparse(rows, m_table.columns(), double(m_file.size()) / 4)) {
            requireSparseSize(m_table.source, rows, m_table.columns());
            std::ranges::transform(m_attributes, std::back_inserter(m_sparse.omitted), &Attribute::omitted);
        }
        m_table.allocate(isSparse() ? 1 : rows);
        while (const auto line = m_lines.next()) {
            if (m_lines.number() % 256 == 0)
                control.report("Reading", m_lines.fraction());
            if (!readPlainRow(*line))
                if (std::vector<Token> tokens = tokensOf(*line, m_file, m_lines.number()); !tokens.empty())
                    readRow(std::move(tokens));
            if (isSparse() && m_sparse.ends.size() < m_table.lines.size())
                keepEntries();
        }
        if (m_weighted)
            m_table.notes.emplace_back("The rows' weights are not used.");
        if (isSparse())
            offerSparse(m_table, std::move(m_sparse));
        else
            releaseLargeDeclarations();
        return std::move(m_table);
    }

private:
    template <class... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        m_file.failAt(m_lines.number(), parts...);
    }

    [[nodiscard]] bool isSparse() const { return !m_sparse.omitted.empty(); }
    [[nodiscard]] double* nextRow() { return m_table.cells.row(isSparse() ? 0 : Index(m_table.lines.size())).data(); }

    void keepEntries() {
        const double* const cells = m_table.cells.data();
        for (int c = 0; c < m_table.columns(); ++c)
            if (std::bit_cast<std::uint64_t>(cells[c]) != std::bit_cast<std::uint64_t>(m_sparse.omitted[c]))
                m_sparse.entries.emplace_back(c, cells[c]);
        m_sparse.ends.push_back(m_sparse.entries.size());
    }

    /// Converters declare ids and free text as nominal too. Such columns are judged by their cells, as a CSV's are.
    void releaseLargeDeclarations() {
        constexpr std::size_t surelyCategories = 20;
        const std::vector<ColumnCounts> counts = countCells(m_table);
        for (int c = 0; c < m_table.columns(); ++c) {
            if (m_attributes[c].values.size() <= surelyCategories)
                continue;
            if (guessType(m_table, c, counts[c]) == ColumnType::Text)
                m_table.fields[c].type.reset();
            else if (c + 1 < m_table.columns() && std::ssize(tallyColumn(m_table, c, 0)) > mostCategories)
                m_table.fields[c].type = ColumnType::Text;
        }
    }

    void readHeader() {
        while (const auto line = m_lines.next()) {
            if (line->empty() || line->starts_with('%') || isOneOf(line->substr(0, 9), {"@relation"}))
                continue;
            const std::vector<Token> tokens = tokensOf(*line, m_file, m_lines.number());
            if (isOneOf(tokens[0].text, {"@data"}) && !m_attributes.empty())
                return;
            if (!isOneOf(tokens[0].text, {"@attribute"}) || tokens.size() < 3)
                fail("expected @attribute with a name and a type, but found ", inQuotes(*line), ".");
            readAttribute(tokens);
        }
        m_file.fail("ends before its @data line.");
    }

    void readAttribute(const std::vector<Token>& tokens) {
        Field field{.name = tokens[1].text};
        Attribute attribute;
        if (const std::string& type = tokens[2].text; tokens[2].is("{")) {
            field.type = ColumnType::Category;
            if (!tokens.back().is("}"))
                fail("the list of values is not closed.");
            attribute.omitted = missingCell;
            for (const Token& value : valuesOf(tokens, 3, tokens.size() - 1)) {
                const double cell = m_table.texts.cell(value.text);
                if (attribute.values.empty())
                    attribute.omitted = cell;
                attribute.values.emplace(value.text, cell);
            }
        } else if (isOneOf(type, {"numeric", "real", "integer"})) {
            field.type = ColumnType::Number;
        } else if (isOneOf(type, {"string"})) {
            attribute.omitted = missingCell; // Whether it is a category or free text is seen from its values.
        } else if (isOneOf(type, {"date"})) {
            field.type = ColumnType::Date;
            attribute.omitted = daysAtUnixEpoch;
            if (tokens.size() > 3)
                attribute.dates.emplace(tokens[3].text);
        } else {
            fail("attributes of type ", inQuotes(type), " cannot be read; numeric, nominal, string and date ones can.");
        }
        m_table.fields.push_back(std::move(field));
        m_attributes.push_back(std::move(attribute));
    }

    static std::vector<Token> valuesOf(const std::vector<Token>& tokens, std::size_t first, std::size_t end) {
        std::vector<Token> values;
        for (std::size_t t = first; t < end; ++t)
            if (!tokens[t].is(","))
                values.push_back(tokens[t]);
        return values;
    }

    double cellOf(const Token& token, int column) {
        if (token.is("?"))
            return missingCell;
        const Field& field = m_table.fields[column];
        const Attribute& attribute = m_attributes[column];
        if (field.type == ColumnType::Category) {
            const auto found = attribute.values.find(token.text);
            if (found == attribute.values.end())
                fail(inQuotes(token.text), " is not one of the values declared for ", inQuotes(field.name), ".");
            return found->second;
        }
        if (field.type == ColumnType::Number) {
            const std::optional<double> number = parseNumber(token.text);
            if (!number)
                fail(inQuotes(field.name), " is numeric, but holds ", inQuotes(token.text), ".");
            return std::isfinite(*number) ? *number : missingCell;
        }
        if (const std::optional<double> days = attribute.dates ? attribute.dates->days(token.text) : std::nullopt)
            return *days;
        return m_table.texts.cell(token.text);
    }

    /// The usual row, of bare values between commas, needs no tokens. False if this is any other.
    bool readPlainRow(std::string_view line) {
        if (line.empty() || line[0] == '%' || line.ends_with(',') || line.find('"') != std::string_view::npos)
            return false;
        double* const cells = nextRow();
        FieldCursor cursor(line, ',');
        for (int c = 0; c < m_table.columns(); ++c) {
            if (m_table.fields[c].type != ColumnType::Number || !cursor.takeNumber(cells[c], '.')) {
                const std::string_view word = cursor.takeText();
                if (word.empty() || word.find_first_of(" \t'{}%") != std::string_view::npos)
                    return false;
                cells[c] = cellOf({cleanText(word, m_file, m_lines.number())}, c);
            }
            if (cursor.rowEnded() != (c + 1 == m_table.columns()))
                return false;
        }
        m_table.lines.push_back(m_lines.number());
        return true;
    }

    void readRow(std::vector<Token> tokens) {
        if (const std::size_t n = tokens.size(); n > 3 && tokens[n - 3].is("{") && tokens[n - 1].is("}")) {
            m_weighted = true;
            tokens.resize(n - 3 - tokens[n - 4].is(","));
        }
        double* const cells = nextRow();
        m_table.lines.push_back(m_lines.number());
        if (tokens.empty() || !tokens[0].is("{")) {
            const std::vector<Token> values = valuesOf(tokens, 0, tokens.size());
            if (values.size() != m_attributes.size())
                fail("found ", counted(std::ssize(values), "value"), ", but the header declares ", m_attributes.size(),
                     ".");
            for (int c = 0; c < m_table.columns(); ++c)
                cells[c] = cellOf(values[c], c);
            return;
        }
        const std::vector<Token> pairs = valuesOf(tokens, 1, tokens.size() - 1);
        if (!tokens.back().is("}") || pairs.size() % 2 != 0)
            fail("a sparse row is pairs of an index and a value, in braces.");
        for (int c = 0; c < m_table.columns(); ++c)
            cells[c] = m_attributes[c].omitted;
        for (std::size_t p = 0; p < pairs.size(); p += 2) {
            const double index = parseNumber(pairs[p].text).value_or(-1);
            if (index < 0 || index >= m_table.columns() || index != std::floor(index))
                fail(inQuotes(pairs[p].text), " is not an index from 0 to ", m_table.columns() - 1, ".");
            cells[int(index)] = cellOf(pairs[p + 1], int(index));
        }
    }

    const File& m_file;
    Lines m_lines;
    Table m_table;
    std::vector<Attribute> m_attributes;
    SparseCells m_sparse;
    bool m_weighted = false;
};

} // namespace

bool looksLikeArff(const File& file) {
    for (Lines lines(File({}, file.head(1 << 16))); const auto line = lines.next();)
        if (!line->empty() && !line->starts_with('%'))
            return isOneOf(line->substr(0, 9), {"@relation"});
    return false;
}

Table readArff(const File& file, const ReadRequest& request) {
    const File text = asUtf8(file, request.options.encoding);
    Table table = ArffReader(text).read(request.control);
    table.record(&ReadOptions::encoding, request.options.encoding);
    return table;
}

} // namespace hebb
