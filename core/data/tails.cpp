#include "core/data/tails.h"

#include "core/math/kernels.h"
#include "core/math/matrix.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace hebb {
namespace {

constexpr size_t fewestValues = 20;  // Fewer say nothing about their tails.
constexpr double heavyKurtosis = 10; // The normal distribution has 3, and the exponential 9.
constexpr int fewestLevels = 5;      // A logarithm does not change the shape of a rare switch.

/// A value is stray if it lies so many times the others' range beyond them. A slipped decimal mark is often 9 or more.
constexpr double strayReach = 3;
/// The same among heavy tails. The largest of Cauchy's values is so many times the next in one sample of 50.
constexpr double heavyStrayReach = 50;

bool isHeavy(std::span<const double> values) {
    const auto shifted = Eigen::ArrayXd::Map(values.data(), std::ssize(values)) - values.front();
    const auto squares = (shifted - shifted.mean()).square();
    return (squares / squares.mean()).square().mean() > heavyKurtosis;
}

std::span<const double> withoutStrays(std::span<const double> sorted) {
    const size_t most = mostStrays(sorted.size());
    const size_t last = sorted.size() - 1;
    const std::span<const double> inner = sorted.subspan(most, sorted.size() - 2 * most);
    if (inner.front() == inner.back())
        return sorted;
    const double reach = isHeavy(inner) ? heavyStrayReach : strayReach;
    size_t low = most;
    while (low > 0 && sorted[low] - sorted[low - 1] <= reach * (inner.back() - sorted[low]))
        --low;
    size_t high = last - most;
    while (high < last && sorted[high + 1] - sorted[high] <= reach * (sorted[high] - inner.front()))
        ++high;
    return sorted.subspan(low, high - low + 1);
}

/// With one long tail the origin is the other end, and the unit is small, so that a lognormal column comes out normal.
/// With two the origin is the median, and the middle half of the values stays about linear.
SignedLog compressionOf(std::span<const double> sorted) {
    const double median = sorted[sorted.size() / 2];
    const double below = median - sorted.front();
    const double above = sorted.back() - median;
    const bool oneTail = std::max(below, above) > 4 * std::min(below, above);
    const double origin = !oneTail ? median : above > below ? sorted.front() : sorted.back();
    std::vector<double> distances;
    for (const double value : sorted)
        if (value != origin)
            distances.push_back(std::abs(value - origin));
    const auto unit = distances.begin() + std::ssize(distances) / (oneTail ? 20 : 2);
    std::ranges::nth_element(distances, unit);
    return {origin, *unit};
}

} // namespace

double SignedLog::operator()(double value) const {
    return std::copysign(std::log1p(std::abs(value - origin) / unit), value - origin);
}

double Tails::reach() const {
    return (compression ? heavyStrayReach : strayReach) * (most - least);
}

size_t mostStrays(size_t values) {
    return std::max<size_t>(2, values / 500);
}

Tails tailsOf(std::vector<double> values) {
    sortAscending(values.data(), std::ssize(values));
    if (values.size() < fewestValues)
        return {values.front(), values.back()};
    const std::span<const double> usual = withoutStrays(values);
    int levels = 1;
    for (size_t index = 1; index < usual.size(); ++index)
        levels += int(usual[index] != usual[index - 1]);
    Tails tails{usual.front(), usual.back()};
    if (levels >= fewestLevels && isHeavy(usual))
        tails.compression = compressionOf(usual);
    return tails;
}

} // namespace hebb
