#include "core/base/expression.h"

#include "core/base/expression_program.h"
#include "core/base/text.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <functional>
#include <limits>

namespace hebb {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
constexpr size_t blockSize = 128;

template <class Function>
Operation operation(std::string_view name, Function /*function*/, bool condition = false) {
    constexpr size_t arguments = std::is_invocable_v<Function, double>           ? 1
                                 : std::is_invocable_v<Function, double, double> ? 2
                                                                                 : 3;
    const auto run = [](const double* a, [[maybe_unused]] const double* b, [[maybe_unused]] const double* c,
                        double* __restrict results, size_t count) {
        const auto at = [&](size_t i) -> double {
            if constexpr (arguments == 1)
                return Function()(a[i]);
            else if constexpr (arguments == 2)
                return Function()(a[i], b[i]);
            else
                return Function()(a[i], b[i], c[i]);
        };
        if (count == blockSize) // A loop of a known length is vectorised.
            for (size_t i = 0; i < blockSize; ++i)
                results[i] = at(i);
        else
            for (size_t i = 0; i < count; ++i)
                results[i] = at(i);
    };
    return {name, arguments, run, condition};
}

template <class Compare>
Operation comparison(std::string_view name) {
    return operation(name, [](double a, double b) { return std::isunordered(a, b) ? unknown : Compare()(a, b); }, true);
}

double either(double a, double b) {
    return std::abs(a) > 0 || std::abs(b) > 0 ? 1 : a + b;
}

double both(double a, double b) {
    return a == 0 || b == 0 ? 0 : std::isunordered(a, b) ? unknown : 1;
}

const std::vector<Operation>& operations() {
    static const std::vector<Operation> table{
        operation("+", std::plus<double>()),
        operation("-", std::minus<double>()),
        operation("*", std::multiplies<double>()),
        operation("/", std::divides<double>()),
        operation("%", [](double a, double b) { return a - b * std::floor(a / b); }),
        operation("^", [](double a, double b) { return std::isunordered(a, b) ? unknown : std::pow(a, b); }),
        comparison<std::equal_to<>>("=="),
        comparison<std::not_equal_to<>>("!="),
        comparison<std::less<>>("<"),
        comparison<std::less_equal<>>("<="),
        comparison<std::greater<>>(">"),
        comparison<std::greater_equal<>>(">="),
        operation(
            "&", [](double a, double b) { return both(a, b); }, true),
        operation(
            "|", [](double a, double b) { return either(a, b); }, true),
        operation(
            "!", [](double a) { return std::isnan(a) ? a : a == 0; }, true),
        operation("abs", [](double a) { return std::abs(a); }),
        operation("sign", [](double a) { return a > 0   ? 1
                                                : a < 0 ? -1
                                                        : a; }),
        operation("sqrt", [](double a) { return std::sqrt(a); }),
        operation("exp", [](double a) { return std::exp(a); }),
        operation("log", [](double a) { return std::log(a); }),
        operation("log2", [](double a) { return std::log2(a); }),
        operation("log10", [](double a) { return std::log10(a); }),
        operation("log1p", [](double a) { return std::log1p(a); }),
        operation("sin", [](double a) { return std::sin(a); }),
        operation("cos", [](double a) { return std::cos(a); }),
        operation("tan", [](double a) { return std::tan(a); }),
        operation("atan", [](double a) { return std::atan(a); }),
        operation("tanh", [](double a) { return std::tanh(a); }),
        operation("floor", [](double a) { return std::floor(a); }),
        operation("ceil", [](double a) { return std::ceil(a); }),
        operation("round", [](double a) { return std::round(a); }),
        operation("min", [](double a, double b) { return std::isnan(b) ? b : std::min(a, b); }),
        operation("max", [](double a, double b) { return std::isnan(b) ? b : std::max(a, b); }),
        operation("if", [](double a, double b, double c) { return std::isnan(a) ? a
                                                                  : a != 0      ? b
                                                                                : c; }),
        operation(
            "missing", [](double a) { return std::isnan(a); }, true),
    };
    return table;
}

/// Runs each term over a block of values at a time. Terms that no array reaches are computed once.
template <class Result>
void run(const Expression::Program& program, std::span<const Expression::Value> values, std::span<Result> results) {
    const size_t terms = program.terms.size();
    thread_local std::vector<double> blocks;
    thread_local std::vector<char> varies;
    blocks.resize(terms * blockSize);
    varies.resize(terms);
    const auto block = [first = blocks.data()](size_t term) { return first + term * blockSize; };
    const auto compute = [&](size_t t, size_t count) {
        const auto [a, b, c] = program.terms[t].arguments;
        program.terms[t].operation->run(block(a), block(b), block(c), block(t), count);
    };

    for (size_t t = 0; t < terms; ++t) {
        const auto& term = program.terms[t];
        const Expression::Value value = term.input < 0 ? term.constant : values[term.input];
        varies[t] = term.operation ? std::ranges::any_of(term.arguments, [](int a) { return varies[a] != 0; })
                                   : value.doubles || value.floats;
        if (varies[t])
            continue;
        if (term.operation)
            compute(t, 1);
        std::fill_n(block(t), std::min(blockSize, results.size()), term.operation ? *block(t) : value.number);
    }
    for (size_t first = 0; first < results.size(); first += blockSize) {
        const size_t count = std::min(blockSize, results.size() - first);
        for (size_t t = 0; t < terms; ++t) {
            if (!varies[t])
                continue;
            if (program.terms[t].operation)
                compute(t, count);
            else if (const Expression::Value& value = values[program.terms[t].input]; value.doubles)
                std::copy_n(value.doubles + first, count, block(t));
            else
                std::copy_n(value.floats + first, count, block(t));
        }
        std::transform(block(terms - 1), block(terms - 1) + count, results.begin() + first,
                       [](double result) { return Result(result); });
    }
}

/// The part of the text around a place, over a line that points at it.
std::string pointingAt(std::string_view text, size_t place) {
    constexpr size_t reach = 60;
    const auto startsLetter = [](char byte) { return (byte & 0xc0) != 0x80; };
    const auto boundary = [&](size_t at) {
        while (at < text.size() && !startsLetter(text[at]))
            ++at;
        return std::min(at, text.size());
    };
    const size_t first = place > reach ? boundary(place - reach) : 0;
    std::string line(text.substr(first, boundary(place + reach) - first));
    std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' '; }, ' ');
    const auto column = std::ranges::count_if(text.substr(first, place - first), startsLetter);
    return concat("\n  ", line, "\n  ", std::string(column, ' '), "^");
}

} // namespace

