#include "core/readout/reweighted.h"

#include "core/data/row_source.h"
#include "core/math/kernels.h"
#include "core/math/parallel.h"
#include "core/math/products.h"
#include "core/math/random.h"
#include "core/readout/penalty_search.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr Index rowsPerSum = 2048;
constexpr Index mostThinOutputs = 40; // With more, BLAS is quicker.

/// Subtracts the means of the first rows, and returns them.
VectorF centre(MatrixF& columns, Index rows) {
    VectorF means = columnMeans(columns.topRows(rows)).cast<float>();
    columns.rowwise() -= means;
    return means;
}

double dot(const MatrixD& a, const MatrixD& b) {
    return a.cwiseProduct(b).sum();
}

/// The same without the intercept, which is not penalised.
double penalisedDot(const MatrixD& a, const MatrixD& b) {
    return dot(a, b) - a.row(0).dot(b.row(0));
}

/// A'A or A'B, summed in double over blocks of the rows that `block` makes.
MatrixD summed(Index rows, Index height, Index width, const std::function<MatrixD(Index, Index)>& block) {
    MatrixD sum = MatrixD::Zero(height, width);
    const Index blocks = (rows + rowsPerSum - 1) / rowsPerSum;
    parallelReduce(rows, (rows + blocks - 1) / std::max<Index>(1, blocks), [&](Index first, Index count) -> MergeStep {
        return [&sum, part = block(first, count)] { sum += part; };
    });
    return sum;
}

MatrixD gramOf(const ViewF& a, bool precise) {
    MatrixD gram = summed(a.rows(), a.cols(), a.cols(), [&](Index first, Index count) -> MatrixD {
        if (precise)
            return lowerGram(MatrixD(a.middleRows(first, count).cast<double>())).triangularView<Eigen::Lower>();
        return lowerGram(a.middleRows(first, count), Arithmetic::Rounded).cast<double>().triangularView<Eigen::Lower>();
    });
    mirrorLower(gram);
    return gram;
}

MatrixD crossOf(const ViewF& a, const ViewF& b, bool precise) {
    return summed(a.rows(), a.cols(), b.cols(), [&](Index first, Index count) -> MatrixD {
        if (precise)
            return transposedTimes(MatrixD(a.middleRows(first, count).cast<double>()),
                                   MatrixD(b.middleRows(first, count).cast<double>()));
        return transposedTimes(a.middleRows(first, count), b.middleRows(first, count), Arithmetic::Rounded)
            .cast<double>();
    });
}

/// H beta.
MatrixF outputsFor(const ViewF& h, const MatrixD& beta) {
    const MatrixF weights = beta.transpose().cast<float>();
    if (weights.rows() > mostThinOutputs)
        return timesTransposed(h, weights);
    MatrixF outputs(h.rows(), weights.rows());
    parallelBlocks(h.rows(), rowsPerSum, [&](Index first, Index count) {
        thinDots({h.row(first).data(), count, h.outerStride()}, {weights.data(), weights.rows(), weights.cols()},
                 h.cols(), &outputs(first, 0));
    });
    return outputs;
}

/// H'R, with the first rows of R.
MatrixD pullOn(const ViewF& h, const MatrixF& residuals) {
    return summed(h.rows(), h.cols(), residuals.cols(), [&](Index first, Index count) -> MatrixD {
        if (residuals.cols() > mostThinOutputs)
            return transposedTimes(h.middleRows(first, count), residuals.middleRows(first, count)).cast<double>();
        MatrixF sums = MatrixF::Zero(residuals.cols(), h.cols());
        addThinCross({h.row(first).data(), count, h.outerStride()}, h.cols(), &residuals(first, 0), sums.rows(),
                     sums.data());
        return sums.transpose().cast<double>();
    });
}

} // namespace

ReweightedRidge::ReweightedRidge(Loss loss, Index fitted, bool precise)
    : m_loss(std::move(loss)), m_fitted(fitted), m_precise(precise), m_hidden(MatrixF::Ones(m_loss.rows(), 1)),
      m_means(VectorF::Zero(1)), m_beta(m_loss.constant(fitted)) {
    restore(m_beta);
}

