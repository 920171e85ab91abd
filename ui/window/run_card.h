#pragma once

#include <QStyledItemDelegate>

namespace hebb {

/// Draws a run as a card: its colour, title, a second line, its score and its star.
class RunCardDelegate : public QStyledItemDelegate {
    Q_OBJECT
public:
    /// The title is the item's text.
    enum Role { NumberRole = Qt::UserRole, SubtitleRole, ScoreRole, ColourRole, StarredRole };

    using QStyledItemDelegate::QStyledItemDelegate;

    /// Where the star is in an item's rectangle.
    [[nodiscard]] static QRect starIn(const QRect& item);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                              const QModelIndex& index) const override;
    void setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const override;

signals:
    void renamed(int run, const QString& name) const;
    void starred(int run, bool on);

protected:
    bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                     const QModelIndex& index) override;
};

} // namespace hebb
