#pragma once

#include <Eigen/Core>

#include <cstdint>

namespace hebb {

using Index = Eigen::Index;

/// Rows are samples, so matrices are stored row by row.
template <class Scalar>
using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using MatrixU8 = Matrix<std::uint8_t>;
using MatrixF = Matrix<float>;
using MatrixD = Matrix<double>;

/// One value per column of a matrix.
template <class Scalar>
using Vector = Eigen::Matrix<Scalar, 1, Eigen::Dynamic>;
using VectorF = Vector<float>;
using VectorD = Vector<double>;

/// A matrix, or a block of one, without a copy.
template <class Scalar>
using View = Eigen::Ref<const Matrix<Scalar>, 0, Eigen::OuterStride<>>;
using ViewF = View<float>;
using ViewD = View<double>;

/// How a product of float matrices is formed.
enum class Arithmetic {
    Plain,   ///< By BLAS, whose kernels may sum the rows of one tile in different orders.
    Rounded, ///< In 16-bit integers where that is quicker. It suits sums over many rows, where the noise averages out.
    InOrder, ///< Term by term, so that a row of A B' has the same bits alone as in any batch.
};

} // namespace hebb
