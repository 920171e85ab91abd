#include "core/data/time_order.h"

#include "core/data/targets.h"
#include "core/math/kernels.h"

#include <algorithm>
#include <cctype>
#include <set>

namespace hebb {
namespace {

constexpr int fewestOrderedRows = 20; // Folds in time order then start with three rows to train on.

/// A column that the rows are in the order of.
struct TimeColumn {
    std::string name;
    std::vector<double> times;
    Index changes = 0; ///< From one row to the next.
};

/// How often the values change, negative if they fall, or 0 if they are in no order. Where `mayRestart`, the table may
/// hold one series below another, or a few rows that were added late.
Index orderedChanges(std::span<const double> values, bool mayRestart) {
    Index rises = 0;
    Index falls = 0;
    for (size_t row = 1; row < values.size(); ++row) {
        rises += values[row] > values[row - 1];
        falls += values[row] < values[row - 1];
    }
    const auto [against, along] = std::minmax(rises, falls);
    // In random order half of the changes rise. Four in five of twenty are over four standard deviations from that.
    const bool ordered = against == 0 || (mayRestart && along + against >= 20 && along >= 4 * against);
    return !ordered ? 0 : rises > falls ? along : -along;
}

/// The column in the first rows. A gap takes the value above it, or else the first.
std::vector<double> valuesOf(const Dataset& data, int column, int rows, const Control& control) {
    std::vector<double> values;
    values.reserve(rows);
    data.forBlocks(0, rows, [&](const auto& block) {
        control.poll();
        for (const double value : block.col(column))
            values.push_back(std::isnan(value) && !values.empty() ? values.back() : value);
    });
    const auto known = std::ranges::find_if(values, [](double value) { return !std::isnan(value); });
    std::fill(values.begin(), known, known == values.end() ? 0 : *known);
    return values;
}

/// With `afterYear`, the column before this one holds the years, and this one a part of the year such as the month.
TimeColumn timesOfInput(const Dataset& data, int column, bool date, bool afterYear, const Control& control) {
    const std::string& name = data.schema.inputs[column].name;
    const int training = data.rows() - data.testRows;
    TimeColumn found{name};
    for (const int rows : {std::min(training, 1000), data.rows()}) { // The first rows rule most columns out.
        found.times = valuesOf(data, column, rows, control);
        if (afterYear)
            std::ranges::transform(found.times, valuesOf(data, column - 1, rows, control), found.times.begin(),
                                   [](double part, double year) { return 1000 * year + part; });
        const std::span own = std::span(found.times).first(std::min(rows, training));
        const auto [least, most] = std::ranges::minmax(own);
        // A time of day, or a plain number such as the month, starts again without going back in time.
        const bool calendar = date ? most > 1 : areCalendarNumbers(own);
        found.changes = std::abs(orderedChanges(own, calendar));
        if ((!date && !calendar && !isNamedAsTime(name, data.columns() == 1)) || (found.changes == 0 && least < most))
            return {};
    }
    return found;
}

/// Of a column that is left out only the first rows are known, as text. If they are in order, so is the file.
TimeColumn timesOfLeftOut(const Dataset& data, size_t column) {
    const SourceColumn& source = data.reading.columns[column];
    const bool date = source.type == ColumnType::Date;
    std::vector<double> first;
    for (const std::vector<std::string>& row : data.reading.firstRows) {
        std::string text = column < row.size() ? row[column] : "";
        if (date && text.find_first_not_of("0123456789") == 4) // With the year first, its digits sort as it does.
            std::erase_if(text, [](unsigned char letter) { return std::isdigit(letter) == 0; });
        if (const std::optional<double> value = parseNumber(text))
            first.push_back(*value);
    }
    const Index changes = orderedChanges(first, false);
    if (changes == 0 || !(date || isNamedAsTime(source.name) || areCalendarNumbers(first)))
        return {};
    TimeColumn found{source.name, std::vector<double>(data.rows()), std::abs(changes)};
    for (int row = 0; row < data.rows(); ++row)
        found.times[row] = changes > 0 ? row : -row;
    return found;
}

/// The finest of the inputs that put the rows in date order, or else such a column that is left out.
TimeColumn timeColumnOf(const Dataset& data, const Control& control) {
    std::set<std::string> dates;
    for (const SourceColumn& column : data.reading.columns)
        if (column.type == ColumnType::Date)
            dates.insert(column.name);
    const VectorD top = inputsOf(data, {0});
    TimeColumn best;
    for (int column = 0; column < data.columns(); ++column) {
        const Column& input = data.schema.inputs[column];
        const bool date = dates.contains(input.name);
        if (input.categorical() || (!date && calendarOf(top[column]) == Calendar::None && !isNamedAsTime(input.name)))
            continue;
        const bool afterYear =
            column > 0 && calendarOf(top[column - 1]) == Calendar::Year && !date && top[column] <= 366;
        TimeColumn found = timesOfInput(data, column, date, false, control);
        if (found.changes == 0 && afterYear)
            found = timesOfInput(data, column, date, true, control);
        if (found.changes > best.changes)
            best = std::move(found);
    }
    for (size_t column = 0; column < data.reading.columns.size() && best.changes < 2; ++column)
        if (data.reading.columns[column].role == ColumnRole::LeftOut)
            best = timesOfLeftOut(data, column);
    return best;
}

/// Training rows from the earliest to the latest. Of many, evenly spaced runs, so that neighbours stay neighbours.
Rows seriesOf(const Dataset& data) {
    constexpr int run = 250;
    constexpr int mostRows = 10'000;
    const int training = data.rows() - data.testRows;
    Rows rows;
    for (Index first = 0; first < training; first += Index(run) * (1 + (training - 1) / mostRows))
        for (int row = int(first); row < std::min<Index>(training, first + run); ++row)
            if (data.hasTarget(row))
                rows.push_back(row);
    const auto group = [&data](int row) { return data.groups.empty() ? row : data.groups[row]; };
    std::ranges::stable_sort(rows, {}, [&](int row) { return std::pair(data.times[row], group(row)); });
    // Neighbours from one group are alike for that reason, and stay together anyway.
    rows.erase(std::ranges::unique(rows, {}, group).begin(), rows.end());
    return rows;
}

/// The standard normal deviate that is as rare as this F ratio, by Paulson's approximation (1942).
double deviateOfF(double ratio, double betweenDegrees, double withinDegrees) {
    const double between = 2 / (9 * betweenDegrees);
    const double within = 2 / (9 * withinDegrees);
    const double root = std::cbrt(ratio);
    return ((1 - within) * root - (1 - between)) / std::sqrt(within * root * root + between);
}

/// Whether values that are near in time are alike: an analysis of variance between periods of 1, 2, 4, ... dates. Short
/// periods find a series that follows its past, and long ones a drift. `dates` counts from 0, without gaps.
/// `uncommon` values differ from the commonest one.
bool variesWithTime(Eigen::ArrayXd values, const std::vector<int>& dates, double uncommon) {
    constexpr double leastDeviate = 4;  // Once in 30,000 tests; a table takes a few dozen.
    constexpr double leastShare = 0.05; // Of the variance. Less could hardly inflate a score.
    const auto rows = double(values.size());
    values -= values.mean();
    const double total = values.square().sum();
    for (int width = 1; dates.back() / width >= 2; width *= 2) {
        Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(dates.back() / width + 1);
        Eigen::ArrayXd counts = sums;
        for (Index row = 0; row < values.size(); ++row) {
            sums[dates[row] / width] += values[row];
            ++counts[dates[row] / width];
        }
        const auto periods = double(sums.size());
        // The F distribution holds only if chance alone would put a few pairs of uncommon values into one period.
        if (periods > 0.75 * rows || uncommon * uncommon / (2 * periods) < 3)
            continue;
        const double between = (sums.square() / counts).sum();
        const double noise = std::max(total - between, 1e-12 * total) / (rows - periods);
        if (between - (periods - 1) * noise > leastShare * total &&
            deviateOfF(between / (periods - 1) / noise, periods - 1, rows - periods) > leastDeviate)
            return true;
    }
    return false;
}

/// Tests the ranks of the values, on which outliers have no hold.
bool ranksVaryWithTime(const Eigen::ArrayXd& values, const std::vector<int>& dates) {
    std::vector<double> sorted(values.begin(), values.end());
    sortAscending(sorted.data(), std::ssize(sorted));
    Eigen::ArrayXd ranks(values.size());
    Index commonest = 0;
    for (Index row = 0; row < values.size(); ++row) {
        const auto ties = std::ranges::equal_range(sorted, values[row]);
        ranks[row] = double(ties.begin() - sorted.begin()) + double(ties.size()) / 2;
        commonest = std::max(commonest, Index(ties.size()));
    }
    return variesWithTime(std::move(ranks), dates, double(values.size() - commonest));
}

bool targetVariesWithTime(const Dataset& data, const Rows& series) {
    constexpr int mostTested = 8; // Targets, or the largest classes.
    std::vector<int> dates(series.size());
    for (size_t place = 1; place < series.size(); ++place)
        dates[place] = dates[place - 1] + int(data.times[series[place]] != data.times[series[place - 1]]);
    const Targets targets = Targets::of(data, series);
    VectorD counts = classCounts(data, series);
    for (Index tested = 0; tested < std::min<Index>(targets.outputs(), mostTested); ++tested) {
        Eigen::ArrayXd values(targets.rows());
        if (targets.classes()) {
            const int largest = predictedClass(counts, 0);
            counts[largest] = -1;
            std::ranges::transform(targets.labels, values.begin(), [largest](int label) { return label == largest; });
        } else {
            values = targets.values.col(tested);
        }
        if (ranksVaryWithTime(values, dates))
            return true;
    }
    return false;
}

/// Whether each class has all its rows before the next one begins.
bool isSortedByClass(const Dataset& data, Rows series) {
    if (data.schema.task != Task::Classification)
        return false;
    const auto runsEnd = std::ranges::unique(series, {}, [&data](int row) { return data.labels[row]; }).begin();
    return classCounts(data, {series.begin(), runsEnd}).maxCoeff() == 1;
}

} // namespace

bool isNamedAsTime(std::string name, bool onlyInput) {
    static const std::set<std::string> units{"s",       "ms", "sec",   "seconds", "min",
                                             "minutes", "h",  "hours", "days",    "utc"};
    static const std::set<std::string> clocks{"t", "ts", "time", "zeit", "temps", "tiempo"};
    static const std::set<std::string> periods{"hour", "day", "week", "month", "quarter", "period", "epoch"};
    for (char& letter : name)
        letter = std::ispunct(std::uint8_t(letter)) != 0 ? ' ' : char(std::tolower(std::uint8_t(letter)));
    std::vector<std::string> words = splitList(name, ' ');
    std::erase(words, "");
    if (words.size() > 1 && units.contains(words.back())) // As in "time (s)".
        words.pop_back();
    if (words.empty())
        return false;
    // "Delivery time" and "cost per day" are no clocks, so most words count only alone. With a clock as the only input,
    // the task is to fit a curve and not to forecast.
    return (words.size() == 1 && (periods.contains(words[0]) || (clocks.contains(words[0]) && !onlyInput))) ||
           words.back() == "date" || words.back() == "datetime" || words.back() == "timestamp";
}

Calendar calendarOf(double value) {
    const auto within = [](double number, double least, double most) { return number >= least && number <= most; };
    const auto isYearMonth = [&](double number) {
        return within(number, 190001, 210012) && within(std::fmod(number, 100), 1, 12);
    };
    constexpr double unix2001 = 1e9;
    constexpr double unix2040 = 2.2e9;
    return within(value, 1700, 2200)                                                      ? Calendar::Year
           : isYearMonth(value)                                                           ? Calendar::YearMonth
           : isYearMonth(std::floor(value / 100)) && within(std::fmod(value, 100), 1, 31) ? Calendar::YearMonthDay
           : within(value, unix2001, unix2040)                                            ? Calendar::UnixSeconds
           : within(value / 1000, unix2001, unix2040)                                     ? Calendar::UnixMilliseconds
                                                                                          : Calendar::None;
}

bool areCalendarNumbers(std::span<const double> values) {
    const Calendar first = calendarOf(values.front());
    return first != Calendar::None &&
           std::ranges::all_of(values, [first](double value) { return calendarOf(value) == first; });
}

void findTimeOrder(Dataset& data, const Control& control) {
    TimeColumn column = timeColumnOf(data, control);
    if (column.changes < 2)
        return;
    data.times = std::move(column.times);
    const Rows series = seriesOf(data);
    if (std::ssize(series) < fewestOrderedRows || !targetVariesWithTime(data, series))
        return;
    const std::string name = inQuotes(column.name);
    if (!isSortedByClass(data, series)) {
        data.findings.push_back(
            {.kind = Finding::Kind::TimeOrder,
             .message = concat("The rows are in the order of ", name,
                               ", and the target drifts or follows its own past. So each fold is trained on earlier "
                               "rows and scored on later ones; ",
                               mention("time-order", "false"), " draws folds at random."),
             .columns = {column.name},
             .undo = {{"time-order", "false"}}});
    } else if (std::ranges::count(data.schema.inputs, column.name, &Column::name) > 0) {
        // In time order, most classes would be scored before they had been trained on.
        data.findings.push_back({.kind = Finding::Kind::TargetInDisguise,
                                 .message = concat("Each class has a period of its own, so the input ", name,
                                                   " gives the class away. Leave it out with ", mention("ignore"), "."),
                                 .columns = {column.name}});
    }
}

} // namespace hebb
