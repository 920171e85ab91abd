#include "core/study/statistics.h"

#include <cmath>

namespace hebb {

Spread spreadOf(std::span<const double> values) {
    Spread spread;
    double squares = 0;
    for (const double value : values) {
        if (std::isnan(value))
            continue;
        const double step = value - spread.mean;
        spread.mean += step / ++spread.count;
        squares += step * (value - spread.mean);
    }
    spread.deviation = spread.count > 1 ? std::sqrt(squares / (spread.count - 1)) : 0;
    return spread;
}

} // namespace hebb
