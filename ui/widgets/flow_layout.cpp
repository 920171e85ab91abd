#include "ui/widgets/flow_layout.h"

namespace hebb {

FlowLayout::FlowLayout(int across, int down) : m_across(across), m_down(down) {
    setContentsMargins({});
}

FlowLayout::~FlowLayout() {
    qDeleteAll(m_items);
}

QSize FlowLayout::minimumSize() const {
    QSize size(0, 0);
    for (const QLayoutItem* item : m_items)
        size = size.expandedTo(item->sizeHint());
    return size;
}

void FlowLayout::setGeometry(const QRect& bounds) {
    QLayout::setGeometry(bounds);
    arrange(bounds, true);
}

int FlowLayout::arrange(const QRect& bounds, bool move) const {
    QPoint place(0, 0);
    int height = 0;
    for (QLayoutItem* item : m_items) {
        if (item->isEmpty())
            continue;
        const QSize size = item->sizeHint();
        if (place.x() > 0 && place.x() + size.width() > bounds.width())
            place = {0, height + m_down};
        if (move)
            item->setGeometry({bounds.topLeft() + place, size});
        place.rx() += size.width() + m_across;
        height = std::max(height, place.y() + size.height());
    }
    return height;
}

} // namespace hebb
