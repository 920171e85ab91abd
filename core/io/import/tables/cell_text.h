#pragma once

#include "core/data/read_options.h"

#include <array>

namespace hebb {

/// Empty, ?, NA, NaN, null, a spreadsheet's error and the like.
[[nodiscard]] bool meansMissing(std::string_view text);
/// A dash, "none" and the like: missing among numbers, but a fair name for a category.
[[nodiscard]] bool meansNoNumber(std::string_view text);

/// A number or a date as people write it. Conventions differ, so there are two readings; either may be impossible.
struct Spelling {
    /// By DecimalMark for a number, by DateOrder for a date.
    std::array<std::optional<double>, 2> values;
    bool date = false;
    std::string unit;   ///< What follows a number, such as kg.
    std::string symbol; ///< % or a currency.

    [[nodiscard]] bool valid() const { return values[0] || values[1]; }
    [[nodiscard]] bool ambiguous() const { return values[0] && values[1] && values[0] != values[1]; }
};

/// Reads 1,234.5, 1 234,5, (12), 12-, $3, 45%, 7 kg, 2024-01-31 12:00, 31/01/2024, 31 Jan 2024, 2024-01 and their like.
[[nodiscard]] Spelling readSpelling(std::string_view text);

/// Counts the spellings that only one convention can read.
struct ConventionVote {
    std::array<int, 2> votes{};

    void add(const Spelling& spelling);
    template <class Convention>
    [[nodiscard]] std::optional<Convention> winner() const {
        return votes[0] == votes[1] ? std::nullopt : std::optional(Convention(votes[1] > votes[0]));
    }
};

/// A date's value is the number of days since 30 December 1899, as in spreadsheets.
inline constexpr double daysAtUnixEpoch = 25569;
/// The ISO form of a date's value.
[[nodiscard]] std::string dateText(double days);

} // namespace hebb
