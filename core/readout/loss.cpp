#include "core/readout/loss.h"

#include "core/base/error.h"
#include "core/math/kernels.h"

namespace hebb {

Loss::Loss(const Targets& targets, RowSpan rows)
    : m_wanted(MatrixF::Zero(std::ssize(rows), targets.outputs())), m_weights(rows.size()),
      m_origin(VectorD::Zero(targets.outputs())), m_unit(VectorD::Ones(targets.outputs())) {
    if (!targets.classes()) {
        m_origin = targets.values.colwise().mean();
        const VectorD spread = (targets.values.rowwise() - m_origin).colwise().stableNorm() / std::sqrt(targets.rows());
        m_unit = (spread.array() > 0).select(spread, 1);
        if (!(m_unit.maxCoeff() < 1e140))
            throw InputError("The target holds values too large to compute with (beyond about 1e140).");
    }
    for (Index place = 0; const int row : rows) {
        m_weights[place] = float(targets.weight(row));
        if (targets.classes())
            m_wanted(place++, m_labels.emplace_back(targets.labels[row])) = 1;
        else
            m_wanted.row(place++) = (targets.values.row(row) - m_origin).cwiseQuotient(m_unit).cast<float>();
    }
    m_weights /= m_weights.mean();
}

VectorD Loss::constant(Index count) const {
    const VectorD weights = m_weights.head(count).cast<double>();
    const VectorD sums = (weights.transpose().asDiagonal() * m_wanted.topRows(count).cast<double>()).colwise().sum();
    // A tenth of a row keeps the logarithm of an absent class finite.
    return classes() ? VectorD((sums.array() + 0.1).log()) : VectorD(sums / std::max(weights.sum(), 1e-30));
}

void Loss::moveTo(const MatrixF& outputs) {
    m_given = outputs;
    if (classes()) {
        m_values.resize(rows());
        for (Index row = 0; row < rows(); ++row) {
            m_given.row(row).array() -= m_given.row(row).maxCoeff();
            m_values[row] = -m_given(row, m_labels[row]);
        }
        exponentiate(m_given.data(), m_given.size());
        const VectorF sums = m_given.rowwise().sum().transpose();
        m_given.array().colwise() *= sums.cwiseInverse().transpose().array();
        m_values.array() += sums.array().log();
    }
    m_residuals = m_wanted - m_given;
    if (!classes())
        m_values = m_residuals.rowwise().squaredNorm().transpose() / 2;
    m_values.array() *= m_weights.array();
    m_residuals.array().colwise() *= m_weights.transpose().array();
}

VectorF Loss::curvatures() const {
    if (!classes())
        return m_weights;
    // The Hessian diag(p) - p'p has the trace 1 - |p|^2, and is zero along equal moves of all outputs.
    const auto trace = (1 - m_given.rowwise().squaredNorm().transpose().array()).max(0);
    return m_weights.array() * trace / float(std::max<Index>(1, outputs() - 1));
}

double Loss::curvatureAlong(const ViewF& directions) const {
    double sum = 0;
    for (Index row = 0; row < directions.rows(); ++row) {
        const auto move = directions.row(row).array();
        const auto p = m_given.row(row).array();
        sum += m_weights[row] * (classes() ? (p * (move - (p * move).sum()).square()).sum() : move.square().sum());
    }
    return sum;
}

double Loss::error(Index first, Index count) const {
    double sum = 0;
    for (Index row = first; row < first + count; ++row)
        sum += classes() ? double(m_given(row, m_labels[row]) < m_given.row(row).maxCoeff())
                         : (m_wanted.row(row) - m_given.row(row)).cast<double>().cwiseProduct(m_unit).squaredNorm();
    sum /= double(std::max<Index>(1, count));
    return classes() ? sum : std::sqrt(sum / double(outputs()));
}

} // namespace hebb
