#include "core/layers/rule_spelling.h"

#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace hebb {
namespace rule_spelling {
namespace {

using Spellings = std::map<std::string_view, std::string_view>;

const Spellings greekLetters{
    {"α", "alpha"}, {"β", "beta"},  {"γ", "gamma"}, {"δ", "delta"}, {"ε", "epsilon"}, {"ϵ", "epsilon"}, {"ζ", "zeta"},
    {"η", "eta"},   {"θ", "theta"}, {"ϑ", "theta"}, {"κ", "kappa"}, {"λ", "lambda"},  {"μ", "mu"},      {"µ", "mu"},
    {"ν", "nu"},    {"ξ", "xi"},    {"π", "pi"},    {"ρ", "rho"},   {"σ", "sigma"},   {"τ", "tau"},     {"φ", "phi"},
    {"ϕ", "phi"},   {"χ", "chi"},   {"ψ", "psi"},   {"ω", "omega"}, {"ȳ", "ybar"}};
const Spellings signs{{"−", "-"},  {"–", "-"},  {"×", "*"},  {"∗", "*"},   {"⋅", "·"},  {"·", "·"}, {"²", "^2"},
                      {"³", "^3"}, {"≤", "<="}, {"≥", ">="}, {"←", "="},   {"[", "("},  {"]", ")"}, {"||", "||"},
                      {"‖", "||"}, {"Δ", "Δ"},  {"∆", "Δ"},  {"+=", "+="}, {"==", "=="}};
const Spellings spaces{{" ", " "}, {"\t", " "}, {"\r", " "}, {"\u00a0", " "}, {"\u2009", " "}};
const Spellings bars{{"\u0304", "bar"}, {"\u0305", "bar"}};

struct Token {
    enum Kind { Name, Number, Sign };

