#pragma once

#include "core/io/import/plan/plan.h"

namespace hebb {

/// Turns the cells of a plan's columns of numbers and dates into plain numbers, and blanks the codes for missing
/// values. The first table settles how each column is written, unless a schema does. Later pieces follow it.
class NumberReader {
public:
    NumberReader(const Plan& plan, ReadOptions options, const Schema* known);

    void convert(Table& table, const std::vector<ColumnCounts>& counts);

    /// What a schema stores of the columns.
    [[nodiscard]] std::vector<ColumnReading> columns() const;
    [[nodiscard]] const std::vector<Finding>& findings() const { return m_findings; }

private:
    [[nodiscard]] bool isUsed(int column) const;
    void findCodes(const Table& table, const std::vector<ColumnCounts>& counts);

    const Plan& m_plan;
    ReadOptions m_options;
    const Schema* m_known;
    bool m_settled = false;
    std::map<int, ColumnReading> m_columns; ///< Those that are not plain.
    std::vector<Finding> m_findings;
};

} // namespace hebb
