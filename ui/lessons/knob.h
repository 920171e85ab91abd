#pragma once

#include "core/base/option.h"

namespace hebb {

/// One control of a lesson: a list if it has choices, and otherwise a slider. Lesson files set it by its name.
struct Knob {
    std::string name;
    std::string label;
    std::string help;
    std::string initial;
    std::vector<std::string> choices;
    double least = 0;
    double most = 1;
    bool whole = false;
    bool log = false;
    bool folded = false;    ///< Shown only under "More".
    bool restarts = false;  ///< A change rewinds the lesson.
    bool makesData = false; ///< A change replaces the data, painted points too.

    // Each throws UsageError for a value that the knob does not take.
    [[nodiscard]] double number(std::string_view text) const { return info().number(text); }
    [[nodiscard]] int choice(std::string_view text) const { return info().choice(text); }

private:
    [[nodiscard]] OptionInfo info() const {
        return {.name = name,
                .least = least,
                .most = most,
                .choices = choices,
                .kind = whole ? OptionKind::Integer : OptionKind::Real};
    }
};

} // namespace hebb
