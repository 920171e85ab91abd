#pragma once

#include "core/data/row_source.h"
#include "core/layers/typed_rule.h"
#include "core/math/random.h"

#include <memory>

namespace hebb {

/// Neurons that learn by a typed rule. It is a copyable state: keep a copy to rewind, or to look ahead.
class TypedLearner {
public:
    /// `weights` is neurons x synapses. A rule that gives w a value starts from that instead.
    TypedLearner(TypedRule rule, const MatrixF& weights);

    /// Runs the rule on one sample. If that blows up, it returns false, keeps the weights, and has a fault().
    bool learn(const VectorF& sample);
    /// Gives a parameter another value from now on.
    void set(std::string_view name, double value);

    [[nodiscard]] const TypedRule& rule() const { return *m_rule; }
    [[nodiscard]] MatrixF weights() const { return m_values[TypedRule::W].cast<float>(); }
    /// A variable as the latest sample left it: a row for each neuron.
    [[nodiscard]] const MatrixD& valueOf(std::string_view name) const;
    [[nodiscard]] Index samplesSeen() const { return m_seen; }
    /// Sentences on how it blew up, and what would help. Empty until it has.
    [[nodiscard]] const std::string& fault() const { return m_fault; }

private:
    void run(const TypedRule::Line& line);
    [[nodiscard]] std::string diagnose() const;

    std::shared_ptr<const TypedRule> m_rule;
    std::vector<MatrixD> m_values; ///< By variable. All neurons share the one row of x.
    Index m_seen = 0;
    std::string m_fault;
    // Kept only to be spared allocations.
    MatrixD m_weightsBefore;
    VectorD m_terms;
    std::vector<Expression::Value> m_arguments;
};

/// A typed rule on a layer's inputs. They are scaled to a mean squared length of 1, so that one rate suits any data.
class TypedLayerLearner {
public:
    TypedLayerLearner(TypedRule rule, RowSource inputs, Index nodes, const Random& random);

    /// Learns from the next `samples` rows, going round the source. Throws InputError if the rule blows up.
    void step(Index samples, const Control& control = {});

    /// Rows of length 1, or 0: plasticity sets each node's gain.
    [[nodiscard]] MatrixF weights() const;
    [[nodiscard]] Index samplesSeen() const { return m_learner.samplesSeen(); }

private:
    RowSource m_inputs;
    TypedLearner m_learner;
    float m_scale;
};

/// The factor that brings rows to a mean squared length of 1.
[[nodiscard]] float unitScaleOf(const MatrixF& rows);

} // namespace hebb
