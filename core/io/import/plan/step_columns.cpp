#include "core/io/import/plan/step_columns.h"

#include "core/base/error.h"
#include "core/io/files/names.h"
#include "core/io/import/plan/missing_codes.h"
#include "core/io/import/tables/cell_text.h"
#include "core/io/import/tables/number_column.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace hebb {
namespace {

template <class Named>
int placeOf(const std::vector<Named>& list, const std::string& name) {
    auto found = std::ranges::find(list, name, &Named::name);
    if (found == list.end())
        found = std::ranges::find(list, folded(name), [](const Named& each) { return folded(each.name); });
    return found == list.end() ? -1 : int(found - list.begin());
}

const std::string& fileNameOf(const Table& table, int column) {
    const std::string& former = table.preparedColumn(column).fileName;
    return former.empty() ? table.fields[column].name : former;
}

/// A function of the text of each cell, computed once for each different one. It is NaN for a missing cell.
std::vector<double> ofEachText(const Table& table, int column,
                               const std::function<double(const std::string&)>& function) {
    std::unordered_map<std::uint64_t, double> known;
    std::vector<double> results(table.rows(), missingCell);
    for (int row = 0; row < table.rows(); ++row)
        if (const double cell = table.cells(row, column); !isMissing(cell)) {
            const auto [entry, isNew] = known.try_emplace(std::bit_cast<std::uint64_t>(cell));
            results[row] = entry->second = isNew ? function(table.texts.spell(cell)) : entry->second;
        }
    return results;
}

} // namespace

int columnNamed(const Table& table, const std::string& name) {
    return placeOf(table.fields, name);
}

StepColumns::StepColumns(const ReadRequest& request) : m_options(request.options), m_schema(request.schema) {}

const ColumnReading* StepColumns::knownReading(const Table& table, int column) const {
    if (const auto found = m_found.find(column); found != m_found.end())
        return &found->second;
    if (m_schema && m_schema->reading)
        for (const auto* readings : {&m_schema->reading->stepColumns, &m_schema->reading->columns})
            if (const int place = placeOf(*readings, fileNameOf(table, column)); place >= 0)
                return &(*readings)[place];
    return nullptr;
}

ColumnType StepColumns::type(const Table& table, int column) const {
    if (const std::optional<ColumnType> declared = table.fields[column].type)
        return *declared;
    if (table.fields[column].verbatim)
        return ColumnType::Category;
    if (table.preparedColumn(column).computed || knownReading(table, column))
        return ColumnType::Number;
    return column < std::ssize(m_counts) ? guessType(table, column, m_counts[column]) : ColumnType::Category;
}

std::vector<double> StepColumns::numbers(Table& table, int column) {
    auto cells = table.cells.col(column);
    const Eigen::VectorXd written = cells;
    const bool computed = table.preparedColumn(column).computed;
    const ColumnReading* known = computed ? nullptr : knownReading(table, column);
    const bool ofModel = known && m_schema;
    ColumnReading reading;
    if (std::any_of(cells.begin(), cells.end(), isText) || (ofModel && (known->date || known->unit == "%")))
        reading = convertToNumbers(table, column, m_options, {known, ofModel});
    const bool withCodes = std::ranges::count(m_options.missing, "none") == 0;
    if (!known && !computed && !m_schema) {
        reading.name = fileNameOf(table, column);
        reading.date = reading.date || table.fields[column].type == ColumnType::Date;
        if (withCodes && !reading.date && !table.image && !table.fields[column].verbatim)
            reading.missingCodes = findMissingCodes(table, column, m_counts[column]);
        known = &(m_found[column] = std::move(reading));
    }
    if (known && withCodes) {
        blankCodes(table, column, known->missingCodes);
        table.prepared[column].missingCodes = known->missingCodes;
    }
    std::vector<double> result(cells.begin(), cells.end());
    cells = written;
    return result;
}

std::vector<double> StepColumns::matches(const Table& table, int column, const std::vector<std::string>& wanted) {
    const bool verbatim = table.fields[column].verbatim;
    const auto keyOf = [verbatim](const std::string& text) { return verbatim ? text : looseKey(text); };
    std::set<std::string> keys;
    for (const std::string& text : wanted)
        keys.insert(keyOf(text));
    return ofEachText(table, column, [&](const std::string& text) { return double(keys.contains(keyOf(text))); });
}

std::vector<double> StepColumns::values(Table& table, int column, const Expression::Input& input) {
    using Input = Expression::Input;
    if (input.use == Input::Number)
        return numbers(table, column);
    if (input.use == Input::Presence) {
        if (const ColumnType kind = type(table, column); kind == ColumnType::Number || kind == ColumnType::Date)
            return numbers(table, column);
        std::vector<double> cells(table.cells.col(column).begin(), table.cells.col(column).end());
        std::ranges::replace_if(cells, isText, 0);
        return cells;
    }
    // The text alone decides how it is compared, so that new rows are compared in the same way.
    const Spelling spelling = readSpelling(input.text);
    if (spelling.valid() && (spelling.date || (input.use == Input::Order && spelling.unit.empty()))) {
        if (spelling.date && spelling.ambiguous())
            throw InputError(concat(inQuotes(input.text), " can be read in two ways. Write a date as 2024-01-31."));
        const double other = spelling.values[0] ? *spelling.values[0] : *spelling.values[1];
        std::vector<double> order = numbers(table, column);
        for (double& value : order)
            value = std::isnan(value) ? value : (value > other) - (value < other);
        return order;
    }
    if (input.use == Input::Order)
        return ofEachText(table, column, [&input](const std::string& text) {
            return double(labelLess(input.text, text) - labelLess(text, input.text));
        });
    std::vector<double> differences = matches(table, column, {input.text});
    for (double& match : differences)
        match = 1 - match;
    return differences;
}

void StepColumns::store(StoredReading& reading) const {
    // New rows may have the file's code in a column that had no gaps so far.
    std::set<double> codes;
    for (const ColumnReading& column : reading.columns)
        codes.insert(column.missingCodes.begin(), column.missingCodes.end());
    for (const auto& [c, found] : m_found)
        codes.insert(found.missingCodes.begin(), found.missingCodes.end());
    for (const auto& [c, found] : m_found) {
        const ColumnCounts& range = m_counts[c];
        ColumnReading& column = reading.stepColumns.emplace_back(found);
        for (const double code : codes)
            if (std::abs(code) >= 99 && range.texts == 0 && liesFarOutside(code, range.least, range.most))
                column.missingCodes.push_back(code);
    }
}

} // namespace hebb
