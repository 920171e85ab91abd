#include "ui/window/problem_banner.h"

#include "ui/results/option_words.h"
#include "ui/theme/icons.h"
#include "ui/theme/parts.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace hebb {

ProblemBanner::ProblemBanner(QWidget* parent) : QFrame(parent), m_text(makeParagraph(TextRole::Body, "problem")) {
    setObjectName("banner");
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* close = new QToolButton;
    close->setText(tr("Dismiss"));
    close->setToolTip(tr("Hide this message"));
    close->setIcon(iconOf(Icon::Close));
    close->setAutoRaise(true);
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(38, 6, 6, 6);
    row->addWidget(m_text, 1);
    row->addWidget(close);
    hide();
}

void ProblemBanner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    drawPanel(painter, rect(), colours().warningGround, colours().warning, cardRadius);
    drawIcon(painter, Icon::Warning, QRectF(cardPadding, 0, 17, height()), colours().warning);
}

void ProblemBanner::setMessage(const QString& message) {
    // A ^ under a formula finds its place only in a terminal's font.
    m_text->setText(withLabels(message.endsWith(" ^") ? message.section(u'\n', 0, -2) : message));
    setVisible(!message.isEmpty());
}

} // namespace hebb
