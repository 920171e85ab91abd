#include "core/base/expression_program.h"
#include "core/base/text.h"

#include <fast_float/fast_float.h>
#include <muParser.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <numbers>

// muParser knows neither names in brackets nor missing values, and it evaluates one row at a time. So it is handed the
// formula with each operand replaced by the number of a node. Its operators join nodes, and one evaluation builds the
// tree, which becomes a Program.

namespace hebb {
namespace {

using Input = Expression::Input;

struct Node {
    enum Kind { Number, Name, Text, Call };

    Kind kind = Number;
    size_t position = 0;
    std::string text; ///< The name, the text or the operation.
    double number = 0;
    std::vector<int> arguments;
};

/// From the loosest to the tightest. $ and # stand for ? and :.
constexpr std::array<std::pair<const char*, int>, 16> binaryOperators{{{"$", 1},
                                                                       {"#", 1},
                                                                       {"|", 2},
                                                                       {"&", 3},
                                                                       {"==", 5},
                                                                       {"!=", 5},
                                                                       {"<", 5},
                                                                       {"<=", 5},
                                                                       {">", 5},
                                                                       {">=", 5},
                                                                       {"+", 6},
                                                                       {"-", 6},
                                                                       {"*", 7},
                                                                       {"/", 7},
                                                                       {"%", 7},
                                                                       {"^", 9}}};
constexpr int notPrecedence = 4;
constexpr int signPrecedence = 8;

bool isLetter(unsigned char byte) {
    return std::isalpha(byte) || byte == '_' || byte >= 0x80;
}

bool inName(unsigned char byte) {
    return isLetter(byte) || std::isdigit(byte) || byte == '.';
}

std::string lowered(std::string word) {
    std::ranges::transform(word, word.begin(), [](char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; });
    return word;
}

/// Other spellings of operators and functions.
const std::map<std::string, std::string, std::less<>> synonyms{
    {"and", "&"}, {"&&", "&"}, {"or", "|"},  {"||", "|"}, {"not", "!"}, {"~", "!"}, {"is", "=="},
    {"in", "=="}, {"=", "=="}, {"<>", "!="}, {"**", "^"}, {"?", "$"},   {":", "#"}};
const std::map<std::string, std::string, std::less<>> functionSynonyms{
    {"ln", "log"},        {"pow", "^"},          {"isnan", "missing"},     {"isna", "missing"},
    {"is.na", "missing"}, {"isnull", "missing"}, {"ismissing", "missing"}, {"ifelse", "if"}};
const std::map<std::string, double, std::less<>> constants{
    {"pi", std::numbers::pi}, {"missing", NAN}, {"null", NAN}, {"nan", NAN}, {"true", 1}, {"false", 0}};

class Parser {
public:
    Parser(std::string_view text, Expression::Over over) : m_text(text), m_columns(over == Expression::Over::Columns) {}

    Expression::Program parse() {
        if (m_text.size() > longestExpression)
            fail(longestExpression, concat("A formula may have ", longestExpression, " characters at most."));
        while (skipSpaces(), m_place < m_text.size())
            readToken();
        m_program.text = m_text;
        compile(buildTree());
        return std::move(m_program);
    }

private:
    static inline thread_local Parser* current = nullptr;

    [[noreturn]] void fail(size_t place, std::string cause) const {
        throw ExpressionError(m_text, place, std::move(cause));
    }
    void skipSpaces() { m_place = std::min(m_text.size(), m_text.find_first_not_of(" \t\r\n", m_place)); }
    int add(Node node) {
        m_nodes.push_back(std::move(node));
        return int(m_nodes.size()) - 1;
    }
    int call(std::string name, std::vector<int> arguments) {
        return add({Node::Call, m_nodes[arguments[0]].position, std::move(name), 0, std::move(arguments)});
    }
    void write(size_t place, const std::string& token) {
        m_tokens.emplace_back(m_written.size(), place);
        m_written += token + ' ';
    }
    /// Moves past the word or sign if it comes next.
    bool take(std::string_view word) {
        skipSpaces();
        const size_t end = m_place + word.size();
        const bool found = lowered(std::string(m_text.substr(m_place, word.size()))) == word &&
                           (!isLetter(word[0]) || end == m_text.size() || !inName(m_text[end]));
        m_place = found ? end : m_place;
        return found;
    }

    void readToken() {
        const size_t start = m_place;
        const char first = m_text[start];
        const auto operand = [&](Node::Kind kind, std::string text, double number = 0) {
            write(start, concat(add({kind, start, std::move(text), number})));
        };
        if (first == '[' || first == '`')
            return operand(Node::Name, takeEnclosed(m_text, m_place));
        if (first == '"' || first == '\'')
            return operand(Node::Text, takeEnclosed(m_text, m_place));
        if (isLetter(first))
            return readWord();
        double number = 0;
        const auto read = fast_float::from_chars(&m_text[start], m_text.data() + m_text.size(), number);
        if (first != '-' && read.ec == std::errc()) {
            m_place = read.ptr - m_text.data();
            return operand(Node::Number, "", number);
        }
        for (const std::string_view sign : {"**", "&&", "||", "==", "!=", "<>", "<=", ">=", "+", "-", "*", "/", "%",
                                            "^",  "<",  ">",  "=",  "&",  "|",  "!",  "~",  "?", ":", "(", ")", ","}) {
            if (!take(sign))
                continue;
            if (sign == "=" && !m_columns)
                fail(start, "A formula cannot assign a value. To compare, write ==.");
            const auto other = synonyms.find(sign);
            return write(start, other == synonyms.end() ? std::string(sign) : other->second);
        }
        fail(start, "This sign has no meaning here. A name with such signs goes in square brackets.");
    }

