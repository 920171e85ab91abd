#include "core/io/import/tables/dialect.h"

#include "core/io/files/names.h"
#include "core/io/files/text_file.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/field_cursor.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr std::size_t mostSampleRows = 600;

/// The top of a file: enough whole lines to judge it by, however long they are.
std::string sampleOf(const File& file) {
    for (std::size_t size = 1 << 17;; size *= 4) {
        std::string text = file.head(size);
        if (text.size() == file.size())
            return text;
        if (std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')) >= (size < (1 << 22) ? 20 : 3))
            return text.erase(text.find_last_of("\r\n") + 1);
        if (size >= 1 << 26)
            file.fail("has lines of over ", byteCount(double(size) / 3), ", so it is not a table.");
    }
}

TextRow takeRow(FieldCursor& cursor, std::size_t offset) {
    TextRow row{.line = cursor.line(), .offset = offset};
    do
        row.cells.emplace_back(cursor.takeText());
    while (!cursor.rowEnded() && row.cells.size() <= mostColumns);
    return row;
}

Dialect split(std::string_view sample, std::size_t start, int line, Separator separator, std::size_t most) {
    Dialect dialect{.separator = separator};
    FieldCursor cursor(sample.substr(start), dialect.character(), line);
    while (!cursor.atEnd() && dialect.rows.size() < most) {
        const std::size_t offset = cursor.position() - sample.data();
        const std::string_view rest = sample.substr(offset);
        const std::size_t marker = std::min(rest.find_first_not_of("#%/"), rest.size());
        const bool spaced =
            marker == rest.size() || std::string_view(" \r\n").find(rest[marker]) != std::string_view::npos;
        if (rest.starts_with("```") || (startsAsComment(rest) && spaced)) {
            const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
            FieldCursor inside(rest.substr(marker, end - marker), dialect.character(), cursor.line());
            if (dialect.rows.empty() && marker > 0)
                dialect.comments = {takeRow(inside, offset)};
            const std::size_t next = end + (rest.substr(end).starts_with("\r\n") ? 2 : end < rest.size());
            cursor = FieldCursor(rest.substr(next), dialect.character(), cursor.line() + 1);
        } else if (TextRow row = takeRow(cursor, offset); row.filled() > 0) {
            dialect.rows.push_back(std::move(row));
        } else if (dialect.blanks.size() < most) {
            dialect.blanks.push_back(std::move(row));
        }
    }
    return dialect;
}

/// The right separator gives rows of one width, whose cells are numbers rather than scraps of several.
double plausibility(const Dialect& dialect) {
    const std::size_t width = usualWidth(dialect.rows);
    double regular = 0;
    double numbers = 0;
    double cells = 0;
    for (const TextRow& row : dialect.rows) {
        if (row.cells.size() != width)
            continue;
        ++regular;
        for (std::size_t c = 0; c < std::min<std::size_t>(width, 30); ++c, ++cells)
            numbers += meansMissing(row.cells[c]) || parseNumber(row.cells[c]) || readSpelling(row.cells[c]).valid();
    }
    const bool spaces = dialect.separator == Separator::Space;
    // Words in a single column are not fields, and neither is a decimal comma under a single name.
    const bool loneName = !dialect.rows.empty() && dialect.rows[0].cells.size() == 1 && spaces && 2 * numbers < cells;
    const bool oneColumn = std::ranges::none_of(dialect.rows, [](const TextRow& row) { return row.filled() > 1; });
    if (width < 2 || oneColumn || loneName || regular < (spaces ? 0.5 : 0.3) * double(dialect.rows.size()))
        return 0;
    const double handicap = spaces ? 0.3 : dialect.separator == Separator::Comma ? 0.01 : 0;
    return 2 * regular / double(dialect.rows.size()) + numbers / cells - handicap;
}

/// New rows for a model of one input may be a single column, whose commas and spaces are then no separators. Returns a
/// separator that leaves them whole, if they stand under the input's name or are values as the training file had them.
std::optional<Separator> separatorOfOneColumn(std::string_view sample, std::size_t start, int line,
                                              const Schema& schema) {
    const ReadOptions training = storedOptions(&schema);
    const Column& input = schema.inputs[0];
    const auto isValue = [&](const TextRow& row) {
        const std::string& cell = row.cells[0];
        const Spelling spelling = readSpelling(cell);
        return spelling.date || meansMissing(cell) || std::ranges::count(input.categories, cell) > 0 ||
               (training.decimal == DecimalMark::Comma && spelling.values[int(DecimalMark::Comma)]);
    };
    const std::vector<TextRow> rows = split(sample, start, line, Separator::Semicolon, mostSampleRows).rows;
    if (rows.empty() || std::ranges::any_of(rows, [](const TextRow& row) { return row.cells.size() > 1; }))
        return std::nullopt;
    const bool named = folded(rows[0].cells[0]) == folded(input.name);
    return named || std::ranges::all_of(rows, isValue) ? std::optional(Separator::Semicolon) : std::nullopt;
}

} // namespace

