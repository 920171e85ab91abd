#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"

namespace hebb {

/// The rows that a scatter draws: all, or a seeded sample of a large data set. They are in order.
[[nodiscard]] Rows plottedRows(const Dataset& data);

/// Rows along the principal components of the inputs as a network would get them.
struct Projection {
    MatrixF scores;             ///< A row per plotted row, a column per component.
    std::vector<double> shares; ///< Of the total variance, per component.
};

/// The components are those of the training rows among `rows`. Throws InputError if no input varies.
[[nodiscard]] Projection project(const Dataset& data, const Rows& rows, const Control& control);

} // namespace hebb
