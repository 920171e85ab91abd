#pragma once

#include "core/base/text.h"

#include <functional>
#include <map>
#include <type_traits>

namespace hebb {

enum class OptionKind { Integer, Real, Choice, Flag, Text };

/// What a form, a flag, a project file and the reference page need to know about an option.
struct OptionInfo {
    std::string name;  ///< The flag without its dashes, and the key in files.
    std::string label; ///< In forms.
    std::string help;
    std::string group;
    double least = 0;
    double most = 1e9;
    std::vector<std::string> choices;      ///< For an enum, its names in order.
    std::vector<std::string> choiceLabels; ///< The same in forms. Without them, forms show the names.
    bool basic = false;                    ///< Shown before a form is unfolded.

    // These follow from the field's type.
    OptionKind kind = OptionKind::Text;
    bool automatic = false; ///< Takes "auto" too.
    bool list = false;      ///< Takes several values with commas between them.

    // Each throws UsageError, naming the option and what it takes.
    [[nodiscard]] double number(std::string_view text) const;
    [[nodiscard]] int choice(std::string_view text) const;
    [[nodiscard]] bool flag(std::string_view text) const;
};

/// An option bound to a field of Owner. Values travel as text, which `set` validates.
template <class Owner>
struct Option : OptionInfo {
    std::function<std::string(const Owner&)> get;
    std::function<void(Owner&, std::string_view)> set;
};

template <class Owner>
using Options = std::vector<Option<Owner>>;
using OptionValues = std::map<std::string, std::string>;

/// Names an option in a message, as ‹folds› or ‹task regression›. The core never knows who will read it.
[[nodiscard]] std::string mention(std::string_view option, std::string_view value = {});

/// The message with each option that it mentions in a client's own words: a flag, or the label of a control.
using OptionWording = std::function<std::string(std::string_view option, std::string_view value)>;
[[nodiscard]] std::string withOptionsWorded(std::string_view message, const OptionWording& word);
/// The same for a terminal: "--task regression".
[[nodiscard]] std::string withFlags(std::string_view message);

namespace detail {

template <class Value>
struct OptionCodec {
    static void describe(OptionInfo& info) {
        info.kind = std::is_same_v<Value, bool>       ? OptionKind::Flag
                    : !info.choices.empty()           ? OptionKind::Choice
                    : std::is_integral_v<Value>       ? OptionKind::Integer
                    : std::is_floating_point_v<Value> ? OptionKind::Real
                                                      : OptionKind::Text;
    }
    static Value parse(const OptionInfo& info, std::string_view text) {
        if constexpr (std::is_same_v<Value, bool>)
            return info.flag(text);
        else if constexpr (std::is_enum_v<Value>)
            return Value(info.choice(text));
        else if constexpr (std::is_arithmetic_v<Value>)
            return Value(info.number(text));
        else
            return info.choices.empty() ? Value(text) : info.choices[info.choice(text)];
    }
    static std::string print([[maybe_unused]] const OptionInfo& info, const Value& value) {
        if constexpr (std::is_same_v<Value, bool>)
            return value ? "true" : "false";
        else if constexpr (std::is_enum_v<Value>)
            return info.choices.at(size_t(value));
        else if constexpr (std::is_arithmetic_v<Value>)
            return exactNumber(double(value));
        else
            return value;
    }
};

template <class Value>
struct OptionCodec<std::optional<Value>> {
    static void describe(OptionInfo& info) {
        OptionCodec<Value>::describe(info);
        info.automatic = true;
    }
    static std::optional<Value> parse(const OptionInfo& info, std::string_view text) {
        if (text == "auto" || text.empty())
            return std::nullopt;
        return OptionCodec<Value>::parse(info, text);
    }
    static std::string print(const OptionInfo& info, const std::optional<Value>& value) {
        return value ? OptionCodec<Value>::print(info, *value) : "auto";
    }
};

template <class Value>
struct OptionCodec<std::vector<Value>> {
    static void describe(OptionInfo& info) {
        OptionCodec<Value>::describe(info);
        info.list = true;
    }
    static std::vector<Value> parse(const OptionInfo& info, std::string_view text) {
        std::vector<Value> values;
        for (const std::string& piece : splitList(text))
            values.push_back(OptionCodec<Value>::parse(info, piece));
        return values;
    }
    static std::string print(const OptionInfo& info, const std::vector<Value>& values) {
        std::vector<std::string> pieces;
        pieces.reserve(values.size());
        for (const Value& value : values)
            pieces.push_back(OptionCodec<Value>::print(info, value));
        return joinList(pieces, ",");
    }
};

[[noreturn]] void throwUnknownOption(std::string_view name);

} // namespace detail

/// Declares an option. The field may be a number, bool, enum or string, or an optional or vector of one.
template <class Owner, class Value>
[[nodiscard]] Option<Owner> option(Value Owner::* field, OptionInfo info) {
    using Codec = detail::OptionCodec<Value>;
    Codec::describe(info);
    return {info, [field, info](const Owner& owner) { return Codec::print(info, owner.*field); },
            [field, info](Owner& owner, std::string_view text) { owner.*field = Codec::parse(info, text); }};
}

/// Throws UsageError if there is no such option.
template <class Owner>
[[nodiscard]] const Option<Owner>& findOption(const Options<Owner>& options, std::string_view name) {
    for (const Option<Owner>& candidate : options)
        if (candidate.name == name)
            return candidate;
    detail::throwUnknownOption(name);
}

/// The options in which `owner` differs from `base`, with the values of `owner`.
template <class Owner>
[[nodiscard]] OptionValues changedOptions(const Options<Owner>& options, const Owner& owner, const Owner& base = {}) {
    OptionValues values;
    for (const Option<Owner>& each : options)
        if (std::string value = each.get(owner); value != each.get(base))
            values[each.name] = std::move(value);
    return values;
}

template <class Owner>
[[nodiscard]] Owner withOptions(const Options<Owner>& options, const OptionValues& values, Owner owner = {}) {
    for (const auto& [name, value] : values)
        findOption(options, name).set(owner, value);
    return owner;
}

} // namespace hebb
