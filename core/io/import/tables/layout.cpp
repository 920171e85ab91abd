#include "core/io/import/tables/layout.h"

#include "core/io/files/names.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/header_names.h"

#include <algorithm>
#include <set>

namespace hebb {
namespace {

enum class Kind : char { Blank, Value, Word };

Kind kindOf(const std::string& text) {
    if (meansMissing(text) || meansNoNumber(text))
        return Kind::Blank;
    return parseNumber(text) || readSpelling(text).valid() ? Kind::Value : Kind::Word;
}

/// Tells data from what stands above it, by how well a row fits the columns as they are further down.
class RowJudge {
public:
    explicit RowJudge(const std::vector<TextRow>& rows) : m_rows(rows), m_width(usualWidth(rows)), m_units(m_width) {
        std::vector<int> balance(m_width);
        std::vector<int> filled;
        const std::size_t most = std::max<std::size_t>(5, 100'000 / m_width);
        for (std::size_t r = rows.size() / 2; r < rows.size() && filled.size() < most; ++r) {
            filled.push_back(rows[r].filled());
            for (std::size_t c = 0; c < std::min(m_width, rows[r].cells.size()); ++c) {
                const Kind kind = kindOf(rows[r].cells[c]);
                m_usedWidth = rows[r].cells[c].empty() ? m_usedWidth : std::max(m_usedWidth, c + 1);
                balance[c] += (kind == Kind::Value) - (kind == Kind::Word);
                if (kind == Kind::Value && hasUnit(rows[r].cells[c]))
                    m_units[c] = true;
            }
        }
        std::ranges::sort(filled);
        m_usualFilled = filled[filled.size() / 2];
        for (const int votes : balance)
            m_valued.push_back(votes > 0);
        m_anyValued = std::ranges::any_of(balance, [](int votes) { return votes > 0; });
    }

    [[nodiscard]] std::size_t width() const { return m_width; }
    [[nodiscard]] const std::vector<bool>& valued() const { return m_valued; }
    [[nodiscard]] bool anyValued() const { return m_anyValued; }

    /// How many cells of this kind the row has in columns of numbers. Among plain numbers, "400nm" is a word.
    [[nodiscard]] int count(std::size_t r, Kind kind) const {
        int found = 0;
        for (std::size_t c = 0; c < std::min(m_width, m_rows[r].cells.size()); ++c) {
            const std::string& cell = m_rows[r].cells[c];
            found += m_valued[c] && (!m_units[c] && hasUnit(cell) ? Kind::Word : kindOf(cell)) == kind;
        }
        return found;
    }
    /// Whether a word of the row comes again in its column, as categories do and names do not.
    [[nodiscard]] bool recurs(std::size_t r) const {
        const std::vector<std::string>& cells = m_rows[r].cells;
        for (std::size_t c = 0; c < std::min(m_width, cells.size()); ++c) {
            if (m_valued[c] || kindOf(cells[c]) != Kind::Word)
                continue;
            for (std::size_t later = r + 1; later < m_rows.size(); ++later)
                if (const auto& other = m_rows[later].cells; c < other.size() && other[c] == cells[c] && other != cells)
                    return true;
        }
        return false;
    }
    [[nodiscard]] bool isSurelyData(std::size_t r) const {
        return m_rows[r].cells.size() >= m_width && 3 * m_rows[r].filled() > 2 * m_usualFilled &&
               (m_anyValued ? count(r, Kind::Word) == 0 && count(r, Kind::Value) > 0 : recurs(r));
    }
    [[nodiscard]] bool mayBeHeader(std::size_t r) const {
        const bool wide = m_rows[r].cells.size() + 1 >= m_usedWidth && 2 * m_rows[r].filled() >= m_usualFilled;
        const int words = count(r, Kind::Word);
        const int values = count(r, Kind::Value);
        // Names such as years leave a header with few words, but so does a dirty cell in a row of data.
        return wide && (!m_anyValued || words > 0) && ((words > 1 && values == 0) || !recurs(r));
    }
    [[nodiscard]] bool mayBeUnits(std::size_t r) const {
        // A dash is the unit of a pure number, and dashes underline a header.
        const bool dash = std::ranges::any_of(m_rows[r].cells, [](const std::string& cell) {
            return !cell.empty() && cell.find_first_not_of("-=:") == std::string::npos;
        });
        return m_anyValued && count(r, Kind::Value) == 0 && (dash || count(r, Kind::Word) > 0) && !recurs(r);
    }
    /// Whether the row is a line of dashes, has units in brackets, or has only gaps and marks as short as "mg/l".
    [[nodiscard]] bool isSurelyUnits(std::size_t r) const {
        const std::vector<std::string>& cells = m_rows[r].cells;
        const auto isMarked = [](const std::string& cell) {
            return cell.starts_with('[') || cell.starts_with('(') || cell.find("---") != std::string::npos;
        };
        bool onlyShortMarks = m_rows[r].filled() < std::ssize(cells);
        for (std::size_t c = 0; c < std::min(m_width, cells.size()); ++c)
            onlyShortMarks &= m_valued[c] ? cells[c].size() <= 4 : cells[c].empty() || cells[c] == "-";
        return onlyShortMarks || std::ranges::any_of(cells, isMarked);
    }
    /// Whether the row's numbers are names, such as 0, 1, 2, years or wavelengths: they are in order, and the numbers
    /// of the rows below are not.
    [[nodiscard]] bool hasNumbersAsNames(std::size_t r) const {
        const Sequence own = sequenceOf(r);
        if (own == Sequence::None || r + 1 >= m_rows.size() || recurs(r))
            return false;
        constexpr std::size_t rowsToCompare = 5;
        for (std::size_t below = r + 1; below < std::min(m_rows.size(), r + 1 + rowsToCompare); ++below)
            if (sequenceOf(below) >= own)
                return false;
        return true;
    }

private:
    enum class Sequence : char { None, Ordered, EvenSteps };

    [[nodiscard]] Sequence sequenceOf(std::size_t r) const {
        std::vector<double> numbers;
        for (std::string cell : m_rows[r].cells) {
            std::ranges::replace(cell, ',', '.');
            if (const auto number = parseNumber(cell))
                numbers.push_back(*number);
        }
        if (numbers.size() < 3)
            return Sequence::None;
        const double step = numbers[1] - numbers[0];
        bool even = true;
        for (std::size_t k = 1; k < numbers.size(); ++k) {
            if (!((numbers[k] - numbers[k - 1]) * step > 0))
                return Sequence::None;
            even &= std::abs(numbers[k] - numbers[k - 1] - step) <= 1e-6 * std::abs(step);
        }
        // Ten numbers are in order by chance once in two million rows. Fewer must look like indices, years or bands.
        const bool many = numbers.size() >= 10;
        const bool telling =
            (step == 1 && (numbers[0] == 0 || numbers[0] > 1000)) || (numbers.size() > 3 && numbers[0] >= 100);
        return even && (many || telling) ? Sequence::EvenSteps : many ? Sequence::Ordered : Sequence::None;
    }

    static bool hasUnit(const std::string& cell) {
        if (parseNumber(cell))
            return false;
        const Spelling spelling = readSpelling(cell);
        return spelling.valid() && !spelling.unit.empty();
    }

    const std::vector<TextRow>& m_rows;
    std::size_t m_width;
    std::size_t m_usedWidth = 0; ///< Without the empty fields at the end of every row.
    std::vector<bool> m_units;
    std::vector<bool> m_valued;
    bool m_anyValued = false;
    int m_usualFilled = 0;
};

constexpr std::size_t mostRowsAbove = 60;

/// The row with most of the schema's names, if one has any that could not be data.
std::optional<std::size_t> rowOfKnownNames(const std::vector<TextRow>& rows, const Schema& schema) {
    std::set<std::string> names;
    for (const std::string& name : schema.fileColumns)
        names.insert(folded(name));
    std::optional<std::size_t> best;
    std::size_t bestCount = 0;
    for (std::size_t r = 0; r < std::min(rows.size(), mostRowsAbove) && bestCount < names.size(); ++r) {
        std::set<std::string> found;
        for (const std::string& cell : rows[r].cells)
            if (std::string name = folded(cell); names.contains(name))
                found.insert(std::move(name));
        const bool telling = found.size() >= std::max<std::size_t>(3, schema.inputs.size()) ||
                             std::ranges::any_of(found, [](const std::string& name) { return !parseNumber(name); });
        if (telling && found.size() > bestCount &&
            2 * found.size() >= std::min(schema.inputs.size(), rows[r].cells.size())) {
            best = r;
            bestCount = found.size();
        }
    }
    return best;
}

/// Of the rows that may be the header, the one with most distinct names. Group names and units have fewer.
std::optional<std::size_t> likeliestHeader(const std::vector<TextRow>& rows, const RowJudge& judge, std::size_t end) {
    std::optional<std::size_t> best;
    std::size_t bestCount = 0;
    for (std::size_t r = 0; r < end; ++r) {
        if (!judge.mayBeHeader(r))
            continue;
        std::set<std::string_view> names(rows[r].cells.begin(), rows[r].cells.end());
        names.erase("");
        const bool afterGap =
            best && rows[r].line - rows[*best].line > int(r - *best) && rows[r].line > rows[r - 1].line + 1;
        if (names.size() > bestCount || (names.size() == bestCount && afterGap && judge.anyValued())) {
            best = r;
            bestCount = names.size();
        }
    }
    return best;
}

/// Joins the header to the row above or below it, if the two make up its names. Returns the names.
std::vector<std::string> takeNames(const std::vector<TextRow>& rows, const RowJudge& judge, std::size_t header,
                                   std::size_t sure, Layout& layout) {
    layout.firstData = header + 1;
    if (header + 1 < sure && judge.mayBeHeader(header + 1) && judge.anyValued())
        if (auto names = joinedNames(rows[header], rows[header + 1])) {
            ++layout.firstData;
            layout.headerRows = 2;
            return *names;
        }
    if (header > 0 && rows[header - 1].line + 1 == rows[header].line && rows[header - 1].filled() > 1)
        if (auto names = joinedNames(rows[header - 1], rows[header])) {
            layout.header = header - 1;
            layout.headerRows = 2;
            return *names;
        }
    return rows[header].cells;
}

} // namespace

int TextRow::filled() const {
    return int(std::ranges::count_if(cells, [](const std::string& cell) { return !cell.empty(); }));
}

std::size_t usualWidth(const std::vector<TextRow>& rows) {
    std::map<std::size_t, int> counts;
    for (std::size_t r = rows.size() > 8 ? rows.size() / 2 : 0; r < rows.size(); ++r)
        counts[rows[r].cells.size()] += 2 * r >= rows.size() ? 3 : 2;
    return counts.empty() ? 1 : std::max_element(counts.rbegin(), counts.rend(), [](const auto& a, const auto& b) {
                                    return a.second < b.second;
                                })->first;
}

Layout findLayout(const std::vector<TextRow>& rows, const ReadRequest& request) {
    if (rows.empty())
        return {};
    const ReadOptions& options = request.options;
    const RowJudge judge(rows);
    const std::size_t end = std::min(rows.size(), mostRowsAbove);
    std::size_t sure = 0;
    while (sure < end && !judge.isSurelyData(sure))
        ++sure;

    Layout layout{.schema = request.schema, .everyRow = request.everyRow};
    if (options.header != false) {
        if (request.schema)
            layout.header = rowOfKnownNames(rows, *request.schema);
        if (!layout.header && (judge.anyValued() || !request.schema))
            layout.header = likeliestHeader(rows, judge, sure);
        if (!layout.header && sure < rows.size() && judge.hasNumbersAsNames(sure))
            layout.header = sure;
    }
    if (!layout.header) {
        std::size_t first = sure == end ? 0 : sure;
        while (first > 0 && rows[first - 1].cells.size() >= judge.width() &&
               (options.header == false || judge.count(first - 1, Kind::Value) > 0 || rows[first - 1].filled() > 1 ||
                judge.recurs(first - 1)))
            --first;
        // A short row of numbers above the table is a ragged row, not a title.
        while (first > 0 &&
               std::ranges::none_of(rows[first - 1].cells, [](const auto& cell) { return kindOf(cell) == Kind::Word; }))
            --first;
        layout.firstData = options.skipRows ? 0 : first;
        if (options.header == true)
            layout.header = layout.firstData;
    } else if (options.skipRows) {
        layout.header = 0;
    }
    if (layout.header) {
        std::vector<std::string> names = takeNames(rows, judge, *layout.header, sure, layout);
        // A new row that has only words for its numbers is still a row, unless the training file had units there.
        const bool unitsExpected =
            !request.everyRow || !request.schema || !request.schema->reading || request.schema->reading->unitRows;
        for (int units = 0; units < 2 && layout.firstData < sure && sure < end && judge.mayBeUnits(layout.firstData) &&
                            (unitsExpected || judge.isSurelyUnits(layout.firstData));
             ++units)
            ++layout.firstData;
        layout.fields =
            namedFields(std::move(names), judge.width(), std::span(rows).subspan(layout.firstData), request.schema);
    } else {
        layout.fields.resize(judge.width());
    }
    markTextFields(layout.fields, std::span(rows).subspan(layout.firstData), request);
    layout.valued = judge.valued();
    layout.valued.resize(layout.fields.size());
    return layout;
}

bool isMissingText(const Field& field, std::string_view text) {
    return field.verbatim ? text.empty() || text == "?" : meansMissing(text) && !(field.keepsNA && text == "NA");
}

void applyLayout(const Layout& layout, const std::vector<TextRow>& rows, Table& table) {
    if (layout.firstData >= rows.size())
        throw InputError(table.source +
                         (rows.empty() ? ": holds no data." : ": has column names but no rows of data."));
    table.fields = layout.fields;
    table.positional = std::ranges::all_of(table.fields, [](const Field& field) { return field.name.empty(); });
    const std::size_t top = layout.header.value_or(layout.firstData);
    table.record(&ReadOptions::header, !table.positional);
    table.record(&ReadOptions::skipRows, rows[top].line - 1);
    if (top > 0)
        table.notes.push_back(concat("Skipped ", counted(rows[top].line - 1, "line"), " above the table."));
    table.unitRows = top + layout.headerRows < layout.firstData;
    for (std::size_t r = top + layout.headerRows; r < layout.firstData; ++r)
        table.notes.push_back(
            concat("Skipped line ", rows[r].line, ", which has words where the numbers are, as a row of units does."));
}

} // namespace hebb
