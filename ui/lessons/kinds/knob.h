#pragma once

#include "core/base/option.h"

#include <algorithm>

// A knob is an option of a lesson, shown as a list if it has choices, as a slider if it is a number, and otherwise
// as the editor of a typed rule.
namespace hebb {

struct KnobTraits {
    bool log = false;
    bool folded = false;    ///< Shown only under "More".
    bool restarts = false;  ///< A change rewinds the lesson.
    bool makesData = false; ///< A change replaces the data, painted points too.
    /// If given, it does nothing and is hidden unless the knob of this name has this value.
    std::pair<std::string_view, std::string_view> onlyWith;
};

/// What controls and files need to know, whatever the lesson.
struct Knob : OptionInfo, KnobTraits {
    std::string initial;

    /// Throws UsageError if it does not take the value.
    void check(const std::string& value) const;
};

template <class Settings>
using BoundKnob = std::pair<Option<Settings>, KnobTraits>;
template <class Settings>
using BoundKnobs = std::vector<BoundKnob<Settings>>;

struct KnobText {
    std::string name; ///< The key in lesson files.
    std::string label;
    std::string help;
};

template <class Settings, class Value>
[[nodiscard]] BoundKnob<Settings> sliderKnob(Value Settings::* field, const KnobText& text, double least, double most,
                                             KnobTraits traits = {}) {
    return {option(field, {.name = text.name, .label = text.label, .help = text.help, .least = least, .most = most}),
            traits};
}

/// A typed rule or the name of a preset. An optional one may be empty, and is marked `automatic`.
template <class Settings>
[[nodiscard]] BoundKnob<Settings> ruleKnob(std::string Settings::* field, const KnobText& text, bool optional) {
    return {option(field, {.name = text.name, .label = text.label, .help = text.help, .automatic = optional}), {}};
}

/// Each choice is a name and the value that it stands for.
template <class Settings, class Value>
[[nodiscard]] BoundKnob<Settings> listKnob(Value Settings::* field, const KnobText& text,
                                           const std::vector<std::pair<std::string, Value>>& choices,
                                           KnobTraits traits = {}) {
    OptionInfo info{.name = text.name, .label = text.label, .help = text.help, .kind = OptionKind::Choice};
    for (const auto& choice : choices)
        info.choices.push_back(choice.first);
    const auto get = [=](const Settings& owner) {
        return std::ranges::find(choices, owner.*field, &std::pair<std::string, Value>::second)->first;
    };
    const auto set = [=](Settings& owner, std::string_view name) { owner.*field = choices[info.choice(name)].second; };
    return {{info, get, set}, traits};
}

} // namespace hebb
