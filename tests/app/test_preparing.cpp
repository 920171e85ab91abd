#include "core/data/summary.h"
#include "core/io/model_file.h"
#include "core/io/store/project_file.h"
#include "tests/app/project_fixtures.h"
#include "tests/ui/window/files_by_hand.h"
#include "tests/ui/window/workbench.h"
#include "ui/pages/evaluate/evaluate_page.h"
#include "ui/results/report/run_commands.h"

#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QMenu>
#include <QTabWidget>
#include <QTableView>

#include <cmath>

using namespace hebb;

namespace {

constexpr int rowCount = 400;

bool isFaulty(int row) {
    return row % 40 == 7;
}

/// The dose is skewed, the humidity has a code, and a faulty probe spoils some rows.
QByteArray readings(int seed, bool faults, std::vector<double>* truth = nullptr) {
    Random random(seed);
    std::string text = truth ? "humidity,dose,temperature\n" : "dose,humidity,temperature,growth\n";
    for (int row = 0; row < rowCount; ++row) {
        const double dose = std::exp(1.2 * random.normal());
        const double humidity = row % 13 == 5 ? -200 : random.uniform(30, 70);
        const double temperature = random.uniform(10, 30);
        const double growth = 10 + 2 * std::log(dose) + 0.2 * temperature + 0.1 * random.normal();
        const bool faulty = faults && isFaulty(row);
        if (truth)
            truth->push_back(growth);
        text += truth ? concat(humidity, ",", dose, ",", temperature, "\n")
                      : concat(dose, ",", humidity, ",", faulty ? 60 + temperature / 4 : temperature, ",",
                               faulty ? random.uniform(-20, 0) : growth, "\n");
    }
    return QByteArray::fromStdString(text);
}

void waitFor(const std::function<bool()>& reached) {
    if (!QTest::qWaitFor(reached, patience / 4))
        qFatal("The window never came to the state that was waited for.");
}

/// The window on its Data page.
struct Preparer : Workbench {
    explicit Preparer(const std::string& source) : Workbench(source) {
        window.resize(1280, 720);
        find<QTabWidget>("pages")->setCurrentIndex(0);
    }

    template <class Widget>
    Widget* shown(const QString& name = {}) {
        Widget* found = nullptr;
        waitFor([&] {
            for (Widget* each : window.findChildren<Widget*>(name))
                found = each->isVisible() ? each : found;
            return found != nullptr;
        });
        return found;
    }
    /// Does something that reads the data again, and waits for that.
    void change(const std::function<void()>& act) {
        const auto before = document.data();
        act();
        waitFor([&] { return document.data() != before && document.loader().state() == JobRunner::State::Idle; });
    }
    void click(const QString& name) { QTest::mouseClick(shown<QAbstractButton>(name), Qt::LeftButton); }
    ChartView* histogramOf(const QString& column) {
        auto* table = shown<QTableView>("columnTable");
        waitFor([table] { return table->model()->rowCount() > 0; });
        const QModelIndex cell = table->model()->match(table->model()->index(0, 0), Qt::DisplayRole, column).at(0);
        QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(cell).center());
        auto* chart = shown<ChartView>("distribution");
        waitFor([&] {
            return !chart->spec().panels.empty() && std::get<Plot>(chart->spec().panels[0].content).x.title == column;
        });
        return chart;
    }
    void fromMenuOf(const QString& column, const QString& action) {
        histogramOf(column);
        QContextMenuEvent event(QContextMenuEvent::Keyboard, {}, window.mapToGlobal(QPoint(500, 150)));
        QApplication::sendEvent(shown<QTableView>("columnTable")->viewport(), &event);
        auto* menu = shown<QMenu>();
        menu->setActiveAction(menu->findChild<QAction*>(action));
        QTest::keyClick(menu, Qt::Key_Return);
    }
    void fill(const QString& field, const QString& text) {
        QTest::keyClick(shown<QLineEdit>(field), Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(shown<QLineEdit>(field), text);
    }
    void useFile(const char* action, const QString& path) {
        waitFor([&] { return find<QAction>(action)->isEnabled(); });
        find<QAction>(action)->trigger();
        typePath(*shown<QFileDialog>(), QDir().absoluteFilePath(path));
    }
    [[nodiscard]] QStringList steps() {
        QStringList texts;
        for (int row = 0; row < find<QListWidget>("steps")->count(); ++row)
            texts << find<QListWidget>("steps")->item(row)->text();
        return texts;
    }
};

} // namespace

class TestPreparing : public QObject {
    Q_OBJECT
    QTemporaryDir m_folder;

private slots:
    void initTestCase() {
        QVERIFY(QDir::setCurrent(m_folder.path()));
        writeBytes("plants.csv", readings(1, true));
    }

    void cleanupTestCase() { QDir::setCurrent(QDir::tempPath()); }

