#pragma once

#include "core/data/summary.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// A histogram of a variable, or a bar per category.
[[nodiscard]] ChartSpec distributionChart(const Dataset& data, const Summary& summary, int variable);

/// The rows in each class and, for images, the mean image of each; `means` is empty for a table.
[[nodiscard]] ChartSpec classChart(const Dataset& data, const Summary& summary, const MatrixF& means);

/// The share of the variance along each principal component, and their running total.
[[nodiscard]] ChartSpec screeChart(const std::vector<double>& shares);

/// One coordinate of a scatter's points.
struct Coordinate {
    Axis axis;
    std::vector<double> values;
};

/// A variable's values in some rows. Categories are spread a little, so that their points do not hide each other.
[[nodiscard]] Coordinate variableCoordinate(const Dataset& data, const Rows& rows, int variable);

/// Points coloured by class or target. If `selected` has a flag for each, the others are faint.
[[nodiscard]] ChartSpec scatterChart(const Dataset& data, const Rows& rows, const Coordinate& x, const Coordinate& y,
                                     const std::vector<bool>& selected);

} // namespace hebb
