#pragma once

#include <optional>
#include <vector>

namespace hebb {

/// sign(u) ln(1 + |u|) of u = (value - origin) / unit: linear near the origin, and a logarithm far from it.
struct SignedLog {
    double origin = 0;
    double unit = 1;

    [[nodiscard]] double operator()(double value) const;
};

/// What the ends of a column of numbers look like.
struct Tails {
    /// The range without stray values. Those are the one or two in five hundred that lie far from all the others, as a
    /// mistyped cell does.
    double least = 0;
    double most = 0;
    /// If the tails are heavy, a scale on which they are not.
    std::optional<SignedLog> compression;
};

/// A value is stray if it lies so many times the others' range beyond them. A slipped decimal mark is 9 or more.
inline constexpr double strayReach = 3;
/// The same among heavy tails. The largest of Cauchy's values is so many times the next in one sample of 50.
inline constexpr double heavyStrayReach = 50;

/// There is at least one value, and none is missing.
[[nodiscard]] Tails tailsOf(std::vector<double> values);

} // namespace hebb
