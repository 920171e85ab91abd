#pragma once

#include "core/data/summary.h"

namespace hebb {

/// What every view of a data set starts from.
struct Survey {
    explicit Survey(std::shared_ptr<const Dataset> surveyed, const Control& control = {});

    std::shared_ptr<const Dataset> data;
    Summary summary;
    std::vector<bool> dates; ///< For each variable.
    /// For each input, the share of the first target's variance that it explains alone, less what chance would give.
    /// It is judged on training rows. Empty without a target.
    std::vector<double> explained;
    std::vector<int> ranking; ///< The inputs that vary, those that explain most first.
};

struct Correlations {
    std::vector<int> variables;
    MatrixD
        values;   ///< Pearson's, each over the rows that have both values. NaN if they are too few, or one is constant.
    int rows = 0; ///< Those of a sample, if the data is long.
    int candidates = 0; ///< How many variables could have been among them.
};

/// Of so many variables at most: the targets and the best inputs, leaving out those with three categories or more.
[[nodiscard]] Correlations correlate(const Survey& survey, size_t most, const Control& control = {});

} // namespace hebb
