#include "tests/app/project_fixtures.h"
#include "tests/ui/window/files_by_hand.h"
#include "ui/document/document.h"
#include "ui/document/row_selection.h"
#include "ui/help/help_window.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/files_menu.h"
#include "ui/lessons/lesson_frame.h"
#include "ui/widgets/chart_card.h"
#include "ui/widgets/table_dialog.h"
#include "ui/window/main_window.h"

#include <QAbstractItemView>
#include <QAbstractSpinBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QMenuBar>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QSettings>
#include <QShortcut>
#include <QSignalSpy>
#include <QSpinBox>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

using namespace hebb;

namespace {

constexpr int patience = 120'000;

template <class... Kinds>
bool isAnyOf(const QObject* object) {
    return ((qobject_cast<const Kinds*>(object) != nullptr) || ...);
}

/// One that a user works, and not a part of another such as a spin box's field.
bool isControl(const QWidget* widget) {
    if (isAnyOf<QScrollBar, QHeaderView>(widget) ||
        isAnyOf<QAbstractSpinBox, QComboBox, QLineEdit, QTabBar, QAbstractItemView>(widget->parent()))
        return false;
    if (isAnyOf<QScrollArea>(widget))
        return widget->focusPolicy() != Qt::NoFocus;
    return isAnyOf<QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QAbstractScrollArea,
                   QTabBar, ChartView>(widget);
}

/// What a screen reader calls it.
QString nameOf(const QWidget* widget) {
    if (!widget->accessibleName().isEmpty())
        return widget->accessibleName();
    for (const QLabel* label : widget->parentWidget()->findChildren<QLabel*>())
        if (label->buddy() == widget)
            return label->text();
    if (const auto* tabs = qobject_cast<const QTabBar*>(widget))
        return tabs->tabText(tabs->currentIndex());
    return isAnyOf<QAbstractButton>(widget) ? widget->property("text").toString() : QString();
}

/// Tabs, lists and the standard buttons of a dialog say it all, and a chart has its description.
bool isExplained(const QWidget* widget) {
    if (isAnyOf<ChartView>(widget))
        return !widget->accessibleDescription().isEmpty();
    if (auto* box = qobject_cast<QDialogButtonBox*>(widget->parent()))
        if (box->standardButton(qobject_cast<QAbstractButton*>(const_cast<QWidget*>(widget))) != 0)
            return true;
    return isAnyOf<QTabBar, QAbstractScrollArea>(widget) || !widget->toolTip().isEmpty() ||
           !widget->parentWidget()->toolTip().isEmpty();
}

QSet<QWidget*> reachedByTab(QWidget* window) {
    window->activateWindow();
    (void)QTest::qWaitForWindowActive(window);
    QSet<QWidget*> reached;
    do {
        QWidget* before = window->focusWidget();
        reached.insert(before);
        for (int links = 0; links < 100 && window->focusWidget() == before; ++links) // A text's links come first.
            QTest::keyClick(before != nullptr ? before : window, Qt::Key_Tab);
    } while (!reached.contains(window->focusWidget()));
    return reached;
}

QStringList faultsOfControls(QWidget* window) {
    const QSet<QWidget*> reached = reachedByTab(window);
    QStringList faults;
    for (QWidget* widget : window->findChildren<QWidget*>()) {
        if (widget->window() != window || !widget->isVisible() || !isControl(widget))
            continue;
        const QString what =
            QString("%1: %2 %3 '%4'")
                .arg(window->windowTitle(), widget->metaObject()->className(), widget->objectName(), nameOf(widget));
        if (nameOf(widget).isEmpty())
            faults << what + " has no name";
        if (!isExplained(widget))
            faults << what + " has no tooltip";
        const auto within = [widget](const QWidget* each) {
            return widget->isAncestorOf(each);
        }; // A table hands it on.
        if (widget->isEnabled() && std::ranges::none_of(reached, within))
            faults << what + " is not reached by Tab";
    }
    return faults;
}

QStringList repeated(const QList<QKeySequence>& keys, const QString& where) {
    QStringList faults;
    for (const QKeySequence& key : keys)
        if (!key.isEmpty() && keys.count(key) > 1)
            faults << key.toString() + " is used twice in " + where;
    return faults;
}

QStringList faultsOfKeys(QWidget* window) {
    QList<QKeySequence> keys;
    QSet<const QAction*> actions;
    for (const QWidget* widget : window->findChildren<QWidget*>() + QWidgetList{window}) {
        const bool shown = widget->window() == window && widget->isVisible();
        for (const QAction* action : shown || isAnyOf<QMenu>(widget) ? widget->actions() : QList<QAction*>()) {
            actions.insert(action);
            if (isAnyOf<QMenuBar>(widget))
                keys << QKeySequence::mnemonic(action->text());
        }
        if (!shown)
            continue;
        for (const QShortcut* shortcut : widget->findChildren<QShortcut*>(Qt::FindDirectChildrenOnly))
            keys << shortcut->keys();
        if (const auto* button = qobject_cast<const QAbstractButton*>(widget))
            keys << button->shortcut();
        if (const auto* label = qobject_cast<const QLabel*>(widget); label != nullptr && label->buddy() != nullptr)
            keys << QKeySequence::mnemonic(label->text());
        if (const auto* tabs = qobject_cast<const QTabBar*>(widget))
            for (int tab = 0; tab < tabs->count(); ++tab)
                keys << QKeySequence::mnemonic(tabs->tabText(tab));
    }
    for (const QAction* action : actions)
        keys << action->shortcuts();
    return repeated(keys, "the window");
}

/// A menu of values, such as samples or series, has no mnemonics at all: first letters go through it.
QStringList faultsOfMenu(const QList<QAction*>& actions, const QString& title) {
    QList<QKeySequence> keys;
    QStringList faults;
    for (const QAction* action : actions) {
        if (action->isSeparator())
            continue;
        keys << QKeySequence::mnemonic(action->text());
        if (keys.last().isEmpty())
            faults << action->text() + " has no mnemonic";
    }
    const bool values = title == "Sa&mples" || std::ranges::all_of(actions, &QAction::isCheckable);
    return values ? QStringList() : faults + repeated(keys, "the menu " + title);
}

struct Workbench {
    Document document;
    MainWindow window{document};
    QStringList faults;

