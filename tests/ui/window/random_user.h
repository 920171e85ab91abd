#pragma once

#include "tests/ui/window/files_by_hand.h"
#include "ui/widgets/chart_view.h"

#include <QAbstractItemView>
#include <QAbstractSpinBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QMenu>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPointer>
#include <QPushButton>
#include <QTabBar>

#include <random>

namespace hebb {

/// Works any control, menu or dialog with real events and no plan. It reads and writes in the current folder only.
class RandomUser {
public:
    explicit RandomUser(unsigned seed) : m_random(seed) {}

    int below(qsizetype count) { return int(m_random() % std::max<qsizetype>(1, count)); }
    bool chance(int percent) { return below(100) < percent; }
    template <class Item>
    Item anyOf(const QList<Item>& items) {
        return items.isEmpty() ? Item() : items[below(items.size())];
    }
    QString anyFile(const QStringList& patterns = {"*"}) {
        return QDir().absoluteFilePath(anyOf(QDir().entryList(patterns, QDir::Files)));
    }

    /// The press may open a menu, in whose event loop the widget comes to its end.
    static void click(const QPointer<QWidget>& widget, QPoint at, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mousePress(widget, Qt::LeftButton, modifiers, at);
        if (widget)
            QTest::mouseRelease(widget, Qt::LeftButton, modifiers, at);
    }

    static void type(QWidget* field, const QString& text) {
        field->setFocus();
        QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(field, Qt::Key_Delete);
        QTest::keyClicks(field, text);
        QTest::keyClick(field, Qt::Key_Tab);
    }

    /// These return what was done, in words.
    QString answerPopup(QWidget* popup) {
        if (!popup->isEnabled()) { // A run has disabled its owner. Any click closes it.
            popup->close();
            return "disabled popup";
        }
        if (auto* menu = qobject_cast<QMenu*>(popup)) {
            QAction* action = anyOf(menu->actions());
            const bool takes = action != nullptr && action->isEnabled() && !action->isSeparator();
            const QString text = takes ? action->text() : "escape";
            if (takes)
                menu->setActiveAction(action);
            QTest::keyClick(QApplication::activePopupWidget(), takes ? Qt::Key_Return : Qt::Key_Escape);
            return "menu: " + text;
        }
        QWidget* list = popup->findChild<QAbstractItemView*>();
        const Qt::Key direction = chance(60) ? Qt::Key_Down : Qt::Key_Up;
        for (int moves = below(8); list != nullptr && moves > 0; --moves)
            QTest::keyClick(list, direction);
        QTest::keyClick(list != nullptr ? list : popup, chance(90) ? Qt::Key_Return : Qt::Key_Escape);
        popup->hide();
        return "list";
    }

    QString answerDialog(QDialog* dialog) {
        if (auto* box = qobject_cast<QMessageBox*>(dialog)) {
            QAbstractButton* button = anyOf(box->buttons());
            const QString done = box->text().left(60) + ": " + button->text();
            click(button, button->rect().center());
            return done;
        }
        auto* files = qobject_cast<QFileDialog*>(dialog);
        if (chance(files != nullptr ? 15 : 10)) {
            QTest::keyClick(dialog, Qt::Key_Escape);
            return "leave " + dialog->windowTitle();
        }
        if (files != nullptr)
            return answerFileDialog(*files);
        const auto* box = dialog->findChild<QDialogButtonBox*>();
        QAbstractButton* button = box != nullptr && chance(35) ? anyOf(box->buttons()) : nullptr;
        if (button == nullptr || !button->isEnabled() || box->buttonRole(button) == QDialogButtonBox::RejectRole)
            return work(dialog);
        const QString done = dialog->windowTitle() + ": " + button->text();
        click(button, button->rect().center());
        return done;
    }

