#include "ui/theme/parts.h"

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QScreen>
#include <QToolButton>
#include <QVBoxLayout>

namespace hebb {
namespace {

constexpr auto roleProperty = "buttonRole";

} // namespace

Card::Card(QWidget* content) : m_column(new QVBoxLayout(this)) {
    setFrameShape(QFrame::StyledPanel);
    const int margin = cardPadding - frameWidth();
    m_column->setContentsMargins(margin, margin - 2, margin, margin - 2);
    m_column->setSpacing(6);
    if (content != nullptr)
        m_column->addWidget(content);
}

void setTextRole(QLabel& label, TextRole role) {
    const bool muted = role == TextRole::Muted || role == TextRole::Note || role == TextRole::Section;
    label.setTextFormat(Qt::PlainText);
    label.setFont(fontOf(role));
    label.setForegroundRole(muted ? QPalette::PlaceholderText : QPalette::WindowText);
}

QLabel* makeLabel(TextRole role, const QString& text) {
    auto* label = new QLabel;
    setTextRole(*label, role);
    label->setText(text);
    return label;
}

QLabel* makeParagraph(TextRole role, const char* name, const QString& text) {
    QLabel* label = makeLabel(role, text);
    label->setObjectName(name);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

QString plainToolTip(const QString& text) {
    return QStringLiteral("<p style='white-space:pre-wrap'>%1</p>").arg(text.toHtmlEscaped());
}

void setButtonRole(QAbstractButton& button, ButtonRole role) {
    button.setProperty(roleProperty, int(role));
    if (role == ButtonRole::Link)
        button.setCursor(Qt::PointingHandCursor);
    if (role != ButtonRole::Quiet)
        button.setFont(fontOf(TextRole::Label));
}

ButtonRole buttonRoleOf(const QWidget* button) {
    if (const QVariant role = button != nullptr ? button->property(roleProperty) : QVariant(); role.isValid())
        return ButtonRole(role.toInt());
    if (const auto* push = qobject_cast<const QPushButton*>(button))
        return push->isDefault() ? ButtonRole::Primary : push->isFlat() ? ButtonRole::Quiet : ButtonRole::Plain;
    const auto* tool = qobject_cast<const QToolButton*>(button);
    return tool != nullptr && tool->autoRaise() ? ButtonRole::Quiet : ButtonRole::Plain;
}

void resizeWithinScreen(QWidget& window, const QSize& size) {
    constexpr QSize frame(0, 40);
    window.resize(size.boundedTo(window.screen()->availableSize() - frame));
}

void drawPanel(QPainter& painter, const QRectF& bounds, const QColor& fill, const QColor& border, double radius) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(border, 1));
    painter.setBrush(fill);
    painter.drawRoundedRect(bounds.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter.restore();
}

} // namespace hebb
