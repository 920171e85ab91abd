#include "core/io/import/samples.h"
#include "core/io/read_dataset.h"
#include "core/model/layer_kind.h"
#include "tests/ui/window/workbench.h"
#include "ui/pages/learn/network_view.h"
#include "ui/pages/learn/preview.h"
#include "ui/widgets/node_inspector.h"

#include <QApplication>
#include <QLabel>
#include <QSettings>
#include <QSignalSpy>
#include <QSpinBox>
#include <QTemporaryDir>
#include <QToolButton>

using namespace hebb;

namespace {

using Part = NetworkPicture::Column::Part;

struct Learner : Workbench {
    using Workbench::Workbench;

    [[nodiscard]] NetworkView& network() { return *find<NetworkView>("network"); }
    [[nodiscard]] const std::vector<NetworkPicture::Column>& columns() { return network().picture().columns; }
    [[nodiscard]] QString text(const QString& label) { return find<QLabel>(label)->text(); }
    [[nodiscard]] QString caption(size_t fromEnd) {
        return columns().size() > fromEnd ? columns()[columns().size() - 1 - fromEnd].caption : QString();
    }
    [[nodiscard]] QString runningPart() {
        const auto found = std::ranges::find(columns(), true, &NetworkPicture::Column::running);
        return found == columns().end() ? QString() : found->title;
    }
    void click(const QRectF& box) { QTest::mouseClick(&network(), Qt::LeftButton, {}, box.center().toPoint()); }
    void stepUntil(const std::function<bool(const RunResult&)>& reached) {
        QSignalSpy shown(&document, &Document::shownChanged);
        do {
            press("step");
            QVERIFY(shown.wait(patience));
        } while (!reached(document.shown()->result));
    }
};

} // namespace

