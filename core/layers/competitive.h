#pragma once

#include "core/data/row_source.h"
#include "core/math/random.h"

namespace hebb {

/// Competitive Hebbian learning: only the unit with the largest response y = w x takes w += y x, and every w is kept at
/// length 1. On whitened patches of images it finds edge detectors. A copyable state: keep a copy to rewind.
class CompetitiveLearner {
public:
    static constexpr Index batchRows = 200;

    CompetitiveLearner(RowSource inputs, Index units, const Random& random);

    /// Learns from the next `batches` mini-batches, going round the source.
    void step(Index batches, const Control& control = {});

    /// units x inputs.
    [[nodiscard]] const MatrixF& weights() const { return m_weights; }
    [[nodiscard]] Index samplesSeen() const { return m_steps * batchRows; }

private:
    void learn(const MatrixF& batch);

    RowSource m_inputs;
    MatrixF m_weights;
    MatrixF m_sums; ///< Per unit, a fading sum of y x over the samples that it won: w is its direction.
    std::vector<Index> m_lastWin;
    Index m_steps = 0;
};

/// The share of the samples' sum of squares that lies along each one's winner, which the rule raises.
[[nodiscard]] double winnersShare(const ViewF& weights, const ViewF& samples);

} // namespace hebb
