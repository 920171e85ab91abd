#pragma once

#include <QDialogButtonBox>

namespace hebb {

/// For a box that has all its buttons. Qt 6.4 gives it a focus proxy, which makes Tab skip some of them.
inline QDialogButtonBox* withEveryTabStop(QDialogButtonBox* buttons) {
    buttons->setFocusProxy(nullptr);
    buttons->setFocusPolicy(Qt::NoFocus);
    return buttons;
}

} // namespace hebb
