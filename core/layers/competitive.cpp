#include "core/layers/competitive.h"

#include "core/layers/hebbian.h"
#include "core/math/products.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr Index idleTurns = 20; // A unit that has missed so many fair turns starts again from a sample.

} // namespace

CompetitiveLearner::CompetitiveLearner(RowSource inputs, Index units, const Random& random)
    : m_inputs(std::move(inputs)), m_weights(unitRows(units, m_inputs.columns, random)), m_lastWin(units, 0) {
    // The random start counts as much as one sample.
    const MatrixF sample = gather(m_inputs.head(batchRows));
    m_sums = m_weights * std::max(1e-12F, sample.squaredNorm() / float(sample.rows()));
}

void CompetitiveLearner::step(Index batches, const Control& control) {
    for (const Index end = m_steps + batches; m_steps < end; ++m_steps) {
        control.poll();
        MatrixF batch(batchRows, m_inputs.columns);
        for (Index filled = 0; filled < batchRows;) {
            const Index first = (samplesSeen() + filled) % m_inputs.rows;
            const Index count = std::min(batchRows - filled, m_inputs.rows - first);
            batch.middleRows(filled, count) = m_inputs.read(first, count);
            filled += count;
        }
        learn(batch);
    }
}

void CompetitiveLearner::learn(const MatrixF& batch) {
    const Index units = m_weights.rows();
    const MatrixF responses = timesTransposed(batch, m_weights);
    // A sample's weight grows as the cube of its time, so the rate falls as 1/t and the early guesses fade.
    const double age = double(samplesSeen() + 10 * units);
    m_sums *= float(std::pow(age / (age + batchRows), 3));
    for (Index row = 0; row < batchRows; ++row) {
        const float response = responses.row(row).maxCoeff();
        if (!(response > 1e-6F))
            continue;
        const float* all = responses.row(row).data();
        const Index winner = std::find(all, all + units, response) - all;
        m_sums.row(winner) += response * batch.row(row);
        m_lastWin[winner] = samplesSeen();
    }
    for (Index unit = 0; unit < units; ++unit) {
        const auto sample = batch.row((unit + m_steps) % batchRows);
        if (samplesSeen() - m_lastWin[unit] > idleTurns * units + batchRows && sample.norm() > 1e-3F) {
            m_sums.row(unit) = sample.norm() * sample;
            m_lastWin[unit] = samplesSeen();
        }
        if (const float length = m_sums.row(unit).norm(); length > 1e-15F)
            m_weights.row(unit) = m_sums.row(unit) * (1 / length);
    }
}

double winnersShare(const ViewF& weights, const ViewF& samples) {
    const VectorF best = timesTransposed(samples, weights).rowwise().maxCoeff().cwiseMax(0).transpose();
    return best.cast<double>().squaredNorm() / std::max(1e-300, samples.cast<double>().squaredNorm());
}

} // namespace hebb
