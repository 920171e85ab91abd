#pragma once

#include <cstdint>
#include <vector>

// Small data that a person can paint or look at.
namespace hebb {

/// Generated and painted points lie within so far of the origin along each axis.
inline constexpr double pointReach = 2.5;

struct Point {
    double x = 0;
    double y = 0;
    int label = 0; ///< A class, 0 or 1. In a drawing, 1 starts a stroke.

    bool operator==(const Point&) const = default;
};

using PointList = std::vector<Point>;

/// A grey image, row by row from the top left.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels;
};

} // namespace hebb
