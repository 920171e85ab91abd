#include "ui/charts/spec/rich_title.h"

#include <QRegularExpression>

#include <algorithm>

namespace hebb {
namespace {

// Variation selectors 13 and 14: they take no room, and belong to the character before them.
constexpr QChar lowered(0xFE0C);
constexpr QChar raised(0xFE0D);

/// Every word that names a Greek letter becomes it. A space between it and another letter only parts the two.
QString withGreek(const QString& text) {
    static const QRegularExpression word(R"(\\?([A-Za-z]+)( (?=\\?[A-Za-z]))?)");
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : word.globalMatch(text))
        if (greekLetters().contains(match.captured(1))) {
            result += text.mid(done, match.capturedStart() - done) + greekLetters()[match.captured(1)];
            done = match.capturedEnd();
        }
    return result + text.mid(done);
}

/// _ and ^ take the next character, or the next group in braces.
QString withScripts(const QString& text) {
    QString result;
    QList<QString> marks{{}}; // Of each group that is open.
    QString next;
    for (const char32_t code : text.toUcs4()) {
        if (code == u'_' || code == u'^') {
            next = code == u'_' ? lowered : raised;
            continue;
        }
        const QString mark = next.isEmpty() ? marks.back() : next;
        next.clear();
        if (code == u'{')
            marks.append(mark);
        else if (code == u'}')
            marks.removeLast();
        else
            result += (code == u'-' ? QString(u'−') : QString::fromUcs4(&code, 1)) + mark;
    }
    return result;
}

} // namespace

const QMap<QString, QChar>& greekLetters() {
    static const QMap<QString, QChar> letters = [] {
        const QStringList names =
            QString("alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi "
                    "rho varsigma sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi "
                    "Pi Sigma Upsilon Phi Psi Omega")
                .split(' ');
        QMap<QString, QChar> table;
        for (const QChar letter : QStringView(u"αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"))
            table[names[table.size()]] = letter;
        return table;
    }();
    return letters;
}

QString withMathSet(const QString& typed) {
    static const QRegularExpression math(R"(\bmath(\{(?:[^{}]++|(?1))*\}))"); // Its braces are balanced.
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : math.globalMatch(typed)) {
        result += typed.mid(done, match.capturedStart() - done) + withScripts(withGreek(match.captured(1)));
        done = match.capturedEnd();
    }
    return result + typed.mid(done);
}

std::vector<TextRun> runsOf(const QString& text) {
    if (!text.contains(lowered) && !text.contains(raised))
        return {{text}};
    std::vector<TextRun> runs;
    for (qsizetype place = 0; place < text.size();) {
        const QString letter = text.mid(place, text[place].isHighSurrogate() ? 2 : 1);
        place += letter.size();
        const QChar after = place < text.size() ? text[place] : QChar();
        const int level = int(after == raised) - int(after == lowered);
        place += std::abs(level);
        if (runs.empty() || runs.back().level != level)
            runs.push_back({.level = level});
        runs.back().text += letter;
    }
    return runs;
}

QString withoutScripts(QString text) {
    return text.remove(lowered).remove(raised);
}

QString& headingOf(ChartSpec& spec, size_t panel) {
    Panel& own = spec.panels[panel];
    if (!spec.parts.empty() && std::ranges::count(spec.panels, own.part, &Panel::part) == 1)
        return spec.parts[own.part].title;
    return std::visit([](auto& content) -> QString& { return content.title; }, own.content);
}

QString colourKey(const Plot& plot, const Series& series) {
    if (!series.name.isEmpty() || series.points.isEmpty() || plot.y.categories.isEmpty())
        return series.name;
    const double place = series.points.front().y();
    const bool level = std::ranges::all_of(series.points, [place](QPointF point) { return point.y() == place; });
    return level && place >= 0 && place < double(plot.y.categories.size()) ? plot.y.categories[qsizetype(place)] : "";
}

} // namespace hebb
