#include "core/io/model_export.h"
#include "core/io/model_file.h"
#include "core/io/store/project_file.h"
#include "tests/core/io/reader_test.h"
#include "tests/support/synthetic.h"
#include "tests/ui/window/files_by_hand.h"
#include "ui/document/row_selection.h"
#include "ui/pages/data/import_dialog.h"
#include "ui/pages/evaluate/decision_panel.h"
#include "ui/pages/evaluate/evaluate_page.h"
#include "ui/results/run_charts.h"
#include "ui/results/run_tables.h"
#include "ui/widgets/chart_card.h"
#include "ui/widgets/table_view.h"
#include "ui/window/main_window.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QSignalSpy>
#include <QSlider>
#include <QTabWidget>
#include <QToolButton>

using namespace hebb;

namespace {

constexpr int patience = 60'000;

/// The window on some data, turned to the Evaluate page.
struct Bench {
    Document document;
    MainWindow window{document};
    EvaluatePage* page = window.findChild<EvaluatePage*>();
    QSignalSpy problems{&document, &Document::problem};

    Bench() {
        window.show();
        get<QTabWidget>("pages").setCurrentWidget(page);
    }

    template <class Widget>
    Widget& get(const char* name) const {
        auto* found = name == QString("pages") ? window.findChild<Widget*>(name) : page->findChild<Widget*>(name);
        if (!found)
            qFatal("The page has no %s.", name);
        return *found;
    }

    [[nodiscard]] bool run(Dataset data, Stages stages = {.fit = true}) {
        document.setData(std::make_shared<const Dataset>(std::move(data)), {}, {});
        document.editSettings({.model = {.method = Method::Elm, .nodes = 30}}, "Settings");
        document.setSlowness(0);
        document.startRun(stages);
        return QTest::qWaitFor([this] { return !document.runs().empty() && view("mainCard").isVisible(); }, patience);
    }

    /// Triggers an action, types the path into its dialog, and waits for the work.
    void use(const char* action, const std::string& path) const {
        get<QAction>(action).trigger();
        chooseFile(path);
    }

    void answer(const char* question, const char* button) const {
        QTRY_VERIFY(window.findChild<QMessageBox*>(question));
        QTest::mouseClick(window.findChild<QMessageBox*>(question)->findChild<QPushButton*>(button), Qt::LeftButton);
        QCoreApplication::processEvents();
    }

    void chooseFile(const std::string& path) const {
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        QVERIFY(dialog);
        typePath(*dialog, QString::fromStdString(path));
        QTRY_VERIFY_WITH_TIMEOUT(page->models().jobs().state() == JobRunner::State::Idle, patience);
    }

    [[nodiscard]] ChartView& view(const char* card) const { return get<ChartCard>(card).view(); }
    [[nodiscard]] const Plot& plot(const char* card) const {
        return std::get<Plot>(view(card).spec().panels.at(0).content);
    }
    [[nodiscard]] QAbstractItemModel& samples() const { return *get<QTableView>("sampleTable").model(); }
    [[nodiscard]] QString summary() const { return get<QLabel>("evaluationSummary").text(); }
    [[nodiscard]] QString problem() const { return problems.back().front().toString(); }
};

void clickRow(QTableView& table, int row) {
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(row, 0)).center());
}

std::string bytesOf(const std::string& path) {
    QFile file(QString::fromStdString(path));
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : std::string();
}

} // namespace

