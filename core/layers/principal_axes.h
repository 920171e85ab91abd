#pragma once

#include "core/data/row_source.h"

namespace hebb {

/// The true principal components, which Hebbian learning is compared with.
struct PrincipalAxes {
    MatrixF axes;      ///< Unit rows, largest variance first. No more than the data's rank.
    VectorD variances; ///< Along each.
    double totalVariance = 0;
    Index rows = 0; ///< How many of the first rows they are of: all, unless that would take more than a second or two.
};

/// At most `count` axes of centred inputs, by direct eigendecomposition.
[[nodiscard]] PrincipalAxes principalAxes(const RowSource& inputs, Index count, const Control& control = {});

/// Degrees, from 0 to 90, between each row of `weights` and the unit row of `axes` in the same place, if there is one.
[[nodiscard]] VectorF anglesToAxes(const MatrixF& weights, const MatrixF& axes);

} // namespace hebb
