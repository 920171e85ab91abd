#include "core/io/files/names.h"

#include "core/base/text.h"

#include <QString>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
char lowerAscii(char c) {
    return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
}

/// Takes the leading digits off the text, and returns them without leading zeros.
std::string_view takeDigits(std::string_view& text) {
    std::string_view digits(text.begin(), std::ranges::find_if_not(text, isDigit));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

} // namespace

std::string folded(std::string_view text) {
    return QString::fromUtf8(text.data(), qsizetype(text.size())).toCaseFolded().toStdString();
}

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(
        words, [text](std::string_view word) { return std::ranges::equal(text, word, {}, lowerAscii); });
}

bool isImageSuffix(std::string_view suffix) {
    return isOneOf(suffix, {"png", "jpg", "jpeg", "gif", "bmp", "pgm", "ppm", "pbm", "tif", "tiff", "webp"});
}

bool naturalLess(std::string_view left, std::string_view right) {
    std::string_view a = left;
    std::string_view b = right;
    while (!a.empty() && !b.empty()) {
        if (isDigit(a[0]) && isDigit(b[0])) {
            const std::string_view x = takeDigits(a);
            const std::string_view y = takeDigits(b);
            if (x != y)
                return std::pair(x.size(), x) < std::pair(y.size(), y);
        } else if (lowerAscii(a[0]) != lowerAscii(b[0])) {
            return static_cast<unsigned char>(lowerAscii(a[0])) < static_cast<unsigned char>(lowerAscii(b[0]));
        } else {
            a.remove_prefix(1);
            b.remove_prefix(1);
        }
    }
    return a.empty() && b.empty() ? left < right : a.empty();
}

bool labelLess(std::string_view left, std::string_view right) {
    const auto value = [](std::string_view text) {
        const double number = parseNumber(text).value_or(INFINITY);
        return std::isfinite(number) ? number : INFINITY;
    };
    const double a = value(left);
    const double b = value(right);
    return a != b ? a < b : naturalLess(left, right);
}

} // namespace hebb
