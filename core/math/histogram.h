#pragma once

#include "core/math/matrix.h"

#include <algorithm>
#include <functional>
#include <span>

namespace hebb {

/// The equal bins of a histogram. The end bins also hold all that lies beyond them.
struct Bins {
    double least = 0;
    double width = 1;
    int count = 1;

    [[nodiscard]] double edge(int bin) const { return least + bin * width; }

    /// The percentage of the values in each bin.
    [[nodiscard]] VectorD percentages(std::span<const double> values) const {
        VectorD heights = VectorD::Zero(count);
        for (const double value : values)
            heights[Index(std::clamp((value - least) / width, 0.0, count - 1.0))] += 100.0 / double(values.size());
        return heights;
    }

    /// The same for a distribution, given its cumulative distribution function.
    [[nodiscard]] VectorD percentages(const std::function<double(double)>& cumulative) const {
        VectorD heights(count);
        for (int bin = 0; bin < count; ++bin)
            heights[bin] =
                100 * ((bin + 1 < count ? cumulative(edge(bin + 1)) : 1) - (bin > 0 ? cumulative(edge(bin)) : 0));
        return heights;
    }
};

} // namespace hebb
