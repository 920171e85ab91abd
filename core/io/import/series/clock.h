#pragma once

#include "core/data/dataset.h"

// The times of a table's rows, and the steps between them.
namespace hebb {

/// The number, from 1, of a month such as "Mar" or "March", or of a quarter such as "Q3". 0 for any other name.
[[nodiscard]] int periodOfYear(const std::string& name);

/// Whether the design's time columns hold dates, in any of the ways that timesOf knows.
[[nodiscard]] bool holdsDates(const Dataset& table, const Forecasting& design);

/// Per row, from the design's time columns; NaN if it is missing. Dates may also be numbers such as 20240131, 202401
/// or Unix times, or be spread over columns for the year, month, day and hour. Without columns, rows count from 1.
[[nodiscard]] std::vector<double> timesOf(const Dataset& table, const Forecasting& design);

/// Sets the design's unit and step from the pairs of times that follow each other in a series.
void chooseStep(const std::vector<std::pair<double, double>>& neighbours, Forecasting& design);
/// The usual number of the design's steps within such pairs.
[[nodiscard]] double usualSteps(const std::vector<std::pair<double, double>>& neighbours, const Forecasting& design);

/// How many steps lie between two times, not rounded.
[[nodiscard]] double stepsBetween(double from, double to, const Forecasting& design);
/// The time so many steps later, or earlier.
[[nodiscard]] double shifted(double time, int steps, const Forecasting& design);
/// The calendar's seasons, such as the day and the week, in steps. The shortest is first.
[[nodiscard]] std::vector<int> calendarSeasons(const Forecasting& design);
/// The horizon, rounded up to whole seasons.
[[nodiscard]] int seasonsAhead(int horizon, int season);

[[nodiscard]] std::string timeText(double time, const Forecasting& design);
/// "30 minutes", "1 business day".
[[nodiscard]] std::string stepText(double steps, const Forecasting& design);

} // namespace hebb
