#pragma once

#include "core/base/error.h"
#include "core/base/text.h"

#include <cstdint>
#include <memory>

namespace hebb {

class ScratchFile;

/// A file on disk, a Qt resource, or bytes such as a member of an archive. Copies share the bytes.
class File {
public:
    File() = default;
    File(std::string name, std::string bytes);
    /// Bytes that last as long as their owner.
    File(std::string name, std::string_view bytes, const std::shared_ptr<const void>& owner);
    /// Throws InputError unless it is a regular file or a pipe, which is read to its end at once. Its name is `name`,
    /// or else the last part of the path.
    [[nodiscard]] static File open(const std::string& path, const std::string& name = {});
    /// An entry of a folder or an archive that has no contents to read, and why.
    [[nodiscard]] static File unreadable(std::string name, std::string fault);

    /// For messages. Inside a folder or an archive, the path from its top.
    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] std::string baseName() const { return m_name.substr(m_name.rfind('/') + 1); }
    /// In lower case, without the dot.
    [[nodiscard]] std::string suffix() const;
    /// Where it, or the compressed file that it came from, lies on disk; empty for a pipe or inside an archive.
    [[nodiscard]] const std::string& path() const { return m_path; }
    [[nodiscard]] std::size_t size() const { return m_size; }
    [[nodiscard]] const std::string& fault() const { return m_fault; }

    /// Up to `count` bytes, which may live in `buffer`. Any thread may call it.
    [[nodiscard]] std::string_view read(std::size_t offset, std::size_t count, std::string& buffer) const;
    [[nodiscard]] std::string head(std::size_t count) const;
    /// The same file, held in memory.
    [[nodiscard]] File loaded() const;
    [[nodiscard]] File renamed(std::string name) const;
    /// Other contents in the same place.
    [[nodiscard]] File replaced(std::string name, std::string bytes) const;
    [[nodiscard]] File replaced(std::string name, std::shared_ptr<const ScratchFile> bytes) const;
    /// Whether its bytes are those at its path.
    [[nodiscard]] bool atPath() const { return !m_bytes && !m_scratch; }
    [[nodiscard]] bool inMemory() const { return m_bytes != nullptr; }
    /// The whole of a file that is held in memory.
    [[nodiscard]] std::string_view bytes() const { return {m_bytes.get(), m_size}; }

    /// Throws InputError with the file's name before the message.
    template <class... Parts>
    [[noreturn]] void fail(const Parts&... parts) const {
        throw InputError(concat(m_name, ": ", parts...));
    }
    template <class... Parts>
    [[noreturn]] void failAt(int line, const Parts&... parts) const {
        throw InputError(concat(m_name, ", line ", line, ": ", parts...));
    }

private:
    std::string m_name;
    std::string m_path;
    std::string m_fault;
    std::size_t m_size = 0;
    std::shared_ptr<const char> m_bytes;
    std::shared_ptr<const ScratchFile> m_scratch;
};

struct Control;

/// The files in a folder and below it, in natural order. Their names are the system's bytes, which may not be UTF-8.
[[nodiscard]] std::vector<File> listFolder(const std::string& path, const Control& control);
/// Drops hidden files and what archivers leave behind, and puts the rest in natural order.
void tidyListing(std::vector<File>& files);

} // namespace hebb