    /// One of the controls on show in this part of a window.
    QString work(QWidget* part) {
        QWidgetList controls;
        for (QWidget* widget : part->findChildren<QWidget*>())
            if (widget->isVisible() && widget->isEnabled() && widget->window() == part->window() &&
                (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr &&
                !widget->size().isEmpty())
                controls.append(widget);
        QWidget* control = anyOf(controls);
        if (control == nullptr)
            return "nothing";
        const QString name = QString(control->metaObject()->className()) + ' ' + control->objectName();
        workControl(control);
        return name;
    }

private:
    QPoint anyPoint(const QWidget* widget) { return {below(widget->width()), below(widget->height())}; }

    QString answerFileDialog(QFileDialog& dialog) {
        const QString filter = anyOf(dialog.nameFilters());
        const QString suffix = filter.section("*.", -1).chopped(1);
        QString path =
            anyFile(filter.contains("*.hb") && chance(90) ? QStringList("*." + suffix) : QStringList("*.csv"));
        if (dialog.fileMode() == QFileDialog::Directory)
            path = QDir().absoluteFilePath(chance(50) ? "images" : "results");
        else if (dialog.acceptMode() == QFileDialog::AcceptSave)
            path = QDir().absoluteFilePath(QString("written-%1.%2").arg(below(8)).arg(suffix));
        const QString done = dialog.windowTitle() + ": " + QFileInfo(path).fileName();
        typePath(dialog, path);
        return done;
    }

    void workControl(QWidget* control) {
        static const QStringList texts{"",  "",   "1",   "2",    "3",   "7",       "12",   "30",
                                       "0", "-1", "0.5", "1e-9", "4,9", "psl,ipl", "<b>x", "none"};
        if (auto* chart = qobject_cast<ChartView*>(control))
            workChart(chart);
        else if (auto* tabs = qobject_cast<QTabBar*>(control))
            click(tabs, tabs->tabRect(below(tabs->count())).center());
        else if (qobject_cast<QAbstractButton*>(control) != nullptr || qobject_cast<QComboBox*>(control) != nullptr)
            click(control, control->rect().center());
        else if (qobject_cast<QLineEdit*>(control) != nullptr || qobject_cast<QPlainTextEdit*>(control) != nullptr ||
                 (qobject_cast<QAbstractSpinBox*>(control) != nullptr && chance(50)))
            type(control, anyOf(texts));
        else if (auto* view = qobject_cast<QAbstractItemView*>(control); view != nullptr && chance(80))
            workItems(view);
        else
            QTest::keyClick(control, anyOf<Qt::Key>({Qt::Key_Up, Qt::Key_Down, Qt::Key_Home, Qt::Key_End}));
    }

    void workItems(QAbstractItemView* view) {
        if (chance(25))
            return openContextMenu(view->viewport());
        const QModelIndex item = view->model()->index(below(view->model()->rowCount()), 0);
        view->scrollTo(item);
        click(view->viewport(), view->visualRect(item).topLeft() + QPoint(8, 8),
              chance(30) ? Qt::ControlModifier : Qt::NoModifier);
    }

    void workChart(ChartView* chart) {
        const QPoint at = anyPoint(chart);
        const int gesture = below(10);
        if (gesture < 3) {
            click(chart, at);
        } else if (gesture < 5) {
            const auto button =
                anyOf<Qt::MouseButton>({Qt::LeftButton, Qt::LeftButton, Qt::MiddleButton, Qt::RightButton});
            QTest::mousePress(chart, button, chance(25) ? Qt::ShiftModifier : Qt::NoModifier, at);
            QTest::mouseMove(chart, anyPoint(chart));
            QTest::mouseRelease(chart, button, {}, anyPoint(chart));
        } else if (gesture < 6) {
            QWheelEvent wheel(at, chart->mapToGlobal(at), {}, {0, below(2400) - 1200}, Qt::NoButton, {},
                              Qt::NoScrollPhase, false);
            QApplication::sendEvent(chart, &wheel);
        } else if (gesture < 8) {
            openContextMenu(chart);
        } else {
            chart->setFocus();
            for (int keys = 1 + below(5); keys > 0; --keys)
                QTest::keyClick(chart, anyOf<Qt::Key>({Qt::Key_Right, Qt::Key_Down, Qt::Key_End, Qt::Key_Plus,
                                                       Qt::Key_0, Qt::Key_Up}));
            if (chance(50))
                QTest::keyClick(chart, Qt::Key_Return);
        }
    }

    void openContextMenu(QWidget* widget) {
        const QPoint at = anyPoint(widget);
        QContextMenuEvent event(QContextMenuEvent::Mouse, at, widget->mapToGlobal(at));
        QApplication::sendEvent(widget, &event);
    }

    std::mt19937 m_random;
};

} // namespace hebb
