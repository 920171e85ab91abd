#pragma once

#include "core/math/matrix.h"

// Products on BLAS. A long dimension is cut into fixed blocks for the pool, so the bits do not depend on its size.
namespace hebb {

/// The routine for float, or the one for double.
template <class Scalar>
constexpr auto byPrecision(auto single, auto full) {
    if constexpr (std::is_same_v<Scalar, float>)
        return single;
    else
        return full;
}

[[nodiscard]] MatrixF times(const ViewF& a, const ViewF& b); ///< A B
[[nodiscard]] MatrixD times(const ViewD& a, const ViewD& b);
[[nodiscard]] MatrixF timesTransposed(const ViewF& a, const ViewF& b,
                                      Arithmetic arithmetic = Arithmetic::Plain); ///< A B'
[[nodiscard]] MatrixD timesTransposed(const ViewD& a, const ViewD& b);
[[nodiscard]] MatrixF transposedTimes(const ViewF& a, const ViewF& b,
                                      Arithmetic arithmetic = Arithmetic::Plain); ///< A' B
[[nodiscard]] MatrixD transposedTimes(const ViewD& a, const ViewD& b);

/// The lower triangle of A'A, on the calling thread. The upper one is left unset.
[[nodiscard]] MatrixF lowerGram(const ViewF& a, Arithmetic arithmetic = Arithmetic::Plain);
[[nodiscard]] MatrixD lowerGram(const ViewD& a);
/// Adds one lower triangle to another.
void addLower(MatrixD& sum, const MatrixF& part);
void addLower(MatrixD& sum, const MatrixD& part);
/// Copies the lower triangle to the upper.
void mirrorLower(MatrixD& square);

/// A A', summed in double. With `precise` it is multiplied in double too.
[[nodiscard]] MatrixD rowGram(const ViewF& a, bool precise = false);
[[nodiscard]] MatrixD rowGram(const ViewD& a);
/// The lower triangle of A A', in A's own precision. The upper one is left unset.
template <class Scalar>
[[nodiscard]] Matrix<Scalar> lowerRowGram(const View<Scalar>& a);

/// C -= A' B.
void subtractTransposedTimes(MatrixD& c, const ViewD& a, const ViewD& b);

} // namespace hebb