    void aDirtyTableIsMendedTrainedOnAndPredicted() {
        Preparer bench("plants.csv");
        const Document& document = bench.document;
        QVERIFY(bench.shown<QLabel>("finding")->text().contains("In humidity, -200"));
        bench.fromMenuOf("humidity", "missingStep");
        bench.fill("stepFirst", "-200");
        bench.change([&] { bench.click("stepOk"); });

        const auto fullestBin = [&bench](const QString& column) {
            return std::ranges::max(
                       std::get<Plot>(bench.histogramOf(column)->spec().panels[0].content).series[0].points, {},
                       &QPointF::y)
                .y();
        };
        QCOMPARE_GT(fullestBin("dose"), rowCount / 2);
        bench.fromMenuOf("dose", "logStep");
        bench.change([&] { bench.click("stepOk"); });
        QCOMPARE_LT(fullestBin("log dose"), rowCount / 4);

        ChartView* temperatures = bench.histogramOf("temperature");
        QTest::mousePress(temperatures, Qt::LeftButton, {}, temperatures->pixelOf(0, {50, 5}));
        QTest::mouseMove(temperatures, temperatures->pixelOf(0, {68, 5}));
        QTest::mouseRelease(temperatures, Qt::LeftButton, {}, temperatures->pixelOf(0, {68, 5}));
        bench.change([&] { bench.click("dropRows"); });
        QCOMPARE(document.data()->rows(), rowCount - 10);
        QVERIFY(std::ranges::none_of(document.data()->sourceRows, isFaulty));
        QCOMPARE(bench.steps().size(), 3);
        QVERIFY(bench.steps()[2].endsWith("leaves out 10 rows"));

        bench.run();
        bench.useFile("saveModel", "plants.hbmodel");
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists("plants.hbmodel"), patience);
        QCOMPARE(readBytes("plants.csv"), readings(1, true));

        Preparer later("sample:iris");
        std::vector<double> truth;
        writeBytes("raw.csv", readings(2, false, &truth));
        const ModelSession& models = later.window.findChild<EvaluatePage*>()->models();
        later.useFile("openModel", "plants.hbmodel");
        later.useFile("predictFile", "raw.csv");
        QTRY_VERIFY_WITH_TIMEOUT(models.newRows(), patience);
        QCOMPARE(models.newRows()->table.rows(), rowCount);
        QVERIFY(std::isnan(models.newRows()->data.value(5, 1)));
        double squares = 0;
        for (int row = 0; row < rowCount; ++row)
            squares += std::pow(std::get<double>(models.newRows()->table.cell(row, 0)) - truth[row], 2);
        QCOMPARE_LT(std::sqrt(squares / rowCount), 0.3); // The noise is 0.1, and the target's spread 2.7.
    }

    void stepsAreEditedMovedRemovedAndUndone() {
        Preparer bench("plants.csv");
        const auto steps = [&bench] { return joinList(bench.document.settings().read.steps, "; "); };
        bench.fromMenuOf("dose", "filterStep");
        bench.fill("stepFirst", "dose > > 1");
        bench.click("stepOk");
        QCOMPARE(bench.shown<QLabel>("stepPlace")->text(), "  filter dose > > 1\n                ^");
        bench.fill("stepFirst", "dose > 1");
        QTRY_VERIFY_WITH_TIMEOUT(bench.shown<QLabel>("stepOutcome")->text().contains("leaves out"), patience);
        bench.change([&] { bench.click("stepOk"); });
        bench.fromMenuOf("dose", "clipStep");
        bench.fill("stepFirst", "2");
        bench.change([&] { bench.click("stepOk"); });
        const int rows = bench.document.data()->rows();

        bench.change([&] { bench.click("stepUp"); });
        QCOMPARE(steps(), "clip dose 2 to inf; filter dose > 1");
        QCOMPARE(bench.document.data()->rows(), rowCount);
        bench.click("editStep");
        bench.fill("stepFirst", "clip dose 0 to 5");
        bench.change([&] { bench.click("stepOk"); });
        bench.change([&] { bench.click("removeStep"); });
        QCOMPARE(steps(), "filter dose > 1");
        for (const char* before : {"clip dose 0 to 5; filter dose > 1", "clip dose 2 to inf; filter dose > 1",
                                   "filter dose > 1; clip dose 2 to inf"}) {
            bench.change([&] { bench.click("undoStep"); });
            QCOMPARE(steps(), before);
        }
        QCOMPARE(bench.document.data()->rows(), rows);
        bench.change([&] { bench.fromMenuOf("humidity", "leaveOutColumn"); });
        QVERIFY(bench.steps().contains("Leave out: humidity"));
    }

    void commandsKeepTheOrderAndProjectsKeepTheSteps() {
        const Outcome trained = runShell(
            "hebbench train plants.csv --method elm --nodes 10 --json --project p.hbproj --filter 'temperature < 50' "
            "--step 'log dose' --derive 'my heat = temperature * [log dose]' --filter '[my heat] > -30' --step 'bin "
            "humidity 3'");
        QCOMPARE(trained.status, 0);
        const Project project = loadProject("p.hbproj");
        QCOMPARE(joinList(project.settings.read.steps, "; "),
                 "filter temperature < 50; log dose; derive my heat = temperature * [log dose]; filter [my heat] > "
                 "-30; bin humidity 3");
        QCOMPARE(runShell(runCommands(project.runs[0]->result)[0] + " --json").json()["scores"],
                 trained.json()["scores"]);
        const Outcome wrong = runShell("hebbench info plants.csv --filter 'dose >'");
        QCOMPARE(wrong.status, 2);
        QVERIFY(wrong.messages.contains("filter dose >\n               ^"));
    }
};

QTEST_MAIN(TestPreparing)
#include "test_preparing.moc"
