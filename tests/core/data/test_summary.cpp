#include "core/data/summary.h"

#include <QTest>

#include <numeric>

using namespace hebb;

class TestSummary : public QObject {
    Q_OBJECT
private slots:
    void countsFlawsAndClasses() {
        const Dataset data{.schema = {.inputs = {{"x"}, {"same"}, {"none"}},
                                      .task = Task::Classification,
                                      .targets = {"c"},
                                      .classes = {"a", "b"}},
                           .values = MatrixD{{1, 7, NAN}, {3, 7, NAN}, {NAN, 7, NAN}, {1, 7, NAN}},
                           .labels = {0, 0, 0, -1}};
        const Summary summary = summarise(data);
        QCOMPARE(summary.missing, 5);
        QCOMPARE(summary.constantInputs, 2);
        QCOMPARE(summary.duplicateRows, 1);
        QCOMPARE(summary.rowsWithoutTarget, 1);
        QCOMPARE(summary.classCounts, (std::vector{3, 0}));
        QCOMPARE(countValues(data, summary, 0).counts, (std::vector{2, 0, 1}));
        QCOMPARE(countValues(data, summary, 3).counts, (std::vector{3, 0}));
        QVERIFY(countValues(data, summary, 2).counts.empty());
        QVERIFY(classMeans(data, 2).row(0) == (VectorF{{2, 7, 0}}));
    }

    void momentsAndBinsHoldFarFromZero() {
        const MatrixD spread = MatrixD::Random(500, 200);
        const Dataset data{.schema = {.inputs = std::vector<Column>(200)}, .values = MatrixD(spread.array() + 1e9)};
        const Summary summary = summarise(data);
        for (const int c : {0, 127, 128, 199}) {
            const double mean = spread.col(c).mean();
            QVERIFY(std::abs(summary.inputs[c].mean - 1e9 - mean) < 1e-6);
            QVERIFY(std::abs(summary.inputs[c].deviation -
                             (spread.col(c).array() - mean).matrix().norm() / std::sqrt(499)) < 1e-6);
            const ValueCounts bins = countValues(data, summary, c);
            QCOMPARE(std::accumulate(bins.counts.begin(), bins.counts.end(), 0), 500);
            QCOMPARE(bins.counts[0], (std::get<MatrixD>(data.values).col(c).array() < bins.first + bins.width).count());
        }
    }
};

QTEST_APPLESS_MAIN(TestSummary)
#include "test_summary.moc"