class TestEvaluatePage : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() { QApplication::setAttribute(Qt::AA_DontUseNativeDialogs); }
    void cleanup() { JobRunner::waitForAll(); }

    void aClickOnACellShowsItsSamples() {
        Bench bench;
        QVERIFY(!bench.get<QAction>("saveModel").isEnabled());
        QVERIFY(bench.run(synthetic::blobs(300, 2, 3)));
        const QAbstractItemModelTester tester(&bench.samples());
        QStringList counts = bench.plot("mainCard").heatMap.value_or(HeatMap()).cellTexts;
        counts.replaceInStrings(QRegularExpression("\n.*"), ""); // The second line is the share.
        QCOMPARE(bench.samples().rowCount(), 300 - counts[0].toInt() - counts[4].toInt() - counts[8].toInt());
        ChartView& matrix = bench.view("mainCard");
        for (int cell = 0; cell < 9; ++cell) {
            const int actual = cell / 3;
            QTest::mouseClick(&matrix, Qt::LeftButton, {}, matrix.pixelOf(0, QPoint(cell % 3, actual)));
            QCOMPARE(bench.samples().rowCount(), counts[cell].toInt());
            for (int row = 0; row < bench.samples().rowCount(); ++row) {
                QCOMPARE(bench.samples().index(row, 0).data(), QString("c%1").arg(cell % 3));
                QCOMPARE(bench.samples().index(row, 1).data(), QString("c%1").arg(actual));
            }
        }
        clickRow(bench.get<TableView>("metricsTable"), 1);
        QCOMPARE(bench.samples().rowCount(), 100);
        // The selection is the document's, and the matrix lights up only its class.
        QCOMPARE(bench.document.rowSelection().current()->rows.size(), 100U);
        const auto owners = [&bench] { return bench.plot("mainCard").heatMap->owners; };
        QTRY_VERIFY(owners().size() == 9 && owners()[0] == -1 && owners()[4] == 0 && owners()[8] == -1);
        auto& confusions = bench.get<TableView>("confusionTable");
        bench.get<QTabWidget>("evaluationTabs").setCurrentWidget(&confusions);
        clickRow(confusions, 0);
        QCOMPARE(bench.samples().rowCount(), confusions.model()->index(0, 2).data().toInt());
    }

    void regressionOffersBothModelsAndItsInputs() {
        Bench bench;
        QVERIFY(bench.run(synthetic::surface(400, 3), {.fit = true, .prune = true}));
        ChartView& scatter = bench.view("mainCard");
        QCOMPARE(scatter.spec().id, "predicted");
        QTest::mousePress(&scatter, Qt::LeftButton, {}, scatter.pixelOf(0, {2, 1}));
        QTest::mouseMove(&scatter, scatter.pixelOf(0, {4, 4}));
        QTest::mouseRelease(&scatter, Qt::LeftButton, {}, scatter.pixelOf(0, {4, 4}));
        QVERIFY(bench.samples().rowCount() > 0);
        for (int row = 0; row < bench.samples().rowCount(); ++row)
            QCOMPARE_LT(std::abs(bench.samples().index(row, 1).data().toDouble() - 3), 1.1);

        QTest::keyClick(&bench.get<QComboBox>("modelChoice"), Qt::Key_Down);
        QTRY_COMPARE(scatter.spec().id, "predicted-pruned");
        QCOMPARE(bench.page->models().model(), bench.document.shown()->result.pruned->keptModel);
        QVERIFY(bench.view("importanceCard").spec().panels.empty());
        bench.get<QTabWidget>("evaluationTabs").setCurrentWidget(&bench.get<ChartCard>("importanceCard"));
        QTRY_VERIFY_WITH_TIMEOUT(!bench.view("importanceCard").spec().panels.empty(), patience);
        QCOMPARE(bench.plot("importanceCard").y.categories, QStringList({"x2", "x1", "x3"}));

        QStringList ids;
        for (const ChartSpec& chart : runCharts(bench.document.shown()->result))
            ids << chart.id;
        QVERIFY(ids.contains("residuals") && ids.contains("residuals-pruned") && ids.removeDuplicates() == 0);
        QCOMPARE(runTables(bench.document.shown()->result).back().id, "per-target-pruned");
    }

    void predictsAndSavesWithOrWithoutTheTarget() {
        Bench bench;
        const Scratch scratch;
        QVERIFY(bench.run(synthetic::blobs(90, 2, 3)));
        const QAbstractItemModelTester tester(bench.get<QTableView>("predictionTable").model());
        bench.use("predictFile", scratch.write("bare.csv", "X2,x1\n0.5,1\n-1,0.25\n"));
        QTRY_VERIFY(bench.summary().startsWith("Predicted 2 rows"));
        QVERIFY(bench.get<QTableView>("predictionTable").isVisible() && !bench.view("mainCard").isVisible());
        bench.use("savePredictions", scratch.path("out.csv"));
        QCOMPARE(bytesOf(scratch.path("out.csv")), bench.page->models().newRows()->table.csv(false));
        bench.page->models().savePredictions(scratch.path("bare.csv"), false);
        QTRY_VERIFY(bench.problem().contains("choose another name"));

        bench.use("predictFile", scratch.write("full.csv", "x1,x2,class\n1,2,c0\n0,1,<b>new\n2,2,\n-1,0,c1\n"));
        QTRY_VERIFY(bench.summary().contains("the 3 rows with a target"));
        QVERIFY(bench.plot("mainCard").y.categories.contains("<b>new"));
        QTest::keyClick(&bench.get<QComboBox>("rowsChoice"), Qt::Key_Up);
        QTRY_VERIFY(bench.summary().contains("folds"));

        bench.use("predictFile", scratch.write("short.csv", "x1,other\n1,2\n3,4\n"));
        VERIFY_HAS(bench.problem(), "x2");
    }

    void datesAndLoggedPricesKeepTheirOwnTerms() {
        Bench bench;
        const Scratch scratch;
        std::string csv = "day,size,price\n";
        for (int row = 0; row < 280; ++row) {
            const QDate day = QDate(2024, 1, 1).addDays(row * 37 % 280);
            const double size = 1 + row % 11 / 10.0;
            csv += concat(day.toString(Qt::ISODate).toStdString(), ",", size, ",",
                          (day.dayOfWeek() == 7 ? 2e5 : 1e5) * size + row, "\n");
        }
        ReadOptions options;
        options.steps = {"log price"};
        QVERIFY(bench.run(readDataset(scratch.write("sales.csv", csv), options)));
        QTest::mouseClick(&bench.get<QPushButton>("whatIf"), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(bench.page->findChild<QLineEdit*>("caseNumber0"), patience);
        auto& day = bench.get<QLineEdit>("caseNumber0");
        QVERIFY(day.text().startsWith("2024-") && !bench.page->findChild<QComboBox*>("caseCategory2"));
        const auto answerOn = [&](const char* text) {
            day.selectAll();
            QTest::keyClicks(&day, text);
            return bench.get<QLabel>("caseAnswer").text().toDouble();
        };
        QCOMPARE_LT(std::abs(answerOn("2024-06-03") / 150'000 - 1), 0.2);
        QCOMPARE_LT(std::abs(answerOn("2 Jun 2024") / 300'000 - 1), 0.2); // A Sunday.
        (void)answerOn("45000");
        QVERIFY(bench.get<QLabel>("caseDetail").text().startsWith("day needs a date"));

        bench.use("predictFile", scratch.write("new.csv", "day,size\n2024-06-02,2\n2024-06-03,1\n2024-06-03,2\n"));
        auto& table = bench.get<QTableView>("predictionTable");
        QTRY_VERIFY(table.isVisible());
        QHeaderView& header = *table.horizontalHeader();
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {}, {header.sectionSize(0) / 2, header.height() / 2});
        QTRY_COMPARE(table.model()->headerData(0, Qt::Vertical).toInt(), 2);
        QCOMPARE_GT(table.model()->index(2, 0).data().toDouble(), 300'000);
        clickRow(table, 0);
        QCOMPARE(bench.samples().headerData(0, Qt::Vertical).toInt(), 2);
        QCOMPARE(bench.samples().index(0, 2).data().toString(), "2024-06-03");
        QContextMenuEvent rightClick(QContextMenuEvent::Mouse, {5, 5}, table.viewport()->mapToGlobal(QPoint(5, 5)));
        QApplication::sendEvent(table.viewport(), &rightClick);
        auto* menu = table.findChild<QMenu*>();
        QVERIFY(menu && menu->actions().contains(&bench.get<QAction>("savePredictions")));
        menu->actions().front()->trigger();
        QVERIFY(QApplication::clipboard()->text().startsWith("row\tprediction\tlower\tupper"));
        menu->close();
    }

    void aDraggedThresholdStaysWithTheModel() {
        Bench bench;
        const Scratch scratch;
        QVERIFY(bench.run(synthetic::blobs(300, 2, 2)));
        const std::vector<double> before = bench.document.shown()->result.fitted->scores;
        const auto matrix = [&bench] { return bench.plot("mainCard").heatMap.value_or(HeatMap()).cellTexts; };
        const QStringList first = matrix();
        bench.get<QTabWidget>("evaluationTabs").setCurrentWidget(bench.page->findChild<DecisionPanel*>());
        ChartView& chart = bench.view("thresholdCard");
        QTRY_VERIFY(!chart.spec().panels.empty());
        QTest::mousePress(&chart, Qt::LeftButton, {}, chart.pixelOf(0, {0.5, 0.2}));
        QTest::mouseMove(&chart, chart.pixelOf(0, {0.05, 0.2}));
        QTRY_VERIFY(matrix() != first);
        const QStringList dragged = matrix();
        QTest::mouseRelease(&chart, Qt::LeftButton, {}, chart.pixelOf(0, {0.05, 0.2}));
        QTRY_VERIFY(bench.get<QToolButton>("resetDecision").isEnabled());
        QCOMPARE(matrix(), dragged);
        QVERIFY(bench.document.runs().size() == 1 && bench.document.shown()->result.fitted->scores != before);
        bench.use("saveModel", scratch.path("kept"));
        QCOMPARE_LT(std::abs(decisionOf(loadModel(scratch.path("kept.hbmodel"))).threshold - 0.05), 0.01);

        auto& cost = bench.get<QDoubleSpinBox>("decisionCost");
        cost.selectAll();
        QTest::keyClicks(&cost, "3\r");
        QTRY_COMPARE(bench.get<QDoubleSpinBox>("decisionThreshold").value(), 0.25);
        bench.document.undoStack().undo();
        bench.document.undoStack().undo();
        QCOMPARE(bench.document.shown()->result.fitted->scores, before);
        QTRY_COMPARE(matrix(), first);
    }

    void aTypedCaseMovesTheAnswer() {
        Bench bench;
        const Scratch scratch;
        QVERIFY(bench.run(synthetic::surface(600, 3)));
        QTest::mouseClick(&bench.get<QPushButton>("whatIf"), Qt::LeftButton);
        QTRY_COMPARE_WITH_TIMEOUT(bench.view("dependenceCard").spec().title, "Effect of x2", patience);
        const auto answer = [&bench] { return bench.get<QLabel>("caseAnswer").text().toDouble(); };
        const auto type = [&bench](const char* text) {
            bench.get<QLineEdit>("caseNumber1").selectAll();
            QTest::keyClicks(&bench.get<QLineEdit>("caseNumber1"), text);
            return bench.get<QLabel>("caseDetail").text();
        };
        QCOMPARE_LT(std::abs(answer()), 0.6);
        QVERIFY(type("1.5").startsWith("y from"));
        QCOMPARE_LT(std::abs(answer() - 2.25), 0.6);
        QVERIFY(type("1,5x").startsWith("x2 needs a number"));
        QTest::keyClick(&bench.get<QSlider>("caseSlider1"), Qt::Key_Home);
        QCOMPARE_GT(answer(), 2.5);

        QTest::keyClick(&bench.get<QComboBox>("dependenceSecond"), Qt::Key_Down);
        QTRY_COMPARE_WITH_TIMEOUT(bench.view("dependenceCard").spec().title, "Effect of x2 and x1", patience);
        QTest::mouseClick(&bench.get<QToolButton>("keepDependence"), Qt::LeftButton);
        QTRY_VERIFY_WITH_TIMEOUT(bench.document.shown()->result.fitted->dependences, patience);
        saveProject(bench.document.project(), scratch.path("p.hbproj"));
        QCOMPARE(runCharts(loadProject(scratch.path("p.hbproj")).runs.at(0)->result).back().id, "dependence-2-1");
    }

    void savesExportsOpensAndAddsRows() {
        Bench bench;
        const Scratch scratch;
        QVERIFY(bench.run(synthetic::blobs(90, 2, 3)));
        const std::shared_ptr<const Model> model = bench.page->models().model();
        bench.use("saveModel", scratch.path("plain"));
        bench.use("saveModelWithSums", scratch.path("sums"));
        bench.use("exportModel", scratch.path("net.npz"));
        QCOMPARE(bytesOf(scratch.path("plain.hbmodel")), encodeModel(*model));
        QCOMPARE(bytesOf(scratch.path("net.npz")), encodeNpz(*model));
        bench.use("exportModel", scratch.path("net.h"));
        QCOMPARE(bytesOf(scratch.path("net.h")), encodeCHeader(*model));

        const std::string more = scratch.write("more.csv", "x1,x2,class\n9,9,far\n9,8,far\n8,9,far\n");
        bench.use("addRows", more);
        VERIFY_HAS(bench.get<QLabel>("modelStatus").text(), "Added 3 rows. New classes: far.");
        const MatrixD updated = bench.page->models().model()->readout.weights;
        bench.use("openModel", scratch.path("sums.hbmodel"));
        bench.answer("unsavedModel", "discard");
        QTRY_COMPARE(bench.page->models().openedName(), "sums.hbmodel");
        bench.use("addRows", more);
        QCOMPARE_LT(synthetic::relativeGap(bench.page->models().model()->readout.weights, updated), 1e-12);

        bench.get<QTabWidget>("pages").setCurrentIndex(0);
        dropFile(bench.window, QString::fromStdString(scratch.write("M", encodeModel(*model))));
        bench.answer("unsavedModel", "discard");
        QTRY_VERIFY(bench.page->isVisible());
        QCOMPARE(bench.get<QComboBox>("modelChoice").currentText(), "M");
        bench.use("addRows", more);
        VERIFY_HAS(bench.problem(), "Save Model with Sums");
        bench.use("openModel", more);
        VERIFY_HAS(bench.problem(), "more.csv");
    }

    void aModelWithAddedRowsIsNotLostUnasked() {
        Bench bench;
        const Scratch scratch;
        QVERIFY(bench.run(synthetic::blobs(90, 2, 3)));
        const std::string more = scratch.write("more.csv", "x1,x2,class\n9,9,far\n9,8,far\n8,9,far\n");
        bench.use("addRows", more);
        bench.use("addRows", more);
        const std::shared_ptr<const Model> grown = bench.page->models().model();

        QTest::keyClick(&bench.get<QComboBox>("modelChoice"), Qt::Key_Home);
        bench.use("saveModel", scratch.path("other"));
        bench.use("addRows", more);
        bench.answer("unsavedModel", "cancel");
        for (const char* decision : {"cancel", "save"}) {
            QVERIFY(bench.window.isVisible() && !bench.window.close());
            bench.answer("unsavedWork", "discard");
            bench.answer("unsavedModel", decision);
        }
        bench.chooseFile(scratch.path("grown"));
        QVERIFY(!bench.window.isVisible());
        QCOMPARE(bytesOf(scratch.path("grown.hbmodel")), encodeModel(*grown));
    }

    void theReadingOfNewRowsCanBeCorrected() {
        Bench bench;
        const Scratch scratch;
        QVERIFY(bench.run(synthetic::blobs(90, 2, 3)));
        const std::string rows = scratch.write("latin.csv", "x1,x2,class\n9,9,caf\xe9\n9,8,caf\xe9\n");
        for (const char* action : {"predictImported", "addImported"}) {
            bench.use(action, rows);
            QTRY_VERIFY(qobject_cast<ImportDialog*>(QApplication::activeModalWidget()));
            auto* dialog = qobject_cast<ImportDialog*>(QApplication::activeModalWidget());
            QVERIFY(!dialog->findChild<QLineEdit*>("targetText"));
            QTest::keyClicks(dialog->findChild<QLineEdit*>("encodingText"), "ISO-8859-1\r");
            QTRY_VERIFY_WITH_TIMEOUT(dialog->dataset(), patience);
            QSignalSpy arrived(&bench.page->models(), &ModelSession::arrived);
            QTest::mouseClick(dialog->findChild<QPushButton*>("importOpen"), Qt::LeftButton);
            QVERIFY(arrived.wait(patience));
            const ModelSession& models = bench.page->models();
            QCOMPARE((models.newRows() ? models.newRows()->data.schema : models.model()->schema).classes.back(),
                     "café");
        }
    }
};

QTEST_MAIN(TestEvaluatePage)
#include "test_evaluate_page.moc"
