#include "tests/core/io/reader_test.h"
#include "tests/support/synthetic.h"
#include "tests/ui/window/files_by_hand.h"
#include "ui/charts/export/chart_export.h"
#include "ui/document/document.h"
#include "ui/document/row_selection.h"
#include "ui/pages/data/data_page.h"
#include "ui/results/explore/overview_charts.h"
#include "ui/widgets/chart_view.h"

#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QListView>
#include <QMenu>
#include <QTabBar>
#include <QTableView>
#include <QToolButton>

using namespace hebb;

namespace {

constexpr int patience = 60'000;

const Plot& plotOf(const ChartView* view) {
    return std::get<Plot>(view->spec().panels.at(0).content);
}

/// The points that are not grey.
qsizetype litPoints(const ChartView* view) {
    qsizetype count = 0;
    for (const Series& series : plotOf(view).series)
        count += series.colour == mutedColour ? 0 : series.points.size();
    return count;
}

void drag(ChartView* view, QPointF from, QPointF to, Qt::KeyboardModifiers keys = {}) {
    const QPoint end = view->pixelOf(0, to);
    QTest::mousePress(view, Qt::LeftButton, keys, view->pixelOf(0, from));
    QMouseEvent move(QEvent::MouseMove, end, view->mapToGlobal(end), Qt::NoButton, Qt::LeftButton, keys);
    QApplication::sendEvent(view, &move);
    QTest::mouseRelease(view, Qt::LeftButton, keys, end);
}

void click(ChartView* view, QPointF at, Qt::KeyboardModifiers keys = {}) {
    QTest::mouseClick(view, Qt::LeftButton, keys, view->pixelOf(0, at));
}

struct Bench {
    Document document;
    DataPage page{document};

    explicit Bench(const std::string& source, const ReadOptions& options = {})
        : Bench(readDataset(source, options), source, options) {}
    explicit Bench(Dataset data, const std::string& source = {}, const ReadOptions& options = {}) {
        document.setData(std::make_shared<const Dataset>(std::move(data)), source, options);
        page.resize(1000, 640);
        page.show();
        wait([this] { return get<QTableView>("columnTable")->model()->rowCount() > 0; });
    }

    static void wait(const std::function<bool()>& reached) {
        if (!QTest::qWaitFor(reached, patience))
            qFatal("The page never came to the state that was waited for.");
    }

    template <class Widget>
    Widget* get(const char* name) const {
        wait([&] { return page.findChild<Widget*>(name) != nullptr; });
        return page.findChild<Widget*>(name);
    }

    /// Opens a view, and waits for one of its charts.
    ChartView* open(const QString& title, const char* name) const {
        auto* tabs = get<QTabBar>("dataTabs");
        for (int index = 0; index < tabs->count(); ++index)
            if (tabs->tabText(index) == title)
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
        auto* view = get<ChartView>(name);
        wait([view] { return view->isVisible() && !view->spec().panels.empty(); });
        return view;
    }

    void choose(const char* name, const QString& text) const {
        auto* menu = get<QComboBox>(name);
        menu->showPopup();
        menu->view()->setCurrentIndex(menu->model()->index(menu->findText(text), 0));
        QTest::keyClick(menu->view(), Qt::Key_Return);
    }

    void press(const char* name) const { QTest::mouseClick(get<QToolButton>(name), Qt::LeftButton); }
    [[nodiscard]] QAbstractItemModel& samples() const { return *get<QTableView>("sampleTable")->model(); }
    [[nodiscard]] Rows selected() {
        return document.rowSelection().current() ? document.rowSelection().current()->rows : Rows();
    }
};

void clickHeading(QTableView* table, int column) {
    QHeaderView* header = table->horizontalHeader();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                      {header->sectionViewportPosition(column) + header->sectionSize(column) / 2, 8});
}

QMenu* openMenu(QTableView* table) {
    QContextMenuEvent event(QContextMenuEvent::Mouse, {20, 8}, table->viewport()->mapToGlobal(QPoint(20, 8)));
    QApplication::sendEvent(table->viewport(), &event);
    return qobject_cast<QMenu*>(QApplication::activePopupWidget());
}

void take(QMenu* menu, QAction* action) {
    menu->setActiveAction(action);
    QTest::keyClick(menu, Qt::Key_Return);
}

/// 200 days, with a missing code in rows 11 to 20 of `level` and a mistyped `size` in row 101.
std::string dirtyTable() {
    std::string text = "day,level,size,y\n";
    Random random(3);
    for (int row = 0; row < 200; ++row)
        text += concat(QDate(2024, 1, 1).addDays(row).toString(Qt::ISODate).toStdString(), ",",
                       row >= 10 && row < 20 ? -999 : random.uniform(1, 2), ",",
                       row == 100 ? 90000 : random.uniform(5, 9), ",", random.normal(), "\n");
    return text;
}

} // namespace

