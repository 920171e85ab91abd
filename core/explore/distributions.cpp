#include "core/explore/distributions.h"

#include <algorithm>
#include <cmath>

namespace hebb {

BinnedRows::BinnedRows(const Dataset& data, const Summary& summary, int variable)
    : all(countValues(data, summary, variable)), bins(variableValues(data, variable)) {
    for (double& value : bins)
        value = std::isnan(value) || all.counts.empty() ? NAN : double(all.binOf(value));
}

std::vector<int> BinnedRows::countsOf(const RowFlags& selected) const {
    std::vector<int> counts(all.counts.size());
    for (size_t row = 0; row < selected.size(); ++row)
        if (!std::isnan(bins[row]))
            counts[size_t(bins[row])] += selected[row];
    return counts;
}

std::optional<BoxPlot> SortedGroup::box(const RowFlags& selected) const {
    std::vector<double> kept(values.size());
    size_t count = 0;
    for (size_t place = 0; place < values.size(); ++place) {
        kept[count] = values[place];
        count += selected.empty() ? 1 : selected[rows[place]];
    }
    kept.resize(count);
    if (kept.empty())
        return std::nullopt;
    const auto quantile = [&](double share) {
        const double place = share * double(count - 1);
        return std::lerp(kept[size_t(place)], kept[size_t(std::ceil(place))], place - std::floor(place));
    };
    const double lower = quantile(0.25);
    const double upper = quantile(0.75);
    const double reach = 1.5 * (upper - lower);
    const double least = std::min(lower, *std::ranges::lower_bound(kept, lower - reach));
    const double most = std::max(upper, *std::prev(std::ranges::upper_bound(kept, upper + reach)));
    BoxPlot plot{{least, lower, quantile(0.5), upper, most}};
    const double grain = kept.back() / 200 - kept.front() / 200;
    for (const double value : kept)
        if ((value < least || value > most) && (plot.outliers.empty() || value > plot.outliers.back() + grain))
            plot.outliers.push_back(value);
    return plot;
}

RowSpan SortedGroup::between(double least, double most) const {
    const auto first = std::ranges::lower_bound(values, least);
    return RowSpan(rows).subspan(first - values.begin(), std::upper_bound(first, values.end(), most) - first);
}

std::vector<SortedGroup> sortedGroups(const std::vector<double>& categories, const std::vector<double>& values,
                                      size_t most) {
    std::vector<SortedGroup> groups;
    for (const int row : sortedBy(rowRange(0, int(values.size())), values)) {
        if (std::isnan(categories[row]) || std::isnan(values[row]))
            continue;
        const auto category = size_t(categories[row]);
        groups.resize(std::max(groups.size(), category + 1));
        groups[category].category = int(category);
        groups[category].rows.push_back(row);
        groups[category].values.push_back(values[row]);
    }
    std::erase_if(groups, [](const SortedGroup& group) { return group.rows.empty(); });
    std::ranges::stable_sort(groups, std::greater(), [](const SortedGroup& group) { return group.rows.size(); });
    groups.resize(std::min(groups.size(), most));
    std::ranges::sort(groups, {}, &SortedGroup::category);
    return groups;
}

std::vector<int> countsInRuns(RowSpan rows, int runLength, int runs, const RowFlags& selected) {
    std::vector<int> counts(runs);
    for (const int row : rows)
        counts[row / runLength] += selected.empty() ? 1 : selected[row];
    return counts;
}

} // namespace hebb
