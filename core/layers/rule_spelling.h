#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hebb {

/// A rule in the few signs that its parser reads.
struct PlainRule {
    std::string text;
    std::vector<size_t> origins; ///< For each byte, and for the end, its place in what was typed.
};

/// Respells a rule as textbooks print it: "τ dθ/dt = y² − θ" becomes "dtheta = (y^2 - theta)/tau", and "Δw = η y x"
/// becomes "dw = eta*y*x". Comments go. What it does not know stays, for the parser to point at.
[[nodiscard]] PlainRule plainRule(std::string_view typed);

} // namespace hebb
