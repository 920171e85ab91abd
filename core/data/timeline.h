#pragma once

#include "core/data/dataset.h"

// A series is forecast as a table with a row for each forecast. Its inputs are what was known at its origin, a horizon
// before Dataset::times. Its target is the value less a naive forecast, the anchor, so a model follows a trend to
// levels that it was never trained on. Errors are the same with the anchor as without, so scoring needs none of this.
namespace hebb {

struct Timeline {
    std::vector<double> origins; ///< Per row, when its forecast is made.
    MatrixD anchors;             ///< Rows x targets, as are the next two.
    MatrixD lastValues;
    MatrixD seasonalValues;  ///< The latest known from the same time of a season. Empty if there is no season.
    std::vector<int> series; ///< Empty for one series, or per row an index into `seriesNames`.
    std::vector<std::string> seriesNames;
    /// The lags were chosen from the values up to this time, so no forecast that is made before it is scored.
    double designedUntil = -INFINITY;
    int futureRows = 0; ///< So many last rows continue the series past their last known values.
};

/// Outputs or targets of these rows, in the series' own terms. Those of other data stay as they are.
[[nodiscard]] inline MatrixD withAnchors(const Dataset& data, RowSpan rows, MatrixD values) {
    if (data.timeline)
        values += data.timeline->anchors(rows, Eigen::indexing::all);
    return values;
}

/// A quantity to predict, as its file has it.
[[nodiscard]] inline double actualTarget(const Dataset& data, Index row, Index target) {
    return data.targets(row, target) + (data.timeline ? data.timeline->anchors(row, target) : 0);
}

/// The RMSE on these rows of Timeline::lastValues or Timeline::seasonalValues.
[[nodiscard]] inline double naiveScore(const Dataset& data, const MatrixD& naive, RowSpan rows) {
    double squares = 0;
    for (const int row : rows)
        squares += (data.targets.row(row) + data.timeline->anchors.row(row) - naive.row(row)).squaredNorm();
    return std::sqrt(squares / double(rows.size()) / double(naive.cols()));
}

} // namespace hebb
