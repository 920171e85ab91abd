#include "core/io/store/project_file.h"
#include "tests/ui/window/workbench.h"
#include "ui/pages/learn/learn_page.h"
#include "ui/results/option_words.h"
#include "ui/theme/theme.h"
#include "ui/window/run_card.h"
#include "ui/window/setup_panel.h"

#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QTabWidget>
#include <QTableWidget>
#include <QTemporaryDir>
#include <QToolButton>

using namespace hebb;

namespace {

/// Chooses an item as a user does, from the open menu.
void choose(QComboBox* menu, const QString& text) {
    menu->showPopup();
    menu->view()->setCurrentIndex(menu->model()->index(menu->findText(text), 0));
    QTest::keyClick(menu->view(), Qt::Key_Return);
}

void trigger(const QWidget& window, const QString& text) {
    for (QAction* action : window.findChildren<QAction*>())
        if (action->text().remove('&') == text)
            action->trigger();
}

QList<int> numbersIn(const QListWidget& list) {
    QList<int> numbers;
    for (int row = 0; row < list.count(); ++row)
        numbers << list.item(row)->data(RunCardDelegate::NumberRole).toInt();
    return numbers;
}

/// As the Web Content Accessibility Guidelines define it.
double contrastOf(const QColor& one, const QColor& other) {
    const auto luminance = [](const QColor& colour) {
        const auto linear = [](double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
        return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF());
    };
    const double ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
    return std::max(ratio, 1 / ratio);
}

} // namespace