    void readWord() {
        const size_t start = m_place;
        while (m_place < m_text.size() && inName(m_text[m_place]))
            ++m_place;
        const std::string name(m_text.substr(start, m_place - start));
        const std::string word = lowered(name);
        const auto open = [&](const std::string& function) {
            write(start, concat("call(", add({Node::Call, start, function}), ","));
        };
        if (const auto sign = synonyms.find(word); sign != synonyms.end()) {
            const bool notIn = word == "not" && take("in");
            write(start, notIn || (word == "is" && take("not")) ? "!=" : sign->second);
            if (notIn || word == "in") {
                if (!take("("))
                    fail(m_place, "A list in round brackets must follow, such as (1, 2).");
                open("list");
            }
        } else if (take("(")) {
            const std::string function = functionSynonyms.contains(word) ? functionSynonyms.at(word) : word;
            if (!findOperation(function))
                fail(start, concat("There is no function ", inQuotes(name), ". The functions are ",
                                   joinList(functionNames()), "."));
            open(function);
        } else if (const auto constant = constants.find(name == "NA" ? "nan" : word); constant != constants.end()) {
            write(start, concat(add({Node::Number, start, "", constant->second})));
        } else {
            write(start, concat(add({Node::Name, start, name})));
        }
    }

    template <size_t... Each>
    static void defineOperators(mu::Parser& parser, std::index_sequence<Each...> /*each*/) {
        const std::array<mu::fun_type2, sizeof...(Each)> joins{
            [](double a, double b) -> double { return current->join(binaryOperators[Each].first, int(a), int(b)); }...};
        for (size_t i = 0; i < joins.size(); ++i) {
            const auto [name, precedence] = binaryOperators[i];
            parser.DefineOprt(name, joins[i], precedence, precedence == 1 || *name == '^' ? mu::oaRIGHT : mu::oaLEFT);
        }
    }

    int buildTree() try {
        current = this;
        mu::Parser parser;
        parser.EnableBuiltInOprt(false);
        parser.EnableOptimizer(false);
        parser.ClearInfixOprt();
        defineOperators(parser, std::make_index_sequence<binaryOperators.size()>());
        parser.DefineInfixOprt("+", [](double a) { return a; }, signPrecedence);
        parser.DefineInfixOprt(
            "-",
            [](double a) -> double {
                return current->call("*",
                                     {current->add({Node::Number, current->m_nodes[int(a)].position, "", -1}), int(a)});
            },
            signPrecedence);
        parser.DefineInfixOprt("!", [](double a) -> double { return current->call("!", {int(a)}); }, notPrecedence);
        parser.DefineFun(
            "call", +[](const double* nodes, int count) {
                current->m_nodes[int(nodes[0])].arguments.assign(nodes + 1, nodes + count);
                return nodes[0];
            });
        parser.SetExpr(m_written);
        const int root = int(parser.Eval());
        if (parser.GetNumResults() > 1)
            fail(m_text.rfind(','), "A comma belongs only between the values of a function. Decimals take a point.");
        return root;
    } catch (const mu::ParserError& error) {
        if (error.GetCode() == mu::ecMISSING_PARENS)
            fail(m_text.size(), "A closing bracket is missing.");
        const auto after = std::ranges::upper_bound(m_tokens, size_t(error.GetPos()), {}, &Token::first);
        if (after == m_tokens.begin() || error.GetCode() == mu::ecUNEXPECTED_EOF)
            fail(m_text.size(), "The formula ends too early.");
        fail(std::prev(after)->second,
             error.GetCode() == mu::ecUNEXPECTED_VAL || error.GetCode() == mu::ecUNEXPECTED_FUN
                 ? "An operator is missing before this. A name with spaces goes in square brackets."
                 : "This is not expected here.");
    }

    int join(const std::string& sign, int a, int b) {
        const Node left = m_nodes[a];
        const Node right = m_nodes[b];
        const auto is = [](const Node& node, const char* start) {
            return node.kind == Node::Call && node.text.starts_with(start);
        };
        const bool equality = sign == "==" || sign == "!=";
        const auto perhapsNot = [&](int node) { return sign == "!=" ? call("!", {node}) : node; };
        if (sign == "$" && is(right, "#"))
            return call("if", {a, right.arguments[0], right.arguments[1]});
        if (equality && is(right, "list")) {
            int any = join("==", a, right.arguments[0]);
            for (size_t i = 1; i < right.arguments.size(); ++i)
                any = call("|", {any, join("==", a, right.arguments[i])});
            return perhapsNot(any);
        }
        if (equality && right.kind == Node::Number && std::isnan(right.number))
            return perhapsNot(call("missing", {a}));
        // 0 < x < 5 means what it does on paper.
        if (sign.starts_with('<') ? is(left, "<") && !is(right, "<")
                                  : sign[0] == '>' && is(left, ">") && !is(right, ">"))
            return call("&", {a, call(sign, {left.arguments[1], b})});
        if (sign == "^" && right.kind == Node::Number && right.number == 2)
            return call("*", {a, a});
        return call(sign, {a, b});
    }

