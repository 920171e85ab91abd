#pragma once

#include <QStringList>

namespace hebb {

struct TypedRule;

/// The series whose colours x, w and Δw take.
struct RuleColours {
    int input = 0;
    int weight = 0;
    int step = 0;
};

/// Each statement as $mathematics$. Only words and signs that the parser took are in them, and none is markup here.
[[nodiscard]] QStringList mathsOf(const TypedRule& rule, const RuleColours& colours);

} // namespace hebb
