#include "ui/charts/layout/label.h"

#include "ui/charts/spec/rich_title.h"

#include <QFontMetricsF>
#include <QHash>
#include <QPainter>
#include <QTextBoundaryFinder>

#include <algorithm>
#include <cmath>
#include <map>

namespace hebb {
namespace {

QFont fontOf(const QString& family, double size, bool bold) {
    QFont font(family);
    font.setPixelSize(std::max(1, int(size)));
    font.setBold(bold);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

constexpr double scriptScale = 0.7;

/// Calls place(run, x) with where each run of a line starts, and returns the line's width. A subscript and a
/// superscript that follow each other stand one above the other.
template <class Measure, class Place>
double placeRuns(const QString& line, const Measure& measure, const Place& place) {
    double start = 0;
    double end = 0;
    int before = 0;
    for (const TextRun& run : runsOf(line)) {
        const bool stacked = before * run.level < 0;
        start = stacked ? start : end;
        place(run, start);
        end = std::max(end, start + measure(run.text) * (run.level == 0 ? 1 : scriptScale));
        before = stacked ? 0 : run.level;
    }
    return end;
}

/// XML cannot hold control characters, and no font draws them.
QString printable(QString text) {
    for (QChar& letter : text)
        if (letter.category() == QChar::Other_Control || letter.unicode() >= 0xFFFE)
            letter = u' ';
    return text;
}

/// The length of the longest start of the text that ends at a boundary of this kind and fits; 0 if there is none.
qsizetype fittingLength(const Typeface& face, const QString& text, QTextBoundaryFinder::BoundaryType kind,
                        double maxWidth) {
    QTextBoundaryFinder finder(kind, text);
    qsizetype length = 0;
    while (finder.toNextBoundary() > 0 && face.width(text.left(finder.position()).trimmed()) <= maxWidth)
        length = finder.position();
    return length;
}

/// The longest end of the text that fits after an ellipsis.
QString fittingEnd(const Typeface& face, const QString& text, double maxWidth) {
    QTextBoundaryFinder finder(QTextBoundaryFinder::Grapheme, text);
    finder.toEnd();
    QString end;
    while (finder.toPreviousBoundary() > 0 && face.width(u'…' + text.mid(finder.position())) <= maxWidth)
        end = text.mid(finder.position());
    return end;
}

} // namespace

Label Label::turned() const {
    Label label = *this;
    label.upright = true;
    label.box = box.transposed();
    return label;
}

Label Label::at(QPointF anchor, double across, double down) const {
    Label label = *this;
    label.box.moveTo(anchor.x() - across * width(), anchor.y() - down * height());
    return label;
}

Typeface Typeface::scaled(double factor) const {
    return {family, std::max(1.0, std::round(size * factor)), bold};
}

double Typeface::width(const QString& text) const {
    // Shaping is most of the cost of a layout, and a live chart shows the same words in every frame.
    constexpr double referenceSize = 64;
    thread_local std::map<std::pair<QString, bool>, QHash<QString, double>> cache;
    QHash<QString, double>& widths = cache[{family, bold}];
    if (widths.size() > 20000)
        widths.clear();
    auto found = widths.constFind(text);
    if (found == widths.cend()) {
        const QFontMetricsF metrics(fontOf(family, referenceSize, bold));
        const auto measure = [&metrics](const QString& piece) { return metrics.horizontalAdvance(piece); };
        found = widths.insert(text, placeRuns(text, measure, [](const TextRun&, double) {}));
    }
    return *found * size / referenceSize;
}

Label Typeface::set(const QString& text, double maxWidth, int maxLines, Qt::TextElideMode elision) const {
    constexpr qsizetype longestText = 2000;
    Label label{.family = family, .size = size, .bold = bold};
    double widest = 0;
    for (QString rest = printable(text.left(longestText)).trimmed(); !rest.isEmpty();) {
        QString line = rest;
        if (width(rest) <= maxWidth) {
            rest.clear();
        } else if (label.lines.size() + 1 >= maxLines) {
            const QString end = u'…' + (elision == Qt::ElideMiddle ? fittingEnd(*this, rest, maxWidth / 2) : QString());
            line = rest.left(fittingLength(*this, rest, QTextBoundaryFinder::Grapheme, maxWidth - width(end))) + end;
            label.elided = true;
            rest.clear();
        } else {
            qsizetype length = fittingLength(*this, rest, QTextBoundaryFinder::Line, maxWidth);
            if (length == 0) {
                length = std::max<qsizetype>(1, fittingLength(*this, rest, QTextBoundaryFinder::Grapheme, maxWidth));
                const qsizetype underscore = rest.lastIndexOf(u'_', length - 1);
                length = underscore > 0 ? underscore + 1 : length;
                label.splitWord = label.splitWord || underscore <= 0;
            }
            line = rest.left(length).trimmed();
            rest = rest.mid(length).trimmed();
        }
        widest = std::max(widest, width(line));
        label.lines.append(line);
    }
    label.box = QRectF(0, 0, widest, double(label.lines.size()) * lineHeight());
    return label;
}

Label Typeface::stack(const QStringList& lines) const {
    Label label{.family = family, .size = size, .bold = bold};
    for (const QString& line : lines) {
        const Label one = set(line);
        label.lines += one.lines;
        label.box.setSize({std::max(label.width(), one.width()), label.height() + one.height()});
    }
    return label;
}

bool LabelSet::hasRoom(const QRectF& box) const {
    const QRectF inner = box.adjusted(0.01, 0.01, -0.01, -0.01);
    // QRectF takes NaN to lie within anything.
    return std::isfinite(box.x() + box.y()) && bounds.isValid() && bounds.contains(inner) &&
           std::ranges::none_of(labels, [&](const Label& other) { return other.box.intersects(inner); });
}

bool LabelSet::tryAdd(const Label& label) {
    if (label.lines.isEmpty())
        return true;
    if (!hasRoom(label.box))
        return false;
    labels.push_back(label);
    return true;
}

void LabelSet::add(const Label& label) {
    penalty += !tryAdd(label) ? 3 : label.elided ? 2 : 0;
}

void paintLabel(QPainter& painter, const Label& label, const QColor& ink, const QColor& background) {
    constexpr double ascent = 0.95;
    if (label.backed) {
        QColor patch = background;
        patch.setAlphaF(0.65F);
        painter.fillRect(label.box, patch);
    }
    if (label.pill.isValid()) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(label.pill);
        painter.drawRoundedRect(label.box, label.height() / 2, label.height() / 2);
    }
    const Typeface face{label.family, label.size, label.bold};
    const QTransform before = painter.transform();
    QRectF box = label.box;
    if (label.upright) {
        painter.translate(box.bottomLeft());
        painter.rotate(-90);
        box = QRectF(0, 0, box.height(), box.width());
    }
    painter.setFont(fontOf(label.family, label.size, label.bold));
    painter.setPen(label.colour.isValid() ? label.colour : ink);
    double baseline = box.center().y() - double(label.lines.size()) * face.lineHeight() / 2 + ascent * label.size;
    for (const QString& line : label.lines) {
        const double left = box.left() + label.alignment * (box.width() - face.width(line));
        const auto draw = [&](const TextRun& run, double x) {
            if (run.level == 0)
                return painter.drawText(QPointF(left + x, baseline), run.text);
            painter.save();
            painter.setFont(fontOf(label.family, scriptScale * label.size, label.bold));
            painter.drawText(QPointF(left + x, baseline + (run.level > 0 ? -0.38 : 0.2) * label.size), run.text);
            painter.restore();
        };
        placeRuns(line, [&face](const QString& piece) { return face.width(piece); }, draw);
        baseline += face.lineHeight();
    }
    if (label.upright)
        painter.setTransform(before);
}

} // namespace hebb
