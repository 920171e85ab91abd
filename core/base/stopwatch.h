#pragma once

#include <chrono>
#include <utility>

namespace hebb {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - m_start).count(); }
    /// The seconds so far; it then starts again.
    double lap() { return std::exchange(*this, {}).seconds(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point m_start = Clock::now();
};

} // namespace hebb
