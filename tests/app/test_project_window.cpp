#include "core/io/store/project_file.h"
#include "tests/app/project_fixtures.h"
#include "tests/ui/window/files_by_hand.h"
#include "ui/document/document.h"
#include "ui/widgets/chart_card.h"
#include "ui/window/main_window.h"
#include "ui/window/project_actions.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QJsonArray>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>

using namespace hebb;

namespace {

constexpr int patience = 120'000;

struct Workbench {
    Document document;
    MainWindow window{document};

    Workbench() {
        window.show();
        document.setSlowness(0);
    }

    template <class Widget>
    [[nodiscard]] Widget* visible(const QString& name = {}) {
        for (Widget* widget : window.findChildren<Widget*>(name))
            if (widget->isVisible())
                return widget;
        return nullptr;
    }
    void trigger(const QString& text) {
        for (QAction* action : window.findChildren<QAction*>())
            if (action->text().remove('&').startsWith(text))
                return action->trigger();
        QFAIL(qPrintable(text));
    }
    void press(const QString& name) {
        QTRY_VERIFY_WITH_TIMEOUT(visible<QPushButton>(name), patience);
        QTest::mouseClick(visible<QPushButton>(name), Qt::LeftButton);
    }
    void chooseFile(const QString& path) {
        QTRY_VERIFY(visible<QFileDialog>());
        typePath(*visible<QFileDialog>(), path);
    }
    void waitForRuns(size_t count) { QTRY_COMPARE_WITH_TIMEOUT(document.runs().size(), count, patience); }
    void runOn(const QString& source) {
        document.editSettings(smallSettings({}), "Small");
        document.openData(source.toStdString());
        document.startRun({true, true, true});
        waitForRuns(1);
    }
    void saveAs(const QString& path) {
        trigger("Save Project As");
        chooseFile(path);
        QTRY_VERIFY_WITH_TIMEOUT(!window.isWindowModified(), patience);
    }
    void drop(const QString& path) { dropFile(window, path); }
    [[nodiscard]] QString problem() { return window.findChild<QLabel*>("problem")->text(); }
};

} // namespace

class TestProjectWindow : public QObject {
    Q_OBJECT
private:
    [[nodiscard]] QString path(const QString& name) const { return m_folder.filePath(name); }

