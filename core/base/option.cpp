#include "core/base/option.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

[[noreturn]] void refuse(const OptionInfo& info, const std::string& expected, std::string_view text) {
    throw UsageError(
        concat("--", info.name, " takes ", expected, info.automatic ? ", or auto" : "", "; found \"", text, "\"."));
}

} // namespace

double OptionInfo::number(std::string_view text) const {
    const std::optional<double> value = parseNumber(trimmed(text));
    const bool whole = kind == OptionKind::Integer;
    const bool inRange = value >= least && value <= most;
    if (!inRange || (whole && *value != std::floor(*value)))
        refuse(*this,
               concat(whole ? "a whole number" : "a number", " from ", exactNumber(least), " to ", exactNumber(most)),
               text);
    return *value;
}

int OptionInfo::choice(std::string_view text) const {
    const auto found = std::ranges::find(choices, text);
    if (found == choices.end())
        refuse(*this, "one of " + joinList(choices), text);
    return int(found - choices.begin());
}

bool OptionInfo::flag(std::string_view text) const {
    if (text != "true" && text != "false" && text != "yes" && text != "no")
        refuse(*this, "true or false", text);
    return text == "true" || text == "yes";
}

void detail::throwUnknownOption(std::string_view name) {
    throw UsageError(concat("There is no option \"", name, "\"."));
}

} // namespace hebb
