#pragma once

#include "core/math/matrix.h"

// Products in 16-bit integers, which x86 multiplies twice as fast as floats. Rounding adds noise of
// under 4e-7 of a factor's energy: see the source. They run on the calling thread.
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
