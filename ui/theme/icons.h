#pragma once

#include <QIcon>

namespace hebb {

enum class Icon {
    Play,
    Pause,
    Step,
    Stop,
    Up,
    Down,
    Left,
    Right,
    Check,
    Close,
    Search,
    Sort,
    Star,
    StarFilled,
    Folder,
    Table,
    Export,
    Enlarge,
    Warning
};

/// Drawn at any size in the theme's colours: that of muted text, of the accent when Active, and for use on the accent
/// when Selected.
[[nodiscard]] QIcon iconOf(Icon icon);

/// In the largest square that fits the middle of the bounds.
void drawIcon(QPainter& painter, Icon icon, const QRectF& bounds, const QColor& colour);

} // namespace hebb
