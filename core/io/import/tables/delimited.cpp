#include "core/base/memory.h"
#include "core/io/files/names.h"
#include "core/io/files/text_file.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/dialect.h"
#include "core/io/import/tables/field_cursor.h"
#include "core/io/import/tables/orange.h"
#include "core/io/import/tables/readers.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <array>
#include <utility>

// Two passes, so that only the matrix and a block per thread are ever in memory: the first cuts the file into blocks of
// whole rows and counts them, and the second parses the blocks side by side, each into its own rows of the matrix.
// A matrix too large to hold is parsed a run of blocks at a time.
namespace hebb {
namespace {

struct Block {
    std::size_t offset = 0;
    std::size_t size = 0;
    int line = 0;
    int firstRow = 0;
    int rows = 0; ///< At most: some may be empty.
    int lines = 0;
};

/// The whole rows at the start of the text. `last` says that the file ends where the text does.
Block measure(std::string_view text, char separator, bool last) {
    Block block;
    if (text.find('"') != std::string_view::npos) {
        for (FieldCursor cursor(text, separator, 0); !cursor.atEnd();) {
            do
                (void)cursor.takeText();
            while (!cursor.rowEnded());
            if (cursor.atEnd() && !last)
                break;
            block = {
                .size = std::size_t(cursor.position() - text.data()), .rows = block.rows + 1, .lines = cursor.line()};
        }
        return block;
    }
    if (!last) {
        text.remove_suffix(text.ends_with('\r')); // Its \n may follow.
        text = text.substr(0, text.find_last_of("\r\n") + 1);
    }
    for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
        ++block.lines;
    for (std::size_t at = text.find('\r'); at != std::string_view::npos; at = text.find('\r', at + 1))
        block.lines += at + 1 == text.size() || text[at + 1] != '\n';
    block.size = text.size();
    block.rows = block.lines + last;
    return block;
}

std::vector<Block> cutIntoBlocks(const File& file, const TextRow& first, char separator, int width,
                                 const Control& control) {
    constexpr std::size_t usualSize = 1 << 19;
    std::vector<Block> blocks;
    std::string buffer;
    Block next{.offset = first.offset, .line = first.line};
    for (std::size_t size = usualSize; next.offset < file.size();) {
        control.report("Reading", double(next.offset) / double(file.size()));
        const Block found = measure(file.read(next.offset, size, buffer), separator, next.offset + size >= file.size());
        if (found.size == 0) {
            size *= 2;
            if (size > 1 << 27)
                file.failAt(next.line, "the row never ends. A quote may not be closed.");
            continue;
        }
        next.size = found.size;
        next.rows = found.rows;
        blocks.push_back(next);
        const double rows = double(next.firstRow) + next.rows;
        requireSize(file.name(), rows, width, shouldStream(rows * width * sizeof(double)) ? 0 : sizeof(double));
        next = {.offset = next.offset + found.size,
                .line = next.line + found.lines,
                .firstRow = next.firstRow + found.rows};
        size = usualSize;
    }
    return blocks;
}

/// Parses one block into its rows of the table. Texts go into a pool of its own until it is merged.
class BlockParser {
public:
    BlockParser(const File& file, const Block& block, char separator, const Layout& layout, Table& table)
        : m_file(file), m_block(block), m_layout(layout), m_table(table), m_separator(separator),
          m_mark(table.decimal == DecimalMark::Comma ? ',' : '.') {
        for (const Field& field : table.fields)
            m_verbatim.push_back(char(field.verbatim));
        m_verbatim.push_back(0); // For the fields past the last.
        std::string buffer;
        std::string_view text = file.read(block.offset, block.size, buffer);
        if (layout.everyRow && block.offset + block.size == file.size()) // Empty lines at the end are no rows.
            text = text.substr(0, text.find_last_not_of("\r\n") + 1);
        FieldCursor cursor(text, separator, block.line);
        while (!cursor.atEnd() && m_rows < block.rows)
            parseRow(cursor);
    }

    /// Moves the block's texts to the table's pool, and returns how many comments it had.
    int merge() {
        std::vector<double> cells;
        cells.reserve(m_texts.all().size());
        for (const std::string& text : m_texts.all())
            cells.push_back(m_table.texts.cell(text));
        double* const first = m_table.cells.data() + Index(m_block.firstRow) * m_table.columns();
        for (double* cell = first; !cells.empty() && cell != first + Index(m_rows) * m_table.columns(); ++cell)
            if (isText(*cell))
                *cell = cells[textIndex(*cell)];
        return m_comments;
    }

private:
    struct Word {
        std::string_view text; ///< In the pool.
        double cell = missingCell;
    };

