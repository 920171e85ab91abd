#include "core/explore/point_cloud.h"

#include "core/math/random.h"

#include <algorithm>
#include <array>

namespace hebb {
namespace {

std::uint32_t lotOf(int point) {
    return std::uint32_t(Random(point).next());
}

int cellAt(double place, int cells) {
    return place < cells ? int(std::max(place, 0.0)) : cells - 1;
}

void widen(double& least, double& most) {
    if (least > most)
        least = most = 0;
    const double margin = least < most ? 0.02 * most - 0.02 * least : std::max(0.5, 0.1 * std::abs(most));
    least -= margin;
    most += margin;
}

} // namespace

Bounds PointCloud::bounds() const {
    Bounds box{INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (size_t point = 0; point < x.size(); ++point)
        if (!std::isnan(x[point]) && !std::isnan(y[point]))
            box = {std::min(box.left, x[point]), std::max(box.right, x[point]), std::min(box.bottom, y[point]),
                   std::max(box.top, y[point])};
    widen(box.left, box.right);
    widen(box.bottom, box.top);
    return box;
}

std::vector<int> PointCloud::within(const Bounds& box, const std::vector<std::uint8_t>& hidden) const {
    std::vector<int> points(x.size());
    size_t found = 0;
    for (size_t point = 0; point < x.size(); ++point) {
        points[found] = int(point);
        found += int(x[point] >= box.left) & int(x[point] <= box.right) & int(y[point] >= box.bottom) &
                 int(y[point] <= box.top);
    }
    points.resize(found);
    if (std::ranges::count(hidden, 1) > 0)
        std::erase_if(points, [&](int point) { return groups[point] < std::ssize(hidden) && hidden[groups[point]]; });
    return points;
}

std::vector<int> PointCloud::nearestMiddle(std::vector<int> points, const Bounds& box) const {
    if (points.empty())
        return points;
    const int nearest = std::ranges::min(points, {}, [&](int point) {
        return std::hypot((x[point] - box.left) / (box.right - box.left) - 0.5,
                          (y[point] - box.bottom) / (box.top - box.bottom) - 0.5);
    });
    std::erase_if(points, [&](int point) { return x[point] != x[nearest] || y[point] != y[nearest]; });
    return points;
}

Rows PointCloud::rowsAt(std::vector<int> points) const {
    for (int& point : points)
        point = rows[point];
    return points;
}

Density PointCloud::density(const std::vector<int>& points, const Bounds& box, int across, int down,
                            const RowFlags& selected) const {
    struct Tally {
        int count = 0;
        std::uint32_t lot = 0;
        int group = 0;
    };
    const size_t cells = size_t(across) * down;
    std::vector<std::array<Tally, 2>> tallies(cells); // Of the other points, and of the selected.
    const double perX = across / (box.right - box.left);
    const double perY = down / (box.top - box.bottom);
    for (const int point : points) {
        const int cell =
            cellAt((y[point] - box.bottom) * perY, down) * across + cellAt((x[point] - box.left) * perX, across);
        Tally& tally = tallies[cell][selected.empty() ? 1 : selected[rows[point]]];
        ++tally.count;
        if (const std::uint32_t lot = lotOf(point); lot >= tally.lot)
            tally = {tally.count, lot, groups[point]};
    }
    Density result{std::vector<double>(cells, NAN), std::vector<int>(cells, -1)};
    for (size_t cell = 0; cell < cells; ++cell) {
        const auto& [others, lit] = tallies[cell];
        if (lit.count > 0)
            result.groups[cell] = lit.group;
        if (lit.count + others.count > 0)
            result.counts[cell] = lit.count > 0 ? lit.count : others.count;
    }
    return result;
}

std::vector<int> PointCloud::some(std::vector<int> points, size_t most, const RowFlags& selected) const {
    const auto isLeft = [&](int point) { return !selected.empty() && selected[rows[point]] == 0; };
    if (!std::ranges::all_of(points, isLeft))
        std::erase_if(points, isLeft);
    most = std::min(most, points.size());
    std::ranges::partial_sort(points, points.begin() + Index(most), {}, lotOf);
    points.resize(most);
    return points;
}

} // namespace hebb
