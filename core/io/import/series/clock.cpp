#include "core/io/import/series/clock.h"

#include "core/base/error.h"
#include "core/data/time_order.h"
#include "core/io/files/names.h"
#include "core/io/import/series/date_parts.h"
#include "core/io/import/tables/cell_text.h"

#include <QDate>
#include <QLocale>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr double daysInMonth = 365.2425 / 12;
constexpr double secondsInDay = 86400;
constexpr double lastDay = 3e6; // In the year 10113.

QDate dayZero() {
    return {1899, 12, 30};
}

/// NaN if there is no such day.
double dateOf(double year, double month, double day) {
    const bool fits = std::abs(year) < 1e4 && std::abs(month) < 100 && std::abs(day) < 100;
    const QDate date = fits ? QDate(int(year), int(month), int(day)) : QDate();
    return date.isValid() ? double(dayZero().daysTo(date)) : NAN;
}

/// The number of each category as a month or a quarter, or nothing if any is neither.
std::vector<double> periodNumbers(const Column& input) {
    std::vector<double> numbers;
    numbers.reserve(input.categories.size());
    for (const std::string& name : input.categories)
        if (numbers.emplace_back(periodOfYear(name)) == 0)
            return {};
    return numbers;
}

std::vector<double> valuesOf(const Dataset& table, const std::string& name) {
    const std::vector<Column>& inputs = table.schema.inputs;
    const auto input = std::ranges::find(inputs, name, &Column::name);
    const std::vector<double> periods = input == inputs.end() ? std::vector<double>() : periodNumbers(*input);
    if (input == inputs.end() || (input->categorical() && periods.empty()))
        throw InputError(concat(table.name, ": ", inQuotes(name),
                                " holds neither dates nor numbers, so it is no time. ", mention("time"),
                                " names another column, or none for the order of the rows."));
    std::vector<double> values;
    values.reserve(table.rows());
    table.forBlocks(0, table.rows(), [&](const auto& block) {
        for (const double value : block.col(input - inputs.begin()))
            values.push_back(periods.empty() || std::isnan(value) ? value : periods[size_t(value)]);
    });
    return values;
}

bool isDateColumn(const Dataset& table, const std::string& name) {
    return table.schema.reading && std::ranges::any_of(table.schema.reading->columns, [&](const ColumnReading& each) {
               return each.date && each.name == name;
           });
}

/// The one way in which all the numbers are dates, if there is one.
Calendar calendarOfAll(std::vector<double> numbers) {
    std::erase_if(numbers, [](double number) { return std::isnan(number); });
    return !numbers.empty() && areCalendarNumbers(numbers) ? calendarOf(numbers[0]) : Calendar::None;
}

double dateOfNumber(double number, Calendar calendar) {
    const auto digits = [number](double unit) { return std::fmod(std::floor(number / unit), 100); };
    switch (calendar) {
    case Calendar::Year:
        return dateOf(number, 1, 1);
    case Calendar::YearMonth:
        return dateOf(std::floor(number / 100), digits(1), 1);
    case Calendar::YearMonthDay:
        return dateOf(std::floor(number / 1e4), digits(100), digits(1));
    case Calendar::UnixSeconds:
        return daysAtUnixEpoch + number / secondsInDay;
    case Calendar::UnixMilliseconds:
        return daysAtUnixEpoch + number / secondsInDay / 1000;
    default:
        return NAN;
    }
}

/// Adds the value of a further time column, which its name explains. Any other name is that of a time of day.
double withPart(double date, const std::string& name, double value) {
    if (isOneOf(name, {"month", "quarter"}))
        return std::abs(date) < lastDay
                   ? dateOf(dayZero().addDays(qint64(date)).year(), isOneOf(name, {"month"}) ? value : 3 * value - 2, 1)
                   : NAN;
    return date + (isOneOf(name, {"day"})          ? value - 1
                   : isOneOf(name, {"hour", "hr"}) ? value / 24
                   : isOneOf(name, {"minute"})     ? value / 24 / 60
                                                   : value);
}

/// Counts days from Monday to Friday. A weekend belongs to the Monday after it.
double businessDayOf(double date) {
    const double day = std::floor(date + 1e-6);
    const int weekday = weekdayOf(day);
    return 5 * std::floor((day - weekday) / 7) + std::min(weekday, 5);
}

double lowerMedian(std::vector<double> values) {
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

} // namespace

int periodOfYear(const std::string& name) {
    const QString text = QString::fromStdString(name);
    for (int period = 1; period <= 12; ++period)
        if ((text.size() >= 3 && QLocale::c().monthName(period).startsWith(text, Qt::CaseInsensitive)) ||
            (period <= 4 && folded(name) == concat("q", period)))
            return period;
    return 0;
}

bool holdsDates(const Dataset& table, const Forecasting& design) {
    if (design.time.empty())
        return false;
    if (design.time.size() > 1 || isDateColumn(table, design.time[0]))
        return true;
    const std::vector<double> numbers = valuesOf(table, design.time[0]);
    const Calendar calendar = calendarOfAll(numbers);
    return calendar != Calendar::None && calendar != Calendar::Year;
}

