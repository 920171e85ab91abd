#pragma once

#include "core/math/matrix.h"

// Products on BLAS. A long dimension is cut into fixed blocks for the pool, so the bits do not depend on its size.
namespace hebb {

[[nodiscard]] MatrixF times(const ViewF& a, const ViewF& b); ///< A B
[[nodiscard]] MatrixD times(const ViewD& a, const ViewD& b);
[[nodiscard]] MatrixF timesTransposed(const ViewF& a, const ViewF& b); ///< A B'
[[nodiscard]] MatrixD timesTransposed(const ViewD& a, const ViewD& b);
[[nodiscard]] MatrixF transposedTimes(const ViewF& a, const ViewF& b); ///< A' B
[[nodiscard]] MatrixD transposedTimes(const ViewD& a, const ViewD& b);

/// The lower triangle of A'A, on the calling thread. The upper one is left unset.
[[nodiscard]] MatrixF lowerGram(const ViewF& a);
[[nodiscard]] MatrixD lowerGram(const ViewD& a);
/// Adds one lower triangle to another.
void addLower(MatrixD& sum, const MatrixF& part);
void addLower(MatrixD& sum, const MatrixD& part);
/// Copies the lower triangle to the upper.
void mirrorLower(MatrixD& square);

/// A A', summed in double.
[[nodiscard]] MatrixD rowGram(const ViewF& a);
[[nodiscard]] MatrixD rowGram(const ViewD& a);

/// C -= A' B.
void subtractTransposedTimes(MatrixD& c, const ViewD& a, const ViewD& b);

/// While one lives, this thread's A B' in float gives the same row of A the same bits wherever it stands. BLAS does
/// not: some of its kernels sum the rows of one tile in different orders. In double it is enough to keep to one number
/// of rows that all its tiles divide.
class UniformRows {
public:
    static constexpr Index multiple = 192;

    UniformRows();
    ~UniformRows();
    UniformRows(const UniformRows&) = delete;
    UniformRows& operator=(const UniformRows&) = delete;
};

/// While one that is `wanted` lives, this thread's large float products A B', A'B and A'A are those of
/// rounded_products.h, where those are quicker. It suits sums over many rows, in which their noise averages out.
class RoughProducts {
public:
    explicit RoughProducts(bool wanted);
    ~RoughProducts();
    RoughProducts(const RoughProducts&) = delete;
    RoughProducts& operator=(const RoughProducts&) = delete;

private:
    bool m_before;
};

} // namespace hebb
