#pragma once

#include <string_view>

namespace hebb {

/// The bytes that this process may hope to use: the machine's memory, or the lowest cap on the process.
[[nodiscard]] double memoryLimit();
/// One more cap; 0 takes it away.
void setMemoryCap(double bytes);

/// Throws InputError, saying how much `what` would need, if that is more than there is. Call it before allocating.
void requireMemory(double bytes, std::string_view what);

/// Lets readers keep large data on disk: see Dataset::stored. The window does not, since its pages show every cell.
void allowStreaming(bool allowed);
/// Whether data of this size is to be kept on disk: it may be, and it would take over a quarter of the memory.
[[nodiscard]] bool shouldStream(double bytes);

} // namespace hebb