    explicit Workbench(const std::string& source, const OptionValues& options = {}) {
        window.show();
        document.setSlowness(0);
        document.editSettings(smallSettings({}, options), "Small");
        document.openData(source);
        document.startRun({true, true, true});
        QTRY_COMPARE_WITH_TIMEOUT(document.runs().size(), 1U, patience);
    }

    template <class Widget>
    [[nodiscard]] Widget* find(const QString& name = {}) const {
        return window.findChild<Widget*>(name);
    }
    [[nodiscard]] ChartView* chart(const QString& card) const { return &find<ChartCard>(card)->view(); }

    /// Lets the workers end, and what they made be shown.
    static void settle() {
        JobRunner::waitForAll();
        QTest::qWait(80);
    }

    void inspect(QWidget* top) {
        settle();
        // What a worker made may start the job that fills a chart.
        const auto filled = [](const ChartView* chart) { return !chart->isVisible() || isExplained(chart); };
        (void)QTest::qWaitFor([&] { return std::ranges::all_of(top->findChildren<ChartView*>(), filled); }, 10'000);
        faults << faultsOfControls(top) << faultsOfKeys(top);
    }

    void inspectWithTabs(QWidget* part) {
        inspect(part->window());
        for (QTabWidget* tabs : part->findChildren<QTabWidget*>())
            for (int tab = 0; tabs->isVisible() && tab < tabs->count(); ++tab)
                if (tabs->isTabVisible(tab)) {
                    tabs->setCurrentIndex(tab);
                    inspect(part->window());
                }
    }

    void inspectDialog(const std::function<void()>& open) {
        window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        open();
        const QList<QDialog*> dialogs = window.findChildren<QDialog*>();
        const auto shown = std::ranges::find_if(dialogs, &QWidget::isVisible);
        QVERIFY(shown != dialogs.end());
        inspectWithTabs(*shown);
        QTest::keyClick(*shown, Qt::Key_Escape);
        QVERIFY(!(*shown)->isVisible());
    }

    void inspectMenus() {
        for (const QMenu* menu : window.findChildren<QMenu*>())
            faults << faultsOfMenu(menu->actions(), menu->title());
    }

    [[nodiscard]] QString report() {
        faults.removeDuplicates();
        return faults.join('\n');
    }
};

} // namespace

class TestKeyboardAccess : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() { QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, m_folder.path()); }
    void cleanup() { JobRunner::waitForAll(); }

    void everyPage_data() {
        QTest::addColumn<QString>("source");
        QTest::newRow("images") << "sample:digits";
        QTest::newRow("regression") << "sample:auto-mpg";
    }

    void everyPage() {
        QFETCH(QString, source);
        Workbench bench(source.toStdString());
        bench.find<QToolButton>("moreOptions")->setChecked(true);
        emit bench.document.problem("So that the banner shows.");
        auto* pages = bench.find<QTabWidget>("pages");
        for (int page = 0; page < pages->count() - 1; ++page) {
            pages->setCurrentIndex(page);
            bench.inspectWithTabs(pages->currentWidget());
        }
        QVERIFY2(bench.faults.isEmpty(), qPrintable(bench.report()));
    }

    void everyLesson() {
        Workbench bench("sample:iris");
        for (const LessonKind& kind : lessonKinds()) {
            bench.window.showLesson(QString::fromStdString(kind.name));
            bench.find<LessonFrame>()->player().setPlaying(false);
            bench.find<QToolButton>("moreKnobs")->setChecked(true);
            bench.inspect(&bench.window);
            emit bench.find<QMenu>("lessonFiles")->aboutToShow();
            bench.inspectMenus();
        }
        QVERIFY2(bench.faults.isEmpty(), qPrintable(bench.report()));
    }

    void theLessonEditor() {
        Workbench bench("sample:iris");
        bench.window.showLesson("hebb");
        bench.find<FilesMenu>()->run("newLesson");
        for (QAction* type : bench.find<QPushButton>("addQuestion")->menu()->actions()) {
            type->trigger();
            for (int tab = 0; tab < 4; ++tab) {
                bench.find<QTabWidget>("lessonForms")->setCurrentIndex(tab);
                bench.inspect(&bench.window);
            }
        }
        QVERIFY2(bench.faults.isEmpty(), qPrintable(bench.report()));
    }

    void everyDialog() {
        Workbench bench("sample:digits", {{"method", "conv"}});
        for (const char* keys : {"Ctrl+E", "Ctrl+P"})
            bench.inspectDialog([&] { QTest::keySequence(&bench.window, QKeySequence(keys)); });
        for (const char* button : {"reading", "editLayers", "featureMaps", "studies", "dataSets"})
            bench.inspectDialog([&] { QTest::keyClick(bench.find<QAbstractButton>(button), Qt::Key_Space); });
        bench.inspectDialog([&] { bench.chart("sweepCard")->openExportDialog(); });
        bench.inspectDialog([&] { openTableExport(&bench.window, {.id = "table", .header = {"A", "B"}}); });
        bench.inspectDialog([&] { bench.find<QAction>("composeFigure")->trigger(); });
        bench.inspectDialog([&] {
            QTest::keyClick(bench.chart("filtersCard"), Qt::Key_Right);
            QTest::keyClick(bench.chart("filtersCard"), Qt::Key_Return);
        });
        writeBytes(m_folder.filePath("table.csv"), awkwardTable(1));
        bench.inspectDialog([&] { dropFile(bench.window, m_folder.filePath("table.csv")); });
        QVERIFY2(bench.faults.isEmpty(), qPrintable(bench.report()));
    }

    void theManual() {
        Workbench bench("sample:iris");
        HelpWindow help;
        help.showPage("docs/window.md");
        bench.inspect(&help);
        QVERIFY2(bench.faults.isEmpty(), qPrintable(bench.report()));
    }

    void everyMenu() {
        Workbench bench("sample:iris");
        bench.find<QTabWidget>("pages")->setCurrentIndex(2);
        for (QWidget* owner : {static_cast<QWidget*>(bench.chart("sweepCard")),
                               bench.find<QAbstractItemView>("comparison")->viewport()}) {
            QContextMenuEvent menuKey(QContextMenuEvent::Keyboard, owner->rect().center(),
                                      owner->mapToGlobal(QPoint()));
            QApplication::sendEvent(owner, &menuKey);
            QVERIFY(QApplication::activePopupWidget());
            bench.inspectMenus();
            QApplication::activePopupWidget()->close();
        }
        bench.faults << faultsOfMenu(bench.window.menuBar()->actions(), "bar")
                     << faultsOfMenu(bench.find<QWidget>("history")->actions(), "history");
        QVERIFY2(bench.faults.isEmpty(), qPrintable(bench.report()));
    }

    void chartsAreReadAndClickedByKeys() {
        Workbench bench("sample:digits");
        ChartView* pruning = bench.chart("pruningCard");
        const QString overview = pruning->accessibleDescription();
        QVERIFY2(overview.contains(" against "), qPrintable(overview));
        QTest::keyClick(pruning, Qt::Key_Home);
        const QString first = pruning->accessibleDescription();
        QCOMPARE(first, pruning->hoverText().join(", "));
        for (int node = 0; node < 4; ++node)
            QTest::keyClick(pruning, Qt::Key_Right);
        QVERIFY(pruning->accessibleDescription() != first);
        const int nodes = pruning->hoverText().at(1).section(": ", 1).toInt();
        QTest::keyClick(pruning, Qt::Key_Return);
        QTest::keyClick(pruning, Qt::Key_Escape);
        QCOMPARE(pruning->accessibleDescription().section('.', 0, 1), overview.section('.', 0, 1));
        QTRY_COMPARE_WITH_TIMEOUT(bench.document.runs().size(), 2U, patience);
        QCOMPARE(bench.document.shown()->result.pruned->model()->nodes(), nodes);

        bench.find<QTabWidget>("pages")->setCurrentIndex(3);
        ChartView* confusion = bench.chart("mainCard");
        QTRY_VERIFY_WITH_TIMEOUT(confusion->isVisible(), patience);
        QSignalSpy cells(confusion, &ChartView::cellClicked);
        for (const Qt::Key key : {Qt::Key_Home, Qt::Key_Down, Qt::Key_End, Qt::Key_Return})
            QTest::keyClick(confusion, key);
        QCOMPARE(cells.value(0), (QVariantList{0, 1, 9}));

        bench.find<QTabWidget>("pages")->setCurrentIndex(0);
        bench.find<QTabBar>("dataTabs")->setCurrentIndex(3);
        auto* scatter = bench.find<ChartView>("scatter");
        QTRY_VERIFY_WITH_TIMEOUT(!scatter->spec().panels.empty(), patience);
        const auto selected = [&] {
            QSignalSpy changes(&bench.document.rowSelection(), &RowSelection::changed);
            QTest::keyClick(scatter, Qt::Key_A, Qt::ControlModifier);
            changes.wait(patience);
            return bench.find<QWidget>("dataPage")
                ->findChild<QLabel*>("sampleCount")
                ->text()
                .section(' ', 0, 0)
                .toInt();
        };
        const int all = selected();
        QTest::keyClicks(scatter, "++++");
        QVERIFY(selected() > 0 && selected() < all);
    }

private:
    QTemporaryDir m_folder;
};

QTEST_MAIN(TestKeyboardAccess)
#include "test_keyboard_access.moc"
