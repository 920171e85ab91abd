#pragma once

#include <string>

namespace hebb {

/// The release, such as "0.2.0".
[[nodiscard]] std::string programVersion();

/// "Hebbench 0.2.0".
[[nodiscard]] inline std::string programName() {
    return "Hebbench " + programVersion();
}

/// A hash of the learning library's sources, compiler and flags. Builds that share it compute the same numbers.
[[nodiscard]] std::string buildFingerprint();

} // namespace hebb
