#include "core/math/random.h"

#include <cmath>
#include <numbers>

namespace hebb {

Random Random::stream(std::string_view purpose, std::uint64_t index) const {
    std::uint64_t key = m_state;
    for (const char letter : purpose)
        key = Random(key).next() ^ std::uint8_t(letter);
    return Random(Random(Random(key).next() ^ index).next());
}

double Random::normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
}

} // namespace hebb
