#pragma once

#include "core/base/expression.h"

#include <array>

namespace hebb {

/// An operator or a function, over `count` values of each argument.
struct Operation {
    std::string_view name;
    size_t arguments;
    void (*run)(const double* a, const double* b, const double* c, double* results, size_t count);
    bool condition = false;
};

/// Null if there is none.
[[nodiscard]] const Operation* findOperation(std::string_view name);

/// A formula as a list of terms, each of which uses only those before it. The last is the result.
struct Expression::Program {
    struct Term {
        const Operation* operation = nullptr; ///< Without one, it is an input or a constant.
        std::array<int, 3> arguments{};
        int input = -1;
        double constant = 0;
    };

    std::string text;
    std::vector<Input> inputs;
    std::vector<Term> terms;
};

/// Throws ExpressionError.
[[nodiscard]] Expression::Program parseExpression(std::string_view text, Expression::Over over);

} // namespace hebb
