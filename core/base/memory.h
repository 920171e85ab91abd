#pragma once

#include <string>

namespace hebb {

/// The bytes that this process may hope to use: the machine's memory, or the lowest cap on the process.
[[nodiscard]] double memoryLimit();
/// One more cap; 0 takes it away.
void setMemoryCap(double bytes);

/// What is left under `ulimit -v` or `ulimit -d`; infinite without them.
[[nodiscard]] double addressSpaceLeft();
/// The part of memoryLimit that is not in use.
[[nodiscard]] double memoryLeft();

/// Thrown by requireMemory for work that would fit alone, but not in its MemoryShare.
struct ShareExceeded {
    double bytes = 0;
};

/// While it lives, the work on this thread is one of several pieces that run side by side, and may take so many bytes.
class MemoryShare {
public:
    explicit MemoryShare(double bytes);
    ~MemoryShare();
    MemoryShare(const MemoryShare&) = delete;
    MemoryShare& operator=(const MemoryShare&) = delete;

private:
    double m_before;
};

/// Throws InputError, saying how much `what` would need, if that is more than there is. Call it before allocating.
void requireMemory(double bytes, std::string_view what);

/// Asks for large pages under memory that is about to be filled. Taking in small ones costs more than filling them.
void preferLargePages(const void* start, std::size_t bytes);
/// An empty string with room for so many bytes, on large pages.
[[nodiscard]] std::string reservedBytes(std::size_t count);

/// Lets readers keep large data on disk: see Dataset::stored. The window does not, since its pages show every cell.
void allowStreaming(bool allowed);
/// Whether data of this size is to be kept on disk: it may be, and it would take over a quarter of the memory.
[[nodiscard]] bool shouldStream(double bytes);

} // namespace hebb
