#pragma once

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

} // namespace hebb
