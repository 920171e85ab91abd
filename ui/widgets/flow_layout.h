#pragma once

#include <QLayout>

namespace hebb {

/// Sets its items in a row at their preferred sizes, and starts a new row where the width runs out.
class FlowLayout : public QLayout {
public:
    FlowLayout(int across, int down);
    ~FlowLayout() override;

    void addItem(QLayoutItem* item) override { m_items.append(item); }
    [[nodiscard]] int count() const override { return int(m_items.size()); }
    [[nodiscard]] QLayoutItem* itemAt(int index) const override { return m_items.value(index); }
    QLayoutItem* takeAt(int index) override { return itemAt(index) != nullptr ? m_items.takeAt(index) : nullptr; }

    [[nodiscard]] bool hasHeightForWidth() const override { return true; }
    [[nodiscard]] int heightForWidth(int width) const override { return arrange({0, 0, width, 0}, false); }
    [[nodiscard]] QSize minimumSize() const override;
    [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }
    [[nodiscard]] Qt::Orientations expandingDirections() const override { return Qt::Horizontal; }
    void setGeometry(const QRect& bounds) override;

private:
    /// Returns the height that the rows take.
    int arrange(const QRect& bounds, bool move) const;

    QList<QLayoutItem*> m_items;
    int m_across;
    int m_down;
};

} // namespace hebb
