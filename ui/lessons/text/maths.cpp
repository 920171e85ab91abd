#include "ui/lessons/text/maths.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "ui/charts/spec/chart_spec.h"
#include "ui/lessons/text/maths_symbols.h"

#include <QFont>
#include <QFontMetricsF>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

// One pass of recursive descent reads the source and joins boxes. The spacing follows chapter 18 of the TeXbook.
namespace hebb {
namespace {

constexpr int deepest = 40;
constexpr int outlineSize = 100;
constexpr double axisHeight = 0.31; ///< Of a minus sign above the baseline.
constexpr double ruleWidth = 0.06;

enum class Role { None, Ordinary, Function, Binary, Relation, Opening, Punctuation };

struct Style {
    double size = 1;
    int colour = inkColour;
    bool bold = false;
    bool upright = false;
    bool display = false;
    bool script = false;

    [[nodiscard]] Style smaller(double by, bool isScript) const {
        return {std::max(0.5, size * by), colour, bold, upright, false, script || isScript};
    }
};

struct Box : Formula {
    Role first = Role::Ordinary;
    Role last = Role::Ordinary;
    bool limits = false; ///< Its scripts go above and below it.

    void add(const Formula& part, double x, double y = 0) {
        for (const Glyph& glyph : part.glyphs)
            glyphs.push_back({glyph.outline, glyph.place * QTransform::fromTranslate(x, y), glyph.colour});
        width = std::max(width, x + part.width);
        ascent = std::max(ascent, part.ascent - y);
        descent = std::max(descent, part.descent + y);
    }
    void addCentred(const Formula& part, double y) { add(part, (width - part.width) / 2, y); }
};

Box shape(const QPainterPath& outline, double advance, const QTransform& place, int colour) {
    const QRectF bounds = place.mapRect(outline.boundingRect());
    return {{{{outline, place, colour}}, advance, -bounds.top(), bounds.bottom()}};
}

/// An outline at outlineSize, and its advance.
std::pair<QPainterPath, double> outlineOf(const QString& text, bool bold, bool italic) {
    QFont font("DejaVu Serif", -1, bold ? QFont::Bold : QFont::Normal, italic);
    font.setStyleHint(QFont::Serif);
    font.setPixelSize(outlineSize);
    font.setHintingPreference(QFont::PreferNoHinting);
    QPainterPath outline;
    outline.setFillRule(Qt::WindingFill);
    outline.addText(0, 0, font, text);
    return {outline, std::max(QFontMetricsF(font).horizontalAdvance(text), outline.boundingRect().right())};
}

Box letters(const QString& text, const Style& style, bool italic = false) {
    // A live formula is set again at every frame, so single characters are kept.
    thread_local std::map<std::tuple<QString, bool, bool>, std::pair<QPainterPath, double>> kept;
    const std::tuple key(text, style.bold, italic);
    if (text.size() == 1 && !kept.contains(key))
        kept[key] = outlineOf(text, style.bold, italic);
    const auto [outline, advance] = text.size() == 1 ? kept[key] : outlineOf(text, style.bold, italic);
    const double scale = style.size / outlineSize;
    return shape(outline, advance * scale, QTransform::fromScale(scale, scale), style.colour);
}

Box rule(double length, const Style& style) {
    QPainterPath bar;
    bar.addRect(0, -outlineSize, outlineSize, outlineSize);
    return shape(bar, length, QTransform::fromScale(length / outlineSize, ruleWidth * style.size / outlineSize),
                 style.colour);
}

/// One glyph, drawn out so that it reaches from `ascent` to `descent`.
Box stretched(const Box& box, double ascent, double descent) {
    const double by = (ascent + descent) / std::max(0.01, box.ascent + box.descent);
    const Formula::Glyph& glyph = box.glyphs.front();
    return shape(glyph.outline, box.width, glyph.place * QTransform(1, 0, 0, by, 0, descent - by * box.descent),
                 glyph.colour);
}

Box character(QString text, Style style) {
    text.replace('-', u'−').replace('\'', u'′').replace('*', u'∗').replace(u'·', u'⋅');
    const auto among = [&text](QStringView all) { return all.contains(text); };
    const bool large = among(u"∑∏∫");
    const double axis = axisHeight * style.size;
    style.size *= large && style.display ? 1.4 : 1;
    const bool capitalGreek = text[0].script() == QChar::Script_Greek && text[0].isUpper();
    const Box glyph = letters(text, style, text[0].isLetter() && !capitalGreek && !style.upright);
    Box box;
    box.add(glyph, 0, large ? (glyph.ascent - glyph.descent) / 2 - axis : 0);
    box.limits = style.display && among(u"∑∏");
    box.first = box.last = large                          ? Role::Function
                           : among(u"+−±∓×÷⋅∗⊙⊗∘")        ? Role::Binary
                           : among(u"=<>≤≥≠≪≫≈≡∝∼∈⊥∣→←⇒") ? Role::Relation
                           : among(u"([{⟨⌊")              ? Role::Opening
                           : among(u",;:")                ? Role::Punctuation
                                                          : Role::Ordinary;
    return box;
}

double gapBetween(Role left, Role right) {
    const auto either = [=](Role role) { return left == role || right == role; };
    if (either(Role::None) || left == Role::Opening)
        return 0;
    if (either(Role::Relation) || either(Role::Binary))
        return either(Role::Relation) ? 0.24 : 0.16;
    return left == Role::Punctuation || (either(Role::Function) && right != Role::Opening) ? 0.17 : 0;
}

Box fraction(const Box& above, const Box& below, const Style& style) {
    const double axis = axisHeight * style.size;
    const double gap = 0.14 * style.size;
    Box box;
    box.width = std::max(above.width, below.width) + 3 * gap;
    box.addCentred(rule(box.width - 1.5 * gap, style), ruleWidth * style.size / 2 - axis);
    box.addCentred(above, -axis - gap - above.descent);
    box.addCentred(below, -axis + gap + below.ascent);
    return box;
}

Box root(const Box& inside, const Style& style) {
    const double top = std::max(inside.ascent, 0.55 * style.size) + 0.18 * style.size;
    Box box = stretched(letters("√", style), top, inside.descent + 0.05 * style.size);
    const double start = box.width;
    box.add(rule(inside.width + 0.1 * style.size, style), start - 0.02 * style.size, ruleWidth * style.size - top);
    box.add(inside, start);
    return box;
}

Box withScripts(const Box& base, const std::optional<Box>& above, const std::optional<Box>& below, double size) {
    Box box{{}, base.first, base.last};
    const Box none;
    const Box& upper = above ? *above : none;
    const Box& lower = below ? *below : none;
    if (base.limits) {
        box.width = std::max({base.width, upper.width, lower.width});
        box.addCentred(base, 0);
        box.addCentred(upper, -base.ascent - upper.descent - (above ? 0.14 * size : 0));
        box.addCentred(lower, base.descent + lower.ascent + (below ? 0.14 * size : 0));
        return box;
    }
    const double rise = above ? std::max(0.4 * size, base.ascent - 0.4 * size) : 0;
    const double drop = below ? std::max(0.18 * size, base.descent - 0.1 * size) : 0;
    const double clash = above && below ? std::max(0.0, 0.12 * size + upper.descent + lower.ascent - rise - drop) : 0;
    box.add(base, 0);
    box.add(upper, base.width + 0.03 * size, -rise - clash / 2);
    box.add(lower, base.width, drop + clash / 2);
    box.width += 0.04 * size;
    return box;
}

class Typesetter {
public:
    explicit Typesetter(const QString& source) : m_source(source) {}

