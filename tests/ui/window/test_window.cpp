#include "core/io/model_file.h"
#include "core/io/store/project_file.h"
#include "tests/ui/window/files_by_hand.h"
#include "tests/ui/window/workbench.h"
#include "ui/pages/data/import_dialog.h"
#include "ui/results/report/report.h"
#include "ui/widgets/export_dialog.h"
#include "ui/window/layer_editor.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSettings>
#include <QSignalSpy>
#include <QSlider>
#include <QSpinBox>
#include <QTabWidget>
#include <QTableView>
#include <QTemporaryDir>
#include <QTest>
#include <QToolButton>

using namespace hebb;

class TestWindow : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() {
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, m_folder.path());
    }
    void cleanup() { JobRunner::waitForAll(); }

    void onePressFillsAllFourPlots() {
        Workbench bench("sample:digits");
        QCOMPARE(bench.find<QComboBox>("solver")->currentData(), "sanger");
        QVERIFY(bench.window.minimumSizeHint().width() <= 1280 && bench.window.minimumSizeHint().height() <= 720);
        bench.run();
        QVERIFY(!bench.pixels().empty());
        QCOMPARE_LT(bench.plot("filters", 1).series.back().points.back().y(), 20);
        QCOMPARE(bench.plot("plasticity", 0).series[2].name, "Weber target");
        QCOMPARE(bench.plot("sweep", 0).series.size(), 2U);
        QCOMPARE_GT(bench.plot("sweep", 0).series.front().points.back().y(), 85);
        QCOMPARE(bench.plot("pruning", 0).series.front().points.size(), 40);

        const RunResult& watched = bench.document.shown()->result;
        QCOMPARE(watched.fitted->scores,
                 runStages(*bench.document.data(), watched.settings, {.stages = {.fit = true}}).fitted->scores);
        QCOMPARE(watched.pruned->model()->nodes(), *watched.trajectory->chosen);
    }

    void autoFillsAllFourPlotsAndShowsItsGrowth() {
        Workbench bench("sample:wine");
        bench.document.editOption("method", "auto");
        QVERIFY(!bench.document.settings().model.nodes);
        bench.type("effort", "0.1");
        bench.run();
        QCOMPARE(bench.view("filters").spec().title, "Relevant directions");
        QCOMPARE(bench.view("plasticity").spec().title, "Intrinsic plasticity");
        QCOMPARE(bench.plot("sweep", 0).series.size(), 3);
        QCOMPARE(bench.view("pruning").spec().id, "pruning");
        QTest::keyClick(bench.find<QComboBox>("sizeStage"), Qt::Key_Up);
        QCOMPARE(bench.view("pruning").spec().id, "growth");
    }

    void aConvolutionShowsItsFeatureMaps() {
        Workbench bench("sample:digits");
        QVERIFY(!bench.find<QToolButton>("featureMaps")->isVisible());
        bench.document.editOption("method", "conv");
        bench.run();
        QCOMPARE(bench.pixels().size(), 10U * 3 * 3);
        bench.press("featureMaps");
        const auto title = [&bench] { return bench.view("evidence").spec().title; };
        QTRY_VERIFY_WITH_TIMEOUT(title().startsWith("Predicted"), patience);
        const auto maps = [&bench] {
            return std::get<Tiles>(bench.view("featureMaps").spec().panels.at(2).content).pixels;
        };
        const std::vector<float> before = maps();
        QCOMPARE(before.size(), 10U * 6 * 6);
        QTest::keyClick(bench.find<QSpinBox>("mappedImage"), Qt::Key_Up);
        QTRY_VERIFY_WITH_TIMEOUT(maps() != before, patience);
    }

    void stepAndStopWorkInEveryStage() {
        Workbench bench("sample:iris");
        bench.document.editOption("epochs", "1");
        bench.document.editOption("solver", "batch");
        QSignalSpy shown(&bench.document, &Document::shownChanged);
        const auto stepUntil = [&](const std::function<bool(const RunResult&)>& reached) {
            do {
                bench.press("step");
                QVERIFY(shown.wait(patience));
            } while (!reached(bench.document.shown()->result));
            QCOMPARE(bench.document.runner().state(), JobRunner::State::Paused);
        };
        bench.document.setSlowness(20); // Or the worker could be far ahead by the time the first step holds it.
        stepUntil([](const RunResult& run) { return !run.trace.empty(); });
        bench.document.setSlowness(0);
        stepUntil([](const RunResult& run) { return bool(run.trace.front().responses); });
        const int step = bench.document.shown()->result.trace.front().plasticityStep;
        stepUntil([](const RunResult&) { return true; });
        QCOMPARE(bench.document.shown()->result.trace.front().plasticityStep, step + 1);
        stepUntil([](const RunResult& run) { return bool(run.sweep); });
        stepUntil([](const RunResult& run) { return run.trajectory && run.trajectory->points.size() == 3; });
        bench.press("stop");
        QCOMPARE(bench.document.runner().state(), JobRunner::State::Idle);
        QVERIFY(!bench.document.runs().at(0)->finished);
        QCOMPARE(bench.plot("pruning", 0).series.front().points.size(), 3);

        bench.press("run");
        bench.press("pause");
        QCOMPARE(bench.document.runner().state(), JobRunner::State::Paused);
        bench.press("pause");
        bench.waitUntilIdle();
        QVERIFY(bench.document.runs().at(1)->finished);
    }

    void aClickOnTheTrajectoryTakesThatModel() {
        Workbench bench("sample:auto-mpg");
        bench.run();
        QCOMPARE(bench.plot("sweep", 0).y.title, "RMSE");
        const QPointF point = bench.plot("pruning", 0).series.front().points[40 - 7];
        QTest::mouseClick(&bench.view("pruning"), Qt::LeftButton, {}, bench.view("pruning").pixelOf(0, point));
        bench.waitUntilIdle();
        QCOMPARE(bench.document.runs().size(), 2U);
        QCOMPARE(bench.document.shown()->result.pruned->model()->nodes(), 7);
        QVERIFY(bench.find<QLabel>("scoreCaption")->text().contains("7 nodes"));
    }

    void theHistoryBringsRunsBackAndComparesThem() {
        Workbench bench("sample:iris");
        bench.run();
        bench.type("nodes", "25");
        bench.run();
        QCOMPARE(bench.plot("pruning", 0).series.front().points.size(), 25);
        bench.clickRun(0);
        QCOMPARE(bench.plot("pruning", 0).series.front().points.size(), 40);
        bench.clickRun(1, Qt::ControlModifier);
        QCOMPARE(bench.plot("sweep", 0).series.size(), 4U);
        QVERIFY(bench.find<QLabel>("runDetails")->text().endsWith("differ in\nHidden nodes: 40 / 25"));
        bench.document.undoStack().undo();
        QCOMPARE(bench.find<QLineEdit>("nodes")->text(), "40");
    }

    void aChartEditBelongsToItsRun() {
        Workbench bench("sample:iris");
        bench.run();
        QTest::mouseClick(bench.find<ChartCard>("sweepCard")->findChild<QToolButton*>("export"), Qt::LeftButton);
        auto* dialog = bench.window.findChild<ExportDialog*>();
        bench.type("title", "Mine");
        dialog->reject();
        QCOMPARE(bench.view("sweep").shownSpec().title, "Mine");
        bench.run();
        QVERIFY(bench.view("sweep").shownSpec().title != "Mine");
        bench.clickRun(0);
        QCOMPARE(bench.view("sweep").shownSpec().title, "Mine");

        const std::string path = m_folder.filePath("edited.hbproj").toStdString();
        saveProject(bench.document.project(), path);
        const Report report = buildReport(loadProject(path));
        QCOMPARE(std::ranges::count_if(report.blocks,
                                       [](const auto& block) {
                                           return std::holds_alternative<ChartSpec>(block) &&
                                                  std::get<ChartSpec>(block).title == "Mine";
                                       }),
                 1);
        bench.clickRun(1);
        bench.document.undoStack().undo();
        QVERIFY(bench.document.runs().front()->chartEdits.empty());
    }

    void everyPageShowsTheDataOfTheRunOnShow() {
        Workbench bench("sample:iris");
        const auto open = [&bench](const std::string& source) {
            bench.document.openData(source);
            QTRY_COMPARE_WITH_TIMEOUT(bench.document.settings().source, source, patience);
        };
        bench.run();
        open("sample:wine");
        QVERIFY(bench.view("sweep").spec().panels.empty());
        bench.find<QTabWidget>("pages")->setCurrentIndex(0);
        const QAbstractItemModel* rows =
            bench.find<QWidget>("dataPage")->findChild<QTableView*>("sampleTable")->model();
        QCOMPARE(rows->rowCount(), 178);
        bench.clickRun(0);
        QCOMPARE(rows->rowCount(), 150);
        bench.document.undoStack().undo();
        QCOMPARE(rows->rowCount(), 178);
        QVERIFY(!bench.document.shown());

        bench.type("nodes", "25");
        bench.press("step");
        open("sample:auto-mpg"); // The run goes on, out of sight.
        bench.press("pause");
        bench.waitUntilIdle();
        QVERIFY(!bench.document.shown() && bench.document.runs().at(1)->finished);

        bench.clickRun(0);
        bench.find<QAction>("useSettings")->trigger();
        bench.run();
        QCOMPARE(bench.document.shown()->data, bench.document.runs().front()->data);
        QCOMPARE(bench.document.shown()->result.fitted->scores, bench.document.runs().front()->result.fitted->scores);
    }

    void saveModelSavesTheModelOnShowAndSaysWhich() {
        Workbench bench("sample:iris");
        const auto saved = [&](const QString& which) {
            auto* save = bench.find<QAction>("saveModel");
            const QString path = m_folder.filePath(QString("run%1.hbmodel").arg(bench.document.shownNumber()));
            save->trigger();
            typePath(*qobject_cast<QFileDialog*>(QApplication::activeModalWidget()), path);
            const bool said = QTest::qWaitFor([&] { return bench.find<QLabel>("status")->text().contains(which); });
            return said && save->text().contains(which) ? loadModel(path.toStdString()).nodes() : 0;
        };
        bench.run();
        QCOMPARE(saved("run 1, 40 nodes, not pruned"), 40);
        bench.document.pruneShownTo(7);
        bench.waitUntilIdle();
        QCOMPARE(saved("run 2, pruned to 7 nodes"), 7);
    }

    void badInputIsNamedAndEarlierResultsStay() {
        Workbench bench("sample:iris");
        bench.run();
        const RunPointer first = bench.document.shown();
        auto* problem = bench.find<QLabel>("problem");
        bench.type("rate", "fast");
        QVERIFY(problem->isVisible() && problem->text().startsWith("“Learning rate” takes a number"));
        bench.type("rate", "900");
        bench.run();
        QVERIFY(problem->text().contains("diverged"));
        bench.type("nodes", "1000000000");
        bench.run();
        QVERIFY(problem->text().contains("of memory"));
        bench.document.openData(m_folder.filePath("absent.csv").toStdString());
        QTRY_VERIFY(problem->text().contains("absent.csv"));
        QCOMPARE(bench.document.shown(), first);
        QCOMPARE(bench.document.data(), first->data);
        QCOMPARE(bench.plot("pruning", 0).series.front().points.size(), 40);
    }

    void dataWithoutATargetGetsFiltersAndHistograms() {
        Workbench bench("sample:digits", {.target = {"none"}});
        bench.run();
        QVERIFY(!bench.view("filters").spec().panels.empty() && !bench.view("plasticity").spec().panels.empty());
        QCOMPARE(bench.view("sweep").spec().placeholder, "This data has no target.");
    }

    void aStackIsEditedAndEachLayerCanBeWatched() {
        Workbench bench("sample:digits");
        bench.press("moreOptions");
        bench.press("editLayers");
        auto* editor = bench.window.findChild<LayerEditor*>();
        QTest::mouseClick(editor->findChild<QPushButton*>("addLayer"), Qt::LeftButton);
        QCOMPARE(editor->layers(), "psl,psl");
        editor->accept();
        bench.run();
        auto* layer = bench.find<QComboBox>("layer");
        QCOMPARE(layer->count(), 2);
        QTest::keyClick(layer, Qt::Key_Down);
        QCOMPARE(bench.view("filters").spec().id, "filters-layer-2");
        QCOMPARE(bench.view("plasticity").spec().id, "plasticity-layer-2");
    }

    void aDroppedFileOpensAndEveryPlotExports() {
        QFile file(m_folder.filePath("dropped.csv"));
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write("a,b,kind\n");
        for (int row = 0; row < 60; ++row)
            file.write(QString("%1,%2,%3\n")
                           .arg(row * 7 % 11)
                           .arg(row % 5 + row % 2 * 4)
                           .arg(row % 2 == 0 ? "<b>x" : "y")
                           .toUtf8());
        file.close();

        Workbench bench("sample:iris");
        dropFile(bench.window, file.fileName());
        auto* import = bench.window.findChild<ImportDialog*>();
        QTRY_VERIFY(import->dataset());
        import->accept();
        QCOMPARE(bench.document.data()->rows(), 60);

        bench.run();
        for (const QString name : {"filters", "plasticity", "sweep", "pruning"}) {
            auto* card = bench.find<ChartCard>(name + "Card");
            QTest::mouseClick(card->findChild<QToolButton*>("export"), Qt::LeftButton);
            auto* dialog = card->findChild<ExportDialog*>();
            for (const QString suffix : {".png", ".svg", ".pdf", ".csv"}) {
                QSignalSpy exported(dialog, &ExportDialog::exported);
                dialog->exportTo(m_folder.filePath(name + suffix));
                QVERIFY(exported.wait(patience));
                QCOMPARE_GT(QFile(m_folder.filePath(name + suffix)).size(), 200);
            }
            dialog->reject();
        }
    }

private:
    QTemporaryDir m_folder;
};

QTEST_MAIN(TestWindow)
#include "test_window.moc"
