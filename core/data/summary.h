#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"

namespace hebb {

/// Of the values that are present. All but `missing` are NaN if there are none.
struct ColumnSummary {
    int missing = 0;
    double least = 0;
    double most = 0;
    double mean = 0;
    double deviation = 0; ///< The sample standard deviation; 0 for a single value.

    [[nodiscard]] bool constant() const { return !(least < most); }
};

/// Statistics of all of a data set's rows, its test split included.
struct Summary {
    std::vector<ColumnSummary> inputs;
    std::vector<ColumnSummary> targets; ///< For classification, of the classes' indices.
    long long missing = 0;              ///< Input cells.
    int constantInputs = 0;
    int duplicateRows = 0; ///< Rows with the inputs of an earlier one.
    int rowsWithoutTarget = 0;
    std::vector<int> classCounts;

    /// Of an input or a target, numbered as variableValue takes them.
    [[nodiscard]] const ColumnSummary& of(int variable) const {
        return variable < std::ssize(inputs) ? inputs[variable] : targets[variable - inputs.size()];
    }
};

[[nodiscard]] Summary summarise(const Dataset& data, const Control& control = {});

/// The inputs and then the targets are a data set's variables. A class is a category.
[[nodiscard]] int variableCount(const Dataset& data);
[[nodiscard]] double variableValue(const Dataset& data, int row, int variable);
/// Those of all rows.
[[nodiscard]] std::vector<double> variableValues(const Dataset& data, int variable);
[[nodiscard]] const std::string& variableName(const Dataset& data, int variable);
/// Empty for a number.
[[nodiscard]] const std::vector<std::string>& variableCategories(const Dataset& data, int variable);
/// Whether a variable was read from dates.
[[nodiscard]] std::vector<bool> dateVariables(const Dataset& data);

/// Bin k holds the values from first + k width up to the next bin's start.
struct ValueCounts {
    double first = 0;
    double width = 1;
    std::vector<int> counts;

    [[nodiscard]] std::size_t binOf(double value) const {
        return std::min(std::size_t((value - first) / width), counts.size() - 1);
    }
};

/// Categories get a bin each, and whole numbers get bins that hold equally many of them.
[[nodiscard]] ValueCounts countValues(const Dataset& data, const Summary& summary, int variable);

/// The mean inputs of each of the first classes, a row each. Missing values do not count.
[[nodiscard]] MatrixF classMeans(const Dataset& data, int classes, const Control& control = {});

} // namespace hebb