    Box all(const Style& style) {
        Box box = row(style);
        if (const QString rest = next(); !rest.isEmpty())
            throw InputError(rest == "}" ? "a } has no { before it" : "a \\right has no \\left before it");
        return box;
    }

private:
    /// A command with its backslash, or one character; empty at the end.
    QString next() {
        while (m_at < m_source.size() && m_source[m_at].isSpace())
            ++m_at;
        const qsizetype start = m_at;
        const auto inName = [this] {
            return m_at < m_source.size() && m_source[m_at].isLetter() && m_source[m_at].unicode() < 128;
        };
        const bool command = m_at < m_source.size() && m_source[m_at] == '\\';
        m_at += int(command);
        if (command && inName())
            while (inName())
                ++m_at;
        else if (m_at < m_source.size())
            m_at = std::min(m_source.size(), m_at + (m_source[m_at].isHighSurrogate() ? 2 : 1));
        return m_source.mid(start, m_at - start);
    }

    QString peek() {
        const qsizetype start = m_at;
        QString token = next();
        m_at = start;
        return token;
    }

    void expect(const QString& token) {
        if (next() != token)
            throw InputError(concat("a ", token.toStdString(), " is missing"));
    }

    /// What stands between { and }, as it is.
    QString words() {
        expect("{");
        QString text;
        for (; m_at < m_source.size() && m_source[m_at] != '}'; ++m_at) {
            m_at += m_source[m_at] == '\\' && m_at + 1 < m_source.size() ? 1 : 0;
            text += m_source[m_at];
        }
        expect("}");
        return text;
    }

    /// `before` tells a sign at the row's start from an operator.
    Box row(const Style& style, Role before = Role::None) {
        Box box{{}, Role::None, Role::None};
        for (QString token = peek(); !token.isEmpty() && token != "}" && token != "\\right"; token = peek()) {
            Box part = scripted(style, before);
            if (part.first == Role::Binary && before != Role::Ordinary)
                part.first = Role::Opening;
            if (part.last == Role::Binary && part.first == Role::Opening)
                part.last = Role::Opening;
            box.add(part, box.width + (style.script ? 0 : style.size * gapBetween(box.last, part.first)));
            box.first = box.first == Role::None ? part.first : box.first;
            box.last = before = part.last;
        }
        return box;
    }

