#pragma once

#include <string>
#include <string_view>

namespace hebb {

/// Whether a path names one of our zip formats: by its suffix or, under any name, by the zip's first member.
[[nodiscard]] bool isOwnFile(const std::string& path, std::string_view suffix, std::string_view firstMember);

} // namespace hebb
