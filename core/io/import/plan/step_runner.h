#pragma once

#include "core/data/steps.h"
#include "core/io/import/plan/step_columns.h"

namespace hebb {

/// How many rows a step left out or changed, and how many of those it met or left with a missing value.
struct StepCounts {
    int rows = 0;
    int missing = 0;
};

/// Runs steps on a table, or on its pieces in turn.
class StepRunner {
public:
    /// A sample goes through the steps to settle how the columns are written, and loses no rows.
    enum class Part { Whole, Sample, Piece };

    explicit StepRunner(const ReadRequest& request);

    /// Makes the next table the first rows of the source again.
    void restart();
    void run(Table& table, Part part);
    /// Throws unless each row that a step names was there, and some row is left.
    void requireRows(const std::string& source) const;

    std::vector<DataStep> steps;
    size_t given = 0; ///< So many come from the request. The rest are the model's.
    std::vector<StepCounts> counts;
    Rows keptRows; ///< Their places in the source.
    int seenRows = 0;
    StepColumns columns;

private:
    [[nodiscard]] bool canRun(Table& table, const DataStep& step);
    [[nodiscard]] int columnOf(const Table& table, const DataStep& step, const std::string& name, size_t place) const;
    void requireValue(const Table& table, const DataStep& step, int column, const std::string& value,
                      size_t place) const;
    [[nodiscard]] std::vector<double> evaluate(Table& table, const DataStep& step, std::set<int>& sources);
    void runStep(Table& table, const DataStep& step, StepCounts& count);
    void chooseRows(Table& table, const DataStep& step, StepCounts& count);
    void compute(Table& table, const DataStep& step, StepCounts& count);
    void merge(Table& table, const DataStep& step, int column, StepCounts& count);

    const Schema* m_schema;
    bool m_test;     ///< The table is test data.
    bool m_forecast; ///< The rows that continue a series count as one more.
    Part m_part = Part::Whole;
    std::vector<bool> m_kept;
    std::map<std::string, std::string> m_lacking; ///< Columns that could not be made, and the column that they need.
};

} // namespace hebb
