#include "core/data/target_leaks.h"

#include <algorithm>
#include <bit>
#include <set>

namespace hebb {
namespace {

/// A row's target and one of its inputs. Lists of these are in the order of the target.
struct Point {
    double target = 0;
    double input = 0;
};
using Points = std::span<const Point>;

constexpr size_t fewestLeakRows = 12;
/// The share of rows that may be mistyped in a column that still counts as a copy.
constexpr double strayShare = 0.02;

/// Takes the points that share the first target off the front.
Points takeLevel(Points& points) {
    const auto end = std::ranges::find_if(points, [&](const Point& point) { return point.target != points[0].target; });
    const Points level(points.begin(), end);
    points = points.subspan(level.size());
    return level;
}

bool isLinear(Points points) {
    constexpr double leastCorrelation = 0.999; // Rounding to three digits stays above this; measurements seldom do.
    // Without the extremes, since one far row can make any correlation.
    const size_t trimmed = 1 + size_t(strayShare * double(points.size()));
    points = points.subspan(trimmed, points.size() - 2 * trimmed);
    Eigen::Vector2d sums = Eigen::Vector2d::Zero();
    Eigen::Matrix2d products = Eigen::Matrix2d::Zero();
    for (const Point& point : points) {
        const Eigen::Vector2d shifted(point.target - points[0].target, point.input - points[0].input);
        sums += shifted;
        products += shifted * shifted.transpose();
    }
    products -= sums * sums.transpose() / double(points.size());
    return std::abs(products(0, 1)) > leastCorrelation * std::sqrt(products(0, 0)) * std::sqrt(products(1, 1));
}

bool isMonotone(Points points) {
    constexpr int fewestSteps = 10; // Eleven random values are in order once in twenty million times.
    int rises = 0;
    int falls = 0;
    auto before = std::ranges::minmax(takeLevel(points), {}, &Point::input);
    while (!points.empty()) {
        const auto range = std::ranges::minmax(takeLevel(points), {}, &Point::input);
        rises += range.max.input > before.min.input;
        falls += range.min.input < before.max.input;
        before = range;
    }
    const int steps = std::max(rises, falls);
    return steps >= fewestSteps && std::min(rises, falls) <= strayShare * steps;
}

/// Whether each class has one value of its own. A missing value counts as one.
bool isRecoding(Points points) {
    constexpr size_t fewestOfClass = 3; // Smaller classes agree by chance.
    const auto code = [](const Point& point) { return std::bit_cast<std::uint64_t>(point.input); };
    const size_t rows = points.size();
    size_t explained = 0;
    std::set<std::uint64_t> codes;
    while (!points.empty()) {
        const Points level = takeLevel(points);
        if (level.size() < fewestOfClass)
            continue;
        const size_t first = std::ranges::count(level, code(level.front()), code);
        const std::uint64_t usual = code(2 * first > level.size() ? level.front() : level.back());
        if (double(std::ranges::count(level, usual, code)) < (1 - strayShare) * double(level.size()) ||
            !codes.insert(usual).second)
            return false;
        explained += level.size();
    }
    return codes.size() > 1 && explained >= fewestLeakRows && 2 * explained > rows;
}

/// Whether the classes were made by cutting the input into bands: their ranges do not overlap, but all but touch.
/// Classes with a wide gap between them are only easy.
bool isCutIntoClasses(Points points) {
    constexpr double widestGap = 0.05; // Of the whole range.
    std::vector<std::pair<double, double>> ranges;
    int large = 0; // Two classes of twelve lie apart by chance once in a million times.
    if (std::ranges::any_of(points, [](const Point& point) { return std::isnan(point.input); }))
        return false;
    while (!points.empty()) {
        const Points level = takeLevel(points);
        const auto [least, most] = std::ranges::minmax(level, {}, &Point::input);
        ranges.emplace_back(least.input, most.input);
        large += level.size() >= fewestLeakRows;
    }
    std::ranges::sort(ranges);
    const double widest = widestGap * (ranges.back().second - ranges.front().first);
    const auto doNotMeet = [widest](const auto& lower, const auto& upper) {
        return upper.first <= lower.second || upper.first - lower.second > widest;
    };
    return large > 1 && std::ranges::adjacent_find(ranges, doNotMeet) == ranges.end();
}

} // namespace

void findTargetLeaks(Dataset& data, const Rows& rows, const MatrixD& sample) {
    const bool classes = data.schema.task == Task::Classification;
    for (Index target = 0; target < std::ssize(data.schema.targets); ++target) {
        const auto targetAt = [&](int place) {
            return classes ? data.labels[rows[place]] : data.targets(rows[place], target);
        };
        Rows order = rowRange(0, int(rows.size()));
        std::erase_if(order, [&](int place) { return !data.hasTarget(rows[place]); });
        std::ranges::stable_sort(order, {}, targetAt);

        Finding finding{.kind = Finding::Kind::TargetInDisguise};
        std::vector<std::string> quoted;
        std::vector<Point> points;
        for (Index column = 0; column < sample.cols(); ++column) {
            points.clear();
            for (const int place : order)
                if (classes || !std::isnan(sample(place, column)))
                    points.push_back({targetAt(place), sample(place, column)});
            const bool quantity = !data.schema.inputs[column].categorical();
            if (points.size() >= fewestLeakRows &&
                (classes ? isRecoding(points) || (quantity && isCutIntoClasses(points))
                         : isLinear(points) || isMonotone(points))) {
                finding.columns.push_back(data.schema.inputs[column].name);
                quoted.push_back(inQuotes(finding.columns.back()));
            }
        }
        if (quoted.empty())
            continue;
        finding.message = concat(quoted.size() == 1 ? "The input " : "Each of the inputs ", shortList(quoted),
                                 " gives the target ", inQuotes(data.schema.targets[target]),
                                 " away. If it will not be known when you predict, the score is too good: leave it out "
                                 "with ",
                                 mention("ignore"), ".");
        data.findings.push_back(std::move(finding));
    }
}

} // namespace hebb
