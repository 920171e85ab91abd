#include "core/math/products.h"

#include "core/math/kernels.h"
#include "core/math/parallel.h"
#include "core/math/rounded_products.h"

#include <cblas.h>

#include <utility>

namespace hebb {
namespace {

constexpr Index longSide = 1024;

/// With a short side, rounding the factors costs what the product saves.
bool rounds(Arithmetic arithmetic, Index rows, Index columns, Index terms) {
    return arithmetic == Arithmetic::Rounded && std::min(rows, columns) >= 80 && terms >= 48 && roundedProductsPay();
}

template <class Scalar>
int stride(const View<Scalar>& matrix) {
    return int(std::max<Index>({1, matrix.outerStride(), matrix.cols()}));
}

/// Equal blocks no longer than longSide.
Index blockSize(Index side) {
    const Index blocks = std::max<Index>(1, (side + longSide - 1) / longSide);
    return std::max<Index>(1, (side + blocks - 1) / blocks);
}

/// A factor of a product, read as it stands or transposed.
template <class Scalar>
struct Factor {
    const View<Scalar>& matrix;
    bool transposed = false;

    [[nodiscard]] Index rows() const { return transposed ? matrix.cols() : matrix.rows(); }
    [[nodiscard]] Index columns() const { return transposed ? matrix.rows() : matrix.cols(); }
    [[nodiscard]] const Scalar* at(Index row, Index column) const {
        return matrix.data() + (transposed ? column * stride(matrix) + row : row * stride(matrix) + column);
    }
    [[nodiscard]] CBLAS_TRANSPOSE form() const { return transposed ? CblasTrans : CblasNoTrans; }
};

/// C = alpha A B + beta C, cut along the longer side of C.
template <class Scalar>
void multiplyInto(Matrix<Scalar>& c, const Factor<Scalar>& a, const Factor<Scalar>& b, Scalar alpha, Scalar beta) {
    if (c.size() == 0)
        return;
    const bool byRows = c.rows() > longSide || c.cols() <= longSide;
    const Index side = byRows ? c.rows() : c.cols();
    parallelBlocks(side, blockSize(side), [&](Index first, Index size) {
        const Index row = byRows ? first : 0;
        const Index column = byRows ? 0 : first;
        byPrecision<Scalar>(cblas_sgemm, cblas_dgemm)(CblasRowMajor, a.form(), b.form(), int(byRows ? size : c.rows()),
                                                      int(byRows ? c.cols() : size), int(a.columns()), alpha,
                                                      a.at(row, 0), stride(a.matrix), b.at(0, column), stride(b.matrix),
                                                      beta, &c(row, column), int(c.cols()));
    });
}

template <class Scalar>
Matrix<Scalar> multiply(const Factor<Scalar>& a, const Factor<Scalar>& b) {
    if (a.columns() == 0)
        return Matrix<Scalar>::Zero(a.rows(), b.columns());
    Matrix<Scalar> c(a.rows(), b.columns());
    multiplyInto<Scalar>(c, a, b, 1, 0);
    return c;
}

/// The lower triangle of A A'.
template <class Scalar>
Matrix<Scalar> lowerSquare(const Factor<Scalar>& a) {
    Matrix<Scalar> c(a.rows(), a.rows());
    if (c.size() > 0)
        byPrecision<Scalar>(cblas_ssyrk, cblas_dsyrk)(CblasRowMajor, CblasLower, a.form(), int(a.rows()),
                                                      int(a.columns()), 1, a.matrix.data(), stride(a.matrix), 0,
                                                      c.data(), int(c.cols()));
    return c;
}

template <class Scalar>
MatrixD rowGramOf(const ViewF& a) {
    MatrixD sum = MatrixD::Zero(a.rows(), a.rows());
    parallelReduce(a.cols(), blockSize(a.cols()), [&](Index first, Index size) -> MergeStep {
        const View<Scalar> columns = a.middleCols(first, size).cast<Scalar>();
        return [&sum, part = lowerSquare<Scalar>({columns})] { addLower(sum, part); };
    });
    mirrorLower(sum);
    return sum;
}

} // namespace

MatrixF times(const ViewF& a, const ViewF& b) {
    return multiply<float>({a}, {b});
}

MatrixD times(const ViewD& a, const ViewD& b) {
    return multiply<double>({a}, {b});
}

MatrixF timesTransposed(const ViewF& a, const ViewF& b, Arithmetic arithmetic) {
    if (arithmetic != Arithmetic::InOrder)
        return rounds(arithmetic, a.rows(), b.rows(), a.cols()) ? roundedTimesTransposed(a, b)
                                                                : multiply<float>({a}, {b, true});
    MatrixF c(a.rows(), b.rows());
    parallelBlocks(a.rows() > 0 ? b.rows() : 0, 504, [&](Index first, Index count) {
        dotsInOrder({a.data(), a.rows(), stride(a)}, {b.row(first).data(), count, stride(b)}, a.cols(), &c(0, first),
                    c.cols());
    });
    return c;
}

MatrixD timesTransposed(const ViewD& a, const ViewD& b) {
    return multiply<double>({a}, {b, true});
}

MatrixF transposedTimes(const ViewF& a, const ViewF& b, Arithmetic arithmetic) {
    return rounds(arithmetic, a.cols(), b.cols(), a.rows()) ? roundedTransposedTimes(a, b)
                                                            : multiply<float>({a, true}, {b});
}

MatrixD transposedTimes(const ViewD& a, const ViewD& b) {
    return multiply<double>({a, true}, {b});
}

MatrixF lowerGram(const ViewF& a, Arithmetic arithmetic) {
    return rounds(arithmetic, a.cols(), a.cols(), a.rows()) ? roundedLowerGram(a) : lowerSquare<float>({a, true});
}

MatrixD lowerGram(const ViewD& a) {
    return lowerSquare<double>({a, true});
}

void addLower(MatrixD& sum, const MatrixF& part) {
    for (Index row = 0; row < sum.rows(); ++row)
        addWidened(part.row(row).data(), row + 1, sum.row(row).data());
}

void addLower(MatrixD& sum, const MatrixD& part) {
    for (Index row = 0; row < sum.rows(); ++row)
        sum.row(row).head(row + 1) += part.row(row).head(row + 1);
}

void mirrorLower(MatrixD& square) {
    constexpr Index tile = 32; // Keeps the columns being read in cache.
    for (Index first = 0; first < square.rows(); first += tile)
        for (Index column = first; column < square.cols(); ++column)
            for (Index row = first; row < std::min(first + tile, column); ++row)
                square(row, column) = square(column, row);
}

MatrixD rowGram(const ViewF& a, bool precise) {
    return precise ? rowGramOf<double>(a) : rowGramOf<float>(a);
}

template <class Scalar>
Matrix<Scalar> lowerRowGram(const View<Scalar>& a) {
    Matrix<Scalar> c(a.rows(), a.rows());
    const auto side = int(a.rows());
    const int band = std::max(64, side / 4 + 1);
    const int bands = (side + band - 1) / band;
    parallelFor(bands, [&](Index index) {
        const int row = (bands - 1 - int(index)) * band; // The longest first.
        const int rows = std::min(band, side - row);
        byPrecision<Scalar>(cblas_sgemm, cblas_dgemm)(CblasRowMajor, CblasNoTrans, CblasTrans, rows, row, int(a.cols()),
                                                      1, a.row(row).data(), stride(a), a.data(), stride(a), 0,
                                                      &c(row, 0), side);
        byPrecision<Scalar>(cblas_ssyrk, cblas_dsyrk)(CblasRowMajor, CblasLower, CblasNoTrans, rows, int(a.cols()), 1,
                                                      a.row(row).data(), stride(a), 0, &c(row, row), side);
    });
    return c;
}

template MatrixF lowerRowGram<float>(const ViewF&);
template MatrixD lowerRowGram<double>(const ViewD&);

MatrixD rowGram(const ViewD& a) {
    MatrixD c = lowerRowGram<double>(a);
    mirrorLower(c);
    return c;
}

void subtractTransposedTimes(MatrixD& c, const ViewD& a, const ViewD& b) {
    multiplyInto<double>(c, {a, true}, {b}, -1, 1);
}

} // namespace hebb
