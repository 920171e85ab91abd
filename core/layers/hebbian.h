#pragma once

#include "core/data/row_source.h"
#include "core/layers/solver.h"
#include "core/math/random.h"

#include <optional>
#include <string>

// Hebbian learners are copyable states: keep a copy to rewind. Their inputs should be centred.
namespace hebb {

/// A learning rule for linear nodes, y = w x.
struct HebbianRule {
    Solver solver;
    std::string name;    ///< As an option's value.
    std::string title;   ///< In lessons and messages.
    std::string summary; ///< In help and reports.
    /// Whether node j converges to the j-th principal component.
    bool findsComponents = false;
    /// Changes nodes x d weights by each of N x d samples in turn. Null for the rule of BatchLearner.
    void (*update)(MatrixF& weights, const MatrixF& samples, float rate) = nullptr;

    /// An online rule has a learning rate, and a node's weights do not depend on the nodes after it.
    [[nodiscard]] bool online() const { return update != nullptr; }
};

[[nodiscard]] const std::vector<HebbianRule>& hebbianRules();
[[nodiscard]] const HebbianRule& ruleOf(Solver solver);

/// Random directions of length 1: from longer rows the rules overflow within a few samples.
[[nodiscard]] MatrixF unitRows(Index nodes, Index inputs, const Random& random);

/// Applies an online rule at the rate gain / mean|x|^2 / (1 + epoch / 2).
class OnlineLearner {
public:
    /// Without a gain it is 0.3, and no sample is allowed a step that could diverge. With one, divergence throws.
    OnlineLearner(Solver solver, RowSource inputs, Index nodes, std::optional<double> gain, const Random& random);

    /// Learns from the next `samples` rows, going round the source.
    void step(Index samples, const Control& control = {});

    [[nodiscard]] const MatrixF& weights() const { return m_weights; }
    [[nodiscard]] Index samplesSeen() const { return m_seen; }

private:
    const HebbianRule* m_rule;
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

    /// Rows in a mini-batch: more than there are nodes, or Y'X would lack the rank to move the last of them.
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
