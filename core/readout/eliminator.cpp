#include "core/readout/eliminator.h"

#include "core/math/decompositions.h"
#include "core/math/products.h"
#include "core/readout/penalty_search.h"

namespace hebb {

Eliminator::Eliminator(const Moments& moments, double c, bool intercept)
    : m_moments(moments), m_c(c), m_intercept(intercept), m_remaining(rowRange(0, int(moments.nodes))),
      m_pending(64, moments.nodes) {
    refit(c);
}

void Eliminator::refit(double c) {
    const NormalEquations equations = normalEquations(m_moments, m_remaining, m_intercept);
    // P does not exist without a penalty that stands above rounding.
    double lambda = std::max(1 / c, noiseFloor(equations.hh.diagonal().mean(), m_moments.precise));
    const auto factorise = [&] {
        MatrixD penalised = equations.hh;
        penalised.diagonal().array() += lambda;
        return Cholesky::of(std::move(penalised));
    };
    std::optional<Cholesky> factor = factorise();
    for (int attempt = 0; !factor && attempt < 16; ++attempt) {
        lambda *= 10;
        factor = factorise();
    }
    m_c = 1 / lambda;
    m_beta.setZero(m_moments.nodes, m_moments.outputs());
    m_beta(m_remaining, Eigen::indexing::all) = factor.value().solve(equations.hy);
    m_inverse.setZero(m_moments.nodes, m_moments.nodes);
    m_inverse(m_remaining, m_remaining) = factor.value().inverse();
    m_pendingRows = 0;
    m_freshDiagonal = m_diagonal = m_inverse.diagonal().transpose();
}

bool Eliminator::drifted(int node) const {
    return !(m_diagonal[node] > 1e-4 * m_freshDiagonal[node]);
}

Eliminator::Change Eliminator::remove(int node) {
    const MatrixD along = m_pending.col(node).head(m_pendingRows).transpose();
    VectorD column = VectorD::Zero(m_moments.nodes);
    column(m_remaining) = VectorD(m_inverse.row(node) - times(along, m_pending.topRows(m_pendingRows)))(m_remaining);
    const double pivot = column[node];
    Change change{column / pivot, m_beta.row(node)};

    std::erase(m_remaining, node);
    for (const int other : m_remaining)
        m_beta.row(other) -= change.direction[other] * change.amount;
    m_beta.row(node).setZero();
    m_diagonal -= column.cwiseAbs2() / pivot;
    m_pending.row(m_pendingRows) = column / std::sqrt(pivot);
    if (++m_pendingRows == m_pending.rows()) {
        subtractTransposedTimes(m_inverse, m_pending, m_pending);
        m_pendingRows = 0;
    }
    return change;
}

VectorD Eliminator::hiddenMean() const {
    return m_moments.mean.head(m_moments.nodes) * double(m_intercept);
}

Readout Eliminator::readout() const {
    return {m_beta, m_moments.mean.tail(m_moments.outputs()) * double(m_intercept) - times(hiddenMean(), m_beta), m_c};
}

} // namespace hebb
