#include "core/base/text.h"

#include <fast_float/fast_float.h>

#include <array>
#include <charconv>
#include <cmath>

namespace hebb {

std::string exactNumber(double value) {
    std::array<char, 32> text{};
    char* const end = text.data() + text.size();
    const bool whole = std::abs(value) < 1e15 && value == std::floor(value); // 100000, not 1e+05.
    return {text.data(), whole ? std::to_chars(text.data(), end, value, std::chars_format::fixed).ptr
                               : std::to_chars(text.data(), end, value).ptr};
}

std::string roundedNumber(double value, int digits) {
    std::array<char, 32> text{};
    char* const end = text.data() + text.size();
    // A price or a count is easier to read, and no longer, in full than with an exponent.
    const bool whole = std::abs(value) >= std::pow(10, digits) - 0.5 && std::abs(value) < 1e9;
    return {text.data(), whole ? std::to_chars(text.data(), end, value, std::chars_format::fixed, 0).ptr
                               : std::to_chars(text.data(), end, value, std::chars_format::general, digits).ptr};
}

std::optional<double> parseNumber(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return value;
}

std::string byteCount(double bytes) {
    for (const char* unit : {" bytes", " kB", " MB", " GB", " TB"}) {
        if (bytes < 999.5)
            return roundedNumber(bytes, 3) + unit;
        bytes /= 1000;
    }
    return roundedNumber(bytes, 3) + " PB";
}

std::string_view trimmed(std::string_view text) {
    const auto first = text.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::vector<std::string> splitList(std::string_view text, char separator) {
    std::vector<std::string> pieces;
    while (!trimmed(text).empty()) {
        const auto end = text.find(separator);
        pieces.emplace_back(trimmed(text.substr(0, end)));
        text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
    }
    return pieces;
}

std::string joinList(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string text;
    for (const std::string& piece : pieces) {
        if (&piece != pieces.data())
            text += separator;
        text += piece;
    }
    return text;
}

std::string inQuotes(std::string_view text) {
    constexpr int mostLetters = 40;
    std::string shown = "\"";
    for (int letters = 0; const char byte : text) {
        const bool startsLetter = (byte & 0xC0) != 0x80; // In UTF-8, the later bytes of a letter are 10xxxxxx.
        if (startsLetter && ++letters > mostLetters)
            return shown + "...\"";
        shown += static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F ? ' ' : byte;
    }
    return shown + '"';
}

std::string shortList(const std::vector<std::string>& names, std::size_t most) {
    if (names.size() <= most)
        return joinList(names);
    return concat(joinList({names.begin(), names.begin() + std::ptrdiff_t(most)}), " and ", names.size() - most,
                  " more");
}

std::string counted(long long count, std::string_view noun) {
    return concat(count, ' ', noun, count == 1 ? "" : "s");
}

} // namespace hebb
