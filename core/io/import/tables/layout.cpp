#include "core/io/import/tables/layout.h"

#include "core/io/files/names.h"
#include "core/io/import/tables/cell_text.h"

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
        const bool wide = m_rows[r].cells.size() + 1 >= m_width && 2 * m_rows[r].filled() >= m_usualFilled;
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
    /// Whether the row's numbers count up by one, as default column names and years do.
    [[nodiscard]] bool countsUp(std::size_t r) const {
        std::vector<double> numbers;
        for (const std::string& cell : m_rows[r].cells)
            if (const auto number = parseNumber(cell))
                numbers.push_back(*number);
        return numbers.size() >= 3 && (numbers[0] == 0 || numbers[0] > 1000 || numbers.size() > 9) &&
               std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) == numbers.end() &&
               !recurs(r);
    }

private:
    static bool hasUnit(const std::string& cell) {
        if (parseNumber(cell))
            return false;
        const Spelling spelling = readSpelling(cell);
        return spelling.valid() && !spelling.unit.empty();
    }

    const std::vector<TextRow>& m_rows;
    std::size_t m_width;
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

std::vector<Field> namedFields(std::vector<std::string> names, std::size_t width, const std::vector<TextRow>& rows,
                               std::size_t firstData) {
    const auto emptyBelow = [&](std::size_t c) {
        return std::all_of(rows.begin() + std::ptrdiff_t(firstData), rows.end(),
                           [c](const TextRow& row) { return c >= row.cells.size() || row.cells[c].empty(); });
    };
    if (names.size() + 1 == width && !emptyBelow(width - 1))
        names.insert(names.begin(), ""); // As R writes row names: the first column has no name.
    names.resize(std::max(names.size(), width));
    while (names.size() > 1 && names.back().empty() && emptyBelow(names.size() - 1))
        names.pop_back();
    std::vector<Field> fields;
    fields.reserve(names.size());
    for (std::string& name : names)
        fields.push_back({.name = std::move(name)});
    return fields;
}

bool isTotalsRow(const Table& table, int row) {
    for (int c = 0; c < table.columns(); ++c) {
        const double cell = table.cells(row, c);
        if (isMissing(cell))
            continue;
        if (!isText(cell))
            return false;
        std::string_view word = table.texts.text(cell);
        word.remove_suffix(word.ends_with(':'));
        const auto same = [cell](double other) { return isText(other) && textIndex(other) == textIndex(cell); };
        return isOneOf(word, {"total", "totals", "grand total", "subtotal", "sum", "average", "mean"}) &&
               std::ranges::none_of(table.cells.col(c).head(row), same);
    }
    return false;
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

    Layout layout;
    if (options.header != false) {
        if (request.schema)
            layout.header = rowOfKnownNames(rows, *request.schema);
        if (!layout.header && (judge.anyValued() || !request.schema))
            layout.header = likeliestHeader(rows, judge, sure);
        if (!layout.header && sure + 1 < rows.size() && judge.countsUp(sure) && !judge.countsUp(sure + 1))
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
        layout.firstData = *layout.header + 1;
        for (int units = 0; units < 2 && layout.firstData < sure && sure < end && judge.mayBeUnits(layout.firstData);
             ++units)
            ++layout.firstData;
        layout.fields = namedFields(rows[*layout.header].cells, judge.width(), rows, layout.firstData);
    } else {
        layout.fields.resize(judge.width());
    }
    layout.valued = judge.valued();
    layout.valued.resize(layout.fields.size());
    return layout;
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
    for (std::size_t r = top + 1; r < layout.firstData; ++r)
        table.notes.push_back(
            concat("Skipped line ", rows[r].line, ", which has words where the numbers are, as a row of units does."));
}

void dropRepeatedHeaders(Table& table) {
    const auto isHeader = [&table](int row) {
        for (int c = 0; c < table.columns(); ++c)
            if (const double cell = table.cells(row, c);
                isText(cell) ? table.texts.text(cell) != table.fields[c].name : !table.fields[c].name.empty())
                return false;
        return !table.positional;
    };
    const int before = table.rows();
    table.keepRows([&isHeader](int row) { return !isHeader(row); });
    if (table.rows() < before)
        table.notes.push_back(concat("Skipped ", counted(before - table.rows(), "repeat"), " of the header."));
}

void dropRowsBelow(Table& table) {
    const auto isRemark = [&table](int row) {
        const auto cells = table.cells.row(row);
        return cells.size() > 2 && isText(cells[0]) && std::ranges::all_of(cells.tail(cells.size() - 1), isMissing);
    };
    int end = table.rows();
    for (int row = end - 1; row > 0 && isRemark(row); --row)
        if (table.lines[row] > table.lines[row - 1] + 1)
            end = row;
    if (end < table.rows())
        table.notes.push_back(concat("Skipped the remarks below the table, from ", table.place(end), "."));
    for (int totals = 0; totals < 3 && end > 1 && isTotalsRow(table, end - 1); ++totals)
        table.notes.push_back(concat("Skipped ", table.place(--end), ", which holds totals."));
    if (end < table.rows())
        table.keepRows([end](int row) { return row < end; });
}

} // namespace hebb