bool startsAsComment(std::string_view text) {
    return text.starts_with('#') || text.starts_with('%') || text.starts_with("//") || text.starts_with("```");
}

Dialect findDialect(const File& file, const ReadRequest& request) {
    const ReadOptions& options = request.options;
    const std::string sample = sampleOf(file);
    const auto isBinary = [](unsigned char c) { return c < '\t' || (c > '\r' && c < 26); };
    if (const std::string_view top = std::string_view(sample).substr(0, 4096);
        std::ranges::count_if(top, isBinary) > std::ptrdiff_t(2 + top.size() / 20))
        file.fail("is neither text nor in a known format. If it is UTF-16 text, say so: ",
                  mention("encoding", "UTF-16LE"), ".");

    std::size_t start = markLength(file);
    int line = 1;
    const auto skipLine = [&] {
        start = std::min(sample.find_first_of("\r\n", start), sample.size());
        start += sample.compare(start, 2, "\r\n") == 0 ? 2 : start < sample.size();
        ++line;
    };
    std::optional<Separator> separator = options.separator;
    if (const std::string_view top = std::string_view(sample).substr(start, 5);
        top.size() == 5 && top.starts_with("sep=")) {
        if (const auto found = std::string_view(",;\t |").find(top[4]); found != std::string_view::npos && !separator)
            separator = Separator(found);
        skipLine();
    }
    while (line <= options.skipRows.value_or(0))
        skipLine();

    if (!separator && request.schema && request.schema->inputs.size() == 1)
        separator = separatorOfOneColumn(sample, start, line, *request.schema);
    if (!separator) {
        double best = 0;
        for (const Separator candidate :
             {Separator::Comma, Separator::Semicolon, Separator::Tab, Separator::Pipe, Separator::Space})
            if (const double score = plausibility(split(sample, start, line, candidate, 150)); score > best) {
                best = score;
                separator = candidate;
            }
    }
    Dialect dialect = split(sample, start, line, separator.value_or(Separator::Comma), mostSampleRows);
    for (TextRow& row : dialect.rows)
        for (std::string& cell : row.cells)
            if (std::optional<std::string> clean = cleanText(cell))
                cell = std::move(*clean);
    return dialect;
}

std::optional<DecimalMark> findDecimalMark(const File& file, const Dialect& dialect, std::size_t first,
                                           const Schema* schema) {
    constexpr int enough = 200;
    ConventionVote vote;
    std::optional<std::pair<int, std::string>> doubtful;
    for (std::size_t r = first; r < dialect.rows.size() && vote.votes[0] + vote.votes[1] < enough; ++r)
        for (const std::string& cell : dialect.rows[r].cells) {
            const Spelling spelling = cell.find_first_of(".,") == std::string::npos ? Spelling() : readSpelling(cell);
            if (spelling.date)
                continue;
            vote.add(spelling);
            if (spelling.ambiguous() && !doubtful)
                doubtful = {dialect.rows[r].line, cell};
        }
    if (const auto winner = vote.winner<DecimalMark>())
        return winner;
    // A file with another separator may come from another country, so its thousands separators are not taken on trust.
    if (const ReadOptions training = storedOptions(schema);
        training.decimal && (training.separator == dialect.separator || usualWidth(dialect.rows) == 1 ||
                             (doubtful && doubtful->second.find(".,"[int(*training.decimal)]) != std::string::npos)))
        return training.decimal;
    if (dialect.separator == Separator::Comma) // Where the comma is the decimal mark, fields are not separated by it.
        return DecimalMark::Point;
    if (doubtful && dialect.separator == Separator::Semicolon)
        file.failAt(doubtful->first, inQuotes(doubtful->second),
                    " may have a decimal mark or a thousands separator. Say which with ", mention("decimal", "point"),
                    " or ", mention("decimal", "comma"), ".");
    return std::nullopt;
}

} // namespace hebb
