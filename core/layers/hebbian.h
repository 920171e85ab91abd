#pragma once

#include "core/data/row_source.h"
#include "core/math/random.h"

#include <optional>

// Hebbian learners are copyable states: keep a copy to rewind. Their inputs should be centred.
namespace hebb {

/// w += rate y r, where r is x (Hebb), x less this node's own reconstruction (Oja), or less the earlier nodes' too.
enum class HebbianRule { Hebb, Oja, Sanger };

/// Applies the rule to nodes x d weights for each row of `samples` in turn. Sanger's is Algorithm 3 of Chen et al.
void hebbianSteps(HebbianRule rule, MatrixF& weights, const MatrixF& samples, double rate);

/// Random directions of length 1: from longer rows the rules overflow within a few samples.
[[nodiscard]] MatrixF unitRows(Index nodes, Index inputs, const Random& random);

/// Sanger's rule a sample at a time, at the rate gain / mean|x|^2 / (1 + epoch / 2).
class SangerLearner {
public:
    /// Without a gain it is 0.3, and no sample is allowed a step that could diverge. With one, divergence throws.
    SangerLearner(RowSource inputs, Index nodes, std::optional<double> gain, const Random& random);

    /// Learns from the next `samples` rows, going round the source.
    void step(Index samples, const Control& control = {});

    [[nodiscard]] const MatrixF& weights() const { return m_weights; }
    [[nodiscard]] Index samplesSeen() const { return m_seen; }

private:
    RowSource m_inputs;
    MatrixF m_weights;
    std::optional<double> m_gain;
    double m_meanSquare = 1;
    Index m_seen = 0;
};

/// The mini-batch form: w_j += c_t (Y'X)_j / sum(y_j^2), then Gram-Schmidt. It is stable at any step.
class BatchLearner {
public:
    BatchLearner(RowSource inputs, Index nodes, const Random& random);

    /// Rows in a mini-batch: more than there are nodes, or a step would say nothing to the last of them.
    [[nodiscard]] static Index batchRows(Index rows, Index nodes);

    /// Learns from the next `batches` mini-batches, going round the source.
    void step(Index batches, const Control& control = {});

    [[nodiscard]] const MatrixF& weights() const { return m_weights; }
    [[nodiscard]] Index samplesSeen() const { return m_steps * m_batch; }

private:
    RowSource m_inputs;
    MatrixF m_weights;
    Index m_batch;
    Index m_steps = 0;
};

} // namespace hebb
