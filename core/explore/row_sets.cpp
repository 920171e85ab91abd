#include "core/explore/row_sets.h"

#include "core/math/random.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

/// Without a branch, since a selection is as hard to predict as a coin.
template <class Test>
Rows rowsWhere(size_t count, const Test& holds) {
    Rows rows(count);
    size_t found = 0;
    for (size_t row = 0; row < count; ++row) {
        rows[found] = int(row);
        found += size_t(holds(row));
    }
    rows.resize(found);
    return rows;
}

} // namespace

RowFlags flagsOf(RowSpan rows, int count) {
    RowFlags flags(count);
    for (const int row : rows)
        flags[row] = 1;
    return flags;
}

Rows rowsOf(const RowFlags& flags, bool selected) {
    return rowsWhere(flags.size(), [&](size_t row) { return (flags[row] != 0) == selected; });
}

Rows sampleOfRows(int end, Index most) {
    const Index count = std::min<Index>(end, most);
    Random random(1);
    Rows rows(count);
    for (Index run = 0; run < count; ++run) {
        const Index first = end * run / count;
        rows[run] = int(first) + random.below(end * (run + 1) / count - first);
    }
    return rows;
}

Rows sortedBy(Rows rows, const std::vector<double>& keys, bool descending) {
    std::vector<std::pair<double, int>> keyed;
    keyed.reserve(rows.size());
    for (const int row : rows)
        keyed.emplace_back(std::isnan(keys[row]) ? INFINITY : descending ? -keys[row] : keys[row], row);
    std::ranges::sort(keyed);
    std::ranges::transform(keyed, rows.begin(), &std::pair<double, int>::second);
    return rows;
}

Rows rowsBetween(const std::vector<double>& values, double least, double most) {
    return rowsWhere(values.size(), [&](size_t row) { return int(values[row] >= least) & int(values[row] <= most); });
}

Rows rowsMissing(const std::vector<double>& values) {
    return rowsWhere(values.size(), [&](size_t row) { return std::isnan(values[row]); });
}

std::pair<double, double> rangeOf(const std::vector<double>& values, RowSpan rows) {
    std::pair<double, double> range(INFINITY, -INFINITY);
    for (const int row : rows)
        range = {std::min(range.first, values[row]), std::max(range.second, values[row])};
    return range;
}

} // namespace hebb
