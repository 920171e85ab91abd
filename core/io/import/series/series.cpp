#include "core/io/import/series/series.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/io/import/series/clock.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

using Times = std::vector<double>;

/// The rows before `end` that have a time, series by series and in time order. Without codes there is one series.
std::vector<Rows> rowsBySeries(const Times& times, const std::vector<int>& codes, int end) {
    std::vector<Rows> series(codes.empty() ? 1 : std::ranges::max(codes) + 1);
    for (int row = 0; row < end; ++row)
        if (!std::isnan(times[row]))
            series[codes.empty() ? 0 : codes[row]].push_back(row);
    const auto time = [&times](int row) { return times[row]; };
    for (Rows& rows : series)
        if (!std::ranges::is_sorted(rows, {}, time))
            std::ranges::stable_sort(rows, {}, time);
    return series;
}

/// The pairs of different times that follow each other.
std::vector<std::pair<double, double>> neighboursIn(const std::vector<Rows>& series, const Times& times) {
    std::vector<std::pair<double, double>> pairs;
    for (const Rows& rows : series)
        for (size_t place = 1; place < rows.size(); ++place)
            if (times[rows[place]] > times[rows[place - 1]])
                pairs.emplace_back(times[rows[place - 1]], times[rows[place]]);
    return pairs;
}

/// A row whose time an earlier one of its series has, with another value, if there are too many to be slips. When
/// clocks go back, an hour comes twice.
std::optional<int> commonRepeat(const Dataset& table, const std::vector<Rows>& series, const Times& times) {
    Rows repeats;
    double rowCount = 0;
    for (const Rows& rows : series) {
        rowCount += double(rows.size());
        for (size_t place = 1; place < rows.size(); ++place)
            if (const int row = rows[place], before = rows[place - 1];
                times[row] == times[before] && table.hasTarget(row) && table.hasTarget(before) &&
                table.targets.row(row) != table.targets.row(before))
                repeats.push_back(row);
    }
    return double(repeats.size()) > 1 + 0.03 * rowCount ? std::optional(repeats[0]) : std::nullopt;
}

/// Makes a categorical input the table's groups, if no time repeats within its categories.
void findSeriesColumn(Dataset& table, const Times& times, std::vector<std::string>& names, Forecasting& design) {
    for (int column = 0; column < table.columns(); ++column) {
        const Column& input = table.schema.inputs[column];
        if (!input.categorical())
            continue;
        std::vector<int> codes;
        codes.reserve(table.rows());
        table.forBlocks(0, table.rows(), [&](const auto& block) {
            for (const double code : block.col(column))
                codes.push_back(std::isnan(code) ? int(input.categories.size()) : int(code));
        });
        if (commonRepeat(table, rowsBySeries(times, codes, table.rows() - table.testRows), times))
            continue;
        table.groups = std::move(codes);
        names = input.categories;
        design.series = {input.name};
        return;
    }
}

/// Puts a series' rows on its steps. Of rows that share a step, the first with a value counts. Returns how many do not.
int placeRows(const Dataset& table, const Rows& rows, const Times& times, const Forecasting& design,
              TimeSeries& series) {
    const int firstTest = table.rows() - table.testRows;
    int repeats = 0;
    for (const int row : rows) {
        if (series.rows.empty() && !table.hasTarget(row))
            continue;
        const double time = design.time.empty() ? series.places() + 1 : times[row];
        Step step = 0;
        if (!series.rows.empty()) {
            const double between = design.unit == TimeUnit::Row ? double(time > series.times.back())
                                                                : stepsBetween(series.times.back(), time, design);
            step = series.steps.back() + std::llround(std::fmin(between, 1e9));
            if (row < firstTest ? series.rows.back() >= firstTest
                                : step == series.steps.back() && series.rows.back() < firstTest)
                throw InputError(concat(table.name,
                                        ": the test data must come after the training data, but both reach ",
                                        timeText(time, design), "."));
            if (step == series.steps.back()) {
                ++repeats;
                series.rows.back() = table.hasTarget(series.rows.back()) ? series.rows.back() : row;
                continue;
            }
        }
        series.rows.push_back(row);
        series.times.push_back(time);
        series.steps.push_back(step);
        series.trainingPlaces += row < firstTest;
    }
    return repeats;
}

void carryValuesForward(const Dataset& table, TimeSeries& series) {
    const Index targets = table.targets.cols();
    series.known.resize(series.places(), targets + table.columns());
    series.known.leftCols(targets) = table.targets(series.rows, Eigen::indexing::all);
    series.known.rightCols(table.columns()) = inputsOf(table, series.rows);
    series.sums.setZero(series.places() + 1, targets);
    series.observed = series.steps;
    for (int place = 1; place < series.places(); ++place) {
        for (Index column = 0; column < series.known.cols(); ++column)
            if (std::isnan(series.known(place, column)))
                series.known(place, column) = series.known(place - 1, column);
        series.sums.row(place + 1) =
            series.sums.row(place) + (series.known.row(place) - series.known.row(0)).head(targets);
        if (!table.hasTarget(series.rows[place]))
            series.observed[place] = series.observed[place - 1];
    }
}

} // namespace