void ReweightedRidge::restore(const MatrixD& state) {
    m_beta = state;
    m_outputs = outputsFor(hidden(m_loss.rows()), m_beta);
    m_loss.moveTo(m_outputs);
    if (m_loss.classes())
        m_gram.resize(0, 0);
}

double ReweightedRidge::heldOutLoss() const {
    return m_loss.values().tail(m_loss.rows() - m_fitted).cast<double>().sum();
}

double ReweightedRidge::scale() {
    reweight();
    return std::max(1e-12, m_gram.diagonal().tail(nodes()).mean());
}

Readout ReweightedRidge::readout() const {
    const MatrixD beta = m_beta * m_loss.unit().asDiagonal();
    return {beta.bottomRows(nodes()), m_loss.origin() + beta.row(0) - times(VectorD(m_means.cast<double>()), beta),
            1 / m_penalty};
}

void ReweightedRidge::append(const MatrixF& centred, const VectorF& means) {
    const Index first = m_beta.rows();
    const Index width = first + centred.cols();
    if (width > m_hidden.cols())
        m_hidden.conservativeResize(Eigen::NoChange, std::max(width, 2 * first));
    m_hidden.middleCols(first, centred.cols()) = centred;
    m_means.conservativeResize(width);
    m_means.tail(means.size()) = means;
    m_beta.conservativeResizeLike(MatrixD::Zero(width, m_beta.cols()));
}

void ReweightedRidge::add(MatrixF outputs) {
    const VectorF means = centre(outputs, m_fitted);
    append(outputs, means);
    m_gram.resize(0, 0);
}

void ReweightedRidge::fitAllRows() {
    m_fitted = m_loss.rows();
    m_gram.resize(0, 0);
}

MatrixF ReweightedRidge::weighted(const ViewF& columns) const {
    MatrixF rows(m_active.size(), columns.cols());
    for (Index place = 0; place < rows.rows(); ++place)
        rows.row(place) = m_roots[place] * columns.row(m_active[place]);
    return rows;
}

void ReweightedRidge::reweight() {
    if (m_gram.size() > 0)
        return;
    // Rows whose class is no longer in doubt weigh little, and a sample of them stands for them all.
    const VectorF weights = m_loss.curvatures();
    const float least = m_loss.classes() ? std::max(1e-12F, weights.head(m_fitted).mean()) : 0;
    Random random(m_beta.rows());
    m_active.clear();
    m_roots.clear();
    for (int row = 0; row < m_fitted; ++row)
        if (row == 0 || weights[row] > least * random.uniform()) {
            m_active.push_back(row);
            m_roots.push_back(std::sqrt(std::max(weights[row], least)));
        }
    m_gram = gramOf(weighted(hidden(m_fitted)), m_precise);
}

Cholesky ReweightedRidge::factor(double penalty) const {
    // A penalty that rounding would hide is raised here alone, which only slows the conjugate steps.
    for (double raised = std::max(penalty, noiseFloor(m_gram.diagonal().mean(), m_precise) * (m_precise ? 1e2 : 0.1));;
         raised *= 10) {
        MatrixD matrix = m_gram;
        matrix.diagonal().tail(nodes()).array() += raised;
        matrix(0, 0) += 1e-3 * raised;
        if (std::optional<Cholesky> found = Cholesky::of(std::move(matrix)); found || !std::isfinite(raised))
            return std::move(found).value();
    }
}

/// Minus the gradient by beta.
MatrixD ReweightedRidge::descent(double penalty) const {
    MatrixD sums = pullOn(hidden(m_fitted), m_loss.residuals());
    sums.bottomRows(nodes()) -= penalty * m_beta.bottomRows(nodes());
    return sums;
}

void ReweightedRidge::fit(double penalty) {
    reweight();
    solve(penalty);
}

