#include "core/io/import/plan/number_reader.h"

#include "core/io/import/plan/missing_codes.h"
#include "core/io/import/tables/number_column.h"

#include <algorithm>

namespace hebb {

NumberReader::NumberReader(const Plan& plan, ReadOptions options, const Schema* known)
    : m_plan(plan), m_options(std::move(options)), m_known(known), m_settled(known && known->reading) {
    if (!known || !known->reading)
        return;
    std::map<std::string, const ColumnReading*> byName;
    for (const ColumnReading& column : known->reading->columns)
        byName[column.name] = &column;
    for (int c = 0; c < std::ssize(plan.knownNames); ++c)
        if (const auto found = byName.find(plan.knownNames[c]); found != byName.end())
            m_columns[c] = *found->second;
    if (std::ranges::count(m_options.missing, "none") > 0)
        for (auto& [c, column] : m_columns)
            column.missingCodes.clear();
}

bool NumberReader::isUsed(int column) const {
    return m_plan.columns[column].role == ColumnRole::Input || m_plan.columns[column].role == ColumnRole::Target;
}

void NumberReader::convert(Table& table, const std::vector<ColumnCounts>& counts) {
    const bool training = m_known && m_known->reading;
    const ColumnReading plain;
    for (int c = 0; c < table.columns(); ++c) {
        if (!isUsed(c) || table.preparedColumn(c).computed)
            continue;
        const ColumnType type = m_plan.columns[c].type;
        const auto found = m_columns.find(c);
        const ColumnReading& before = found == m_columns.end() ? plain : found->second;
        ColumnReading now{.verbatim = table.fields[c].verbatim};
        if (type != ColumnType::Category && (counts[c].texts > 0 || (training && (before.date || before.unit == "%"))))
            now = convertToNumbers(table, c, m_options, {m_settled ? &before : nullptr, training});
        now.date = now.date || type == ColumnType::Date;
        if (!m_settled && now != plain)
            m_columns[c] = now;
    }
    if (!m_settled && !m_known && std::ranges::count(m_options.missing, "none") == 0)
        findCodes(table, counts);
    m_settled = true;
    for (const auto& [c, column] : m_columns)
        blankCodes(table, c, column.missingCodes);
}

void NumberReader::findCodes(const Table& table, const std::vector<ColumnCounts>& counts) {
    const auto isQuantity = [this](int c) {
        const SourceColumn& column = m_plan.columns[c];
        return isUsed(c) && column.type == ColumnType::Number && (!m_plan.image || column.role == ColumnRole::Target);
    };
    std::map<double, std::vector<std::string>> columnsOfCode;
    for (int c = 0; c < table.columns(); ++c) {
        const bool classes = m_plan.columns[c].role == ColumnRole::Target && m_plan.task == Task::Classification &&
                             counts[c].texts == 0 && !table.fields[c].type;
        if (!isQuantity(c) && !classes)
            continue;
        const PreparedColumn& prepared = table.preparedColumn(c);
        for (const double code : prepared.missingCodes ? *prepared.missingCodes : findMissingCodes(table, c, counts[c]))
            if (!classes || code <= -99 || code >= 999) { // Class 99 is usually "other".
                if (!prepared.computed)
                    m_columns[c].missingCodes.push_back(code);
                columnsOfCode[code].push_back(m_plan.columns[c].name);
            }
    }
    std::vector<std::string> undo = m_options.missing;
    undo.emplace_back("none");
    for (const auto& [code, names] : columnsOfCode) {
        // New rows may have the file's code in a column that had no gaps so far.
        for (int c = 0; c < table.columns() && std::abs(code) >= 99; ++c)
            if (isQuantity(c) && !table.preparedColumn(c).computed && counts[c].texts == 0 &&
                liesFarOutside(code, counts[c].least, counts[c].most))
                m_columns[c].missingCodes.push_back(code);
        m_findings.push_back({.kind = Finding::Kind::MissingCode,
                              .message = concat("In ", shortList(names), ", ", roundedNumber(code, 10),
                                                " lies far from the other values and is read as missing; ",
                                                mention("missing", "none"), " keeps it as a number."),
                              .columns = names,
                              .undo = {{"missing", joinList(undo, ",")}}});
    }
}

std::vector<ColumnReading> NumberReader::columns() const {
    std::vector<ColumnReading> result;
    result.reserve(m_columns.size());
    for (const auto& [c, column] : m_columns)
        result.emplace_back(column).name = m_plan.columns[c].name;
    return result;
}

} // namespace hebb
