#include "core/data/summary.h"

#include "core/data/column_sums.h"
#include "core/data/duplicates.h"
#include "core/data/sparse_rows.h"
#include "core/data/timeline.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr double none = std::numeric_limits<double>::quiet_NaN();

ColumnSummary summaryOf(const ColumnSums& sums, int rows) {
    if (sums.count == 0)
        return {rows, none, none, none, none};
    return {rows - int(sums.count), sums.least, sums.most, sums.mean(),
            std::sqrt(sums.variance() * sums.count / std::max(1.0, sums.count - 1))};
}

} // namespace

Summary summarise(const Dataset& data, const Control& control) {
    Summary summary;
    for (const ColumnSums& sums : columnSums(data, rowRange(0, data.rows()), control)) {
        const ColumnSummary& column = summary.inputs.emplace_back(summaryOf(sums, data.rows()));
        summary.missing += column.missing;
        summary.constantInputs += column.constant();
    }
    const int future = data.timeline ? data.timeline->futureRows : 0; // Their targets are unknown, and not missing.
    summary.rowsWithoutTarget = -future;
    for (int variable = data.columns(); variable < variableCount(data); ++variable) {
        ColumnSums sums;
        for (int row = 0; row < data.rows(); ++row)
            sums.add(variableValue(data, row, variable));
        summary.targets.push_back(summaryOf(sums, data.rows() - future));
    }
    summary.classCounts.resize(data.schema.classes.size());
    const Rows firsts = firstIdenticalRows(data);
    for (int row = 0; row < data.rows(); ++row) {
        summary.duplicateRows += firsts[row] != row && data.columns() > 0;
        if (!data.hasTarget(row))
            summary.rowsWithoutTarget += data.schema.task != Task::None;
        else if (data.schema.task == Task::Classification)
            ++summary.classCounts[data.labels[row]];
    }
    return summary;
}

int variableCount(const Dataset& data) {
    return data.columns() + int(data.schema.targets.size());
}

double variableValue(const Dataset& data, int row, int variable) {
    if (variable < data.columns())
        return data.value(row, variable);
    if (data.schema.task == Task::Regression)
        return actualTarget(data, row, variable - data.columns());
    return data.labels[row] < 0 ? none : data.labels[row];
}

std::vector<double> variableValues(const Dataset& data, int variable) {
    std::vector<double> values;
    values.reserve(data.rows());
    if (variable < data.columns() && !SparseRows::of(data))
        data.forBlocks(0, data.rows(), [&](const auto& block) {
            for (Index row = 0; row < block.rows(); ++row)
                values.push_back(block(row, variable));
        });
    else
        for (int row = 0; row < data.rows(); ++row)
            values.push_back(variableValue(data, row, variable));
    return values;
}

const std::string& variableName(const Dataset& data, int variable) {
    return variable < data.columns() ? data.schema.inputs[variable].name
                                     : data.schema.targets[variable - data.columns()];
}

const std::vector<std::string>& variableCategories(const Dataset& data, int variable) {
    return variable < data.columns() ? data.schema.inputs[variable].categories : data.schema.classes;
}

std::vector<bool> dateVariables(const Dataset& data) {
    std::vector<bool> dates(variableCount(data));
    const auto mark = [&](const std::string& name) {
        for (int variable = 0; variable < variableCount(data); ++variable)
            if (variableName(data, variable) == name)
                dates[variable] = true;
    };
    for (const SourceColumn& column : data.reading.columns)
        if (column.type == ColumnType::Date)
            mark(column.name);
    if (data.schema.reading) // Rows that were read for a model have its types.
        for (const ColumnReading& column : data.schema.reading->columns)
            if (column.date)
                mark(column.name);
    return dates;
}

ValueCounts countValues(const Dataset& data, const Summary& summary, int variable) {
    const ColumnSummary& column = summary.of(variable);
    const double range = column.most - column.least;
    if (!std::isfinite(range))
        return {};
    std::vector<double> values = variableValues(data, variable);
    std::erase_if(values, [](double value) { return std::isnan(value); });

    const double bins = std::clamp(std::ceil(2 * std::cbrt(double(values.size()))), 5.0, 64.0); // Rice's rule.
    ValueCounts result;
    if (const auto& categories = variableCategories(data, variable); !categories.empty()) {
        result = {-0.5, 1, std::vector<int>(categories.size())};
    } else if (!(range / bins > 0) ||
               std::ranges::all_of(values, [](double value) { return value == std::floor(value); })) {
        const double width = std::ceil((range + 1) / std::max(bins, 20.0));
        result = {column.least - 0.5, width, std::vector<int>(std::size_t(range / width) + 1)};
    } else {
        result = {column.least, range / bins, std::vector<int>(std::size_t(bins))};
    }
    for (const double value : values)
        ++result.counts[result.binOf(value)];
    return result;
}

MatrixF classMeans(const Dataset& data, int classes, const Control& control) {
    MatrixD sums = MatrixD::Zero(classes, data.columns());
    MatrixD counts = sums;
    auto labels = data.labels.begin();
    data.forBlocks(0, data.rows(), [&](const auto& values) {
        control.poll();
        for (Index row = 0; row < values.rows(); ++row) {
            const int label = *labels++;
            for (Index c = 0; label >= 0 && label < classes && c < values.cols(); ++c)
                if (const double value = values(row, c); !std::isnan(value)) {
                    sums(label, c) += value;
                    ++counts(label, c);
                }
        }
    });
    return sums.cwiseQuotient(counts.cwiseMax(1)).cast<float>();
}

} // namespace hebb
