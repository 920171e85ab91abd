#pragma once

#include "core/io/files/file.h"

#include <algorithm>

// Several files as one input, "\n@@name\nbytes" each, so that mutations reach them without breaking a zip's checksums.
namespace hebb {

inline constexpr std::string_view bundleMark = "\n@@";

inline std::string bundled(const std::vector<File>& files) {
    std::string bytes;
    for (const File& file : files)
        bytes += concat(bundleMark, file.name(), '\n', file.bytes());
    return bytes;
}

inline std::vector<File> unbundled(std::string_view bytes) {
    std::vector<File> files;
    for (std::size_t at = bytes.find(bundleMark); at != std::string_view::npos;) {
        bytes.remove_prefix(at + bundleMark.size());
        at = bytes.find(bundleMark);
        const std::string_view piece = bytes.substr(0, at);
        const std::size_t end = piece.find('\n');
        if (end > 0 && end < 100 &&
            std::ranges::all_of(piece.substr(0, end), [](char c) { return c >= ' ' && c <= '~'; }))
            files.emplace_back(std::string(piece.substr(0, end)), std::string(piece.substr(end + 1)));
    }
    return files;
}

} // namespace hebb
