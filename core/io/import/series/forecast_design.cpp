#include "core/io/import/series/forecast_design.h"

#include "core/base/error.h"
#include "core/data/column_sums.h"
#include "core/data/splits.h"
#include "core/io/import/series/clock.h"
#include "core/io/import/series/date_parts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace hebb {
namespace {

constexpr int mostLags = 2000;
constexpr int longestLag = 1'000'000;
constexpr int mostRecentLags = 24;
constexpr int longestFoundSeason = 400;
constexpr int mostPlacesTried = 20'000;

/// The part of the series that a design is chosen from.
class EarlyPart {
public:
    EarlyPart(const std::vector<TimeSeries>& all, double until) {
        int left = mostPlacesTried;
        for (const TimeSeries& series : all) {
            const auto training = std::span(series.times).first(series.trainingPlaces);
            const int places = std::min(left, int(std::ranges::upper_bound(training, until) - training.begin()));
            if (places > 0)
                m_parts.emplace_back(&series, places);
            m_longest = std::max(m_longest, places);
            left -= places;
        }
    }

    /// The errors of a naive forecast, from those origins that have so many steps of history.
    [[nodiscard]] ColumnSums errorsOf(Index target, Anchor anchor, const Forecasting& design, int history) const {
        ColumnSums errors;
        for (const auto& [series, places] : m_parts)
            for (int place = 0; place < places; ++place)
                if (const Step origin = series->steps[place] - design.horizon;
                    origin >= history - 1 && series->observed[place] == series->steps[place])
                    errors.add(series->known(place, target) - series->anchorAt(target, origin, anchor, design));
        return errors;
    }

    /// The variance of the change over k steps grows with k, unless the series repeats itself. A trend leaves it alone.
    /// The season is the shortest k at which it has fallen to under half, and nearly as far as it ever does.
    [[nodiscard]] int season(int longest) const {
        std::vector<double> falls(std::max(0, std::min({m_longest / 3, longest, longestFoundSeason})) + 2, 1);
        double highest = 0;
        for (int steps = 1; steps + 1 < std::ssize(falls); ++steps) {
            const double variance = errorsOf(0, Anchor::Last, {.horizon = steps}, 1).variance();
            highest = std::max(highest, variance);
            falls[steps] = highest > 0 ? variance / highest : 1;
        }
        const double enough = std::min(0.5, 1.25 * std::ranges::min(falls) + 0.02);
        for (size_t steps = 2; steps + 1 < falls.size(); ++steps)
            if (falls[steps] < enough && falls[steps] <= falls[steps + 1])
                return int(steps);
        return 0;
    }

    /// The share of a column's variance that lies between the quarters of its series, less what chance would give.
    [[nodiscard]] double drift(Index column) const {
        double total = 0;
        double within = 0;
        double count = 0;
        for (const auto& [series, places] : m_parts) {
            ColumnSums whole;
            std::array<ColumnSums, 4> quarters;
            for (int place = 0; place < places; ++place) {
                whole.add(series->known(place, column));
                quarters[4 * place / places].add(series->known(place, column));
            }
            total += whole.count * whole.variance();
            count += whole.count;
            for (const ColumnSums& quarter : quarters)
                within += quarter.count * quarter.variance();
        }
        const double chance = std::min(0.15, 3 * double(m_parts.size()) / std::max(1.0, count));
        return total > 0 ? 1 - within / total - chance : 0;
    }

private:
    std::vector<std::pair<const TimeSeries*, int>> m_parts; ///< Each with its number of places.
    int m_longest = 0;
};

/// Each season gives the lags around the time that is forecast, and the one that matches the origin.
std::vector<int> lagsFor(const std::vector<int>& seasons, int recent, int horizon, int room) {
    std::set<int> lags;
    for (int lag = 1; lag <= recent; ++lag)
        lags.insert(lag);
    for (const int season : seasons) {
        const int same = seasonsAhead(horizon, season) - horizon + 1;
        lags.insert({std::max(1, same - 1), same, same + 1, season, season + 1, season + 2});
        if (4 * (same + season) <= room)
            lags.insert(same + season);
    }
    return {lags.begin(), lags.end()};
}

/// The naive forecast whose errors vary least; a constant error is left to the model. The last value gives way only
/// to a clear gain, and errors over a long horizon overlap, so they count for less.
Anchor bestAnchor(const EarlyPart& early, const Forecasting& design, int history) {
    constexpr int fewestErrors = 6;
    const ColumnSums last = early.errorsOf(0, Anchor::Last, design, history);
    Anchor best = Anchor::Last;
    if (last.count < fewestErrors)
        return best;
    double least = last.variance() * 0.85 / (1 + 3 * std::sqrt(design.horizon / last.count));
    for (const Anchor anchor : {Anchor::Mean, Anchor::Drift, Anchor::Season, Anchor::SeasonAndChange}) {
        const bool possible = anchor == Anchor::Mean ? design.window > 0 : anchor == Anchor::Drift || design.season > 0;
        if (!possible || anchorReach(anchor, design) > history)
            continue;
        if (const double variance = early.errorsOf(0, anchor, design, history).variance(); variance < least) {
            least = variance;
            best = anchor;
        }
    }
    return best;
}

} // namespace

