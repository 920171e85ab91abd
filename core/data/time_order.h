#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"

namespace hebb {

/// Whether a column's name says that it is the time of its rows. Fewer names do if it is the only input.
[[nodiscard]] bool isNamedAsTime(std::string name, bool onlyInput = false);

/// The ways in which a plain number can be a date.
enum class Calendar { None, Year, YearMonth, YearMonthDay, UnixSeconds, UnixMilliseconds };

[[nodiscard]] Calendar calendarOf(double value);
/// Whether the values, of which there is at least one, are all dates in the same way.
[[nodiscard]] bool areCalendarNumbers(std::span<const double> values);

/// Sets Dataset::times if the training rows run forwards or backwards by a column of dates, times or years. If the
/// target also drifts or follows its own past, adds the finding that makes splits keep to time order.
void findTimeOrder(Dataset& data, const Control& control = {});

} // namespace hebb
