#pragma once

#include "core/io/import/plan/plan.h"

namespace hebb {

/// Whether a name is one that targets have: label, class, y and so on.
[[nodiscard]] bool isTargetName(const std::string& name);

/// Whether a column holds categories, or whole numbers that are few or come equally often.
[[nodiscard]] bool isClassLike(const Table& table, const Plan& plan, int column);

/// Whether the columns hold nothing but plain numbers.
[[nodiscard]] bool allNumeric(const Plan& plan, const std::vector<int>& columns);

/// The likeliest targets among some columns of a plan that has its types and counts; none if there is no such column.
[[nodiscard]] std::vector<int> guessTargets(const Table& table, const Plan& plan, std::vector<int> columns,
                                            const ReadOptions& options);

/// The columns that give the time of a series: a date, or a year, with the columns for its finer parts; or else one
/// that is named as a time.
[[nodiscard]] std::vector<int> guessTime(const Table& table, const Plan& plan);

} // namespace hebb
