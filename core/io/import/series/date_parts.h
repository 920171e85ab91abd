#pragma once

#include "core/data/dataset.h"

// The hour, the weekday and the season of a date, as inputs. A date is a number of days.
namespace hebb {

/// Monday is 0.
[[nodiscard]] int weekdayOf(double date);

/// The cycles in which these dates differ, and which they go through so many times.
[[nodiscard]] std::vector<std::string> cyclesOf(std::span<const double> dates, double rounds);
/// A category for the weekday. The hour and the season each get a sine and a cosine, so that their ends meet.
[[nodiscard]] std::vector<Column> cycleColumns(const std::string& name, const std::vector<std::string>& cycles);
/// Appends a value for each of those columns.
void appendCycles(double date, const std::vector<std::string>& cycles, std::vector<double>& values);

/// Chooses the cycles of each input that is a date, from the training rows, and records them in the schema.
void chooseDateParts(Dataset& data);
/// Appends the inputs for the cycles that the schema records.
void addDateParts(Dataset& data);
/// Sets those inputs in one row that has them, from its dates.
void updateDateParts(const Schema& schema, VectorD& row);
/// How the input's cells were written, if they are dates; else null.
[[nodiscard]] const ColumnReading* dateReadingOf(const Schema& schema, Index input);
/// The schema as it was before they were appended.
[[nodiscard]] Schema withoutDateParts(Schema schema);

} // namespace hebb
