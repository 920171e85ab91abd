#pragma once

#include "core/base/option.h"

#include <string>
#include <vector>

namespace hebb {

/// Something in the data that would spoil a score or a fit, with what is done about it by default.
struct Finding {
    enum class Kind {
        MissingCode,      ///< A number such as -999 that stands for a missing value.
        RowCounter,       ///< A column that only numbers the rows.
        RepeatedId,       ///< A column that names a subject with several rows.
        CopiedRows,       ///< Rows with the same inputs.
        TestOverlap,      ///< Test rows that copy training rows or share their group.
        TimeOrder,        ///< Rows in date order whose target drifts or follows its own past.
        TargetInDisguise, ///< An input that gives the target away.
        SmallClass,       ///< A class with fewer rows than there are folds.
        StrayValue,       ///< A value far from the rest of its column.
    };

    Kind kind = Kind::MissingCode;
    std::string message; ///< What was found, what is done about it, and how to undo that.
    std::vector<std::string> columns;
    std::vector<int> rows;
    OptionValues undo; ///< The options that leave the data as it came. Empty if nothing was changed.
};

/// The names of the kinds in JSON, in order.
[[nodiscard]] const std::vector<std::string>& findingKindNames();

} // namespace hebb
