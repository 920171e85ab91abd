#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hebb {

/// The shortest text that reads back as the same number, whatever the locale.
[[nodiscard]] std::string exactNumber(double value);
/// A number to so many significant digits, whatever the locale.
[[nodiscard]] std::string roundedNumber(double value, int digits = 4);
/// The number that the whole of the text spells, whatever the locale.
[[nodiscard]] std::optional<double> parseNumber(std::string_view text);
/// "1.5 GB".
[[nodiscard]] std::string byteCount(double bytes);

[[nodiscard]] std::string_view trimmed(std::string_view text);
/// The trimmed pieces between separators; none for empty text.
[[nodiscard]] std::vector<std::string> splitList(std::string_view text, char separator = ',');
[[nodiscard]] std::string joinList(const std::vector<std::string>& pieces, std::string_view separator = ", ");

/// The text in quotes, cut short if it is long, for a message.
[[nodiscard]] std::string inQuotes(std::string_view text);
/// "a, b, c and 12 more".
[[nodiscard]] std::string shortList(const std::vector<std::string>& names, std::size_t most = 8);
/// "1 row", "2 rows".
[[nodiscard]] std::string counted(long long count, std::string_view noun);

/// Joins text and numbers into a message.
template <class... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
    std::string text;
    const auto append = [&text]<class Part>(const Part& part) {
        if constexpr (std::floating_point<Part>)
            text += roundedNumber(part, 6);
        else if constexpr (std::integral<Part> && !std::same_as<Part, char>)
            text += std::to_string(part);
        else
            text += part;
    };
    (append(parts), ...);
    return text;
}

} // namespace hebb
