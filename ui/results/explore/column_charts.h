#pragma once

#include "ui/results/explore/row_chart.h"

// Charts of one or two variables, in which rows can be selected.
namespace hebb {

/// A histogram, or a bar per category.
[[nodiscard]] RowChartPointer distributionChart(const Survey& survey, int variable);

/// Past the data's own variables come the principal components of its inputs.
[[nodiscard]] RowChartPointer scatterChart(const Survey& survey, int x, int y, const Control& control = {});

/// An input against the first target: box plots if just one of them has categories, and otherwise points.
[[nodiscard]] RowChartPointer targetChart(const Survey& survey, int input);

/// A variable against the first column of dates or, if there is none, the order of the rows.
[[nodiscard]] RowChartPointer timeChart(const Survey& survey, int variable);
/// That column.
[[nodiscard]] std::optional<int> timeVariable(const Survey& survey);

/// Where the gaps are, along the rows, in the columns that have most.
[[nodiscard]] RowChartPointer missingChart(const Survey& survey);

} // namespace hebb