    /// Words repeat, and finding one again is far quicker than cleaning it and ruling out all else that it might be.
    double cellOf(std::string_view field, int column, int line) {
        const bool ordinary = column < m_table.columns() && !m_verbatim[column] && !m_table.fields[column].keepsNA;
        std::uint32_t place = 0;
        for (const char letter : field)
            place = 31 * place + std::uint8_t(letter);
        Word& last = m_words[place % m_words.size()];
        if (ordinary && last.text == field)
            return last.cell;
        const double cell = newCell(field, column, line);
        if (ordinary && isText(cell) && m_texts.text(cell) == field)
            last = {m_texts.text(cell), cell};
        return cell;
    }

    double newCell(std::string_view field, int column, int line) {
        const std::string text = cleanText(field, m_file, line);
        if (column == m_table.columns() || isMissingText(m_table.fields[column], text))
            return missingCell;
        if (m_verbatim[column])
            return m_texts.cell(text);
        double number = 0;
        FieldCursor unquoted(text, '\n');
        return unquoted.takeNumber(number, m_mark) && unquoted.atEnd() ? number : m_texts.cell(text);
    }

    void parseRow(FieldCursor& cursor) {
        const int width = m_table.columns();
        const int line = cursor.line();
        const char mark = m_mark == m_separator ? '\n' : m_mark; // Such a mark counts only inside quotes.
        double* const cells = &m_table.cells(m_block.firstRow + m_rows, 0);
        int count = 0;
        int filled = 0; // The number of fields up to the last that is not empty.
        bool marked = false;
        do {
            double cell = 0;
            const int column = std::min(count, width);
            if (mark != '\n' && !m_verbatim[column] && cursor.takeNumber(cell, mark)) {
                filled = count + 1;
            } else {
                const std::string_view field = cursor.takeText();
                marked |= count == 0 && startsAsComment(field) && !meansMissing(field);
                filled = field.empty() ? filled : count + 1;
                cell = cellOf(field, column, line);
            }
            if (count < width)
                cells[count] = cell;
            ++count;
        } while (!cursor.rowEnded());

        const bool ragged = count < width || filled > width;
        if (cursor.openQuote())
            m_file.failAt(line, "a quote is opened and not closed.");
        m_afterGap |= filled == 0;
        if (filled == 0 && (ragged || !m_layout.everyRow))
            return;
        const bool remark = m_afterGap && ragged && filled == 1 && isText(cells[0]);
        if (remark || (marked && (ragged || m_layout.valued[0]))) {
            ++m_comments;
            return;
        }
        if (ragged)
            m_file.failAt(line, "found ", counted(count, "field"), ", but the ",
                          m_table.positional ? "other rows have " : "table has ", width, ".");
        m_table.lines[m_block.firstRow + m_rows++] = line;
        m_afterGap = filled == 0;
    }

    const File& m_file;
    const Block& m_block;
    const Layout& m_layout;
    Table& m_table;
    char m_separator;
    char m_mark;
    std::vector<char> m_verbatim;
    TextPool m_texts;
    std::array<Word, 4093> m_words; ///< Of ordinary columns, the last that fell on each place.
    int m_rows = 0;
    int m_comments = 0;
    bool m_afterGap = false; ///< No data has come since the last empty line.
};

/// A file's rows, and how to parse them.
struct Body {
    File file;
    char separator = ',';
    Layout layout;

