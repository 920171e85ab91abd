#pragma once

#include "core/data/targets.h"
#include "core/study/sweep.h"

namespace hebb {

/// What one model did on a split's test rows.
struct Outcome {
    Score score;
    std::map<std::string, double> metrics; ///< Those that the rows define.
};

struct CellSinks {
    std::function<void(const std::vector<int>& sizes, const std::vector<Outcome>&)> scores;
    std::function<void(int size, const Predictions&)> heldOut; ///< May be empty.
};

/// Fits a variant on one split and scores it, a few sizes at a time. A rival takes one size, which it ignores.
Seconds runCell(const Dataset& data, const Split& split, const Variant& variant, const std::vector<int>& sizes,
                const Control& control, const CellSinks& sinks);

} // namespace hebb
