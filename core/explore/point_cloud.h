#pragma once

#include "core/explore/row_sets.h"

#include <cmath>

namespace hebb {

/// A rectangle of a plot, edges included.
struct Bounds {
    double left = -INFINITY;
    double right = INFINITY;
    double bottom = -INFINITY;
    double top = INFINITY;

    bool operator==(const Bounds&) const = default;
};

/// How many points lie in each cell of a grid, row by row from the bottom.
struct Density {
    std::vector<double> counts; ///< Where any are selected, of those alone. NaN for none.
    /// The group of one of those points, drawn at random, so that a region's cells mix as its groups do. It is -1 where
    /// there is a selection and none of it is in the cell.
    std::vector<int> groups;
};

/// Rows as points of a plane. A point that lacks a coordinate lies nowhere.
struct PointCloud {
    Rows rows;
    std::vector<double> x;
    std::vector<double> y;
    std::vector<int> groups;

    /// Just round all the points, but never flat.
    [[nodiscard]] Bounds bounds() const;
    /// The indices of the points within, but for those of the groups that are flagged as hidden.
    [[nodiscard]] std::vector<int> within(const Bounds& box, const std::vector<std::uint8_t>& hidden = {}) const;
    /// Of these points, the one nearest the middle of the box and those that coincide with it.
    [[nodiscard]] std::vector<int> nearestMiddle(std::vector<int> points, const Bounds& box) const;
    [[nodiscard]] Rows rowsAt(std::vector<int> points) const;
    [[nodiscard]] Density density(const std::vector<int>& points, const Bounds& box, int across, int down,
                                  const RowFlags& selected) const;
    /// So many of these points at most, all of them selected if any is. They are drawn and ordered at random, but a
    /// point's chance is its own, so that the same ones stay as the view moves.
    [[nodiscard]] std::vector<int> some(std::vector<int> points, size_t most, const RowFlags& selected) const;
};

} // namespace hebb