void ReweightedRidge::solve(double penalty) {
    m_penalty = penalty;
    const Cholesky cholesky = factor(penalty);
    const auto objective = [&](const MatrixD& beta) {
        return m_loss.values().head(m_fitted).cast<double>().sum() + penalty * penalisedDot(beta, beta) / 2;
    };
    const int steps = !m_loss.classes() ? 1 : m_loss.outputs() == 2 ? 2 : 5;
    MatrixD direction;
    MatrixD lastNewton;
    double lastSlope = 0;
    for (int step = 0; step < steps; ++step) {
        const MatrixD down = descent(penalty);
        MatrixD newton = cholesky.solve(down);
        const double slope = dot(down, newton);
        if (!(slope > 0))
            break;
        // Polak and Ribiere.
        direction =
            step == 0 ? newton : newton + std::max(0.0, (slope - dot(down, lastNewton)) / lastSlope) * direction;
        lastNewton = std::move(newton);
        lastSlope = slope;
        const MatrixF move = outputsFor(hidden(m_loss.rows()), direction);
        const double before = objective(m_beta);
        double length = dot(down, direction) / (m_loss.curvatureAlong(move.topRows(m_fitted)) +
                                                penalty * penalisedDot(direction, direction) + 1e-300);
        for (int halvings = 0;; ++halvings) {
            m_loss.moveTo(m_outputs + float(length) * move);
            if (length == 0 || objective(m_beta + length * direction) <= before)
                break;
            length = halvings < 8 ? length / 2 : 0;
        }
        m_beta += length * direction;
        m_outputs += float(length) * move;
    }
    if (m_loss.classes())
        m_gram.resize(0, 0);
}

std::vector<int> ReweightedRidge::addBest(MatrixF candidates, Index count, double penalty) {
    const VectorF means = centre(candidates, m_fitted);
    reweight();
    const bool plain = std::ssize(m_active) == m_fitted && std::ranges::all_of(m_roots, [](float w) { return w == 1; });
    const MatrixF copy = plain ? MatrixF() : weighted(candidates);
    const ViewF rows = plain ? ViewF(candidates.topRows(m_fitted)) : ViewF(copy);
    const MatrixD own = gramOf(rows, m_precise);
    const MatrixD cross =
        plain ? crossOf(hidden(m_fitted), rows, m_precise) : crossOf(weighted(hidden(m_fitted)), rows, m_precise);

    // What is left of the candidates, and of their gradients, beside the nodes that are there.
    const Cholesky cholesky = factor(penalty);
    const MatrixD shared = cholesky.forwardSolve(cross);
    MatrixD left = own;
    subtractTransposedTimes(left, shared, shared);
    MatrixD pull = pullOn(candidates.topRows(m_fitted), m_loss.residuals());
    subtractTransposedTimes(pull, shared, cholesky.forwardSolve(descent(penalty)));
    const VectorD margin = (own.diagonal().transpose() * (m_precise ? 1e-9 : 1e-5)).array() + penalty;

    std::vector<int> taken;
    while (std::ssize(taken) < std::min(count, own.rows())) {
        const VectorD pivots = left.diagonal().transpose().cwiseMax(0) + margin;
        VectorD gains = pull.rowwise().squaredNorm().transpose().cwiseQuotient(pivots);
        gains(taken).setConstant(-1);
        Index best = 0;
        gains.maxCoeff(&best);
        taken.push_back(int(best));
        const VectorD row = left.row(best);
        subtractTransposedTimes(pull, row, MatrixD(pull.row(best) / pivots[best]));
        subtractTransposedTimes(left, row, MatrixD(row / pivots[best]));
    }

    const Index before = m_gram.rows();
    const auto added = std::ssize(taken);
    m_gram.conservativeResize(before + added, before + added);
    m_gram.topRightCorner(before, added) = cross(Eigen::indexing::all, taken);
    m_gram.bottomLeftCorner(added, before) = cross(Eigen::indexing::all, taken).transpose();
    m_gram.bottomRightCorner(added, added) = own(taken, taken);
    append(candidates(Eigen::indexing::all, taken), means(taken));
    solve(penalty);
    return taken;
}

} // namespace hebb
