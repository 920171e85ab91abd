#include "ui/theme/flat_style.h"

#include "ui/theme/icons.h"
#include "ui/theme/parts.h"

#include <QAbstractScrollArea>
#include <QAbstractSpinBox>
#include <QComboBox>
#include <QPainter>
#include <QStyleOption>

namespace hebb {
namespace {

bool has(const QStyleOption& option, QStyle::StateFlag flag) {
    return option.state.testFlag(flag);
}

bool hovered(const QStyleOption& option) {
    return has(option, QStyle::State_Enabled) && has(option, QStyle::State_MouseOver);
}

/// A click gives a button the focus too, but only the keyboard needs it shown.
bool focusedByKey(const QStyleOption& option) {
    return has(option, QStyle::State_HasFocus) && has(option, QStyle::State_KeyboardFocusChange);
}

QColor ifEnabled(const QStyleOption& option, const QColor& colour) {
    return has(option, QStyle::State_Enabled) ? colour : colours().disabled;
}

QRectF squareIn(const QRectF& bounds, double side) {
    return {bounds.center() - QPointF(side, side) / 2, QSizeF(side, side)};
}

void drawButton(const QStyleOption& option, QPainter& painter, ButtonRole role) {
    const Colours& theme = colours();
    const bool down = has(option, QStyle::State_Sunken) || (has(option, QStyle::State_On) && role != ButtonRole::Link);
    QColor fill = down ? theme.selection : hovered(option) ? theme.window : theme.card;
    QColor border = down ? theme.accent : has(option, QStyle::State_Enabled) ? theme.outline : theme.border;
    if (role == ButtonRole::Primary && has(option, QStyle::State_Enabled))
        fill = border = theme.accent.darker(down ? 125 : hovered(option) ? 110 : 100);
    else if (role == ButtonRole::Quiet || role == ButtonRole::Link)
        fill = border = down || hovered(option) ? theme.selection : QColor(Qt::transparent);
    drawPanel(painter, option.rect, fill, focusedByKey(option) ? theme.accent : border, controlRadius);
    if (focusedByKey(option))
        drawPanel(painter, option.rect.adjusted(1, 1, -1, -1), Qt::transparent,
                  role == ButtonRole::Primary ? theme.onAccent : theme.accent, controlRadius - 1);
}

QColor buttonInk(const QStyleOption& option, ButtonRole role) {
    const Colours& theme = colours();
    return ifEnabled(option, role == ButtonRole::Primary                     ? theme.onAccent
                             : role == ButtonRole::Link                      ? theme.accent
                             : role == ButtonRole::Quiet && !hovered(option) ? theme.muted
                                                                             : theme.text);
}

void drawField(const QStyleOption& option, QPainter& painter) {
    const Colours& theme = colours();
    const bool enabled = has(option, QStyle::State_Enabled);
    drawPanel(painter, option.rect, enabled ? theme.card : theme.window,
              has(option, QStyle::State_HasFocus) ? theme.accent
              : hovered(option)                   ? theme.disabled
              : enabled                           ? theme.outline
                                                  : theme.border,
              controlRadius);
}

void drawCheckBox(const QStyleOption& option, QPainter& painter) {
    const Colours& theme = colours();
    const QRectF box = squareIn(option.rect, std::min(option.rect.width(), option.rect.height()));
    const bool on = has(option, QStyle::State_On);
    const QColor accent = ifEnabled(option, theme.accent);
    drawPanel(painter, box, on ? accent : theme.card, on || hovered(option) ? accent : theme.disabled, 4);
    if (on)
        drawIcon(painter, Icon::Check, box, theme.onAccent);
}

void drawRadioButton(const QStyleOption& option, QPainter& painter) {
    const Colours& theme = colours();
    const double side = std::min(option.rect.width(), option.rect.height());
    const bool on = has(option, QStyle::State_On);
    const QColor ring = ifEnabled(option, on || hovered(option) ? theme.accent : theme.muted);
    drawPanel(painter, squareIn(option.rect, side), theme.card, ring, side / 2);
    if (on)
        drawPanel(painter, squareIn(option.rect, side - 6), ring, ring, side / 2);
}

void drawBar(QPainter& painter, const QRectF& bar, const QColor& colour) {
    drawPanel(painter, bar, colour, colour, std::min(bar.width(), bar.height()) / 2 - 0.5);
}

void drawProgress(const QStyleOptionProgressBar& option, QPainter& painter) {
    QRectF bar(option.rect.left(), 0, option.rect.width(), std::min(option.rect.height(), 6));
    bar.moveCenter(QRectF(option.rect).center());
    drawBar(painter, bar, colours().border);
    if (option.progress > option.minimum && option.maximum > option.minimum) {
        bar.setWidth(bar.width() * (option.progress - option.minimum) / (option.maximum - option.minimum));
        drawBar(painter, bar, colours().accent);
    }
}

} // namespace

void FlatStyle::drawLabel(QPainter& painter, const QRect& bounds, const QString& text, const QColor& colour) const {
    painter.save();
    painter.setPen(colour);
    painter.drawText(bounds, Qt::AlignCenter | int(m_altHeld ? Qt::TextShowMnemonic : Qt::TextHideMnemonic), text);
    painter.restore();
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    const Colours& theme = colours();
    const auto drawArrow = [&](Icon icon) {
        drawIcon(*painter, icon, squareIn(option->rect, 14), ifEnabled(*option, theme.muted));
    };
    switch (element) {
    case PE_PanelButtonCommand:
    case PE_PanelButtonTool:
        return drawButton(*option, *painter, buttonRoleOf(widget));
    case PE_PanelLineEdit:
        if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
            frame != nullptr && frame->lineWidth > 0)
            return drawField(*option, *painter);
        if (widget != nullptr && (qobject_cast<QAbstractSpinBox*>(widget->parent()) != nullptr ||
                                  qobject_cast<QComboBox*>(widget->parent()) != nullptr))
            return; // Its parent has drawn the field.
        break;
    case PE_Frame:
        if (qobject_cast<const QAbstractScrollArea*>(widget) != nullptr)
            return drawPanel(*painter, option->rect, theme.card, focusedByKey(*option) ? theme.accent : theme.border,
                             5);
        return drawPanel(*painter, option->rect, theme.card, theme.border,
                         widget != nullptr && widget->isWindow() ? 0 : cardRadius);
    case PE_PanelMenu:
        return drawPanel(*painter, option->rect, theme.card, theme.outline, 0);
    case PE_FrameFocusRect:
        if (has(*option, State_KeyboardFocusChange) && (widget == nullptr || !widget->inherits("QPushButton")))
            drawPanel(*painter, option->rect, Qt::transparent, theme.accent, 3);
        return;
    case PE_FrameTabWidget:
    case PE_FrameTabBarBase:
    case PE_FrameDefaultButton:
    case PE_FrameMenu:
    case PE_PanelScrollAreaCorner:
        return;
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck:
        return drawCheckBox(*option, *painter);
    case PE_IndicatorRadioButton:
        return drawRadioButton(*option, *painter);
    case PE_IndicatorArrowUp:
        return drawArrow(Icon::Up);
    case PE_IndicatorArrowDown:
        return drawArrow(Icon::Down);
    case PE_IndicatorArrowLeft:
        return drawArrow(Icon::Left);
    case PE_IndicatorArrowRight:
        return drawArrow(Icon::Right);
    default:
        break;
    }
    QProxyStyle::drawPrimitive(element, option, painter, widget);
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
    const Colours& theme = colours();
    const QRect& bounds = option->rect;
    switch (element) {
    case CE_PushButtonLabel: {
        QStyleOptionButton button = *static_cast<const QStyleOptionButton*>(option);
        button.palette.setColor(QPalette::ButtonText, buttonInk(button, buttonRoleOf(widget)));
        return QProxyStyle::drawControl(element, &button, painter, widget);
    }
    case CE_ComboBoxLabel: {
        QStyleOptionComboBox box = *static_cast<const QStyleOptionComboBox*>(option);
        const int width = subControlRect(CC_ComboBox, &box, SC_ComboBoxEditField, widget).width();
        box.currentText = box.fontMetrics.elidedText(box.currentText, Qt::ElideRight, width - 2);
        return QProxyStyle::drawControl(element, &box, painter, widget);
    }
    case CE_TabBarTab: {
        const bool current = has(*option, State_Selected);
        if (current)
            drawBar(*painter, QRect(bounds.left() + 6, bounds.bottom() - 2, bounds.width() - 12, 3), theme.accent);
        if (focusedByKey(*option))
            drawPanel(*painter, bounds.adjusted(2, 4, -2, -5), Qt::transparent, theme.accent, controlRadius);
        return drawLabel(*painter, bounds, static_cast<const QStyleOptionTab*>(option)->text,
                         ifEnabled(*option, current            ? theme.accent
                                            : hovered(*option) ? theme.text
                                                               : theme.muted));
    }
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(bounds, theme.card);
        return painter->fillRect(has(*option, State_Horizontal) ? QRect(bounds.bottomLeft(), bounds.bottomRight())
                                                                : QRect(bounds.topRight(), bounds.bottomRight()),
                                 theme.border);
    case CE_HeaderLabel: {
        QStyleOptionHeader header = *static_cast<const QStyleOptionHeader*>(option);
        header.palette.setColor(QPalette::ButtonText, theme.muted);
        QStringList lines = header.text.split('\n');
        for (QString& line : lines)
            line = painter->fontMetrics().elidedText(line, Qt::ElideRight, bounds.width());
        header.text = lines.join('\n');
        return QProxyStyle::drawControl(element, &header, painter, widget);
    }
    case CE_MenuBarEmptyArea:
        return painter->fillRect(bounds, theme.card);
    case CE_MenuBarItem:
        painter->fillRect(bounds, has(*option, State_Selected) ? theme.selection : theme.card);
        return drawLabel(*painter, bounds, static_cast<const QStyleOptionMenuItem*>(option)->text, theme.muted);
    case CE_ProgressBar:
        return drawProgress(*static_cast<const QStyleOptionProgressBar*>(option), *painter);
    case CE_Splitter:
        if (hovered(*option))
            drawBar(*painter,
                    has(*option, State_Horizontal) ? QRect(bounds.center() - QPoint(1, 16), QSize(4, 32))
                                                   : QRect(bounds.center() - QPoint(16, 1), QSize(32, 4)),
                    theme.disabled);
        return;
    default:
        return QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const {
    const Colours& theme = colours();
    const auto drawArrow = [&](Icon icon, SubControl part, int side, QPoint shift) {
        drawIcon(
            *painter, icon, squareIn(subControlRect(control, option, part, widget).translated(shift), side),
            ifEnabled(*option, hovered(*option) && option->activeSubControls == part ? theme.accent : theme.muted));
    };
    switch (control) {
    case CC_ComboBox:
        drawField(*option, *painter);
        return drawArrow(Icon::Down, SC_ComboBoxArrow, 14, {-3, 0});
    case CC_SpinBox:
        drawField(*option, *painter);
        if (static_cast<const QStyleOptionSpinBox*>(option)->buttonSymbols != QAbstractSpinBox::NoButtons) {
            drawArrow(Icon::Up, SC_SpinBoxUp, 12, {-3, 2});
            drawArrow(Icon::Down, SC_SpinBoxDown, 12, {-3, -2});
        }
        return;
    case CC_ScrollBar: {
        const auto* bar = static_cast<const QStyleOptionSlider*>(option);
        if (bar->maximum > bar->minimum)
            drawBar(*painter, subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2),
                    hovered(*option) ? theme.disabled : theme.outline);
        return;
    }
    case CC_Slider:
        return drawSlider(*option, *painter, widget);
    case CC_ToolButton:
        return drawToolButton(*option, *painter, widget);
    default:
        return QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

void FlatStyle::drawSlider(const QStyleOptionComplex& option, QPainter& painter, const QWidget* widget) const {
    const Colours& theme = colours();
    const QRectF handle = squareIn(subControlRect(CC_Slider, &option, SC_SliderHandle, widget), iconSide);
    const QPointF middle = handle.center();
    const bool across = has(option, State_Horizontal);
    QRectF groove = across ? QRectF(option.rect.left() + 2, middle.y() - 2, option.rect.width() - 4, 4)
                           : QRectF(middle.x() - 2, option.rect.top() + 2, 4, option.rect.height() - 4);
    drawBar(painter, groove, theme.border);
    across ? groove.setRight(middle.x()) : groove.setTop(middle.y());
    const QColor accent = has(option, State_Enabled) ? theme.accent : theme.outline;
    drawBar(painter, groove, accent);
    drawBar(painter, handle, accent);
    const double rim = focusedByKey(option) ? 4 : 1.5;
    drawBar(painter, handle.adjusted(rim, rim, -rim, -rim), theme.card);
}

void FlatStyle::drawToolButton(const QStyleOptionComplex& option, QPainter& painter, const QWidget* widget) const {
    const auto& button = static_cast<const QStyleOptionToolButton&>(option);
    const ButtonRole role = buttonRoleOf(widget);
    const QColor ink = buttonInk(button, role);
    drawButton(button, painter, role);
    QRect bounds = button.rect;
    if (button.features.testFlag(QStyleOptionToolButton::HasMenu)) {
        bounds.setRight(bounds.right() - iconSide);
        drawIcon(painter, Icon::Down, squareIn(QRect(bounds.right() - 3, bounds.top(), iconSide, bounds.height()), 14),
                 ink);
    }
    const bool arrow = button.arrowType != Qt::NoArrow;
    const bool picture = (arrow || !button.icon.isNull()) && button.toolButtonStyle != Qt::ToolButtonTextOnly;
    const QString text = picture && button.toolButtonStyle == Qt::ToolButtonIconOnly ? QString() : button.text;
    const int textWidth = text.isEmpty() ? 0 : button.fontMetrics.size(Qt::TextShowMnemonic, text).width();
    const int pictureWidth = picture ? button.iconSize.width() + (text.isEmpty() ? 0 : iconGap) : 0;
    const int left =
        bounds.left() + (role == ButtonRole::Link ? 0 : std::max(0, (bounds.width() - pictureWidth - textWidth) / 2));
    const QRect place(left, bounds.top(), button.iconSize.width(), bounds.height());
    if (picture && arrow) // Qt numbers its arrows in the order of our icons, from 1.
        drawIcon(painter, Icon(int(Icon::Up) + button.arrowType - Qt::UpArrow), squareIn(place, 14), ink);
    else if (picture)
        button.icon.paint(&painter, place, Qt::AlignCenter,
                          !has(button, State_Enabled)   ? QIcon::Disabled
                          : role == ButtonRole::Primary ? QIcon::Selected
                          : role == ButtonRole::Link    ? QIcon::Active
                                                        : QIcon::Normal,
                          has(button, State_On) ? QIcon::On : QIcon::Off);
    painter.setFont(button.font);
    drawLabel(painter, {left + pictureWidth, bounds.top(), textWidth + 1, bounds.height()}, text, ink);
}

} // namespace hebb
