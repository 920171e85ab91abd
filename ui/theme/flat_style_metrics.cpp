#include "ui/theme/flat_style.h"
#include "ui/theme/icons.h"
#include "ui/theme/parts.h"

#include <QAbstractScrollArea>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>
#include <QStyleOption>
#include <QTabBar>

namespace hebb {

FlatStyle::FlatStyle() : QProxyStyle("Fusion") {
    qApp->installEventFilter(this);
}

bool FlatStyle::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    const bool alt = (type == QEvent::KeyPress || type == QEvent::KeyRelease) &&
                     static_cast<QKeyEvent*>(event)->key() == Qt::Key_Alt;
    if ((alt || type == QEvent::WindowDeactivate) &&
        std::exchange(m_altHeld, type == QEvent::KeyPress) != (type == QEvent::KeyPress))
        for (QWidget* window : QApplication::topLevelWidgets())
            window->update();
    return false;
}

void FlatStyle::polish(QWidget* widget) {
    QProxyStyle::polish(widget);
    if (qobject_cast<QScrollBar*>(widget) != nullptr) // It has no groove, so what is behind it shows.
        widget->setAttribute(Qt::WA_OpaquePaintEvent, false);
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
    switch (metric) {
    case PM_DefaultFrameWidth: // Wide enough that square contents stay clear of the round corners.
        return qobject_cast<const QAbstractScrollArea*>(widget) != nullptr             ? 2
               : qobject_cast<const QFrame*>(widget) != nullptr && !widget->isWindow() ? 4
                                                                                       : 1;
    case PM_ScrollBarExtent:
    case PM_SplitterWidth:
        return cardGap;
    case PM_IndicatorWidth:
    case PM_IndicatorHeight:
    case PM_ExclusiveIndicatorWidth:
    case PM_ExclusiveIndicatorHeight:
    case PM_SliderLength:
    case PM_MenuButtonIndicator:
    case PM_ButtonIconSize:
        return iconSide;
    case PM_SliderThickness:
        return iconSide + 2;
    case PM_FocusFrameHMargin: // Views take the margins of their cells from this.
        return widget != nullptr && widget->inherits("QTableView") ? 4 : 2;
    case PM_CheckBoxLabelSpacing:
        return 6;
    case PM_MenuVMargin:
    case PM_MenuHMargin:
        return 4;
    case PM_MenuBarHMargin:
        return cardGap;
    case PM_MenuBarItemSpacing:
    case PM_TabBarBaseOverlap:
    case PM_TabBarTabShiftVertical:
    case PM_ButtonShiftHorizontal:
    case PM_ButtonShiftVertical:
        return 0;
    case PM_LayoutLeftMargin:
    case PM_LayoutTopMargin:
    case PM_LayoutRightMargin:
    case PM_LayoutBottomMargin:
        return widget != nullptr && widget->isWindow() ? 16 : 8;
    case PM_LayoutHorizontalSpacing:
    case PM_LayoutVerticalSpacing:
        return 8;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* data) const {
    switch (hint) {
    case SH_UnderlineShortcut:
        return int(m_altHeld || qobject_cast<const QMenu*>(widget) != nullptr);
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
        return 0;
    case SH_ComboBox_Popup: // As a menu, a list measures every item, and there may be one for each of 100000 columns.
        if (const auto* box = qobject_cast<const QComboBox*>(widget); box != nullptr && box->count() > 50)
            return 0;
        return QProxyStyle::styleHint(hint, option, widget, data);
    case SH_Table_GridLineColor:
        return int(colours().border.rgba());
    default:
        return QProxyStyle::styleHint(hint, option, widget, data);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const {
    const QSize usual = QProxyStyle::sizeFromContents(type, option, contents, widget);
    if (option == nullptr)
        return usual;
    const int text = option->fontMetrics.height();
    const int control = text + 14;
    switch (type) {
    case CT_PushButton:
        return {std::max(usual.width(), contents.width() + 28), control};
    case CT_ToolButton: {
        const ButtonRole role = buttonRoleOf(widget);
        const bool small = role == ButtonRole::Quiet || role == ButtonRole::Link;
        const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
        const bool menu = button != nullptr && button->features.testFlag(QStyleOptionToolButton::HasMenu) &&
                          !button->features.testFlag(QStyleOptionToolButton::MenuButtonPopup);
        return {contents.width() + (small ? 6 : 14) + (menu ? iconSide : 0),
                std::max(contents.height() + 6, small ? text + 8 : control)};
    }
    case CT_ComboBox:
    case CT_SpinBox:
        return {usual.width() + 10, control};
    case CT_LineEdit:
        return {usual.width(), control};
    case CT_TabBarTab:
        return {contents.width(), control + 2};
    case CT_MenuItem:
        return usual + QSize(8, usual.height() >= text ? 4 : 0);
    case CT_MenuBarItem:
        return {contents.width() + 16, text + 6};
    case CT_HeaderSection: { // Fusion keeps a whole square free for the arrow in each sortable column.
        const bool arrow = static_cast<const QStyleOptionHeader*>(option)->sortIndicator != QStyleOptionHeader::None;
        return {usual.width() + (arrow ? 6 - text : 4), std::max(usual.height(), text + 6)};
    }
    case CT_ItemViewItem:
        return {usual.width(), std::max(usual.height(), text + 6)};
    case CT_ProgressBar:
        return {usual.width(), 6};
    default:
        return usual;
    }
}

QRect FlatStyle::subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const {
    const QRect usual = QProxyStyle::subElementRect(element, option, widget);
    const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
    return element == SE_LineEditContents && frame != nullptr && frame->lineWidth > 0 ? usual.adjusted(6, 0, -4, 0)
                                                                                      : usual;
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const {
    const QRect usual = QProxyStyle::subControlRect(control, option, part, widget);
    const bool field = (control == CC_ComboBox && part == SC_ComboBoxEditField) ||
                       (control == CC_SpinBox && part == SC_SpinBoxEditField);
    return field ? usual.adjusted(5, 0, -2, 0) : usual;
}

QIcon FlatStyle::standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const {
    return which == SP_LineEditClearButton ? iconOf(Icon::Close) : QProxyStyle::standardIcon(which, option, widget);
}

} // namespace hebb