class TestSidebar : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() {
        QCoreApplication::setOrganizationName("Tests");
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, m_folder.path());
    }
    void cleanup() { JobRunner::waitForAll(); }

    void everyOptionHasWordsForPeople() {
        for (const OptionInfo& each : settingsOptionTable()) {
            QVERIFY2(each.kind == OptionKind::Flag || each.choiceLabels.size() == each.choices.size(),
                     each.name.c_str());
            QVERIFY2(!withLabels(QString::fromStdString(each.help)).contains("--"), each.name.c_str());
        }
        QCOMPARE(withLabels(QString::fromStdString("Use " + mention("task", "regression"))), "Use “Task: Regression”");
    }

    void onlyTheMethodsOptionsAreShownAndTheyCanBeSearched() {
        Workbench bench("sample:iris");
        const auto shown = [&bench](const char* option) { return bench.find<QWidget>(option)->isVisible(); };
        QVERIFY(shown("solver") && !shown("rank"));
        bench.press("moreOptions");
        QVERIFY(shown("rank") && !shown("patch"));
        choose(bench.find<QComboBox>("method"), "Linear model");
        QVERIFY(!shown("nodes") && !shown("rank") && !shown("keep") && shown("C"));
        QVERIFY(bench.find<QLabel>("methodDescription")->text().startsWith("Ridge regression"));
        choose(bench.find<QComboBox>("method"), "Convolution");
        bench.type("optionSearch", "pixels side");
        QVERIFY(shown("patch") && !shown("C") && shown("method"));
        bench.type("optionSearch", "middle layer");
        QCOMPARE(bench.find<QLabel>("noOptionFound")->text(), "Not for this method: Middle nodes.");
    }

    void aRuleIsTypedInADialog() {
        Workbench bench("sample:iris");
        bench.document.editOption("method", "pslelm");
        bench.press("moreOptions");
        bench.press("rule");
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        auto* text = dialog->findChild<QPlainTextEdit*>();
        QAbstractButton* ok = dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok);
        QTest::keyClicks(text, "dw = eta*y*(x - k*y*w");
        QTest::mouseClick(ok, Qt::LeftButton);
        QVERIFY(dialog->isVisible() && dialog->findChild<QLabel*>("ruleFault")->isVisible());
        QTest::keyClicks(text, ")");
        QTest::mouseClick(ok, Qt::LeftButton);
        QCOMPARE(bench.document.settings().model.rule, "dw = eta*y*(x - k*y*w); eta = 0.02; k = 1");
        QCOMPARE(bench.find<QPushButton>("rule")->text(), "Your own…");
        QVERIFY(!bench.find<QWidget>("solver")->isVisible());
        bench.run();
        QCOMPARE(bench.find<QListWidget>("history")->count(), 1);
    }

    void classesAreWeighedInATable() {
        Workbench bench("sample:iris");
        bench.press("moreOptions");
        auto* menu = bench.find<QComboBox>("class-weights");
        choose(menu, "Every class counts the same");
        QCOMPARE(bench.document.settings().model.classWeights, "balanced");
        for (const bool accept : {false, true}) {
            choose(menu, "A weight for each class…");
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            auto* table = dialog->findChild<QTableWidget*>();
            QTest::keyClick(table, Qt::Key_Down);
            QTest::keyClick(table, Qt::Key_3);
            QTest::keyClick(table->indexWidget(table->currentIndex()), Qt::Key_Return);
            QTRY_COMPARE(table->currentItem()->text(), "3");
            dialog->done(int(accept));
            QCOMPARE(menu->currentData(), accept ? "custom" : "balanced");
        }
        QCOMPARE(bench.document.settings().model.classWeights, "versicolor=3");
    }

    void runsAreNamedStarredSortedAndSaved() {
        Workbench bench("sample:wine");
        choose(bench.find<QComboBox>("method"), "Linear model");
        bench.run();
        choose(bench.find<QComboBox>("method"), "Majority (constant guess)");
        bench.run();
        auto* list = bench.find<QListWidget>("history");
        bench.clickRun(1);
        bench.find<QAction>("renameRun")->trigger();
        QTest::keyClicks(list->findChild<QLineEdit*>(), "<b>A floor\r");
        QTRY_COMPARE(list->item(1)->text(), "<b>A floor");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          RunCardDelegate::starIn(list->visualItemRect(list->item(1))).center());
        QTRY_VERIFY(bench.document.runs().back()->starred);
        for (const auto& [order, first] :
             {std::pair("Newest first", 2), {"Best first", 1}, {"By name", 2}, {"Starred first", 2}}) {
            trigger(bench.window, order);
            QCOMPARE(numbersIn(*list), (QList{first, 3 - first}));
        }

        const std::string path = m_folder.filePath("named.hbproj").toStdString();
        saveProject(bench.document.project(), path);
        bench.document.setProject(loadProject(path));
        QCOMPARE(list->item(0)->text(), "<b>A floor");
        QVERIFY(list->item(0)->data(RunCardDelegate::StarredRole).toBool());
    }

    void theListFollowsTheNewestRun() {
        Workbench bench("sample:iris");
        choose(bench.find<QComboBox>("method"), "Majority (constant guess)");
        for (int run = 0; run < 12; ++run)
            bench.run();
        auto* list = bench.find<QListWidget>("history");
        QVERIFY(list->item(11)->isSelected());
        QTRY_VERIFY(list->viewport()->rect().contains(list->visualItemRect(list->item(11)).center()));
        QVERIFY(list->visualItemRect(list->item(0)).bottom() < 0);
    }

    /// A screen of 1920 by 1080 at scale 2, less a title bar.
    void everyPageFitsASmallScreen() {
        Workbench bench("sample:digits");
        bench.run();
        bench.press("moreOptions");
        bench.window.resize(960, 510);
        for (int page = 0; page < 5; ++page) {
            bench.find<QTabWidget>("pages")->setCurrentIndex(page);
            JobRunner::waitForAll();
            QTest::qWait(100); // For what the page has worked out to be shown.
            QCOMPARE(bench.window.size(), QSize(960, 510));
        }
        const auto* options = bench.window.findChild<SetupPanel*>();
        QCOMPARE_LE(options->widget()->width(), options->viewport()->width());
        bench.find<QTabWidget>("pages")->setCurrentIndex(1);
        const auto* learn = bench.window.findChild<LearnPage*>();
        QTRY_VERIFY(learn->widget()->height() > learn->viewport()->height());
        QCOMPARE_LE(learn->widget()->width(), learn->viewport()->width());
    }

    void theAppearanceChangesAndIsRemembered() {
        for (const auto& [name, dark] : {std::pair("Dark", true), {"Light", false}}) {
            Workbench bench("sample:iris");
            QCOMPARE(colours().dark, !dark);
            trigger(bench.window, name);
            QTRY_COMPARE(bench.view("sweep").palette().base().color().lightness() < 128, dark);
            for (const QColor& ink : {colours().text, colours().muted, colours().accent})
                for (const QColor& ground : {colours().window, colours().card})
                    QCOMPARE_GE(contrastOf(ink, ground), 4.5);
        }
    }

private:
    QTemporaryDir m_folder;
};

QTEST_MAIN(TestSidebar)
#include "test_sidebar.moc"