    /// Fills a table that has its fields.
    void parse(std::vector<Block> blocks, Table& table, bool lastRows, const Control& control) const {
        int rows = 0;
        for (Block& block : blocks)
            block.firstRow = std::exchange(rows, rows + block.rows);
        table.allocate(rows);
        table.lines.assign(table.rows(), 0);
        int comments = 0;
        parallelReduce(std::ssize(blocks), 1, [&](std::ptrdiff_t b, std::ptrdiff_t) -> MergeStep {
            control.report("Reading", double(b) / double(blocks.size()));
            const auto parser = std::make_shared<BlockParser>(file, blocks[b], separator, layout, table);
            return [parser, &comments] { comments += parser->merge(); };
        });
        table.keepRows([&table](int row) { return table.lines[row] > 0; });
        if (comments > 0)
            table.notes.push_back(concat("Skipped ", counted(comments, "comment line"), "."));
        dropRepeatedHeaders(table);
        if (lastRows)
            dropRowsBelow(table, layout);
    }
};

void offerPieces(const Body& body, const std::vector<Block>& blocks, Table& table) {
    const Index count = std::ssize(blocks);
    const Index pieceRows = std::max<Index>(1, pieceValues() / table.columns());
    table.rowsInPieces = blocks.back().firstRow + blocks.back().rows;
    // Two blocks or more to a piece, so that totals below the table come with rows above them.
    const Index pieces = std::max<Index>(1, std::min(count / 2, table.rowsInPieces / pieceRows));
    table.readPieces = [=, source = table.source, fields = table.fields, decimal = table.decimal,
                        positional = table.positional](const Control& control, const auto& take) {
        for (Index k = 0; k < pieces; ++k) {
            Table piece{.source = source, .fields = fields, .decimal = decimal, .positional = positional};
            body.parse({blocks.begin() + k * count / pieces, blocks.begin() + (k + 1) * count / pieces}, piece,
                       k + 1 == pieces, control.part(double(k) / double(pieces), double(k + 1) / double(pieces)));
            take(std::move(piece));
        }
    };
}

/// NumPy and gnuplot put the names in a comment just above the data.
void takeNamesFromComment(const Dialect& dialect, Layout& layout) {
    if (layout.header || layout.firstData > 0 || dialect.comments.empty() || dialect.rows.empty())
        return;
    const TextRow& comment = dialect.comments.back();
    if (comment.line + 1 == dialect.rows[0].line && comment.cells.size() == layout.fields.size() &&
        std::ranges::none_of(comment.cells, [](const std::string& cell) { return parseNumber(cell).has_value(); }))
        for (std::size_t c = 0; c < comment.cells.size(); ++c)
            layout.fields[c].name = comment.cells[c];
}

/// R quotes text and leaves a missing value bare. So where numbers are bare, a quoted "NA" is a category.
void markQuotedNA(const File& file, const Dialect& dialect, Layout& layout) {
    const std::size_t first = dialect.rows[layout.firstData].offset;
    std::string buffer;
    const std::string_view text = file.read(first, dialect.rows.back().offset - first, buffer);
    if (text.find("\"NA\"") == std::string_view::npos)
        return;
    std::vector<std::size_t> columns;
    bool bareNumbers = false;
    FieldCursor cursor(text, dialect.character());
    for (std::size_t c = 0; !cursor.atEnd(); c = cursor.rowEnded() ? 0 : c + 1) {
        const bool quoted = *cursor.position() == '"';
        const std::string_view cell = cursor.takeText();
        bareNumbers |= !quoted && readSpelling(cell).valid();
        if (quoted && cell == "NA" && c < layout.fields.size() && !layout.valued[c])
            columns.push_back(c);
    }
    for (const std::size_t c : columns)
        layout.fields[c].keepsNA |= bareNumbers;
}

/// Where the data starts. Blank rows at its top are not among the rows that the layout was found from.
const TextRow& firstRowOf(const Dialect& dialect, const Layout& layout) {
    const TextRow& filled = dialect.rows[layout.firstData];
    const int above = layout.firstData > 0 ? dialect.rows[layout.firstData - 1].line : 0;
    const auto blank = std::ranges::upper_bound(dialect.blanks, above, {}, &TextRow::line);
    return layout.everyRow && blank != dialect.blanks.end() && blank->line < filled.line ? *blank : filled;
}

} // namespace

Table readDelimited(const File& source, const ReadRequest& request) {
    const File file = asUtf8(source, request.options.encoding);
    const Dialect dialect = findDialect(file, request);
    Layout layout = findLayout(dialect.rows, request);
    Table table{.source = file.name()};
    if (request.options.header != false) {
        takeNamesFromComment(dialect, layout);
        readOrangeHeader(dialect.rows, file.suffix() == "tab", layout);
    }
    if (!request.schema && layout.firstData < dialect.rows.size())
        markQuotedNA(file, dialect, layout);
    applyLayout(layout, dialect.rows, table);
    for (Field& field : table.fields)
        field.name = cleanText(field.name, file, dialect.rows[layout.header.value_or(0)].line);
    table.decimal = request.options.decimal ? request.options.decimal
                                            : findDecimalMark(file, dialect, layout.firstData, request.schema);
    table.record(&ReadOptions::separator, dialect.separator);
    table.record(&ReadOptions::decimal, table.decimal.value_or(DecimalMark::Point));
    table.record(&ReadOptions::encoding, request.options.encoding.empty() ? "UTF-8" : request.options.encoding);

    const std::vector<Block> blocks = cutIntoBlocks(file, firstRowOf(dialect, layout), dialect.character(),
                                                    table.columns(), request.control.part(0, 0.1));
    const Body body{file, dialect.character(), layout};
    if (shouldStream((double(blocks.back().firstRow) + blocks.back().rows) * table.columns() * sizeof(double)))
        offerPieces(body, blocks, table);
    else
        body.parse(blocks, table, true, request.control.part(0.1, 1));
    return table;
}

} // namespace hebb
