#pragma once

#include <span>

namespace hebb {

struct Spread {
    double mean = 0;
    double deviation = 0; ///< The sample standard deviation; 0 for one value.
    int count = 0;
};

/// NaN stands for a score that is not in yet, and is passed over.
[[nodiscard]] Spread spreadOf(std::span<const double> values);

} // namespace hebb
