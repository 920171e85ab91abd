#include "ui/lessons/text/markup_label.h"

#include "ui/charts/spec/palette.h"
#include "ui/lessons/text/paragraphs.h"
#include "ui/theme/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QEvent>
#include <QPaintEvent>
#include <QPainter>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextLayout>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

constexpr int formulaObject = QTextFormat::UserObject;
constexpr int formulaNumber = QTextFormat::UserProperty;
constexpr double shallow = 0.36; ///< In ems: a formula no deeper than this fits a line of text, as a subscript does.

} // namespace

MarkupLabel::MarkupLabel(const char* name, Fit fit) : m_fit(fit) {
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    setWordWrap(fit == Fit::Wrapped);
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(fit == Fit::Wrapped);
    setSizePolicy(policy);
    m_document.setDocumentMargin(0);
    m_document.setUndoRedoEnabled(false);
    m_document.documentLayout()->registerHandler(formulaObject, this);
}

void MarkupLabel::setMarkup(const QString& markup) {
    if (markup == text())
        return;
    setText(markup);
    build();
}

void MarkupLabel::build() {
    m_document.clear();
    m_document.setDefaultFont(font());
    m_formulas.clear();
    const double em = fontInfo().pixelSize();
    QTextCursor cursor(&m_document);
    cursor.beginEditBlock();
    for (const Paragraph& paragraph : paragraphsOf(text())) {
        QTextBlockFormat block;
        block.setAlignment(paragraph.display ? Qt::AlignHCenter : Qt::AlignLeft);
        block.setLeftMargin(1.4 * em * paragraph.indent);
        block.setTopMargin((paragraph.bullet.isEmpty() ? 0.7 : 0.3) * em);
        if (!paragraph.bullet.isEmpty()) {
            block.setTextIndent(-1.4 * em);
            block.setTabPositions({{1.4 * em, QTextOption::LeftTab}});
        }
        if (cursor.atStart())
            cursor.setBlockFormat(block);
        else
            cursor.insertBlock(block);
        if (!paragraph.bullet.isEmpty())
            cursor.insertText(paragraph.bullet + '\t', {});
        for (const Paragraph::Run& run : paragraph.runs) {
            QTextCharFormat format;
            format.setFontWeight(run.bold ? QFont::DemiBold : QFont::Normal);
            format.setFontItalic(run.italic);
            if (run.code)
                format.setFontFamilies({"DejaVu Sans Mono", "Menlo", "Consolas"});
            if (run.maths) {
                format.setFont(font());
                format.setObjectType(formulaObject);
                format.setProperty(formulaNumber, int(m_formulas.size()));
                m_formulas.push_back(typeset(run.text, paragraph.display));
                format.setVerticalAlignment(m_formulas.back().descent <= shallow ? QTextCharFormat::AlignNormal
                                                                                 : QTextCharFormat::AlignMiddle);
            }
            cursor.insertText(run.maths ? QString(QChar::ObjectReplacementCharacter) : run.text, format);
        }
    }
    cursor.endEditBlock();
    if (m_fit == Fit::Wrapped)
        updateGeometry();
    update();
}

const Formula& MarkupLabel::formulaOf(const QTextFormat& format) const {
    return m_formulas.at(format.intProperty(formulaNumber));
}

QSizeF MarkupLabel::intrinsicSize(QTextDocument* document, int /*position*/, const QTextFormat& format) {
    const Formula& formula = formulaOf(format);
    double em = fontInfo().pixelSize();
    if (document->textWidth() > 1) // A formula cannot be broken, so a long one shrinks.
        em = std::min(em, (document->textWidth() - 1) / std::max(formula.width, 1.0));
    // Qt puts the middle of a deep one a quarter of an x above the baseline.
    const double middle = fontMetrics().xHeight() / 4.0;
    const double half = std::max(em * formula.ascent - middle, em * formula.descent + middle);
    return {em * formula.width, 1 + (formula.descent <= shallow ? em * formula.ascent : 2 * half)};
}

void MarkupLabel::drawObject(QPainter* painter, const QRectF& bounds, QTextDocument* document, int position,
                             const QTextFormat& format) {
    const Formula& formula = formulaOf(format);
    const QTextBlock block = document->findBlock(position);
    const QTextLine line = block.layout()->lineForTextPosition(position - block.position());
    const double baseline = std::round(block.layout()->position().y() + line.y() + line.ascent());
    const double em = bounds.width() / std::max(formula.width, 0.01);
    const QTransform place(em, 0, 0, em, bounds.left(), baseline);
    for (const Formula::Glyph& glyph : formula.glyphs)
        painter->fillPath((glyph.place * place).map(glyph.outline), seriesColour(glyph.colour, colours().dark));
}

int MarkupLabel::heightForWidth(int width) const {
    if (m_fit == Fit::Line)
        return -1;
    if (m_document.textWidth() != width)
        m_document.setTextWidth(width);
    return int(std::ceil(m_document.size().height())) + 2;
}

QSize MarkupLabel::sizeHint() const {
    return {width(), std::max(heightForWidth(width()), fontMetrics().height())};
}

void MarkupLabel::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QAbstractTextDocumentLayout::PaintContext context;
    context.palette.setColor(QPalette::Text, colours().text);
    if (m_fit == Fit::Line) {
        const QSizeF whole = m_document.size().expandedTo({1, 1});
        const double scale = std::min({1.0, width() / whole.width(), height() / whole.height()});
        painter.translate(std::round((width() - scale * whole.width()) / 2),
                          std::round((height() - scale * whole.height()) / 2));
        painter.scale(scale, scale);
    } else {
        (void)heightForWidth(width());
        context.clip = event->rect();
    }
    m_document.documentLayout()->draw(&painter, context);
}

void MarkupLabel::changeEvent(QEvent* event) {
    QLabel::changeEvent(event);
    if (event->type() == QEvent::FontChange)
        build();
}

} // namespace hebb
