#pragma once

#include <string_view>

namespace hebb {

/// The bytes that this process may hope to use: the machine's memory, or its cap if that is lower.
[[nodiscard]] double memoryLimit();

/// Throws InputError, saying how much `what` would need, if that is more than there is. Call it before allocating.
void requireMemory(double bytes, std::string_view what);

} // namespace hebb
