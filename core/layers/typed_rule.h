#pragma once

#include "core/base/expression.h"

#include <optional>
#include <string>
#include <vector>

// A learning rule as a user types it: lines of NAME = FORMULA, run in order for each sample. It has no loops, so the
// work for a sample is bounded by the length of the text. docs/rules.md describes the language.
namespace hebb {

inline constexpr size_t longestRule = 600;

struct RulePreset {
    std::string name;  ///< Stands for the text wherever a rule is asked for.
    std::string title; ///< In lists and charts.
    std::string text;
};

[[nodiscard]] const std::vector<RulePreset>& rulePresets();

struct TypedRule {
    /// The first of every rule's variables: the input, the weight, the output, and the samples seen so far.
    enum BuiltIn { X, W, Y, T };

    struct Variable {
        std::string name;
        bool perSynapse = false; ///< Otherwise each neuron has one value.
        bool changes = false;    ///< It is carried from one sample to the next.
        std::optional<double> start;
    };

    /// A name that no line changes.
    struct Parameter {
        std::string name;
        double value = 0;
        size_t position = 0; ///< Of its number in the text or, if it was given none, of its first use.
        size_t length = 0;   ///< Of that number; 0 if there is none.
    };

    /// What becomes of a formula's values. The next three run over a neuron's synapses, and the rest over the neurons.
    enum class Operation { Set, Sum, Mean, Norm, Total, Cumsum, Wins };

    struct Line {
        Operation operation;
        Expression formula;
        std::vector<int> inputs; ///< The variable for each of the formula's.
        int target;
        std::optional<int> addedTo; ///< The target is this variable's change.

        [[nodiscard]] bool overSynapses() const { return operation >= Operation::Sum && operation <= Operation::Norm; }
    };

    std::string text;
    std::vector<std::string> statements; ///< Those of the text, but for the ones that give a parameter its value.
    std::vector<Variable> variables;
    std::vector<Parameter> parameters; ///< In order of first use.
    std::vector<Line> lines;

    /// The place of a variable, if there is one of this name.
    [[nodiscard]] std::optional<int> find(std::string_view name) const;
    /// The text, with another value for one of the parameters.
    [[nodiscard]] std::string with(const Parameter& parameter, double value) const;
    /// The preset that differs from it only in parameters; null if none does.
    [[nodiscard]] const RulePreset* preset() const;
};

/// Takes a rule or the name of a preset. Throws ExpressionError, with a place in that text.
[[nodiscard]] TypedRule parseRule(std::string_view text);

/// On one line, with the value of every parameter.
[[nodiscard]] std::string printRule(const TypedRule& rule);

/// Where there are no sliders, a name without a value is more likely a slip. Throws ExpressionError at the first, but
/// for eta and tau, which have usual values.
void requireValues(const TypedRule& rule);

} // namespace hebb
