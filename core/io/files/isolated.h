#pragma once

#include "core/base/control.h"
#include "core/io/files/file.h"

#include <mutex>

namespace hebb {

using MessageSink = std::function<void(char kind, std::string_view bytes)>;

/// Runs a library that may crash or hang on a damaged file in a process of its own, and receives what it sends. Kinds
/// are letters. Throws InputError if the work throws, dies, or computes for five seconds without sending anything. The
/// work must use no other thread, and no Qt. On Windows it runs in this process.
void runIsolated(const File& file, const std::function<void(const MessageSink& send)>& work, const MessageSink& receive,
                 const Control& control);

/// Held while this process uses such a library itself, so that no copy of it starts in the middle of a call.
[[nodiscard]] std::mutex& libraryMutex();

} // namespace hebb
