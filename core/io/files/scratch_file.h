#pragma once

#include "core/io/files/file.h"

#include <QTemporaryFile>

#include <mutex>
#include <string_view>

namespace hebb {

/// Bytes in a temporary file, which goes when this does. Failures throw InputError.
class ScratchFile {
public:
    ScratchFile();

    void append(std::string_view bytes);
    /// From any thread.
    void read(std::size_t offset, std::size_t count, void* out) const;
    [[nodiscard]] std::size_t size() const { return m_size; }

private:
    [[noreturn]] void fail() const;

    mutable std::mutex m_mutex;
    mutable QTemporaryFile m_file;
    std::size_t m_size = 0;
};

/// Collects a stream of unknown length: in memory, or in a temporary file once it is too large to hold.
class Spool {
public:
    explicit Spool(std::string name) : m_name(std::move(name)) {}

    void append(std::string_view block);
    /// The bytes as a file that lies where `origin` does.
    [[nodiscard]] File finish(const File& origin);

private:
    std::string m_name;
    std::string m_bytes;
    std::shared_ptr<ScratchFile> m_scratch;
};

} // namespace hebb
