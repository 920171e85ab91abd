#pragma once

#include "core/io/files/file.h"

namespace hebb {

/// The file as UTF-8, from the encoding that its byte-order mark or the user names. A UTF-8 file is returned as it is.
[[nodiscard]] File asUtf8(const File& file, const std::string& encoding);
/// A path as UTF-8. Parts that are not are decoded from the encoding, or without one have their bytes spelt as %E9.
[[nodiscard]] std::string pathAsUtf8(const std::string& path, const std::string& encoding);
/// The length of the byte-order mark at the start of a UTF-8 file, if any.
[[nodiscard]] std::size_t markLength(const File& file);

/// UTF-8 text with its accents composed and no spaces of any kind around it; nothing if it is not UTF-8.
[[nodiscard]] std::optional<std::string> cleanText(std::string_view text);
/// As cleanText, but throws InputError saying how to name another encoding.
[[nodiscard]] std::string cleanText(std::string_view text, const File& file, int line);

/// The trimmed lines of a UTF-8 file, whatever its line ends.
class Lines {
public:
    explicit Lines(const File& file) : m_file(file.loaded()), m_rest(m_file.bytes().substr(markLength(m_file))) {}

    [[nodiscard]] std::optional<std::string_view> next();
    /// Of the line last returned.
    [[nodiscard]] int number() const { return m_number; }
    [[nodiscard]] double fraction() const { return 1 - double(m_rest.size()) / double(m_file.size() + 1); }

private:
    File m_file;
    std::string_view m_rest;
    int m_number = 0;
};

} // namespace hebb