class TestDataPage : public QObject {
    Q_OBJECT
private slots:
    void initTestCase() { QApplication::setAttribute(Qt::AA_DontUseNativeDialogs); }
    void cleanup() { JobRunner::waitForAll(); }

    void showsATableOnceVisible() {
        Document document;
        DataPage page(document);
        auto* samples = page.findChild<QTableView*>("sampleTable");
        auto* columns = page.findChild<QTableView*>("columnTable");
        const QAbstractItemModelTester sampleTester(samples->model());
        const QAbstractItemModelTester columnTester(columns->model());
        document.setData(std::make_shared<const Dataset>(readDataset("sample:iris")), {}, {});
        QCOMPARE(samples->model()->rowCount(), 0);
        page.show();
        QCOMPARE(samples->model()->rowCount(), 150);
        QCOMPARE(samples->model()->index(0, 0).data(), "setosa");
        QCOMPARE(samples->model()->index(0, 1).data(), "5.1");
        QTRY_COMPARE(columns->model()->rowCount(), 5);
        VERIFY_HAS(page.findChild<QLabel*>("dataFacts")->text(), "Duplicate rows: 1.");
        QCOMPARE(columns->model()->index(1, 4).data(), "5.843");
        QTest::keyClick(columns, Qt::Key_Down);
        const auto* chart = page.findChild<ChartView*>("distribution");
        QTRY_VERIFY(!chart->spec().panels.empty() && plotOf(chart).x.title == "sepal length (cm)");
        document.setData(nullptr, {}, {});
        QCOMPARE(samples->model()->rowCount() + columns->model()->rowCount(), 0);
    }

    void aSelectionLightsUpInEveryView() {
        Bench bench("sample:iris");
        ChartView* classes = bench.open("Columns", "distribution");
        click(classes, {1, 20});
        QTRY_COMPARE(bench.selected(), rowRange(50, 100));
        QCOMPARE(bench.samples().rowCount(), 50);
        for (const auto& [title, name] : {std::pair("Pairs", "scatter"), {"Map", "map"}, {"Time", "time"}})
            QTRY_COMPARE(litPoints(bench.open(title, name)), 50);

        click(bench.open("Pairs", "correlations"), {2, 3});
        ChartView* scatter = bench.open("Pairs", "scatter");
        QTRY_VERIFY(plotOf(scatter).x.title == "petal length (cm)" && plotOf(scatter).y.title == "petal width (cm)");
        drag(scatter, {2.5, 0.8}, {0.9, 0.05});
        QTRY_COMPARE(bench.selected(), rowRange(0, 50));
        click(scatter, {6.9, 2.3}, Qt::ControlModifier);
        QTRY_COMPARE(bench.samples().rowCount(), 51);
        QCOMPARE(bench.samples().headerData(50, Qt::Vertical), 119);
        bench.open("Columns", "distribution");
        QTRY_COMPARE(plotOf(classes).series.back().points, (QList<QPointF>{{0, 50}, {1, 0}, {2, 1}}));
        bench.press("showAll");
        QCOMPARE(bench.samples().rowCount(), 150);
        QTRY_COMPARE(plotOf(classes).series.size(), 1U);
    }

    void theRankingLeadsToBoxPlots() {
        Bench bench("sample:iris");
        ChartView* ranking = bench.open("Target", "ranking");
        QCOMPARE(plotOf(ranking).y.categories.last(), "sepal width (cm)");
        click(ranking, {10, 3});
        ChartView* boxes = bench.open("Target", "againstTarget");
        QTRY_COMPARE(plotOf(boxes).y.title, "sepal width (cm)");
        QCOMPARE(plotOf(boxes).series.front().points.at(2), QPointF(0, 3.4));
        drag(boxes, {-0.4, 3.95}, {0.4, 4.45});
        QTRY_COMPARE(bench.selected(), (Rows{14, 15, 32, 33}));
    }