double chooseInputs(const std::vector<TimeSeries>& all, const std::vector<std::string>& targets, Forecasting& design) {
    std::vector<double> times;
    std::vector<int> lengths; // Of each training row's series.
    for (const TimeSeries& series : all) {
        times.insert(times.end(), series.times.begin(), series.times.begin() + series.trainingPlaces);
        lengths.insert(lengths.end(), series.trainingPlaces, series.trainingPlaces);
    }
    if (times.empty())
        return -INFINITY;
    std::ranges::sort(times);
    std::ranges::sort(lengths);
    if (design.dates)
        design.cycles = cyclesOf(times, 2);

    // Lags use up the start of each series: at most two fifths of it for one season, and an eighth for others.
    const int length = std::max(1, lengths[lengths.size() / 2] - design.horizon);
    const int room = std::max(1, int(0.4 * length));
    const bool given = !design.lags.empty();
    std::vector<int> seasons = calendarSeasons(design);
    std::erase_if(seasons, [&, first = seasons.empty() ? 0 : seasons[0]](int season) {
        return season + 2 > (season == first ? room : length / 8);
    });
    const int recent = std::min({room, std::max(3, int(times.size() / 40)), std::max(3, length / 8), mostRecentLags});
    const int start = given ? design.lags.back() : std::max(recent, seasons.empty() ? 0 : seasons.back() + 2);
    const size_t skipped = std::min(times.size() - 1, size_t(start) * all.size());
    const double until = times[skipped + (times.size() - 1 - skipped) / (defaultFolds + 1)];
    const EarlyPart early(all, until);

    if (const int found = seasons.empty() ? early.season(room - 2) : 0; found > 0)
        seasons.push_back(found);
    design.season = seasons.empty() ? 0 : std::ranges::min(seasons, {}, [&](int season) {
        const ColumnSums errors =
            early.errorsOf(0, Anchor::Season, {.horizon = design.horizon, .season = season}, seasons.back());
        return errors.variance();
    });
    if (!given) {
        design.lags = lagsFor(seasons, recent, design.horizon, room);
        const int window = std::max(design.lags.back(), std::min(length / 16, 200));
        design.window = design.season > 0 ? window / design.season * design.season : window;
        design.anchor = bestAnchor(early, design, std::min(room, std::max(historyOf(design), design.horizon + 1)));
    }

    // The level of a target that drifts at all will leave the range that was trained on. Other columns, such as the
    // temperature, matter by their level, and lose it only if they hardly do anything but drift.
    for (Index target = 0; target < std::ssize(targets); ++target)
        if (early.drift(target) > 0.05 && design.lags.size() > 1)
            design.trending.push_back(targets[target]);
    for (Index column = std::ssize(targets); const Column& input : design.columns)
        if (const Index own = column++; !input.categorical() && early.drift(own) > 0.7)
            design.trending.push_back(input.name);
    return until;
}

int historyOf(const Forecasting& design) {
    return std::max(
        {design.lags.back(), design.window, anchorReach(design.anchor, design), anchorReach(Anchor::Season, design)});
}

std::vector<int> parseLags(const std::vector<std::string>& list) {
    std::set<int> lags;
    for (const std::string& entry : list) {
        const std::vector<std::string> ends = splitList(entry, '-');
        const auto lagOf = [](const std::string& text) {
            const double lag = parseNumber(text).value_or(0);
            return lag >= 1 && lag <= longestLag && lag == std::floor(lag) ? int(lag) : 0;
        };
        const int first = ends.empty() || ends.size() > 2 ? 0 : lagOf(ends.front());
        const int last = first == 0 ? -1 : lagOf(ends.back());
        if (last < first || std::ssize(lags) + last - first >= mostLags)
            throw UsageError(concat(mention("lags"), " takes up to ", mostLags,
                                    " whole numbers from 1, or ranges such as 1-24; found ", inQuotes(entry), "."));
        for (int lag = first; lag <= last; ++lag)
            lags.insert(lag);
    }
    return {lags.begin(), lags.end()};
}

std::vector<std::string> printLags(const std::vector<int>& lags) {
    std::vector<std::string> list;
    for (size_t first = 0, last = 0; first < lags.size(); first = ++last) {
        while (last + 1 < lags.size() && lags[last + 1] == lags[last] + 1)
            ++last;
        list.push_back(last > first ? concat(lags[first], "-", lags[last]) : concat(lags[first]));
    }
    return list;
}

} // namespace hebb
