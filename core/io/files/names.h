#pragma once

#include "core/base/text.h"

#include <initializer_list>
#include <string>
#include <string_view>

namespace hebb {

/// UTF-8 text in the form in which names are compared: letter case does not count.
[[nodiscard]] std::string folded(std::string_view text);
/// Whether the text, in any letter case, is one of these lower-case words.
[[nodiscard]] bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words);
[[nodiscard]] bool isImageSuffix(std::string_view suffix);

/// Orders runs of digits by their value: s2 before s10.
[[nodiscard]] bool naturalLess(std::string_view left, std::string_view right);
/// As naturalLess, but labels that are numbers come first, by value: -1, 0.5, +1, a.
[[nodiscard]] bool labelLess(std::string_view left, std::string_view right);

} // namespace hebb
