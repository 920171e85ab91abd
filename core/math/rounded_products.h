#pragma once

#include "core/math/matrix.h"

// Products in 16-bit integers, which x86 multiplies twice as fast as floats. Each run of up to 1024 terms is scaled to
// a length just under 2^15 and rounded, so by Cauchy-Schwarz no sum overflows 32 bits. The product of the rounded
// factors is exact, and rounding adds noise of under 4e-7 of a factor's energy. Both run on the calling thread.
namespace hebb {

/// Whether they beat BLAS on this processor.
[[nodiscard]] bool roundedProductsPay();

/// A B'.
[[nodiscard]] MatrixF roundedTimesTransposed(const ViewF& a, const ViewF& b);

/// The lower triangle of A'A; the upper one is left unset. Columns of zeros and ones are not changed by the rounding.
[[nodiscard]] MatrixF roundedLowerGram(const ViewF& a);

/// A' B, with each column rounded as roundedLowerGram rounds it.
[[nodiscard]] MatrixF roundedTransposedTimes(const ViewF& a, const ViewF& b);

} // namespace hebb