    Kind kind = Sign;
    std::string text;
    size_t position = 0;
    bool spaced = false; ///< A space comes before it.
};
using Line = std::vector<Token>;

bool isDigit(char byte) {
    return byte >= '0' && byte <= '9';
}

bool inWord(char byte) {
    return isDigit(byte) || byte == '_' || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/// Cuts the text into tokens. Each line ends with its separator, which is empty for the last.
class Scanner {
public:
    explicit Scanner(std::string_view text) : m_text(text) {}

    std::vector<Line> lines() && {
        std::vector<Line> all(1);
        for (;;) {
            const bool spaced = skipSpaces();
            if (next() == '#')
                m_place = std::min(m_text.size(), m_text.find('\n', m_place));
            if (m_place == m_text.size()) {
                all.back().push_back({Token::Sign, "", m_place, spaced});
                return all;
            }
            Token& token = all.back().emplace_back(Token{.position = m_place, .spaced = spaced});
            read(token);
            if (token.text == ";" || token.text == "\n")
                all.emplace_back();
        }
    }

private:
    [[nodiscard]] char next(size_t ahead = 0) const {
        return m_place + ahead < m_text.size() ? m_text[m_place + ahead] : '\0';
    }
    /// Moves past one of these if it comes next, and returns its plain spelling.
    std::string_view take(const Spellings& spellings) {
        for (const auto& [typed, plain] : spellings)
            if (m_text.substr(m_place).starts_with(typed)) {
                m_place += typed.size();
                return plain;
            }
        return {};
    }
    std::string_view takeWhile(bool (*belongs)(char)) {
        const size_t first = m_place;
        while (belongs(next()))
            ++m_place;
        return m_text.substr(first, m_place - first);
    }
    bool skipSpaces() {
        const size_t first = m_place;
        while (!take(spaces).empty()) {
        }
        return m_place > first;
    }

    /// A Greek letter is a name by itself, but for a d before it or a subscript after it.
    std::string name() {
        std::string word(isDigit(next()) ? "" : takeWhile(inWord));
        if (const std::string_view letter = word.empty() || word == "d" ? take(greekLetters) : ""; !letter.empty())
            word += concat(letter, isDigit(next()) || next() == '_' ? takeWhile(inWord) : "");
        return word.empty() ? word : concat(word, take(bars));
    }

    void read(Token& token) {
        if (isDigit(next()) || (next() == '.' && isDigit(next(1)))) {
            takeWhile([](char byte) { return isDigit(byte) || byte == '.'; });
            if (const size_t digit = next(1) == '-' || next(1) == '+' ? 2 : 1;
                (next() == 'e' || next() == 'E') && isDigit(next(digit))) {
                m_place += digit;
                takeWhile(isDigit);
            }
            token.kind = Token::Number;
            token.text = m_text.substr(token.position, m_place - token.position);
            return;
        }
        const std::string_view sign = take(signs);
        if (sign == "Δ")
            skipSpaces();
        if (const std::string word = sign.empty() || sign == "Δ" ? name() : ""; !word.empty()) {
            token.kind = Token::Name;
            token.text = concat(sign.empty() ? "" : "d", word);
        } else {
            token.text = sign.empty() ? m_text.substr(m_place++, 1) : sign;
        }
    }

    std::string_view m_text;
    size_t m_place = 0;
};

/// Whether the tokens from `at` are these. An empty text stands for any name.
bool reads(const Line& line, size_t at, std::initializer_list<std::string_view> texts) {
    const auto fits = [](std::string_view text, const Token& token) {
        return text.empty() ? token.kind == Token::Name : token.text == text;
    };
    return at + texts.size() < line.size() && std::equal(texts.begin(), texts.end(), &line[at], fits);
}

/// Puts new tokens in place of `count` old ones.
void rewrite(Line& line, size_t at, size_t count, const std::vector<std::string>& texts) {
    Line fresh;
    fresh.reserve(texts.size());
    for (const std::string& text : texts)
        fresh.push_back({inWord(text[0]) ? Token::Name : Token::Sign, text, line[at].position,
                         fresh.empty() && count > 0 && line[at].spaced});
    const auto first = line.begin() + std::ptrdiff_t(at);
    line.insert(line.erase(first, first + std::ptrdiff_t(count)), fresh.begin(), fresh.end());
}

/// A rule is for one synapse at one moment, so w_ij(t) is w.
void dropIndices(Line& line) {
    static const std::set<std::string_view> names{"x", "y", "w", "dw"};
    static const std::set<std::string_view> subscripts{"", "_i", "_j", "_ij", "_ji"};
    for (size_t at = 0; at < line.size(); ++at) {
        const std::string stem = line[at].text.substr(0, line[at].text.find('_'));
        if (!names.contains(stem) || !subscripts.contains(line[at].text.substr(stem.size())))
            continue;
        line[at].text = stem;
        if (reads(line, at + 1, {"(", "t", ")"}))
            rewrite(line, at + 1, 3, {});
    }
}

/// Leaves a name alone on the left of "dw/dt = f", "tau dw/dt = f" and "w += f". A sample is one unit of time.
void solveForName(Line& line) {
    if (reads(line, 0, {"", "*", "", "/", "dt", "="}))
        rewrite(line, 1, 1, {});
    if (reads(line, 0, {"", "", "/", "dt", "="})) {
        rewrite(line, line.size() - 1, 0, {")", "/", line[0].text});
        rewrite(line, 5, 0, {"("});
        std::swap(line[5].spaced, line[6].spaced);
        rewrite(line, 0, 1, {});
    }
    if (reads(line, 0, {"", "/", "dt", "="}) && line[0].text.starts_with('d'))
        rewrite(line, 1, 2, {});
    if (reads(line, 0, {"", "+="}))
        rewrite(line, 1, 1, {"=", line[0].text, "+"});
}

/// Writes out lengths and products. `defined` holds the names that the rule gives a value.
void spellFormula(Line& line, const std::set<std::string>& defined) {
    static const std::set<std::string_view> keywords{"and", "or", "not", "is", "in"};
    const auto isOperand = [](const Token& token) {
        return token.kind != Token::Sign && !keywords.contains(token.text);
    };
    // Any other name before a bracket is a function, or a slip for one. Phi and sigma often are.
    const auto isFactor = [&defined](const std::string& name) {
        return defined.contains(name) || (name != "phi" && name != "sigma" &&
                                          std::ranges::count(greekLetters, name, &Spellings::value_type::second) > 0);
    };
    for (size_t at = 2; at + 1 < line.size(); ++at) {
        const std::string word = line[at].text;
        if (reads(line, at, {"||", "", "||"}) || reads(line, at, {"|", "w", "|"}) || reads(line, at, {"|", "x", "|"})) {
            rewrite(line, at, 3, {"norm", "(", line[at + 1].text, ")"});
        } else if (reads(line, at, {"w", "·", "x"}) || reads(line, at, {"x", "·", "w"})) {
            rewrite(line, at, 3, {"sum", "(", "w", "*", "x", ")"});
        } else if (word == "·") {
            line[at].text = "*";
        } else if (word.size() > 1 && word.find_first_not_of("xyw") == std::string::npos && !defined.contains(word)) {
            rewrite(line, at, 1, {word.substr(0, 1), "*", word.substr(1)});
        }
        const Token& left = line[at - 1];
        Token& right = line[at];
        const bool ends = isOperand(left) || left.text == ")" || left.text == "^2" || left.text == "^3";
        const bool starts = right.text == "(" ? left.kind != Token::Name || isFactor(left.text)
                                              : right.kind == Token::Name && isOperand(right);
        if (ends && starts) {
            right.spaced = false;
            rewrite(line, at++, 0, {"*"});
        }
    }
}

} // namespace
} // namespace rule_spelling

PlainRule plainRule(std::string_view typed) {
    std::vector<rule_spelling::Line> lines = rule_spelling::Scanner(typed).lines();
    std::set<std::string> defined{"x", "y", "w", "t"};
    for (rule_spelling::Line& line : lines) {
        dropIndices(line);
        solveForName(line);
        if (reads(line, 0, {"", "="}))
            defined.insert({line[0].text, line[0].text.substr(line[0].text.starts_with('d') ? 1 : 0)});
    }
    PlainRule plain;
    for (rule_spelling::Line& line : lines) {
        if (reads(line, 0, {"", "="}))
            spellFormula(line, defined);
        for (const rule_spelling::Token& token : line) {
            if (token.spaced) {
                plain.text += ' ';
                plain.origins.push_back(token.position - 1);
            }
            plain.text += token.text;
            // Where a token is as it was typed, each of its bytes keeps its own place.
            const bool verbatim = typed.substr(token.position).starts_with(token.text);
            for (size_t byte = 0; byte < token.text.size(); ++byte)
                plain.origins.push_back(token.position + (verbatim ? byte : 0));
        }
    }
    plain.origins.push_back(typed.size());
    return plain;
}

} // namespace hebb
