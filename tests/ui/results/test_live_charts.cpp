#include "core/io/read_dataset.h"
#include "core/study/run.h"
#include "ui/results/filter_chart.h"
#include "ui/results/plasticity_chart.h"
#include "ui/results/pruning_chart.h"
#include "ui/results/sweep_chart.h"

#include <QTest>

using namespace hebb;

namespace {

RunResult watchedRun(const std::string& source, const OptionValues& options, Stages stages) {
    Settings settings{.model = {.nodes = 30}, .protocol = {.folds = 2}};
    for (const auto& [name, value] : options)
        findOption(settingsOptionTable(), name).set(settings, value);
    return runStages(readDataset(source), settings, {.stages = stages, .watch = [](const RunResult&, RunEvent) {}});
}

const Plot& plotOf(const ChartSpec& chart, size_t panel) {
    return std::get<Plot>(chart.panels.at(panel).content);
}

double sumOf(const Series& series) {
    double sum = 0;
    for (const QPointF& point : series.points)
        sum += point.y();
    return sum;
}

} // namespace

class TestLiveCharts : public QObject {
    Q_OBJECT
private slots:
    void everyFrameHasAllTheRowsUnderOneTarget_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("activation");
        for (const char* source : {"sample:digits", "sample:wine"})
            for (const char* activation : {"sigmoid", "relu", "tanh"})
                QTest::addRow("%s %s", source, activation) << source << activation;
    }

    void everyFrameHasAllTheRowsUnderOneTarget() {
        QFETCH(QString, source);
        QFETCH(QString, activation);
        const LayerTrace layer =
            watchedRun(source.toStdString(), {{"activation", activation.toStdString()}, {"shape", "1"}}, {.fit = true})
                .trace.front();
        for (const int node : {0, 29}) { // On a table, the target of the last is shifted.
            const Plot last = plotOf(plasticityChart(layer, node), 0);
            for (int step = 0; step <= plasticitySteps; step += 10) {
                const Plot now = plotOf(plasticityChart(layer, node, step), 0);
                QCOMPARE(now.series[2].points, last.series[2].points);
                QVERIFY(now.x.least == last.x.least && now.x.most == last.x.most && now.y.most == last.y.most);
                QCOMPARE_LT(std::abs(sumOf(now.series[0]) + sumOf(now.series[3]) - 100), 1);
            }
        }
        // An exponential target falls all the way, with no hook for its tail.
        const Plot before = plotOf(plasticityChart(layer, 0, 0), 0);
        QVERIFY(std::ranges::is_sorted(before.series[2].points, std::greater(), &QPointF::y));
        QCOMPARE(before.series[3].name.endsWith("% off the axis"), activation != "sigmoid");
        QCOMPARE(plotOf(plasticityChart(layer), 0).series[1].name.contains("off the axis"), activation != "sigmoid");
    }

    void aSparseTargetIsSpreadOverALogarithmicAxis() {
        const Plot plot =
            plotOf(plasticityChart(watchedRun("sample:digits", {{"shape", "0.3"}}, {.fit = true}).trace.front()), 0);
        QVERIFY(plot.x.log);
        QCOMPARE_LT(std::ranges::max(plot.series[2].points, {}, &QPointF::y).y(), 20);
        QCOMPARE_LT(std::abs(sumOf(plot.series[0]) + sumOf(plot.series[3]) - 100), 1);
    }

    void aTablesFiltersAreAHeatMapOfNamedInputs() {
        const LayerTrace layer = watchedRun("sample:wine", {{"rank", "3"}}, {.fit = true}).trace.front();
        const ChartSpec chart = filterChart(layer);
        const Plot& plot = plotOf(chart, 0);
        QCOMPARE(chart.summary, "3 learned patterns; the 30 nodes are mixtures of them.");
        QCOMPARE(plot.y.categories.size(), 13);
        QCOMPARE(plot.y.categories[5].toStdString(), layer.inputNames[5]);
        QCOMPARE(plot.heatMap->values[5 * 3 + 2], double(layer.frames.back()->filters(2, 5)));
    }

    void stepsAreShownOnlyIfSomeRemoveNothing() {
        const Trajectory each = *watchedRun("sample:iris", {{"keep", "12"}}, {.prune = true}).trajectory;
        const ChartSpec chart = pruningChart(each, Task::Classification);
        QCOMPARE(chart.panels.size(), 2U);
        QCOMPARE(plotOf(chart, 1).series[0].points.size(), 12);
        QCOMPARE(plotOf(chart, 1).series[1].points.size(), 18);
        QCOMPARE(plotOf(chart, 1).series[1].points.back().y(), each.points[1].sensitivity);
        const Trajectory stream = *watchedRun("sample:auto-mpg", {{"schedule", "stream"}}, {.prune = true}).trajectory;
        QCOMPARE(pruningChart(stream, Task::Regression).panels.size(), 3U);
    }

    void theSweepsSentenceComparesLikeWithLike() {
        Sweep sweep{.variants = {variantOf(Method::Pslelm, {}), variantOf(Method::Elm, {})},
                    .sizes = {10, 50},
                    .cells = {{.scores = {0.6, 0.8}}, {.scores = {0.5, NAN}}}};
        QCOMPARE(sweepChart(sweep).summary, "With 10 nodes, PSLELM is 10.0 points ahead of ELM.");
        sweep.cells[1].scores[1] = 0.825;
        QCOMPARE(sweepChart(sweep).summary, "With 50 nodes, PSLELM is 2.5 points behind ELM.");
        sweep.task = Task::Regression;
        QCOMPARE(sweepChart(sweep).summary, "With 50 nodes, PSLELM errs 3.0% less than ELM.");
    }
};

QTEST_GUILESS_MAIN(TestLiveCharts)
#include "test_live_charts.moc"
