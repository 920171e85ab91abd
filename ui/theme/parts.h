#pragma once

#include "ui/theme/theme.h"

#include <QFrame>

class QAbstractButton;
class QLabel;
class QVBoxLayout;

// What pages are built from.
namespace hebb {

/// A rounded panel with a column of contents. Any QFrame of the shape StyledPanel is drawn the same.
class Card : public QFrame {
    Q_OBJECT
public:
    explicit Card(QWidget* content = nullptr);

    [[nodiscard]] QVBoxLayout& column() { return *m_column; }

private:
    QVBoxLayout* m_column;
};

/// Its text is plain, so it may hold what the user wrote.
[[nodiscard]] QLabel* makeLabel(TextRole role, const QString& text = {});
/// The same, wrapped to whatever width there is.
[[nodiscard]] QLabel* makeParagraph(TextRole role, const char* name, const QString& text = {});
void setTextRole(QLabel& label, TextRole role);

/// A user's text as a tooltip, which Qt would otherwise take for markup.
[[nodiscard]] QString plainToolTip(const QString& text);

/// A dialog's default button is Primary, and a tool button that raises itself is Quiet, without being told.
enum class ButtonRole { Plain, Primary, Quiet, Link };
void setButtonRole(QAbstractButton& button, ButtonRole role);
[[nodiscard]] ButtonRole buttonRoleOf(const QWidget* button);

/// Gives a window this size, or what of it the screen has room for.
void resizeWithinScreen(QWidget& window, const QSize& size);

/// A filled rectangle with round corners and a border of one pixel inside its bounds.
void drawPanel(QPainter& painter, const QRectF& bounds, const QColor& fill, const QColor& border, double radius);

} // namespace hebb