class TestLearnPage : public QObject {
    Q_OBJECT
    QTemporaryDir m_folder;

private slots:
    void initTestCase() { QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, m_folder.path()); }
    void cleanup() { JobRunner::waitForAll(); }

    void everyKindOfFirstLayerHasUntrainedFilters() {
        const Dataset data = readDataset("sample:digits");
        for (const LayerKind* kind : layerKinds()) {
            Settings settings{.model = {.method = Method::Stack, .nodes = 20}};
            findOption(settingsOptionTable(), "layers").set(settings, kind->name);
            const std::optional<LayerTrace> layer = untrainedNetwork(data, settings.model).layer;
            QVERIFY2(layer && !layer->frames.empty(), kind->name.c_str());
            QCOMPARE(untrainedChart(*layer).panels.size(), 1U);
        }
    }

    void theFirstScreenLeadsToARun() {
        Learner bench("sample:digits");
        for (const char* card : {"untrained", "dataPreview"})
            QTRY_VERIFY_WITH_TIMEOUT(bench.view(card).isVisible() && !bench.view(card).spec().panels.empty(), patience);
        QTRY_COMPARE_WITH_TIMEOUT(bench.caption(2), "untrained", patience);
        QVERIFY(!bench.view("sweep").isVisible());
        for (const Sample& sample : samples())
            QVERIFY(bench.find<QAbstractButton>(QString::fromStdString("sample:" + sample.name))->isVisible());

        bench.press("sample:iris");
        QTRY_COMPARE_WITH_TIMEOUT(bench.document.data()->rows(), 150, patience);
        QTRY_VERIFY_WITH_TIMEOUT(!bench.view("untrained").spec().panels.empty(), patience);
        QVERIFY(bench.plot("untrained", 0).heatMap);
        bench.press("firstRun");
        bench.waitUntilIdle();
        QVERIFY(bench.view("sweep").isVisible() && !bench.find<QWidget>("gallery")->isVisible());

        const RunResult& run = bench.document.shown()->result;
        const auto percent = [](const std::vector<double>& scores) {
            return QString::number(100 * spreadOf(scores).mean, 'f', 1) + '%';
        };
        QCOMPARE(bench.text("score"), percent(run.fitted->scores));
        QCOMPARE(bench.text("rivalScore1"), percent(run.pruned->scores));
        QCOMPARE(bench.text("rival2"), "Plain ELM");
        QCOMPARE(bench.text("rivalScore3"), percent(run.fitted->baselines));
        for (const char* card : {"filters", "plasticity", "sweep", "pruning"})
            QVERIFY2(bench.view(card).spec().summary.endsWith('.'), card);
    }

    void theHistogramTravelsToATargetThatStandsStill() {
        Learner bench("sample:digits");
        bench.document.editOption("solver", "batch");
        bench.document.setSlowness(20); // Or the worker could be far ahead by the time the first step holds it.
        bench.stepUntil([](const RunResult& run) { return !run.trace.empty(); });
        bench.document.setSlowness(0);
        QTRY_COMPARE(bench.runningPart(), "1 Hebbian weights");
        bench.stepUntil([](const RunResult& run) { return bool(run.trace.front().responses); });
        QTRY_COMPARE(bench.runningPart(), "2 Plasticity");
        QVERIFY(bench.columns()[1].nodes.front().level);

        ChartView& view = bench.view("plasticity");
        const Plot first = bench.plot("plasticity", 0);
        const QPointF onTarget = first.series[2].points[10];
        const QPoint pixel = view.pixelOf(0, onTarget);
        QList<QList<QPointF>> histograms{first.series[0].points};
        QList<QList<QPointF>> curves;
        bench.stepUntil([&](const RunResult& run) {
            const Plot& now = bench.plot("plasticity", 0);
            if (now.series[2].points != first.series[2].points || view.pixelOf(0, onTarget) != pixel)
                return true;
            if (!histograms.contains(now.series[0].points))
                histograms << now.series[0].points;
            if (!curves.contains(bench.plot("plasticity", 1).series[0].points))
                curves << bench.plot("plasticity", 1).series[0].points;
            return run.trace.front().plasticityStep == plasticitySteps;
        });
        QCOMPARE(bench.document.shown()->result.trace.front().plasticityStep, plasticitySteps);
        QCOMPARE_GE(histograms.size(), 20);
        QCOMPARE_GE(curves.size(), 20);

        bench.press("stop");
        const QList<QPointF> last = bench.plot("plasticity", 0).series[0].points;
        QTest::keyClick(bench.find<QSlider>("plasticityTimeline"), Qt::Key_Home);
        QCOMPARE(bench.plot("plasticity", 0).series[0].points, first.series[1].points);
        QTest::keyClick(bench.find<QSlider>("plasticityTimeline"), Qt::Key_End);
        QCOMPARE(bench.plot("plasticity", 0).series[0].points, last);
    }

    void theTimelineGoesBackAndNodesCanBeChosen() {
        Learner bench("sample:digits");
        bench.run();
        QVERIFY(bench.view("filters").spec().summary.endsWith("the 40 nodes are mixtures of them."));
        const std::vector<float> last = bench.pixels();
        QTest::keyClick(bench.find<QSlider>("timeline"), Qt::Key_Home);
        QVERIFY(bench.pixels() != last);
        QTest::keyClick(bench.find<QSlider>("timeline"), Qt::Key_End);
        QVERIFY(bench.pixels() == last);

        ChartView& plasticity = bench.view("plasticity");
        QTest::mouseClick(&bench.view("filters"), Qt::LeftButton, {}, bench.view("filters").pixelOfTile(0, 4));
        QVERIFY(plasticity.spec().summary.startsWith("Node 5's"));
        QTest::mouseClick(&plasticity, Qt::LeftButton, {}, plasticity.chartLayout().panels[3].area.center().toPoint());
        QVERIFY(plasticity.spec().summary.startsWith("Node 2's"));

        const QSize size = bench.view("filters").size();
        QTest::mouseClick(bench.find<ChartCard>("filtersCard")->findChild<QToolButton*>("enlarge"), Qt::LeftButton);
        QTRY_VERIFY(bench.view("filters").width() > 1.9 * size.width());
        QTRY_COMPARE(bench.view("filters").spec().panels.size(), 3U);
    }

    void draggingTheSizeShowsItsErrorAndTakesThatModel() {
        Learner bench("sample:auto-mpg");
        bench.run();
        QVERIFY(bench.plot("filters", 0).y.categories.contains("weight"));
        ChartView& view = bench.view("pruning");
        const auto at = [&](double nodes) {
            return QPoint(view.pixelOf(0, {nodes, 1}).x(), int(view.chartLayout().panels[0].area.center().y()));
        };
        const std::shared_ptr<const Trajectory> trajectory = bench.document.shown()->result.trajectory;
        const int wanted = *trajectory->chosen > 5 ? 2 : 10;
        QTest::mousePress(&view, Qt::LeftButton, {}, at(*trajectory->chosen));
        QTest::mouseMove(&view, at(wanted));
        QVERIFY2(view.spec().summary.contains(
                     QString("is %1 (was").arg(trajectory->points[40 - wanted].validationError, 0, 'g', 3)),
                 qPrintable(view.spec().summary));
        QTRY_COMPARE(bench.caption(1), QString("%1 of 40 kept").arg(wanted));
        const std::vector<int> left = trajectory->nodesLeft(wanted);
        for (const NetworkPicture::Node& node : bench.columns()[1].nodes)
            QCOMPARE(node.pruned, std::ranges::count(left, node.index) == 0);
        QCOMPARE_GE(std::ranges::count(bench.columns()[1].nodes, false, &NetworkPicture::Node::pruned), 2);
        QCOMPARE(bench.document.runs().size(), 1U);

        QTest::mouseRelease(&view, Qt::LeftButton, {}, at(wanted));
        bench.waitUntilIdle();
        const Assessment& pruned = *bench.document.shown()->result.pruned;
        QCOMPARE(pruned.model()->nodes(), wanted);
        QCOMPARE(bench.text("score"), QString::number(spreadOf(pruned.scores).mean, 'g', 4));
        QVERIFY(bench.text("scoreCaption").endsWith(QString("with %1 nodes").arg(wanted)));
    }

    void aSampleIsPickedOrDrawn() {
        Learner bench("sample:digits");
        bench.run();
        const Model& model = *bench.document.shown()->result.pruned->firstModel;
        for (const int row : {3, 4, 700}) {
            bench.type("sampleRow", QString::number(row + 1));
            Index best = 0;
            predict(model, *bench.document.data(), std::array{row}).row(0).maxCoeff(&best);
            QTRY_COMPARE(bench.caption(0), QString("reads it as %1").arg(best));
        }
        const auto levels = [&bench] {
            QList<double> all;
            for (const NetworkPicture::Node& node : bench.columns()[1].nodes)
                all << *node.level;
            return all;
        };
        const QList<double> picked = levels();
        bench.press("drawSample");
        QTRY_VERIFY(levels() != picked);
        const QList<double> blank = levels();
        const QRect image = bench.network().sampleBox().toRect();
        const auto pixel = [&] { return bench.network().grab().toImage().pixelColor(image.center()).lightness(); };
        QCOMPARE(pixel(), 0);
        QTest::mousePress(&bench.network(), Qt::LeftButton, {}, {image.center().x(), image.top() + 2});
        QTest::mouseMove(&bench.network(), {image.center().x(), image.bottom() - 2});
        QTest::mouseRelease(&bench.network(), Qt::LeftButton, {}, {image.center().x(), image.bottom() - 2});
        QCOMPARE_GT(pixel(), 200);
        QTRY_VERIFY(levels() != blank);
    }

    void aClickOnAPartOpensItsOptionsOrItsInspector() {
        Learner bench("sample:wine");
        QVERIFY(QTest::qWaitForWindowActive(&bench.window));
        bench.run();
        QTRY_VERIFY(bench.caption(1).endsWith("kept"));
        bench.click(bench.network().titleBox(0));
        QWidget* rank = bench.find<QWidget>("rank");
        QVERIFY(rank->isVisible() && (rank->hasFocus() || rank->isAncestorOf(QApplication::focusWidget())));
        bench.click(bench.network().nodeBox(1, 6));
        QCOMPARE(bench.find<QSpinBox>("inspectedNode")->value(), bench.columns()[1].nodes[6].index + 1);
    }

    void everyKindOfModelHasItsPicture_data() {
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("layers");
        QTest::addColumn<QString>("target");
        QTest::addColumn<int>("columns");
        QTest::newRow("plain") << "elm" << "" << "" << 3;
        QTest::newRow("no hidden layer") << "linear" << "" << "" << 2;
        QTest::newRow("more outputs than nodes") << "conv" << "" << "" << 3;
        QTest::newRow("a mixed stack") << "stack" << "conv,psl:6,ipl:2,psl" << "" << 6;
        QTest::newRow("one node") << "stack" << "psl:1" << "" << 3;
        QTest::newRow("no target") << "pslelm" << "" << "none" << 2;
    }

    void everyKindOfModelHasItsPicture() {
        QFETCH(QString, method);
        QFETCH(QString, layers);
        QFETCH(QString, target);
        QFETCH(int, columns);
        Learner bench("sample:digits", {.target = splitList(target.toStdString())});
        bench.document.editOption("layers", layers.toStdString());
        bench.document.editOption("method", method.toStdString());
        bench.document.editOption("solver", "batch");
        QTRY_COMPARE_WITH_TIMEOUT(int(bench.columns().size()), columns, patience);
        bench.run();
        QVERIFY(bench.document.shown()->finished);
        const auto lit = [](const NetworkPicture::Column& column) {
            return column.part == Part::Filters || std::ranges::all_of(column.nodes, [](const auto& node) {
                       return node.level >= 0 && node.level <= 1;
                   });
        };
        QTRY_VERIFY(std::ranges::all_of(bench.columns(), lit));
        QCOMPARE(int(bench.columns().size()), columns);
        QCOMPARE(bench.caption(0).startsWith("reads it as"), target.isEmpty());
        QVERIFY(!bench.window.grab().isNull());
    }
};

QTEST_MAIN(TestLearnPage)
#include "test_learn_page.moc"