    void selectedRowsAreExportedKeptAndLeftOut() {
        const Scratch scratch;
        Bench bench("sample:iris");
        click(bench.open("Columns", "distribution"), {2, 20});
        QTRY_COMPARE(bench.samples().rowCount(), 50);
        bench.press("exportRows");
        typePath(*bench.get<QFileDialog>(nullptr), QString::fromStdString(scratch.path("rows.csv")));
        QTRY_VERIFY(QFile::exists(QString::fromStdString(scratch.path("rows.csv"))));
        const Dataset written = readDataset(scratch.path("rows.csv"), flags("target=none;ignore=species"));
        QCOMPARE(written.schema.inputs, bench.document.data()->schema.inputs);
        QCOMPARE(inputsOf(written, rowRange(0, 50)), inputsOf(*bench.document.data(), rowRange(100, 150)));

        bench.press("dropRows");
        QTRY_COMPARE(bench.document.data()->rows(), 100);
        QVERIFY(bench.selected().empty());
        click(bench.open("Columns", "distribution"), {1, 20});
        QTRY_COMPARE(bench.samples().rowCount(), 50);
        bench.press("keepRows");
        QTRY_COMPARE(bench.document.data()->rows(), 50);
        QCOMPARE(bench.samples().headerData(0, Qt::Vertical), 51);
        bench.document.undoStack().undo();
        QTRY_COMPARE(bench.document.data()->rows(), 100);
    }

    void tablesSortAndHaveMenus() {
        Bench bench("sample:iris");
        auto* samples = bench.get<QTableView>("sampleTable");
        clickHeading(samples, 1);
        QTRY_COMPARE(bench.samples().index(0, 1).data(), "4.3");
        clickHeading(samples, 1);
        QTRY_COMPARE(bench.samples().index(0, 1).data(), "7.9");
        QTest::mouseClick(samples->viewport(), Qt::LeftButton, {}, {20, 8});
        QMenu* menu = openMenu(samples);
        take(menu, menu->findChild<QAction*>("copyRows"));
        QTRY_VERIFY(QApplication::clipboard()->text().contains("132\t7.9\t3.8\t6.4\t2\tvirginica"));
        menu = openMenu(samples);
        take(menu, menu->findChild<QAction*>("selectRows"));
        QCOMPARE(bench.selected(), Rows{131});
        QTRY_COMPARE(bench.samples().rowCount(), 1);
        menu = openMenu(samples);
        take(menu, menu->findChild<QAction*>("invertSelection"));
        QTRY_COMPARE(bench.samples().index(0, 1).data(), "7.7");

        auto* columns = bench.get<QTableView>("columnTable");
        clickHeading(columns, 4);
        clickHeading(columns, 4);
        QCOMPARE(columns->model()->index(0, 0).data(), "sepal length (cm)");
        menu = openMenu(columns);
        const QList<QAction*> actions = menu->actions();
        take(menu,
             *std::ranges::find_if(actions, [](const QAction* each) { return each->text().contains("Markdown"); }));
        VERIFY_HAS(QApplication::clipboard()->text(), "5.843");
    }

    void findingsHaveTheirRowsAndChoices() {
        const Scratch scratch;
        Bench bench(scratch.write("t.csv", dirtyTable()));
        bench.press("showRows");
        QCOMPARE(bench.selected(), rowRange(10, 20));
        bench.press("undoFinding");
        QTRY_COMPARE(bench.document.data()->value(10, 1), -999);
        bench.document.undoStack().undo();
        QTRY_VERIFY(std::isnan(bench.document.data()->value(10, 1)));
        const auto leaveOut = [&] { return bench.page.findChildren<QToolButton*>("leaveOutRows"); };
        QTRY_COMPARE(leaveOut().size(), 2);
        QTest::mouseClick(leaveOut().last(), Qt::LeftButton);
        QTRY_COMPARE(bench.document.data()->rows(), 199);
        QVERIFY(bench.document.data()->value(100, 2) < 10);
    }

    void gapsAndTimesSelectTheirRows() {
        const Scratch scratch;
        Bench bench(scratch.write("t.csv", dirtyTable()));
        click(bench.open("Missing", "missing"), {100, 0});
        QTRY_COMPARE(bench.selected(), rowRange(10, 20));
        ChartView* time = bench.open("Time", "time");
        QTRY_COMPARE(litPoints(time), 11); // The line breaks after them.
        QVERIFY(chartSvg(time->spec()).contains("Mar 2024"));
        QVERIFY(chartCsv(time->spec()).contains("2024-01-11"));
    }

