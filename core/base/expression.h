#pragma once

#include "core/base/error.h"

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hebb {

inline constexpr size_t longestExpression = 1000;

/// A fault in typed text. what() is the cause, then the text, then a line with a ^ under the place.
struct ExpressionError : UsageError {
    ExpressionError(std::string_view text, size_t place, std::string why);

    size_t position; ///< In bytes, from 0.
    std::string cause;
};

/// A formula that can only compute numbers. It has + - * / % ^, comparisons, and, or, not, `c ? a : b`, `x in (1, 2)`,
/// `x is missing`, pi, and functionNames(). A name with spaces or signs goes in square brackets. NaN is a missing
/// value: what depends on it is missing too, comparisons included. Copies are cheap, and any thread may evaluate one.
class Expression {
public:
    enum class Over {
        Numbers,
        Columns, ///< A name may also be compared with quoted text, and a single = compares.
    };

    /// What the formula needs to be given. Over numbers, that is the Number of each name, once.
    struct Input {
        enum Use {
            Number,
            Order,    ///< -1, 0 or 1 as the name's value is before, equal to or after `text`.
            Match,    ///< The same, where only 0 or not matters.
            Presence, ///< Any number, unless the value is missing.
        };

        std::string name;
        size_t position = 0;
        Use use = Number;
        std::string text;
    };

    /// A number, or an array with a value for each result.
    struct Value {
        Value(double value = 0) : number(value) {}
        Value(std::span<const double> values) : doubles(values.data()) {}
        Value(std::span<const float> values) : floats(values.data()) {}

        double number = 0;
        const double* doubles = nullptr;
        const float* floats = nullptr;
    };

    /// Throws ExpressionError.
    explicit Expression(std::string_view text, Over over = Over::Numbers);

    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] const std::vector<Input>& inputs() const;
    /// Those of the inputs, once each, in order.
    [[nodiscard]] std::vector<std::string> names() const;
    /// Throws ExpressionError at the first name that is not one of these.
    void requireNames(const std::vector<std::string>& known) const;
    /// Whether it ends in a comparison, and, or or not.
    [[nodiscard]] bool isCondition() const;

    /// Takes a value for each of inputs(). The results may overwrite one of the arrays.
    void evaluate(std::span<const Value> values, std::span<double> results) const;
    void evaluate(std::span<const Value> values, std::span<float> results) const;

    struct Program;

private:
    std::shared_ptr<const Program> m_program;
};

[[nodiscard]] std::vector<std::string> functionNames();

/// The name as a formula spells it: in square brackets if it must be, with each ] doubled.
[[nodiscard]] std::string spelledName(std::string_view name);

/// Reads the name in brackets or the text in quotes that starts at `place`, and moves past it. A closing mark that is
/// doubled stands for itself. Throws ExpressionError if there is no end.
[[nodiscard]] std::string takeEnclosed(std::string_view text, size_t& place);

} // namespace hebb
