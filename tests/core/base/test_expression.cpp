#include "core/base/expression.h"

#include "core/math/random.h"

#include <QTest>

#include <cmath>

using namespace hebb;

namespace {

/// With a = 2, b = 3, and any other name missing.
double valueOf(const std::string& text) {
    const Expression formula(text);
    std::vector<Expression::Value> values;
    for (const std::string& name : formula.names())
        values.emplace_back(name == "a" ? 2 : name == "b" ? 3 : NAN);
    double result = 0;
    formula.evaluate(values, std::span(&result, 1));
    return result;
}

} // namespace

class TestExpression : public QObject {
    Q_OBJECT
private slots:
    void operatorsBindAsOnPaper() {
        const std::vector<std::pair<const char*, double>> cases{{"1 + a * b", 7},
                                                                {"-a^2", -4},
                                                                {"a^-1", 0.5},
                                                                {"a^b^2", 512},
                                                                {"a ** b", 8},
                                                                {"12 / a / b", 2},
                                                                {"a - -b", 5},
                                                                {"-7 % b", 2},
                                                                {"not a == 2 or b == 4", 0},
                                                                {"a == 2 or b == 4 and b == 5", 1},
                                                                {"0 < a < 1", 0},
                                                                {"1 < a <= 2", 1},
                                                                {"a > 2 ? 5 : b > 2 ? 6 : 7", 6},
                                                                {"a in (1, 2)", 1},
                                                                {"a not in (1, 2)", 0},
                                                                {"min(a, b, -1)", -1},
                                                                {"IF(a > 1, .5, 1e3)", 0.5},
                                                                {"[a] + `b`", 5}};
        for (const auto& [text, value] : cases)
            QVERIFY2(valueOf(text) == value, text);
    }

    void whatDependsOnAMissingValueIsMissing() {
        for (const char* text :
             {"x + 1", "x > 1", "x != 1", "not x", "x^0", "min(a, x)", "max(x, a)", "x > 1 and a > 1", "x ? 1 : 2"})
            QVERIFY2(std::isnan(valueOf(text)), text);
        for (const char* text : {"x > 1 or a > 1", "not (x > 1 and a > 5)", "x is missing", "a is not null",
                                 "missing(x + 1)", "a ? 1 : x"})
            QVERIFY2(valueOf(text) == 1, text);
    }

    void faultsArePointedAt() {
        const std::vector<std::pair<std::string, size_t>> cases{
            {"", 0},          {"a +", 3},
            {"a b", 2},       {"a * * b", 4},
            {"(a + b", 6},    {"a + b)", 5},
            {"1 + rnd()", 4}, {"a = 3", 2},
            {"1,5", 1},       {"a + log(a, b)", 4},
            {"a + [b", 4},    {"a == 'x'", 5},
            {"a; b", 1},      {std::string(2000, '1'), longestExpression}};
        for (const auto& [text, position] : cases) {
            size_t found = std::string::npos;
            try {
                (void)Expression(text);
            } catch (const ExpressionError& error) {
                found = error.position;
            }
            QVERIFY2(found == position, text.c_str());
        }
        QCOMPARE(ExpressionError("größe +", 9, "Why.").what(), "Why.\n  größe +\n         ^");
    }

    void anyNameCanBeSpelled() {
        for (const std::string name : {"plain", "two words", "mass [kg]", "and", "pi", "NA", "3", "a-b", "größe"})
            QCOMPARE(Expression(spelledName(name) + " + 1").names(), std::vector{name});
    }

    void arraysGiveWhatTheirElementsDo() {
        Random random(1);
        const Expression rule("w + rate * tanh(y) * (x - y * w)");
        QCOMPARE(rule.names(), (std::vector<std::string>{"w", "rate", "y", "x"}));
        for (const size_t count : {0, 1, 127, 128, 129, 1000}) {
            std::vector<float> w(count);
            std::vector<double> x(count);
            std::vector<float> expected(count);
            for (size_t i = 0; i < count; ++i) {
                w[i] = float(random.normal());
                x[i] = random.normal();
                expected[i] = float(w[i] + 0.1 * std::tanh(0.7) * (x[i] - 0.7 * w[i]));
            }
            const std::vector<Expression::Value> values{std::span<const float>(w), 0.1, 0.7,
                                                        std::span<const double>(x)};
            rule.evaluate(values, std::span(w));
            for (size_t i = 0; i < count; ++i)
                QVERIFY(std::abs(w[i] - expected[i]) < 1e-6);
        }
    }

    void anyTextIsAFormulaOrAFault() {
        const std::vector<std::string> tokens{"a", "1", "'t'",   "(",    ")",    ",",       "-",    "^",   "<", "=",
                                              "?", ":", " not ", " in ", " is ", "missing", "min(", "if(", " "};
        Random random(2);
        int formulas = 0;
        for (int trial = 0; trial < 5000; ++trial) {
            std::string text;
            for (int length = 1 + random.below(7); length > 0; --length)
                text += tokens[random.below(std::ssize(tokens))];
            try {
                const Expression formula(text, Expression::Over::Columns);
                double result = 0;
                formula.evaluate(std::vector<Expression::Value>(formula.inputs().size()), std::span(&result, 1));
                ++formulas;
            } catch (const ExpressionError& error) {
                QVERIFY2(error.position <= text.size(), text.c_str());
            }
        }
        QVERIFY(formulas > 100);
    }
};

QTEST_APPLESS_MAIN(TestExpression)
#include "test_expression.moc"
