#include "core/math/decompositions.h"

#include "core/base/error.h"
#include "core/math/parallel.h"
#include "core/math/products.h"

#include <cblas.h>
#define LAPACK_COMPLEX_STRUCTURE
#define HAVE_LAPACK_CONFIG_H
#include <lapacke.h>

// A row-major lower triangle is LAPACK's column-major upper one, and LAPACK's columns are our rows.
namespace hebb {
namespace {

int sideOf(const MatrixD& square) {
    return int(square.rows());
}

void check(int status) {
    if (status == LAPACK_WORK_MEMORY_ERROR)
        throw std::bad_alloc();
    if (status != 0)
        throw InputError("A matrix could not be decomposed: the data holds values too large to compute with.");
}

template <class Scalar>
void solveTriangle(const Matrix<Scalar>& lower, CBLAS_TRANSPOSE form, Matrix<Scalar>& right) {
    const auto side = int(lower.rows());
    parallelBlocks(right.cols(), 400, [&](Index first, Index size) {
        byPrecision<Scalar>(cblas_strsm, cblas_dtrsm)(CblasRowMajor, CblasLeft, CblasLower, form, CblasNonUnit, side,
                                                      int(size), 1, lower.data(), side, right.data() + first,
                                                      int(right.cols()));
    });
}

} // namespace

Spectrum eigenDecomposition(MatrixD symmetric) {
    const int side = sideOf(symmetric);
    VectorD values(side);
    check(LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', side, symmetric.data(), side, values.data()));
    symmetric.colwise().reverseInPlace();
    return {values.reverse(), std::move(symmetric)};
}

Spectrum leadingEigenvectors(MatrixD symmetric, Index count) {
    const int side = sideOf(symmetric);
    VectorD values(side);
    MatrixD vectors(count, side);
    std::vector<int> support(2 * size_t(side));
    int found = 0;
    check(LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'L', side, symmetric.data(), side, 0, 0, side - int(count) + 1,
                         side, 0, &found, values.data(), vectors.data(), side, support.data()));
    return {values.head(count).reverse(), vectors.colwise().reverse()};
}

// A panel of columns at a time: its diagonal block is factorised, and the rows below are solved and then taken from the
// rest in bands that the pool shares.
template <class Scalar>
std::optional<CholeskyOf<Scalar>> CholeskyOf<Scalar>::of(Matrix<Scalar> symmetric) {
    const auto side = int(symmetric.rows());
    const int band = side < 400 ? side : side < 1024 ? 128 : 256;
    const auto at = [&symmetric](Index row, Index column) { return &symmetric(row, column); };
    for (int first = 0; first < side; first += band) {
        const int width = std::min(band, side - first);
        const int next = first + width;
        if (byPrecision<Scalar>(LAPACKE_spotrf_work, LAPACKE_dpotrf_work)(LAPACK_COL_MAJOR, 'U', width,
                                                                          at(first, first), side) != 0)
            return std::nullopt;
        parallelBlocks(side - next, band, [&](Index row, Index rows) {
            byPrecision<Scalar>(cblas_strsm, cblas_dtrsm)(CblasRowMajor, CblasRight, CblasLower, CblasTrans,
                                                          CblasNonUnit, int(rows), width, 1, at(first, first), side,
                                                          at(next + row, first), side);
        });
        const int bands = (side - next + band - 1) / band;
        parallelFor(bands, [&](Index index) {
            const int row = next + (bands - 1 - int(index)) * band; // The longest first.
            const int rows = std::min(band, side - row);
            byPrecision<Scalar>(cblas_sgemm, cblas_dgemm)(CblasRowMajor, CblasNoTrans, CblasTrans, rows, row - next,
                                                          width, -1, at(row, first), side, at(next, first), side, 1,
                                                          at(row, next), side);
            byPrecision<Scalar>(cblas_ssyrk, cblas_dsyrk)(CblasRowMajor, CblasLower, CblasNoTrans, rows, width, -1,
                                                          at(row, first), side, 1, at(row, row), side);
        });
    }
    if (!symmetric.diagonal().allFinite())
        return std::nullopt;
    return CholeskyOf(std::move(symmetric));
}

template <class Scalar>
Matrix<Scalar> CholeskyOf<Scalar>::forwardSolve(Matrix<Scalar> right) const {
    solveTriangle(m_lower, CblasNoTrans, right);
    return right;
}

template <class Scalar>
Matrix<Scalar> CholeskyOf<Scalar>::solve(Matrix<Scalar> right) const {
    solveTriangle(m_lower, CblasNoTrans, right);
    solveTriangle(m_lower, CblasTrans, right);
    return right;
}

template <class Scalar>
MatrixD CholeskyOf<Scalar>::inverse() const {
    MatrixD result = m_lower.template cast<double>();
    const int side = sideOf(result);
    check(LAPACKE_dpotri(LAPACK_COL_MAJOR, 'U', side, result.data(), side));
    mirrorLower(result);
    return result;
}

// The squared lengths of the columns of L^-1, a band at a time. A column is zero above the diagonal.
template <class Scalar>
VectorD CholeskyOf<Scalar>::inverseDiagonal() const {
    const auto side = int(m_lower.rows());
    VectorD diagonal(side);
    parallelBlocks(side, 64, [&](Index first, Index count) {
        Matrix<Scalar> band = Matrix<Scalar>::Identity(side - first, count);
        byPrecision<Scalar>(cblas_strsm, cblas_dtrsm)(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit,
                                                      int(band.rows()), int(count), 1, &m_lower(first, first), side,
                                                      band.data(), int(count));
        diagonal.segment(first, count) = band.colwise().squaredNorm().template cast<double>();
    });
    return diagonal;
}

template class CholeskyOf<float>;
template class CholeskyOf<double>;

std::vector<int> spanningRows(MatrixD gram, double tolerance) {
    const int side = sideOf(gram);
    std::vector<int> pivots(side);
    int rank = 0;
    const double least = tolerance * gram.diagonal().maxCoeff();
    check(std::min(0, LAPACKE_dpstrf(LAPACK_COL_MAJOR, 'L', side, gram.data(), side, pivots.data(), &rank, least)));
    pivots.resize(rank);
    for (int& pivot : pivots)
        --pivot;
    return pivots;
}

MatrixF orthonormalRows(MatrixF rows) {
    // The Gram matrix squares the condition of the rows, so it alone needs double.
    MatrixD gram = rowGram(rows, true);
    // A row that the earlier ones explain wholly shrinks towards zero instead of failing the factorisation.
    gram.diagonal() = gram.diagonal().array() * (1 + 1e-13) + 1e-30;
    const std::optional<Cholesky> factor = Cholesky::of(std::move(gram));
    check(factor ? 0 : 1);
    solveTriangle(MatrixF(factor->lower().cast<float>()), CblasNoTrans, rows);
    return rows;
}

Tridiagonal::Tridiagonal(MatrixD symmetric)
    : m_reflectors(std::move(symmetric)), m_scales(m_reflectors.rows()), m_diagonal(m_reflectors.rows()),
      m_offDiagonal(VectorD::Zero(m_reflectors.rows())) {
    const int side = sideOf(m_reflectors);
    check(LAPACKE_dsytrd(LAPACK_COL_MAJOR, 'L', side, m_reflectors.data(), side, m_diagonal.data(),
                         m_offDiagonal.data(), m_scales.data()));
    m_eigenvalues = m_diagonal;
    VectorD scratch = m_offDiagonal;
    check(LAPACKE_dsterf(side, m_eigenvalues.data(), scratch.data()));
}

MatrixD Tridiagonal::applyQ(const ViewD& right, char transpose) const {
    const int side = sideOf(m_reflectors);
    MatrixD columns = right.transpose();
    check(LAPACKE_dormtr(LAPACK_COL_MAJOR, 'L', 'L', transpose, side, int(columns.rows()), m_reflectors.data(), side,
                         m_scales.data(), columns.data(), side));
    return columns.transpose();
}

std::optional<MatrixD> Tridiagonal::solve(double lambda, MatrixD right) const {
    VectorD diagonal = m_diagonal.array() + lambda;
    VectorD offDiagonal = m_offDiagonal;
    if (LAPACKE_dptsv(LAPACK_ROW_MAJOR, int(diagonal.size()), int(right.cols()), diagonal.data(), offDiagonal.data(),
                      right.data(), int(right.cols())) != 0)
        return std::nullopt;
    return right;
}

} // namespace hebb