    int term(Expression::Program::Term made) {
        m_program.terms.push_back(made);
        return int(m_program.terms.size()) - 1;
    }
    int input(const Node& name, Input::Use use, const std::string& text = {}) {
        std::vector<Input>& inputs = m_program.inputs;
        const auto same = [&](const Input& each) {
            return each.name == name.text && each.use == use && each.text == text;
        };
        const int place = int(std::ranges::find_if(inputs, same) - inputs.begin());
        if (place == std::ssize(inputs))
            inputs.push_back({name.text, name.position, use, text});
        return term({.input = place});
    }

    /// Returns the node's term. A node that is used twice is computed once.
    int compile(int index) {
        if (!m_terms.contains(index))
            m_terms.emplace(index, compileOnce(m_nodes[index]));
        return m_terms.at(index);
    }
    int compileOnce(const Node& node) {
        if (node.kind == Node::Number)
            return term({.constant = node.number});
        if (node.kind == Node::Name)
            return input(node, Input::Number);
        if (node.kind == Node::Text)
            fail(node.position,
                 m_columns
                     ? "Text in quotes can only be compared with a column. A column's name goes in square brackets."
                     : "A formula computes with numbers, not with text.");
        const Operation* operation = findOperation(node.text);
        if (!operation)
            fail(node.position, node.text == "list" ? "A list can only follow a value and the word in."
                                                    : "A choice is written as condition ? this : that.");
        const std::vector<int>& given = node.arguments;
        const bool anyNumber = (node.text == "min" || node.text == "max") && given.size() > 2;
        if (given.size() != operation->arguments && !anyNumber)
            fail(node.position, concat("This function takes ", counted(int(operation->arguments), "value"), "."));

        const Node& a = m_nodes[given.front()];
        const Node& b = m_nodes[given.back()];
        const auto apply = [&](int x, int y, int z) { return term({.operation = operation, .arguments = {x, y, z}}); };
        if (m_columns && node.text == "missing" && a.kind == Node::Name) {
            const int value = input(a, Input::Presence);
            return apply(value, value, value);
        }
        const bool nameFirst = a.kind == Node::Name && b.kind == Node::Text;
        const bool textFirst = a.kind == Node::Text && b.kind == Node::Name;
        if (m_columns && node.text.find_first_of("<=>") != std::string::npos && (nameFirst || textFirst)) {
            const Input::Use use = node.text == "==" || node.text == "!=" ? Input::Match : Input::Order;
            const int order = nameFirst ? input(a, use, b.text) : input(b, use, a.text);
            const int zero = term({});
            return nameFirst ? apply(order, zero, zero) : apply(zero, order, order);
        }
        std::vector<int> terms(given.size());
        std::ranges::transform(given, terms.begin(), [this](int argument) { return compile(argument); });
        for (; anyNumber && terms.size() > 2; terms.pop_back())
            terms[0] = apply(terms[0], terms.back(), terms.back());
        return apply(terms[0], terms[terms.size() / 2], terms.back());
    }

    using Token = std::pair<size_t, size_t>; ///< Its place in what muParser reads, and in the text.

    std::string_view m_text;
    bool m_columns;
    size_t m_place = 0;
    std::string m_written;
    std::vector<Token> m_tokens;
    std::vector<Node> m_nodes;
    std::map<int, int> m_terms;
    Expression::Program m_program;
};

} // namespace

Expression::Program parseExpression(std::string_view text, Expression::Over over) {
    return Parser(text, over).parse();
}

std::string spelledName(std::string_view name) {
    const std::string word = lowered(std::string(name));
    if (!name.empty() && isLetter(name[0]) && std::ranges::all_of(name, inName) && name != "NA" &&
        !synonyms.contains(word) && !constants.contains(word))
        return std::string(name);
    std::string spelled = "[";
    for (const char byte : name)
        spelled.append(byte == ']' ? 2 : 1, byte);
    return spelled + ']';
}

std::string takeEnclosed(std::string_view text, size_t& place) {
    const char closing = text[place] == '[' ? ']' : text[place];
    const size_t opening = place;
    std::string enclosed;
    for (size_t at = place + 1; at < text.size(); enclosed += text[at++])
        if (text[at] == closing) {
            place = ++at; // A doubled mark stands for itself.
            if (at == text.size() || text[at] != closing)
                return enclosed;
        }
    throw ExpressionError(text, opening, concat("This has no closing ", closing, "."));
}

} // namespace hebb
