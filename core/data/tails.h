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

    /// How far beyond the range a value is stray.
    [[nodiscard]] double reach() const;
};

/// How many of so many values can be stray. More are a part of the distribution.
[[nodiscard]] size_t mostStrays(size_t values);

/// There is at least one value, and none is missing.
[[nodiscard]] Tails tailsOf(std::vector<double> values);

} // namespace hebb
