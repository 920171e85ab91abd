#include "core/base/option.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr std::string_view mentionStart = "‹";
constexpr std::string_view mentionEnd = "›";

[[noreturn]] void refuse(const OptionInfo& info, const std::string& expected, std::string_view text) {
    throw UsageError(
        concat(mention(info.name), " takes ", expected, info.automatic ? ", or auto" : "", "; found \"", text, "\"."));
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

std::string mention(std::string_view option, std::string_view value) {
    return concat(mentionStart, option, value.empty() ? "" : " ", value, mentionEnd);
}

std::string withOptionsWorded(std::string_view message, const OptionWording& word) {
    std::string worded;
    for (size_t end = 0; (end = message.find(mentionEnd)) != std::string_view::npos;) {
        const size_t start = message.rfind(mentionStart, end);
        const size_t next = end + mentionEnd.size();
        if (start == std::string_view::npos) {
            worded += message.substr(0, next);
        } else {
            const std::string_view inside = message.substr(0, end).substr(start + mentionStart.size());
            const size_t space = std::min(inside.find(' '), inside.size());
            worded += concat(message.substr(0, start), word(inside.substr(0, space), trimmed(inside.substr(space))));
        }
        message.remove_prefix(next);
    }
    return worded.append(message);
}

std::string withFlags(std::string_view message) {
    return withOptionsWorded(message, [](std::string_view option, std::string_view value) {
        const char* quote = value.find(' ') == std::string_view::npos ? "" : "\"";
        return concat("--", option, value.empty() ? "" : " ", quote, value, quote);
    });
}

void detail::throwUnknownOption(std::string_view name) {
    throw UsageError(concat("There is no option \"", name, "\"."));
}

} // namespace hebb
