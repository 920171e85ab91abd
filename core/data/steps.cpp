#include "core/data/steps.h"

#include <algorithm>

namespace hebb {
namespace {

/// "3, 7-9, t2": rows from 1, with a t for those of the test data.
std::string rowList(const Dataset& data, RowSpan rows) {
    std::vector<std::pair<bool, int>> places;
    places.reserve(rows.size());
    for (const int row : rows) {
        const int place = sourceRow(data, row);
        places.emplace_back(place < 0, place < 0 ? -place : place + 1);
    }
    std::ranges::sort(places);
    std::vector<std::string> runs;
    for (size_t first = 0, last = 0; first < places.size(); first = ++last) {
        const auto [test, from] = places[first];
        while (last + 1 < places.size() && places[last + 1] <= std::pair(test, places[last].second + 1))
            ++last;
        const int to = places[last].second;
        runs.push_back(concat(test ? "t" : "", from, to > from ? concat("-", to) : ""));
    }
    return joinList(runs);
}

} // namespace

ReadOptions leavingOutRows(ReadOptions options, const Dataset& data, RowSpan rows) {
    options.steps.push_back("drop " + rowList(data, rows));
    return options;
}

ReadOptions keepingRows(ReadOptions options, const Dataset& data, RowSpan rows) {
    options.steps.push_back("keep " + rowList(data, rows));
    return options;
}

} // namespace hebb