    void manyRowsAreADensityUntilZoomedIn() {
        Bench bench(synthetic::blobs(20'000, 2, 3));
        ChartView* scatter = bench.open("Pairs", "scatter");
        const auto litRows = [scatter] {
            const HeatMap& map = *plotOf(scatter).heatMap;
            double count = 0;
            for (size_t cell = 0; cell < map.values.size(); ++cell)
                count += map.owners[cell] < 0 ? 0 : map.values[cell];
            return count;
        };
        QCOMPARE(litRows(), 20'000);
        drag(scatter, {-1, -1}, {1, 1});
        QTRY_VERIFY(!bench.selected().empty() && litRows() == double(bench.selected().size()));
        QTest::keyClicks(scatter, "++++++++++++");
        QTRY_VERIFY(!plotOf(scatter).heatMap && litPoints(scatter) > 0);
        QTest::keyClick(scatter, Qt::Key_0);
        QTRY_VERIFY(plotOf(scatter).heatMap.has_value());
    }

    void imagesHaveMeansAndMapsFromEachLayer() {
        Bench bench("sample:digits");
        ChartView* means = bench.open("Classes", "classes");
        QTest::mouseClick(means, Qt::LeftButton, {}, means->pixelOfTile(0, 3));
        const QAbstractItemModel& thumbnails = *bench.get<QListView>("thumbnails")->model();
        QCOMPARE(thumbnails.rowCount(), 183);
        QCOMPARE(thumbnails.index(0, 0).data(Qt::DecorationRole).value<QImage>().size(), QSize(64, 64));
        ChartView* map = bench.open("Map", "map");
        QCOMPARE(plotOf(map).thumbnails.places.size(), 183);

        for (const auto& [name, value] : {std::pair("method", "pslelm"), {"nodes", "40"}, {"solver", "auto"}})
            bench.document.editOption(name, value);
        bench.document.setSlowness(0);
        bench.document.startRun({.fit = true});
        auto* after = bench.get<ChartView>("secondMap");
        Bench::wait([&] { return map->spec().id == "map-layer-1-before" && after->spec().id == "map-layer-1"; });
        QCOMPARE(litPoints(after), 183);
        QVERIFY(plotOf(map).thumbnails.places != plotOf(after).thumbnails.places);
    }

    void neighboursSettleLive() {
        Bench bench("sample:iris");
        ChartView* map = bench.open("Map", "map");
        // The correlation matrix of iris has a first eigenvalue of 2.918.
        QVERIFY(std::abs(plotOf(bench.open("Map", "secondMap")).series[0].points[0].y() - 100 * 2.918 / 4) < 0.1);
        bench.choose("mapMethod", "Neighbours (t-SNE)");
        Bench::wait([map] { return map->spec().summary.contains("Settling"); });
        Bench::wait([map] { return map->spec().summary.contains("own class"); });
        QVERIFY(map->spec().summary.section('%', 0, 0).toInt() > 90);
    }

    void copesWithOddData_data() {
        QTest::addColumn<int>("kind");
        for (int kind = 0;
             const char* name : {"three rows", "wide", "many classes", "empty and huge", "constant", "no target"})
            QTest::newRow(name) << kind++;
    }

    void copesWithOddData() {
        QFETCH(int, kind);
        Dataset odd = kind == 0   ? synthetic::blobs(3, 2, 2)
                      : kind == 1 ? synthetic::surface(12, 10'000)
                      : kind == 2 ? synthetic::blobs(1000, 3, 500)
                      : kind == 5 ? synthetic::unlabelled(synthetic::normalMatrix(9, 1, 1))
                                  : synthetic::surface(30, 4);
        odd.schema.inputs[0].name = "<b>" + std::string(300, 'n');
        auto& values = std::get<MatrixD>(odd.values);
        if (kind == 3) {
            values.col(0).setConstant(NAN);
            values.col(2) *= 1e150;
        } else if (kind == 4) {
            values.setOnes();
        }
        Bench bench(std::move(odd));
        auto* tabs = bench.get<QTabBar>("dataTabs");
        for (int index = 0; index < tabs->count(); ++index) {
            if (!tabs->isTabVisible(index))
                continue;
            tabs->setCurrentIndex(index);
            for (ChartView* view : bench.page.findChildren<ChartView*>()) {
                if (!view->isVisible())
                    continue;
                Bench::wait([view] { return !view->spec().id.isEmpty() || view->spec().placeholder.endsWith('.'); });
                QVERIFY(!view->grab().isNull());
                QTest::keyClick(view, Qt::Key_A, Qt::ControlModifier);
                QTest::mouseClick(view, Qt::LeftButton);
            }
        }
        QSet<QString> ids;
        const std::vector<ChartSpec> charts = dataCharts(Survey(bench.document.data()));
        for (const ChartSpec& chart : charts) {
            ids.insert(chart.id);
            QVERIFY(!chartCsv(chart).contains("nan"));
        }
        QVERIFY(!charts.empty() && ids.size() == std::ssize(charts));
    }
};

QTEST_MAIN(TestDataPage)
#include "test_data_page.moc"
