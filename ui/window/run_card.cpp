#include "ui/window/run_card.h"

#include "ui/charts/spec/palette.h"
#include "ui/theme/icons.h"
#include "ui/theme/parts.h"

#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>

namespace hebb {
namespace {

constexpr int gap = 5;
constexpr int runPadding = 7;
constexpr int textLeft = 24;

QRect cardIn(const QRect& item) {
    return item.adjusted(0, 0, 0, -gap);
}

/// The first or the second of its two lines of text.
QRect lineIn(const QRect& item, int line) {
    const QRect text = cardIn(item).adjusted(textLeft, runPadding, -runPadding - 2, -runPadding);
    return {text.left(), text.top() + line * text.height() / 2, text.width(), text.height() / 2};
}

void drawElided(QPainter& painter, const QRect& bounds, const QString& text, const QFont& font, const QColor& colour) {
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(bounds, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, bounds.width()));
}

} // namespace

QRect RunCardDelegate::starIn(const QRect& item) {
    const QRect line = lineIn(item, 1);
    return {line.right() - 15, line.center().y() - 7, 16, 16};
}

QSize RunCardDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const {
    return {1, 2 * (option.fontMetrics.height() + 1 + runPadding) + gap};
}

void RunCardDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const Colours& theme = colours();
    const bool selected = option.state.testFlag(QStyle::State_Selected);
    const bool pointed = option.state.testFlag(QStyle::State_MouseOver);
    const bool focused = option.state.testFlag(QStyle::State_HasFocus);
    painter->save();
    drawPanel(*painter, cardIn(option.rect), selected ? theme.selection : theme.card,
              selected || focused ? theme.accent
              : pointed           ? theme.disabled
                                  : theme.border,
              controlRadius + 1);
    QRect first = lineIn(option.rect, 0);
    const QColor dot = seriesColour(index.data(ColourRole).toInt(), theme.dark);
    drawPanel(*painter, QRectF(option.rect.left() + 10, first.center().y() - 3, 8, 8), dot, dot, 3.5);

    QFont strong = fontOf(TextRole::Label);
    strong.setWeight(QFont::DemiBold);
    const QString score = index.data(ScoreRole).toString();
    const int scoreWidth = QFontMetrics(strong).horizontalAdvance(score) + 1;
    drawElided(*painter, first.adjusted(first.width() - scoreWidth, 0, 0, 0), score, strong, theme.text);
    first.setRight(first.right() - scoreWidth - 4);
    drawElided(*painter, first, index.data().toString(), fontOf(TextRole::Body), theme.text);
    const QRect star = starIn(option.rect);
    drawElided(*painter, lineIn(option.rect, 1).adjusted(0, 0, -star.width(), 0), index.data(SubtitleRole).toString(),
               fontOf(TextRole::Note), theme.muted);
    if (index.data(StarredRole).toBool())
        drawIcon(*painter, Icon::StarFilled, star, theme.star);
    else if (selected || pointed)
        drawIcon(*painter, Icon::Star, star.adjusted(1, 1, -1, -1), theme.muted);
    painter->restore();
}

void RunCardDelegate::updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                                           const QModelIndex& /*index*/) const {
    editor->setGeometry(lineIn(option.rect, 0).adjusted(-2, -3, 0, 2));
}

void RunCardDelegate::setModelData(QWidget* editor, QAbstractItemModel* /*model*/, const QModelIndex& index) const {
    if (const QString name = static_cast<QLineEdit*>(editor)->text().simplified(); name != index.data().toString())
        emit renamed(index.data(NumberRole).toInt(), name);
}

bool RunCardDelegate::editorEvent(QEvent* event, QAbstractItemModel* /*model*/, const QStyleOptionViewItem& option,
                                  const QModelIndex& index) {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (mouse == nullptr || mouse->button() != Qt::LeftButton ||
        !starIn(option.rect).adjusted(-3, -3, 3, 3).contains(mouse->position().toPoint()))
        return false;
    if (event->type() == QEvent::MouseButtonRelease)
        emit starred(index.data(NumberRole).toInt(), !index.data(StarredRole).toBool());
    return true;
}

} // namespace hebb
