#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

namespace hebb {

/// SplitMix64 with named streams. Unlike the standard distributions, it draws the same numbers everywhere.
class Random {
public:
    explicit Random(std::uint64_t seed) : m_state(seed) {}

    /// An independent generator that depends only on this one's state, the purpose and the index.
    [[nodiscard]] Random stream(std::string_view purpose, std::uint64_t index = 0) const;

    std::uint64_t next() {
        std::uint64_t bits = m_state += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }
    double uniform(double least = 0, double most = 1) {
        return least + (most - least) * double(next() >> 11) * 0x1p-53;
    }
    double normal();
    int below(std::int64_t count) { return int(next() % std::uint64_t(count)); }

    template <class Items>
    void shuffle(Items& items) {
        for (auto left = std::int64_t(items.size()); left > 1; --left)
            std::swap(items[left - 1], items[below(left)]);
    }

private:
    std::uint64_t m_state;
};

} // namespace hebb
