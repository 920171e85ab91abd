#pragma once

#include "core/data/dataset.h"

#include <cstdint>

namespace hebb {

/// A whole number of steps from the start of a series.
using Step = std::int64_t;

/// The rows of one series in time order, from its first known value on. A place is an index into them.
struct TimeSeries {
    std::string name;
    Rows rows; ///< Of the table, or -1 past its end.
    std::vector<double> times;
    std::vector<Step> steps;
    std::vector<Step> observed; ///< Per place, the latest step that had a value.
    int trainingPlaces = 0;     ///< The others are of the test split.
    /// Places x (targets, then the table's inputs). A gap has the value above it, which was the last known then.
    MatrixD known;
    MatrixD sums; ///< (Places + 1) x targets: of the known values before each place, less the first one.

    [[nodiscard]] int places() const { return int(rows.size()); }
    /// The last place at or before a step, or -1.
    [[nodiscard]] int placeAt(Step step) const;
    /// The mean of a target over so many steps up to this one.
    [[nodiscard]] double meanOf(Index target, Step end, int count) const;
    /// The naive forecast of a target that is made at a step. The series must reach back as far as anchorReach says.
    [[nodiscard]] double anchorAt(Index target, Step origin, Anchor anchor, const Forecasting& design) const;
};

/// The lag, from 1, of the earliest value that an anchor needs.
[[nodiscard]] int anchorReach(Anchor anchor, const Forecasting& design);

/// Finds the step of a table's times, and which columns tell its series apart, for a design that names the time. A
/// column that proves to name the series becomes the table's groups.
void findSteps(Dataset& table, std::vector<std::string>& groupNames, Forecasting& design);

/// The table's series. Throws InputError if times repeat, or if their step is not that of the design.
[[nodiscard]] std::vector<TimeSeries> seriesOf(Dataset& table, const std::vector<std::string>& groupNames,
                                               const Forecasting& design);

} // namespace hebb
