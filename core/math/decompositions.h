#pragma once

#include "core/math/matrix.h"

#include <optional>
#include <vector>

// Decompositions of symmetric matrices, on LAPACK. None can be interrupted.
namespace hebb {

struct Spectrum {
    VectorD values;  ///< Largest first.
    MatrixD vectors; ///< One a row.
};

[[nodiscard]] Spectrum eigenDecomposition(MatrixD symmetric);
/// Only the `count` largest eigenvalues and their vectors.
[[nodiscard]] Spectrum leadingEigenvectors(MatrixD symmetric, Index count);

/// A = L L'.
template <class Scalar>
class CholeskyOf {
public:
    /// Only the lower triangle of A is read. Nothing if A is not positive definite.
    [[nodiscard]] static std::optional<CholeskyOf> of(Matrix<Scalar> symmetric);

    [[nodiscard]] Matrix<Scalar> solve(Matrix<Scalar> right) const;        ///< A^-1 B
    [[nodiscard]] Matrix<Scalar> forwardSolve(Matrix<Scalar> right) const; ///< L^-1 B
    [[nodiscard]] Matrix<Scalar> lower() const { return m_lower.template triangularView<Eigen::Lower>(); }
    [[nodiscard]] MatrixD inverse() const;
    [[nodiscard]] VectorD inverseDiagonal() const;
    /// The least diagonal entry of L, squared: what is left of the row that the earlier ones explain best.
    [[nodiscard]] double leastPivot() const { return m_lower.diagonal().cwiseAbs2().minCoeff(); }

private:
    explicit CholeskyOf(Matrix<Scalar> lower) : m_lower(std::move(lower)) {}

    Matrix<Scalar> m_lower;
};
using Cholesky = CholeskyOf<double>;

/// Given X X', the rows of X that span it: each adds more than `tolerance` of the largest squared length.
[[nodiscard]] std::vector<int> spanningRows(MatrixD gram, double tolerance);

/// Gram-Schmidt on the rows, in order, through a Cholesky factor of W W'.
[[nodiscard]] MatrixF orthonormalRows(MatrixF rows);

/// A = Q T Q' with T tridiagonal. At a third of the cost of eigenvectors, it makes (A + lambda I)^-1 linear in size.
class Tridiagonal {
public:
    explicit Tridiagonal(MatrixD symmetric);

    [[nodiscard]] const VectorD& eigenvalues() const { return m_eigenvalues; }
    [[nodiscard]] MatrixD rotate(const ViewD& right) const { return applyQ(right, 'T'); }   ///< Q' B
    [[nodiscard]] MatrixD unrotate(const ViewD& right) const { return applyQ(right, 'N'); } ///< Q B
    /// (T + lambda I)^-1 B, or nothing if that is not positive definite.
    [[nodiscard]] std::optional<MatrixD> solve(double lambda, MatrixD right) const;

private:
    [[nodiscard]] MatrixD applyQ(const ViewD& right, char transpose) const;

    MatrixD m_reflectors;
    VectorD m_scales;
    VectorD m_diagonal;
    VectorD m_offDiagonal;
    VectorD m_eigenvalues;
};

} // namespace hebb
