#pragma once

namespace hebb {

/// Two ways to the same fixed point, the leading eigenvectors in order: see hebbian.h.
enum class Solver { Batch, Sanger };

} // namespace hebb