    Box scripted(const Style& style, Role before) {
        const auto atScript = [this] { return peek() == "^" || peek() == "_"; };
        Box base = atScript() ? Box() : atom(style, before);
        std::optional<Box> above;
        std::optional<Box> below;
        while (atScript()) {
            std::optional<Box>& script = next() == "^" ? above : below;
            if (script)
                throw InputError("two scripts on one side need { } round them");
            script = atom(style.smaller(0.7, true));
        }
        return above || below ? withScripts(base, above, below, style.size) : base;
    }

    Box atom(const Style& style, Role before = Role::None) {
        if (++m_depth > deepest)
            throw InputError("it is nested too deeply");
        const QString token = next();
        if (token.isEmpty() || token == "}" || token == "\\")
            throw InputError("it ends too soon");
        Box box = token == "{"             ? row(style, before)
                  : token.startsWith('\\') ? command(token.mid(1), style, before)
                                           : character(token, style);
        if (token == "{")
            expect("}");
        --m_depth;
        return box;
    }

    Box command(const QString& name, Style style, Role before) {
        static const QHash<QString, double> spaces{{",", 0.17}, {":", 0.22}, {";", 0.28}, {" ", 0.3},
                                                   {"!", 0},    {"quad", 1}, {"qquad", 2}};
        static const QHash<QString, QString> accents{{"hat", "ˆ"}, {"dot", "˙"},  {"tilde", "˜"},  {"vec", "→"},
                                                     {"bar", {}},  {"ddot", "¨"}, {"overline", {}}};
        static const QStringList functions =
            QString("exp log ln tanh sin cos tan max min lim arg argmax argmin sign sgn var cov det").split(' ');
        if (spaces.contains(name))
            return {{.width = spaces[name] * style.size}, before, before == Role::Ordinary ? before : Role::None};
        if (mathsSymbols().contains(name) || !name[0].isLetter())
            return character(mathsSymbols().value(name, name), style);
        if (accents.contains(name))
            return accented(accents[name], style);
        if (functions.contains(name) || name == "operatorname")
            return {letters(name == "operatorname" ? words() : name, style), Role::Function, Role::Function,
                    style.display && (name.endsWith("max") || name.endsWith("min") || name == "lim")};
        if (name == "text")
            return letters(words(), style);
        if (name == "sqrt")
            return root(atom(style), style);
        if (name == "left")
            return bracketed(style);
        if (name == "frac" || name == "tfrac" || name == "dfrac") {
            const Style inner = style.smaller(style.display ? 1 : 0.78, false);
            const Box above = atom(inner);
            return fraction(above, atom(inner), style);
        }
        if (name == "color" || name == "textcolor")
            style.colour = colourNamed(words());
        else if (name == "mathbf" || name == "mathrm" || name == "boldsymbol")
            style = {style.size, style.colour, name != "mathrm", name != "boldsymbol", style.display, style.script};
        else
            throw InputError(concat("there is no command \\", name.left(30).toStdString()));
        return atom(style, before);
    }

    static int colourNamed(const QString& name) {
        bool number = false;
        const int place = name.toInt(&number);
        if (name != "ink" && name != "muted" && (!number || place < mutedColour || place > 999))
            throw InputError("\\color takes the number of a series from 0, ink or muted");
        return number ? place : name == "ink" ? inkColour : mutedColour;
    }

    Box accented(const QString& accent, const Style& style) {
        const Box under = atom(style);
        const Box mark = accent.isEmpty() ? rule(0.85 * under.width, style)
                                          : letters(accent, style.smaller(accent == "→" ? 0.6 : 1, false));
        Box box{under};
        box.add(mark, (under.width - mark.width) / 2 + 0.05 * style.size,
                -under.ascent - mark.descent - 0.1 * style.size);
        return box;
    }

    Box bracketed(const Style& style) {
        const auto bracket = [&] { return peek() == "." ? (next(), Box()) : atom(style); };
        const Box left = bracket();
        const Box inside = row(style);
        expect("\\right");
        const Box right = bracket();
        const double axis = axisHeight * style.size;
        const double reach = std::max({inside.ascent - axis, inside.descent + axis, 0.42 * style.size}) + 0.05;
        const auto grown = [=](const Box& one) {
            return one.glyphs.size() == 1 ? stretched(one, reach + axis, reach - axis) : one;
        };
        Box box{{}, Role::Opening};
        for (const Box& part : {grown(left), inside, grown(right)})
            box.add(part, box.width);
        return box;
    }

    const QString& m_source;
    qsizetype m_at = 0;
    int m_depth = 0;
};

} // namespace

Formula typeset(const QString& source, bool display) {
    try {
        return Typesetter(source).all({.display = display});
    } catch (const InputError& error) {
        Formula typed = letters(source.simplified(), {.colour = 1});
        typed.error = error.what();
        return typed;
    }
}

} // namespace hebb