    QTemporaryDir m_folder;

private slots:
    void initTestCase() { QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, m_folder.path()); }
    void cleanup() { JobRunner::waitForAll(); }

    void anUntouchedWindowAsksNothing() {
        Workbench bench;
        bench.document.openData("sample:iris");
        QTRY_VERIFY_WITH_TIMEOUT(bench.document.data(), patience);
        bench.document.editOption("nodes", "7");
        QVERIFY(bench.window.isWindowModified());
        bench.trigger("Undo");
        QVERIFY(!bench.window.isWindowModified());
        QVERIFY(bench.window.close());
    }

    void savedWorkReopensAndRunsHeadless() {
        Workbench bench;
        bench.runOn("sample:wine");
        bench.document.pruneShownTo(5);
        bench.waitForRuns(2);
        bench.document.editChart(2, "sweep", {.title = "Mine"});
        bench.saveAs(path("wine"));
        QVERIFY(bench.window.windowTitle().startsWith("wine"));

        const QJsonObject again = runProgram({"run", path("wine.hbproj"), "--json"}).json();
        QVERIFY(again["matches"].toBool());
        const RunResult& second = bench.document.runs()[1]->result;
        QCOMPARE(again["runs"][1]["accuracy"], spreadOf(second.fitted->scores).mean);
        QCOMPARE(again["runs"][1]["pruned"]["accuracy"], spreadOf(second.pruned->scores).mean);

        Workbench other;
        other.drop(path("wine.hbproj"));
        other.waitForRuns(2);
        QCOMPARE(other.document.runner().state(), JobRunner::State::Idle);
        ChartView& sweep = other.window.findChild<ChartCard*>("sweepCard")->view();
        QVERIFY(!sweep.spec().panels.empty() && sweep.edits().title == "Mine");
        QTRY_VERIFY_WITH_TIMEOUT(other.document.shown()->data, patience);
        QVERIFY(!other.window.isWindowModified());
        other.trigger("Copy as command");
        QVERIFY(QApplication::clipboard()->text().endsWith("--folds 3 --keep 5"));
        other.document.pruneShownTo(4);
        other.waitForRuns(3);
        QCOMPARE(other.document.shown()->number, 3);

        other.trigger("New Project");
        other.press("discard");
        other.waitForRuns(0);
        QVERIFY(!other.window.isWindowModified() && sweep.edits() == ChartEdits());
    }

    void aConvolutionReopensWithItsFeatureMaps() {
        const auto maps = [](Workbench& bench) {
            QTest::mouseClick(bench.window.findChild<QAbstractButton*>("featureMaps"), Qt::LeftButton);
            const ChartView& view = bench.window.findChild<ChartCard*>("featureMapsCard")->view();
            return QTest::qWaitFor([&view] { return !view.spec().panels.empty(); }, patience)
                       ? std::get<Tiles>(view.spec().panels.at(2).content).pixels
                       : std::vector<float>();
        };
        Workbench bench;
        bench.document.editSettings(smallSettings({}, {{"method", "conv"}, {"nodes", "40"}}), "Small");
        bench.document.openData("sample:digits");
        bench.document.startRun({true, true, true});
        bench.waitForRuns(1);
        bench.saveAs(path("conv"));
        QVERIFY(runProgram({"run", path("conv.hbproj"), "--json"}).json()["matches"].toBool());

        Workbench other;
        other.drop(path("conv.hbproj"));
        QTRY_VERIFY_WITH_TIMEOUT(other.visible<QAbstractButton>("featureMaps"), patience);
        const std::vector<float> before = maps(bench);
        QVERIFY(!before.empty() && maps(other) == before);
        other.document.pruneShownTo(5);
        other.waitForRuns(2);
        QCOMPARE(other.document.shown()->result.pruned->model()->nodes(), 5);
    }

    void closingAsksAndAFailedSaveKeepsTheWindow() {
        Workbench bench;
        bench.runOn("sample:iris");
        QVERIFY(!bench.window.close());
        bench.press("cancel");
        QVERIFY(QDir(path("")).mkdir("gone"));
        bench.saveAs(path("gone/p.hbproj"));
        QVERIFY(QDir().rename(path("gone"), path("away")));
        bench.document.editOption("seed", "9");
        bench.window.close();
        bench.press("save");
        QTRY_VERIFY_WITH_TIMEOUT(bench.problem().startsWith("Cannot write"), patience);
        QVERIFY(bench.window.isVisible() && bench.window.isWindowModified());

        QVERIFY(QDir().rename(path("away"), path("gone")));
        bench.window.close();
        bench.press("save");
        QTRY_VERIFY_WITH_TIMEOUT(!bench.window.isVisible(), patience);
        QCOMPARE(loadProject(path("gone/p.hbproj").toStdString()).settings.model.seed, 9);
    }

    void missingDataIsNamedAndRelocated() {
        writeBytes(path("table.csv"), awkwardTable(1));
        Workbench bench;
        bench.runOn(path("table.csv"));
        bench.saveAs(path("table.hbproj"));
        writeBytes(path("broken.hbproj"), readBytes(path("table.hbproj")).left(5000));
        bench.drop(path("broken.hbproj"));
        QTRY_VERIFY_WITH_TIMEOUT(bench.problem().contains("damaged"), patience);
        QCOMPARE(bench.document.runs().size(), 1U);

        QVERIFY(QFile::rename(path("table.csv"), path("renamed.csv")));
        bench.trigger("Open Project");
        bench.chooseFile(path("table.hbproj"));
        bench.press("locateFile");
        QVERIFY(bench.problem().contains("table.csv is missing") && !bench.document.shown()->data);
        bench.chooseFile(path("renamed.csv"));
        QTRY_VERIFY_WITH_TIMEOUT(bench.document.shown()->data, patience);
        QVERIFY(bench.problem().isEmpty() && bench.window.isWindowModified());
    }

    void workIsRecoveredAfterACrash() {
        const QDir recovery(path("recovery"));
        const auto copies = [&recovery] { return QDir(recovery.path()).entryList({"*.hbproj"}); };
        {
            Workbench bench;
            bench.window.projects().startAutosave(recovery.path(), true);
            bench.runOn("sample:iris");
            QTRY_VERIFY_WITH_TIMEOUT(copies().size() == 1 &&
                                         !loadProject(recovery.filePath(copies()[0]).toStdString()).runs.empty(),
                                     patience);
            Workbench beside;
            beside.window.projects().startAutosave(recovery.path(), true);
            QVERIFY(!beside.visible<QMessageBox>());
            QVERIFY(QFile::copy(recovery.filePath(copies()[0]), recovery.filePath("crashed.hbproj")));
        }
        QCOMPARE(copies(), {"crashed.hbproj"});
        Workbench bench;
        bench.window.projects().startAutosave(recovery.path(), true);
        bench.press("recover");
        bench.waitForRuns(1);
        QVERIFY(bench.window.isWindowModified() && copies().size() == 1);
        bench.saveAs(path("recovered.hbproj"));
        QVERIFY(copies().isEmpty());
    }

    void theDialogKeepsNotesAndWritesTheReport() {
        Workbench bench;
        bench.runOn("sample:iris");
        bench.trigger("Notes and Report");
        QTest::keyClicks(bench.visible<QPlainTextEdit>("notes"), "a < b");
        auto* figures = bench.visible<QListWidget>("reportFigures");
        QTRY_VERIFY_WITH_TIMEOUT(figures->count() > 3, patience);
        figures->setCurrentRow(0);
        QTest::keyClick(figures, Qt::Key_Space);
        QVERIFY(bench.document.reportText() == (ReportText{"", "a < b", {"filters"}}));
        bench.press("saveHtml");
        bench.chooseFile(path("report"));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(path("report.html")), patience);
        QVERIFY(readBytes(path("report.html")).contains("a &lt; b"));
        QCOMPARE(readBytes(path("report.html")).count("<figure>"), figures->count() - 1);
    }
};

QTEST_MAIN(TestProjectWindow)
#include "test_project_window.moc"
