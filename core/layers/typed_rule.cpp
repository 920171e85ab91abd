#include "core/layers/typed_rule.h"

#include "core/base/text.h"
#include "core/layers/rule_spelling.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <set>
#include <utility>

namespace hebb {
namespace {

using Operation = TypedRule::Operation;
constexpr size_t npos = std::string::npos;

const std::map<std::string_view, double> usualValues{{"eta", 0.02}, {"tau", 20}};
const std::map<std::string_view, Operation> reductions{{"sum", Operation::Sum},       {"mean", Operation::Mean},
                                                       {"norm", Operation::Norm},     {"total", Operation::Total},
                                                       {"cumsum", Operation::Cumsum}, {"wins", Operation::Wins}};

/// Where the letters, digits and underscores that start at `place` end.
size_t wordEnd(std::string_view text, size_t place) {
    return std::min(text.size(),
                    text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", place));
}

std::string runningMean(const std::string& name) {
    return concat("For a mean over time, write d", name, " = (y^2 - ", name, ")/tau.");
}

/// NAME = FORMULA, with the places of both in the rule's plain spelling.
struct Statement {
    std::string name;
    size_t position = 0;
    std::string formula;
    size_t formulaPosition = 0;
};

class Parser {
public:
    explicit Parser(std::string_view text) {
        m_rule.text = text;
        m_rule.variables = {{"x", true}, {"w", true, true}, {"y"}, {"t"}};
    }

    TypedRule parse() && {
        if (m_rule.text.size() > longestRule)
            throw ExpressionError(m_rule.text, longestRule,
                                  concat("A rule takes at most ", longestRule, " characters."));
        m_plain = plainRule(m_rule.text);
        if (const auto odd = std::ranges::find_if(m_plain.text, [](unsigned char byte) { return byte > 127; });
            odd != m_plain.text.end())
            fail(size_t(odd - m_plain.text.begin()), "This sign has no meaning here.");
        split();
        const auto sets = [this](std::string_view name) {
            return std::ranges::count(m_statements, name, &Statement::name) > 0;
        };
        if (!sets("y"))
            m_rule.lines.push_back({Operation::Sum, Expression("w*x"), {TypedRule::W, TypedRule::X}, TypedRule::Y, {}});
        for (const Statement& statement : m_statements)
            if (!numberOf(statement))
                compile(Operation::Set, statement.formula, statement.formulaPosition, statement.name);
        findChanges();
        if (std::ranges::none_of(m_rule.lines, [](const TypedRule::Line& line) {
                return line.addedTo.value_or(line.target) == TypedRule::W;
            }))
            fail(0, "No line changes the weights. Add one such as dw = eta*y*x.");
        for (const Statement& statement : m_statements)
            takeValue(statement);
        findParameters();
        findScopes();
        checkReductions();
        return std::move(m_rule);
    }

private:
    [[noreturn]] void fail(size_t place, const std::string& cause) const {
        throw ExpressionError(m_rule.text, typedPlace(place), cause);
    }

    [[nodiscard]] size_t typedPlace(size_t place) const {
        return m_plain.origins[std::min(place, m_plain.text.size())];
    }

    void split() {
        const std::string_view text = m_plain.text;
        for (size_t first = 0; first < text.size();) {
            const size_t end = std::min(text.size(), text.find_first_of(";\n", first));
            if (const std::string_view line = trimmed(text.substr(first, end - first)); !line.empty()) {
                const auto position = size_t(line.data() - text.data());
                const std::string_view name = line.substr(0, wordEnd(line, 0));
                const size_t equals = std::min(line.size(), line.find_first_not_of(" \t", name.size()));
                if (name.empty() || name.front() <= '9' || !line.substr(equals).starts_with('='))
                    fail(position + equals, "Each line is a name, = and a formula, such as dw = eta*y*x.");
                if (name == "x" || name == "t" || name == "pi" || reductions.contains(name))
                    fail(position, concat("A rule cannot set ", name, ". Choose another name."));
                m_statements.push_back(
                    {std::string(name), position, std::string(line.substr(equals + 1)), position + equals + 1});
            }
            first = end + 1;
        }
    }

    /// The number that a statement gives a parameter, or a variable to start from.
    [[nodiscard]] std::optional<double> numberOf(const Statement& statement) const {
        const bool change = statement.name.starts_with('d') &&
                            (statement.name == "dw" ||
                             std::ranges::count(m_statements, statement.name.substr(1), &Statement::name) > 0);
        const std::optional<double> number = parseNumber(trimmed(statement.formula));
        return number && std::isfinite(*number) && !change && statement.name != "y" ? number : std::nullopt;
    }

    int variable(const std::string& name) {
        if (const std::optional<int> found = m_rule.find(name))
            return *found;
        m_rule.variables.push_back({name});
        return int(m_rule.variables.size()) - 1;
    }

    /// Gives each reduction in a formula a line of its own. Its result's name takes the same room, so places hold.
    void extractReductions(std::string& formula, size_t position) {
        for (size_t first = 0; first < formula.size(); first = std::max(first + 1, wordEnd(formula, first))) {
            const size_t end = wordEnd(formula, first);
            const auto reduction = reductions.find(std::string_view(formula).substr(first, end - first));
            if (reduction == reductions.end())
                continue;
            const size_t open = formula.find_first_not_of(" \t", end);
            if (open == npos || formula[open] != '(')
                fail(position + first,
                     concat(reduction->first, " needs a formula in brackets, as in ", reduction->first, "(y*x)."));
            size_t close = open;
            for (int depth = 1; depth > 0; depth += int(formula[close] == '(') - int(formula[close] == ')'))
                if (++close == formula.size())
                    fail(position + open, "This bracket is never closed.");
            const std::string result = concat("#", position + first);
            compile(reduction->second, formula.substr(open + 1, close - open - 1), position + open + 1, result);
            std::string name = concat("[", result, "]");
            name.resize(close + 1 - first, ' ');
            formula.replace(first, name.size(), name);
        }
    }

    [[nodiscard]] Expression expressionOf(const std::string& formula, size_t position) const {
        try {
            return Expression(formula);
        } catch (const ExpressionError& error) {
            // Names in square brackets are for columns, and for the results of reductions, which the user never wrote.
            const size_t advice = std::min(error.cause.find(" A name with"), error.cause.size());
            fail(position + error.position, error.cause.substr(0, advice));
        }
    }

    void compile(Operation operation, std::string formula, size_t position, const std::string& target) {
        extractReductions(formula, position);
        TypedRule::Line line{operation, expressionOf(formula, position), {}, variable(target), {}};
        for (const Expression::Input& input : line.formula.inputs()) {
            line.inputs.push_back(variable(input.name));
            m_firstUses.try_emplace(line.inputs.back(), Use{position + input.position, m_rule.lines.size()});
        }
        m_positions.try_emplace(line.target, position);
        m_rule.lines.push_back(std::move(line));
    }

    /// The last line that sets dNAME adds it to NAME. A variable whose line reads it is carried over, too.
    void findChanges() {
        std::set<int> seen;
        for (auto& line : std::views::reverse(m_rule.lines)) {
            TypedRule::Variable& target = m_rule.variables[line.target];
            const std::optional<int> changed =
                target.name.starts_with('d') ? m_rule.find(target.name.substr(1)) : std::nullopt;
            if (changed && (changed == TypedRule::W || changed > TypedRule::T) && seen.insert(*changed).second) {
                line.addedTo = changed;
                m_rule.variables[*changed].changes = true;
            }
            target.changes |= std::ranges::count(line.inputs, line.target) > 0;
        }
    }

    [[nodiscard]] size_t firstLineSetting(int index) const {
        return size_t(std::ranges::find(m_rule.lines, index, &TypedRule::Line::target) - m_rule.lines.begin());
    }

    void takeValue(const Statement& statement) {
        const std::optional<int> index = m_rule.find(statement.name);
        const std::string_view formula = trimmed(statement.formula);
        const std::optional<double> number = numberOf(statement);
        const auto adds = [&index](const TypedRule::Line& line) { return line.target == index && line.addedTo; };
        if (!index ||
            (*index > TypedRule::T && !m_firstUses.contains(*index) && !std::ranges::any_of(m_rule.lines, adds)))
            fail(statement.position,
                 concat("Nothing uses ", statement.name, ". Mend its spelling, or delete the line."));
        TypedRule::Variable& target = m_rule.variables[*index];
        if (number) {
            if (target.start)
                fail(statement.position, concat(statement.name, " already has a value."));
            target.start = number;
            target.changes |= firstLineSetting(*index) < m_rule.lines.size();
        }
        const size_t first = statement.formulaPosition + size_t(formula.data() - statement.formula.data());
        if (number && !target.changes)
            m_given[*index] = {statement.name, *number, typedPlace(first),
                               typedPlace(first + formula.size() - 1) + 1 - typedPlace(first)};
        else
            m_rule.statements.push_back(concat(statement.name, " = ", formula));
    }

    void findParameters() {
        for (const auto& [index, use] : m_firstUses) {
            TypedRule::Variable& used = m_rule.variables[index];
            if (used.changes || index == TypedRule::X || index == TypedRule::T)
                continue;
            if (const size_t line = firstLineSetting(index); line < m_rule.lines.size()) {
                if (line > use.line)
                    fail(use.position, concat(used.name, " is used before the line that sets it. Put that line first. ",
                                              runningMean(used.name)));
            } else if (used.start) {
                m_rule.parameters.push_back(m_given.at(index));
            } else {
                checkFreeName(used.name, use.position);
                used.start = usualValues.contains(used.name) ? usualValues.at(used.name) : 1;
                m_rule.parameters.push_back({used.name, *used.start, typedPlace(use.position)});
            }
        }
    }

    /// A slider must be able to write the name, and one such as yx is a product that has lost its sign.
    void checkFreeName(const std::string& name, size_t position) const {
        if (name.empty() || name.front() <= '9' || wordEnd(name, 0) < name.size())
            fail(position, "A name is plain letters and digits, such as eta or theta2.");
        if (std::ranges::count(functionNames(), name) > 0)
            fail(position, concat(name, " needs a formula in brackets, as in ", name, "(y)."));
        if (name == "X" || name == "Y" || name == "W")
            fail(position, "The input, the output and the weight are x, y and w, in small letters.");
        const auto known = [this](const std::string& part) { return m_rule.find(part) || usualValues.contains(part); };
        for (size_t cut = 1; cut < name.size(); ++cut)
            if (known(name.substr(0, cut)) && known(name.substr(cut)))
                fail(position + cut, concat("For a product, write ", name.substr(0, cut), "*", name.substr(cut), "."));
    }

    /// What depends on a value at each synapse has one there too.
    void findScopes() {
        const auto perSynapse = [this](int index) { return m_rule.variables[index].perSynapse; };
        for (bool settled = false; !std::exchange(settled, true);)
            for (const TypedRule::Line& line : m_rule.lines) {
                const int changed = line.addedTo.value_or(line.target);
                if (line.overSynapses() ||
                    !(perSynapse(changed) || perSynapse(line.target) || std::ranges::any_of(line.inputs, perSynapse)))
                    continue;
                if (line.target == TypedRule::Y || line.operation == Operation::Wins)
                    fail(m_positions.at(line.target),
                         "This must be one number for each neuron. Add up over its synapses, as in sum(w*x).");
                for (const int index : {line.target, changed})
                    settled &= std::exchange(m_rule.variables[index].perSynapse, true);
            }
    }

    /// mean(y^2) is y^2 itself, where its writer meant a mean over time.
    void checkReductions() const {
        const auto perSynapse = [this](int index) { return m_rule.variables[index].perSynapse; };
        for (const TypedRule::Line& line : m_rule.lines)
            if (line.operation == Operation::Mean && std::ranges::none_of(line.inputs, perSynapse))
                fail(m_positions.at(line.target),
                     "This is the same at every synapse, and mean runs over synapses. " + runningMean("theta"));
    }

    struct Use {
        size_t position;
        size_t line;
    };

    TypedRule m_rule;
    PlainRule m_plain; ///< What is parsed. Places are in this, until they leave the parser.
    std::vector<Statement> m_statements;
    // Each by variable.
    std::map<int, Use> m_firstUses;
    std::map<int, size_t> m_positions; ///< Of the first formula that sets it.
    std::map<int, TypedRule::Parameter> m_given;
};

} // namespace

const std::vector<RulePreset>& rulePresets() {
    static const std::vector<RulePreset> presets{
        {"hebb", "Hebb", "dw = eta*y*x"},
        {"covariance", "Covariance",
         "dxbar = (x - xbar)/tau; dybar = (y - ybar)/tau; dw = eta*(y - ybar)*(x - xbar); w = w/norm(w)"},
        {"oja", "Oja", "dw = eta*y*(x - y*w)"},
        {"subtractive", "Subtractive", "dw = eta*y*(x - mean(x)); w = min(max(w, 0), 1)"},
        {"bcm", "BCM", "dw = eta*y*(y - theta)*x; dtheta = (y^2 - theta)/tau"},
        {"anti-hebb", "Anti-Hebb", "dw = -eta*y*x; w = w/norm(w)"},
        {"sanger", "Sanger", "dw = eta*y*(x - cumsum(y*w))"},
        {"competitive", "Competitive", "dw = eta*wins(y)*x; w = w/norm(w); eta = 0.1"},
        {"triesch", "Triesch",
         "s = sum(w*x); y = 1/(1 + exp(-a*s - b)); db = rho*(1 - 2*y - y*(1 - y)/mu); da = rho/a + s*db; "
         "dw = eta*y*x; w = w/norm(w); a = 1; eta = 0.05; rho = 0.01; mu = 0.1"}};
    return presets;
}

std::optional<int> TypedRule::find(std::string_view name) const {
    const auto found = std::ranges::find(variables, name, &Variable::name);
    return found == variables.end() ? std::nullopt : std::optional(int(found - variables.begin()));
}

std::string TypedRule::with(const Parameter& parameter, double value) const {
    if (parameter.length > 0)
        return std::string(text).replace(parameter.position, parameter.length, exactNumber(value));
    const bool ownLine = text.find_first_of("\n#") != npos;
    return concat(text.substr(0, text.find_last_not_of("; \t\n") + 1), ownLine ? "\n" : "; ", parameter.name, " = ",
                  exactNumber(value));
}

const RulePreset* TypedRule::preset() const {
    static const auto byStatements = [] {
        std::map<std::vector<std::string>, const RulePreset*> all;
        for (const RulePreset& each : rulePresets())
            all[parseRule(each.text).statements] = &each;
        return all;
    }();
    const auto found = byStatements.find(statements);
    return found == byStatements.end() ? nullptr : found->second;
}

TypedRule parseRule(std::string_view text) {
    const std::string_view word = trimmed(text);
    std::vector<std::string> names;
    for (const RulePreset& preset : rulePresets()) {
        if (preset.name == word || preset.title == word)
            return Parser(preset.text).parse();
        names.push_back(preset.name);
    }
    if (word.find_first_of("= ") == npos && word.size() < longestRule)
        throw ExpressionError(text, 0,
                              concat("A rule is lines such as dw = eta*y*x, or one of ", joinList(names), "."));
    return Parser(text).parse();
}

std::string printRule(const TypedRule& rule) {
    std::vector<std::string> pieces = rule.statements;
    pieces.reserve(pieces.size() + rule.parameters.size());
    for (const TypedRule::Parameter& parameter : rule.parameters)
        pieces.push_back(concat(parameter.name, " = ", exactNumber(parameter.value)));
    return joinList(pieces, "; ");
}

void requireValues(const TypedRule& rule) {
    for (const TypedRule::Parameter& parameter : rule.parameters)
        if (parameter.length == 0 && !usualValues.contains(parameter.name))
            throw ExpressionError(
                rule.text, parameter.position,
                concat(parameter.name, " has no value. Add a line such as ", parameter.name, " = 1."));
}

} // namespace hebb
