#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

namespace hebb {

/// How long work is stopped, paused and followed. A default Control never interferes. Callbacks run on any thread.
struct Control {
    std::stop_token stop;
    std::function<void()> waitWhilePaused;
    std::function<void(std::string_view stage, double fraction)> onProgress;

    /// Blocks while paused, and throws Stopped after a request to stop.
    void poll() const;
    /// Says how far the work has come, from 0 to 1, and polls.
    void report(std::string_view stage, double fraction) const;
    /// The control for a piece of the work, whose 0 to 1 is this one's `from` to `to`.
    [[nodiscard]] Control part(double from, double to) const;
    /// The control for a piece whose progress is of no interest.
    [[nodiscard]] Control quiet() const { return {stop, waitWhilePaused, {}}; }
};

} // namespace hebb