int TimeSeries::placeAt(Step step) const {
    if (step >= 0 && step < places() && steps[step] == step) // There is no gap before it.
        return int(step);
    return int(std::ranges::upper_bound(steps, step) - steps.begin()) - 1;
}

double TimeSeries::meanOf(Index target, Step end, int count) const {
    const int last = placeAt(end);
    const int first = std::min(last, placeAt(end - count) + 1);
    return known(0, target) + (sums(last + 1, target) - sums(first, target)) / (last + 1 - first);
}

double TimeSeries::anchorAt(Index target, Step origin, Anchor anchor, const Forecasting& design) const {
    const auto at = [&](Step step) { return known(placeAt(step), target); };
    if (anchor == Anchor::Last)
        return at(origin);
    if (anchor == Anchor::Mean)
        return meanOf(target, origin, design.window);
    const Step back = anchor == Anchor::Drift ? design.horizon : seasonsAhead(design.horizon, design.season);
    const double then = at(origin + design.horizon - back);
    return anchor == Anchor::Season ? then : then + at(origin) - at(origin - back);
}

int anchorReach(Anchor anchor, const Forecasting& design) {
    const int ahead = seasonsAhead(design.horizon, design.season);
    return anchor == Anchor::Last     ? 1
           : anchor == Anchor::Mean   ? design.window
           : anchor == Anchor::Drift  ? design.horizon + 1
           : anchor == Anchor::Season ? ahead - design.horizon + 1
                                      : ahead + 1;
}

void findSteps(Dataset& table, std::vector<std::string>& groupNames, Forecasting& design) {
    if (design.time.empty())
        return;
    design.dates = holdsDates(table, design);
    const Times times = timesOf(table, design);
    const int training = table.rows() - table.testRows;
    const bool guessed = std::ranges::count(table.findings, Finding::Kind::RepeatedId, &Finding::kind) > 0;
    if (!commonRepeat(table, rowsBySeries(times, {}, training), times) && guessed) {
        table.groups.clear();
        design.series.clear();
    } else if (design.series.empty() && commonRepeat(table, rowsBySeries(times, {}, training), times)) {
        findSeriesColumn(table, times, groupNames, design);
    }
    chooseStep(neighboursIn(rowsBySeries(times, table.groups, training), times), design);
}

std::vector<TimeSeries> seriesOf(Dataset& table, const std::vector<std::string>& groupNames,
                                 const Forecasting& design) {
    const Times times = timesOf(table, design);
    const std::vector<Rows> sorted = rowsBySeries(times, table.groups, table.rows());
    const std::string timeName = inQuotes(joinList(design.time));
    if (const std::optional<int> row = commonRepeat(table, sorted, times))
        throw InputError(
            concat(table.name, ": in ", timeName, ", ", timeText(times[*row], design),
                   " and other times come more than once, with different values. If the file holds several "
                   "series, ",
                   mention("group"), " names the columns that tell them apart. ", mention("time"),
                   " names finer times, or none for the order of the rows."));
    if (design.unit != TimeUnit::Row) {
        const auto neighbours = neighboursIn(sorted, times);
        if (const double steps = usualSteps(neighbours, design); neighbours.size() > 3 && std::abs(steps - 1) > 0.25)
            throw InputError(concat(table.name, ": its rows lie ", stepText(steps, design),
                                    " apart, but the model's steps are of ", stepText(1, design), "."));
    }
    requireMemory(16.0 * table.rows() * double(table.columns() + 2 * table.targets.cols() + 2),
                  concat(table.name, ": putting its rows in time order"));

    std::vector<TimeSeries> all;
    int repeats = 0;
    Step gaps = 0;
    for (size_t code = 0; code < sorted.size(); ++code) {
        TimeSeries series{.name = table.groups.empty() || code >= groupNames.size() ? "" : groupNames[code]};
        repeats += placeRows(table, sorted[code], times, design, series);
        if (series.rows.empty())
            continue;
        carryValuesForward(table, series);
        gaps += series.observed.back() + 1 -
                std::ranges::count_if(series.rows, [&table](int row) { return table.hasTarget(row); });
        all.push_back(std::move(series));
    }
    if (all.empty())
        throw InputError(concat(table.name, ": a forecast needs the past of ", shortList(table.schema.targets),
                                ", but no row has both a time and a value."));
    if (const auto untimed = std::ranges::count_if(times, [](double time) { return std::isnan(time); }); untimed > 0)
        table.notes.push_back(concat("Left out ", counted(untimed, "row"), " with no time in ", timeName, "."));
    if (repeats > 0)
        table.notes.push_back(
            concat("Left out ", counted(repeats, "row"), " whose time an earlier row has, as when clocks go back."));
    if (gaps > 0)
        table.notes.push_back(concat(counted(gaps, "step"), gaps == 1 ? " has" : " have",
                                     " no value. As an input, such a gap takes the last value before it."));
    return all;
}

} // namespace hebb