std::vector<double> timesOf(const Dataset& table, const Forecasting& design) {
    if (design.time.empty()) {
        const Rows numbers = rowRange(1, table.rows() + 1);
        return {numbers.begin(), numbers.end()};
    }
    std::vector<double> times = valuesOf(table, design.time[0]);
    if (!design.dates)
        return times;
    if (!isDateColumn(table, design.time[0])) {
        const Calendar calendar = calendarOfAll(times);
        if (calendar == Calendar::None)
            throw InputError(concat(table.name, ": ", inQuotes(design.time[0]), " should hold dates or years."));
        for (double& time : times)
            time = dateOfNumber(time, calendar);
    }
    // A date that has its time of day needs no more.
    const bool whole = std::ranges::none_of(times, [](double time) { return time > std::floor(time); });
    for (size_t part = 1; part < design.time.size() && whole; ++part)
        std::ranges::transform(times, valuesOf(table, design.time[part]), times.begin(),
                               [&](double date, double value) { return withPart(date, design.time[part], value); });
    std::ranges::replace_if(times, [](double time) { return std::abs(time) > lastDay; }, NAN);
    return times;
}

double stepsBetween(double from, double to, const Forecasting& design) {
    if (design.unit == TimeUnit::BusinessDay)
        return businessDayOf(to) - businessDayOf(from);
    return (to - from) / design.step / (design.unit == TimeUnit::Month ? daysInMonth : 1);
}

double usualSteps(const std::vector<std::pair<double, double>>& neighbours, const Forecasting& design) {
    std::vector<double> steps;
    steps.reserve(neighbours.size());
    for (const auto& [from, to] : neighbours)
        steps.push_back(stepsBetween(from, to, design));
    return steps.empty() ? 1 : lowerMedian(std::move(steps));
}

void chooseStep(const std::vector<std::pair<double, double>>& neighbours, Forecasting& design) {
    design.unit = TimeUnit::Fixed;
    design.step = 1;
    const double usual = usualSteps(neighbours, design);
    design.step = usual;
    if (design.dates) {
        const double months = std::round(usual / daysInMonth);
        const auto onWeekend = [](const auto& pair) { return weekdayOf(pair.second) > 4; };
        if (months >= 1 && std::abs(usual - months * daysInMonth) < 1.5 + 0.5 * (months > 1)) {
            design.unit = TimeUnit::Month;
            design.step = months;
        } else if (std::abs(usual - 1) < 0.05 && neighbours.size() >= 10 &&
                   std::ranges::none_of(neighbours, onWeekend)) {
            design.unit = TimeUnit::BusinessDay;
            design.step = 1;
        } else if (usual * secondsInDay > 0.99) {
            // A logger that runs a little late still means a round step.
            const double seconds = std::round(usual * secondsInDay);
            const double minutes = 60 * std::round(seconds / 60);
            design.step = (std::abs(minutes - seconds) < 0.02 * seconds ? minutes : seconds) / secondsInDay;
        }
    }
    // By chance, half of uneven gaps come within a quarter of a whole number of steps.
    const auto even = std::ranges::count_if(neighbours, [&design](const auto& pair) {
        const double steps = stepsBetween(pair.first, pair.second, design);
        return steps > 0.5 && std::abs(std::remainder(steps, 1)) < 0.25;
    });
    if (double(even) < 0.9 * double(neighbours.size())) {
        design.unit = TimeUnit::Row;
        design.step = usual;
    }
}

double shifted(double time, int steps, const Forecasting& design) {
    if (design.unit == TimeUnit::BusinessDay) {
        const int weekday = weekdayOf(time);
        const double weekends = std::floor((std::min(weekday, 4) + steps) / 5.0);
        return time - std::max(0, weekday - 4) + steps + 2 * weekends;
    }
    const double months = steps * design.step;
    if (design.unit != TimeUnit::Month)
        return time + months;
    const double day = std::floor(time);
    const QDate from = dayZero().addDays(qint64(day));
    const int added = int(std::clamp(months, -1e6, 1e6));
    const QDate to = from.day() == from.daysInMonth()
                         ? from.addDays(1).addMonths(added).addDays(-1) // It stays the last.
                         : from.addMonths(added);
    return double(dayZero().daysTo(to)) + (time - day);
}

std::vector<int> calendarSeasons(const Forecasting& design) {
    if (!design.dates || design.unit == TimeUnit::Row)
        return {};
    const std::vector<double> lengths = design.unit == TimeUnit::Month         ? std::vector{12.0}
                                        : design.unit == TimeUnit::BusinessDay ? std::vector{5.0, 260.0}
                                                                               : std::vector{1.0, 7.0, 364.0};
    std::vector<int> seasons;
    for (const double length : lengths)
        if (const double steps = length / design.step;
            steps > 1.5 && steps < 1e6 && std::abs(std::remainder(steps, 1)) < 0.01)
            seasons.push_back(int(std::lround(steps)));
    return seasons;
}

int seasonsAhead(int horizon, int season) {
    return season > 0 ? (horizon + season - 1) / season * season : horizon;
}

std::string timeText(double time, const Forecasting& design) {
    return design.dates ? dateText(std::round(time * secondsInDay) / secondsInDay) : roundedNumber(time, 14);
}

std::string stepText(double steps, const Forecasting& design) {
    const auto amount = [](double count, const char* unit) {
        const std::string number = roundedNumber(count);
        return concat(number, " ", unit, number == "1" ? "" : "s");
    };
    const double length = steps * design.step;
    if (design.unit == TimeUnit::Row || design.time.empty())
        return amount(steps, "row");
    if (design.unit != TimeUnit::Fixed)
        return amount(length, design.unit == TimeUnit::Month ? "month" : "business day");
    if (!design.dates)
        return isOneOf(design.time[0], {"year", "month", "week", "day", "hour"})
                   ? amount(length, folded(design.time[0]).c_str())
                   : amount(length, "unit");
    for (const auto& [perDay, unit] : {std::pair(1, "day"), {24, "hour"}, {24 * 60, "minute"}})
        if (length * perDay > 0.999)
            return amount(length * perDay, unit);
    return amount(length * secondsInDay, "second");
}

} // namespace hebb
