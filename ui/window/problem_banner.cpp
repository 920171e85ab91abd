#include "ui/window/problem_banner.h"

#include "ui/results/option_words.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace hebb {

ProblemBanner::ProblemBanner(QWidget* parent) : QFrame(parent), m_text(new QLabel) {
    setObjectName("banner");
    setStyleSheet(
        "#banner { background: rgba(213, 94, 0, 60); border: 1px solid rgb(213, 94, 0); border-radius: 3px; }");
    m_text->setObjectName("problem");
    m_text->setTextFormat(Qt::PlainText);
    m_text->setWordWrap(true);
    m_text->setMinimumWidth(1);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* close = new QToolButton;
    close->setText(tr("Dismiss"));
    close->setToolTip(tr("Hide this message"));
    close->setAutoRaise(true);
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 3, 3, 3);
    row->addWidget(m_text, 1);
    row->addWidget(close);
    hide();
}

void ProblemBanner::setMessage(const QString& message) {
    m_text->setText(withLabels(message));
    setVisible(!message.isEmpty());
}

} // namespace hebb
