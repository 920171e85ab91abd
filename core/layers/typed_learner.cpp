#include "core/layers/typed_learner.h"

#include "core/base/text.h"
#include "core/layers/hebbian.h"

#include <cmath>

namespace hebb {
namespace {

using Operation = TypedRule::Operation;

constexpr double largestWeight = 1e4;
constexpr Index typedBlockRows = 256;
// Oja's rule overshoots once eta |x|^2 nears 1, so at the usual rate a longer outlier would throw it out.
constexpr float longestSample = 6;

} // namespace

TypedLearner::TypedLearner(TypedRule rule, const MatrixF& weights)
    : m_rule(std::make_shared<TypedRule>(std::move(rule))), m_terms(weights.cols()) {
    m_values.reserve(m_rule->variables.size());
    for (const TypedRule::Variable& variable : m_rule->variables)
        m_values.emplace_back(
            MatrixD::Constant(weights.rows(), variable.perSynapse ? weights.cols() : 1, variable.start.value_or(0)));
    if (!m_rule->variables[TypedRule::W].start)
        m_values[TypedRule::W] = weights.cast<double>();
}

void TypedLearner::set(std::string_view name, double value) {
    m_values[m_rule->find(name).value()].setConstant(value);
}

const MatrixD& TypedLearner::valueOf(std::string_view name) const {
    return m_values[m_rule->find(name).value()];
}

bool TypedLearner::learn(const VectorF& sample) {
    m_values[TypedRule::X] = sample.cast<double>();
    m_values[TypedRule::T].setConstant(double(m_seen));
    m_weightsBefore = m_values[TypedRule::W];
    for (const TypedRule::Line& line : m_rule->lines)
        run(line);
    if (m_values[TypedRule::W].squaredNorm() < largestWeight * largestWeight * double(m_weightsBefore.rows())) {
        ++m_seen;
        return true;
    }
    m_fault = diagnose();
    m_values[TypedRule::W] = m_weightsBefore;
    return false;
}

void TypedLearner::run(const TypedRule::Line& line) {
    MatrixD& result = m_values[line.target];
    const Index neurons = result.rows();
    m_arguments.resize(line.inputs.size());
    if (line.overSynapses() || m_rule->variables[line.target].perSynapse) {
        const auto synapses = size_t(m_terms.size());
        for (Index neuron = 0; neuron < neurons; ++neuron) {
            for (size_t place = 0; const int input : line.inputs) {
                const double* row = m_values[input].row(input == TypedRule::X ? 0 : neuron).data();
                m_arguments[place++] = m_rule->variables[input].perSynapse ? Expression::Value(std::span(row, synapses))
                                                                           : Expression::Value(*row);
            }
            line.formula.evaluate(m_arguments,
                                  std::span(line.overSynapses() ? m_terms.data() : &result(neuron, 0), synapses));
            if (line.overSynapses())
                result(neuron, 0) = line.operation == Operation::Sum    ? m_terms.sum()
                                    : line.operation == Operation::Mean ? m_terms.mean()
                                                                        : m_terms.norm();
        }
    } else {
        for (size_t place = 0; const int input : line.inputs)
            m_arguments[place++] = std::span<const double>(m_values[input].data(), neurons);
        line.formula.evaluate(m_arguments, std::span(result.data(), neurons));
    }

    if (line.operation == Operation::Cumsum || line.operation == Operation::Total)
        for (Index neuron = 1; neuron < neurons; ++neuron)
            result.row(neuron) += result.row(neuron - 1);
    if (line.operation == Operation::Total)
        result.rowwise() = VectorD(result.row(neurons - 1));
    if (line.operation == Operation::Wins) {
        Index winner = 0;
        result.col(0).maxCoeff(&winner);
        result.setZero();
        result(winner, 0) = 1;
    }
    if (line.addedTo)
        m_values[*line.addedTo] += result;
}

std::string TypedLearner::diagnose() const {
    const MatrixD& weights = m_values[TypedRule::W];
    const std::string when = concat("After ", counted(m_seen, "sample"), " ");
    for (const TypedRule::Line& line : m_rule->lines)
        if (const std::string& name = m_rule->variables[line.target].name;
            !m_values[line.target].allFinite() && !name.starts_with('#'))
            return concat(when, name,
                          " is no longer a finite number. Look for a division by 0, an overflow, or the root or "
                          "logarithm of a negative number.");
    if (weights.cwiseProduct(m_weightsBefore).sum() < 0)
        return when + "the weights blew up. Each step overshoots and is larger than the last, so lower the rate.";
    return when + "the weights blew up. Larger weights make larger steps, and too little holds them back. Add a "
                  "decay, as Oja does, or the line w = w/norm(w).";
}

float unitScaleOf(const MatrixF& rows) {
    return std::sqrt(float(rows.rows()) / std::max(1e-20F, rows.squaredNorm()));
}

TypedLayerLearner::TypedLayerLearner(TypedRule rule, RowSource inputs, Index nodes, const Random& random)
    : m_inputs(std::move(inputs)), m_learner(std::move(rule), unitRows(nodes, m_inputs.columns, random)),
      m_scale(unitScaleOf(gather(m_inputs.head(1024)))) {}

void TypedLayerLearner::step(Index samples, const Control& control) {
    for (const Index end = samplesSeen() + samples; samplesSeen() < end;) {
        const Index first = samplesSeen() % m_inputs.rows;
        const MatrixF block =
            m_inputs.read(first, std::min({typedBlockRows, end - samplesSeen(), m_inputs.rows - first}));
        for (const auto& row : block.rowwise()) {
            control.poll();
            if (!m_learner.learn(row * std::min(m_scale, longestSample / row.norm())))
                throw InputError("The typed rule failed. " + m_learner.fault());
        }
    }
}

MatrixF TypedLayerLearner::weights() const {
    MatrixD weights = m_learner.valueOf("w");
    for (Index node = 0; node < weights.rows(); ++node)
        weights.row(node).stableNormalize();
    return weights.cast<float>();
}

} // namespace hebb
