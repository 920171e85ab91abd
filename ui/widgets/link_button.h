#pragma once

#include "ui/theme/parts.h"

#include <QLayout>
#include <QToolButton>

#include <functional>

namespace hebb {

/// Adds a button that looks like a link.
inline QToolButton* addLinkButton(QLayout& row, const char* name, const QString& text, const QString& tip,
                                  const std::function<void()>& act) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setToolTip(tip);
    setButtonRole(*button, ButtonRole::Link);
    QObject::connect(button, &QToolButton::clicked, button, act);
    row.addWidget(button);
    return button;
}

} // namespace hebb
