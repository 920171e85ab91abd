#pragma once

#include "core/data/summary.h"
#include "core/explore/row_sets.h"

#include <array>

// Distributions that know their rows, so that a part of one can be selected and a selection can be counted again.
namespace hebb {

struct BinnedRows {
    BinnedRows(const Dataset& data, const Summary& summary, int variable);

    [[nodiscard]] std::vector<int> countsOf(const RowFlags& selected) const;

    ValueCounts all;
    std::vector<double> bins; ///< Of each row; NaN if it has no value.
};

/// Tukey's summary. The whiskers end at the last values within one and a half boxes of the box.
struct BoxPlot {
    std::array<double, 5> levels{}; ///< A whisker's end, the three quartiles, and the other whisker's end.
    std::vector<double> outliers;   ///< Without those that lie too close to the one before to be told from it.
};

/// The values of one category's rows, in ascending order.
struct SortedGroup {
    int category = 0;
    Rows rows;
    std::vector<double> values;

    /// Of the selected rows, or of all. None if there are none.
    [[nodiscard]] std::optional<BoxPlot> box(const RowFlags& selected = {}) const;
    [[nodiscard]] RowSpan between(double least, double most) const;
};

/// The `most` largest groups, in the order of their categories. Both lists have an entry for each row.
[[nodiscard]] std::vector<SortedGroup> sortedGroups(const std::vector<double>& categories,
                                                    const std::vector<double>& values, size_t most);

/// How many of these rows, or of those of them that are selected, lie in each run of `runLength` rows of the data.
[[nodiscard]] std::vector<int> countsInRuns(RowSpan rows, int runLength, int runs, const RowFlags& selected = {});

} // namespace hebb