ExpressionError::ExpressionError(std::string_view text, size_t place, std::string why)
    : UsageError(why + pointingAt(text, place)), position(place), cause(std::move(why)) {}

const Operation* findOperation(std::string_view name) {
    const auto found = std::ranges::find(operations(), name, &Operation::name);
    return found == operations().end() ? nullptr : &*found;
}

std::vector<std::string> functionNames() {
    std::vector<std::string> names;
    for (const Operation& each : operations())
        if (std::isalpha(each.name[0]))
            names.emplace_back(each.name);
    return names;
}

Expression::Expression(std::string_view text, Over over)
    : m_program(std::make_shared<Program>(parseExpression(text, over))) {}

const std::string& Expression::text() const {
    return m_program->text;
}

const std::vector<Expression::Input>& Expression::inputs() const {
    return m_program->inputs;
}

std::vector<std::string> Expression::names() const {
    std::vector<std::string> found;
    for (const Input& input : inputs())
        if (std::ranges::count(found, input.name) == 0)
            found.push_back(input.name);
    return found;
}

void Expression::requireNames(const std::vector<std::string>& known) const {
    for (const Input& input : inputs())
        if (std::ranges::count(known, input.name) == 0)
            throw ExpressionError(
                text(), input.position,
                concat("There is no ", inQuotes(input.name), ". The names are ", shortList(known, 20), "."));
}

bool Expression::isCondition() const {
    const Operation* last = m_program->terms.back().operation;
    return last && last->condition;
}

void Expression::evaluate(std::span<const Value> values, std::span<double> results) const {
    run(*m_program, values, results);
}

void Expression::evaluate(std::span<const Value> values, std::span<float> results) const {
    run(*m_program, values, results);
}

} // namespace hebb
