#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/io/export/held_out.h"
#include "core/io/store/cell_store.h"
#include "core/math/parallel.h"
#include "core/study/ranking.h"
#include "core/study/rivals/rival.h"
#include "core/study/sweep_metrics.h"
#include "tests/support/synthetic.h"

#include <QFile>
#include <QScopeGuard>
#include <QTemporaryDir>
#include <QTest>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>

using namespace hebb;
using namespace hebb::synthetic;

namespace {

Settings settingsWith(OptionValues values = {}) {
    values.insert({{"methods", "knn,svm,forest,boosting"}, {"folds", "3"}});
    return withOptions(settingsOptionTable(), values);
}

Sweep sweepOf(const Dataset& data, const OptionValues& values = {}, const CellStorage& cells = {},
              const Control& control = {}) {
    return *runStages(data, settingsWith(values), {.stages = {.sweep = true}, .cells = cells}, control).sweep;
}

std::vector<double> means(const Sweep& sweep) {
    std::vector<double> values(sweep.variants.size());
    for (size_t variant = 0; variant < values.size(); ++variant)
        values[variant] = sweep.spread(variant, 0).mean;
    return values;
}

QList<QStringList> readCsv(const QString& path) {
    QFile file(path);
    QList<QStringList> lines;
    for (const bool open = file.open(QIODevice::ReadOnly); open && !file.atEnd();)
        lines.append(QString::fromUtf8(file.readLine()).trimmed().split(','));
    return lines;
}

PartResult partWith(const std::vector<double>& scores, Task task = Task::Classification) {
    Sweep sweep{.task = task, .sizes = {10}};
    for (const double score : scores) {
        sweep.variants.push_back({.name = concat("m", sweep.variants.size())});
        sweep.cells.push_back({{score}});
    }
    return {.run = {.sweep = std::make_shared<const Sweep>(sweep)}};
}

} // namespace

class TestRivals : public QObject {
    Q_OBJECT
private slots:
    void neighboursAreTheNearestFive() {
        const MatrixF inputs = normalMatrix(2500, 4, 1).cast<float>();
        const MatrixF queries = normalMatrix(150, 4, 2).cast<float>();
        const Targets targets{.values = normalMatrix(2500, 2, 3)};
        const MatrixD found = fitNeighbours(sourceOf(inputs), targets, {})(queries, {});
        for (Index query = 0; query < queries.rows(); ++query) {
            const Eigen::VectorXf distances = (inputs.rowwise() - queries.row(query)).rowwise().squaredNorm();
            Rows rows = rowRange(0, 2500);
            std::ranges::partial_sort(rows, rows.begin() + 5, {}, [&](int row) { return distances[row]; });
            rows.resize(5);
            QCOMPARE_LT(relativeGap(found.row(query), targets.values(rows, Eigen::indexing::all).colwise().mean()),
                        1e-9);
        }
    }

    void aForestFindsAStepExactly() {
        const MatrixF inputs = VectorF::LinSpaced(200, 0, 199).transpose();
        const Targets targets{.values = (inputs.array() >= 80).cast<double>() * 3 + 1e6};
        const MatrixD found =
            fitForest(sourceOf(inputs), targets, Random(1), {})(MatrixF{{-5}, {60}, {100}, {999}}, {});
        QCOMPARE_LT(relativeGap(found.array() - 1e6, MatrixD{{0}, {0}, {3}, {3}}), 1e-6);
    }

    void classesAreLearnedAndNoiseIsNot() {
        for (const int classes : {2, 3}) {
            Dataset data = blobs(450, 8, classes);
            QCOMPARE_GT(std::ranges::min(means(sweepOf(data))), 0.82);
            Random(7).shuffle(data.labels);
            for (const double accuracy : means(sweepOf(data)))
                QCOMPARE_LT(std::abs(accuracy - 1.0 / classes), 0.08);
        }
    }

    void numbersAreLearnedInAnyUnit() {
        Dataset data = surface(450, 3);
        const Sweep sweep = sweepOf(data);
        QCOMPARE_LT(std::ranges::max(means(sweep)), 0.55 * spreadOf(sweep.baselines).mean);
        data.targets = (data.targets.array() * 1e-6 + 1).replicate(1, 2).eval();
        data.schema.targets = {"y", "z"};
        const std::vector<double> scaled = means(sweepOf(data));
        for (size_t method = 0; method < scaled.size(); ++method)
            QCOMPARE_LT(std::abs(1e6 * scaled[method] / means(sweep)[method] - 1), 0.05);
    }

    void aTinyTableWithALoneRowIsScored() {
        Dataset data = blobs(7, 2, 3);
        data.labels = {0, 1, 0, 1, 0, 1, 2};
        for (const double accuracy : means(sweepOf(data)))
            QVERIFY(accuracy >= 0 && accuracy < 1);
    }

    void threadsDoNotChangeScores() {
        const auto restore = qScopeGuard([] { setThreadCount(0); });
        setThreadCount(1);
        const std::vector<double> alone = means(sweepOf(surface(200, 4)));
        setThreadCount(3);
        QCOMPARE(means(sweepOf(surface(200, 4))), alone);
    }

    void workStopsAndMemoryIsChecked() {
        const Dataset data = surface(4000, 30);
        for (const char* method : {"knn", "svm", "forest", "boosting"}) {
            const Training training(data, {rowRange(0, 4000)}, settingsWith({{"method", method}, {"C", "1000"}}).model,
                                    {});
            const auto work = [&](const Control& control) {
                (void)fitRival(training, control)(training.inputs.read(0, 4000), control);
            };
            const std::stop_source stop;
            std::atomic<int> polls = 0;
            const auto stopSoon = [&] {
                if (++polls > 24)
                    stop.request_stop();
            };
            QVERIFY_THROWS_EXCEPTION(Stopped, work({stop.get_token(), stopSoon}));
            const MemoryShare share(1e5);
            QVERIFY_THROWS_EXCEPTION(ShareExceeded, work({}));
        }
    }

    void aRivalIsNoModel() {
        QVERIFY_THROWS_EXCEPTION(UsageError,
                                 (void)runStages(blobs(30, 2, 2), settingsWith({{"method", "svm"}}), {{.fit = true}}));
    }

    void probabilitiesAreLearnedOnRequestAndLeaveAccuracyAlone() {
        const Dataset data = blobs(300, 4, 3);
        const OptionValues methods{{"methods", "knn,svm,forest,boosting,elm,majority"}, {"sizes", "20"}};
        OptionValues asked = methods;
        asked["metric"] = "log_loss";
        const Sweep plain = sweepOf(data, methods);
        const Sweep calibrated = sweepOf(data, asked);
        QCOMPARE(means(calibrated), means(plain));
        QCOMPARE(metricOf(measuredBy(plain, "log_loss")).name, "accuracy");
        std::vector<double> losses = means(measuredBy(calibrated, "log_loss"));
        QCOMPARE_LT(std::abs(losses.back() - std::log(3)), 0.05);
        losses.pop_back();
        QCOMPARE_LT(std::ranges::max(losses), 0.75);
        QVERIFY_THROWS_EXCEPTION(InputError, (void)sweepOf(data, {{"metric", "mae"}}));
    }

    void savedPredictionsGiveTheScoresAndLieInTheSavedFolds() {
        const QTemporaryDir folder;
        const Dataset data = surface(90, 3);
        const OptionValues values{{"methods", "elm,knn"}, {"sizes", "4,9"}, {"repeats", "2"}};
        const CellStorage cells = cellFolder(folder.filePath("cells").toStdString());
        (void)sweepOf(data, values, cells);
        const Sweep restored = measuredBy(sweepOf(data, values, cells), "mae");
        QCOMPARE(restored.restored, 12);
        saveFolds(data, settingsWith(values), folder.filePath("folds.csv").toStdString());
        saveHeldOut(
            data, settingsWith(values), folder.filePath("out.csv").toStdString(),
            [&](const CellStorage& storage) { (void)sweepOf(data, values, storage); }, cells);
        const QList<QStringList> folds = readCsv(folder.filePath("folds.csv"));
        QList<QStringList> lines = readCsv(folder.filePath("out.csv"));
        QCOMPARE(folds.size(), 1 + 6 * 90);
        QCOMPARE(lines.takeFirst().join(' '), "curve nodes repeat fold row actual prediction");
        std::map<QString, double> errors;
        for (const QStringList& line : lines) {
            QVERIFY(folds.contains(line.mid(2, 3) << "test"));
            QCOMPARE(line[5].toDouble(), data.targets(line[4].toInt() - 1, 0));
            errors[line[0] + line[1]] += std::abs(line[5].toDouble() - line[6].toDouble()) / 180;
        }
        QCOMPARE(errors.size(), 3U);
        QCOMPARE(errors["elm9"], restored.spread(0, 1).mean);
        QCOMPARE(errors["knn"], restored.spread(1, 0).mean);
    }

    void ranksFollowTheirDefinition() {
        const Ranking ranking = *rankMethods({partWith({0.9, 0.8, 0.7}), partWith({0.9, 0.9, 0.1}),
                                              partWith({1, 3, 2}, Task::Regression), partWith({0.6, 0.5, 0.4})});
        QCOMPARE(ranking.meanRanks, (std::vector{1.125, 2.125, 2.75}));
        // With one tie the statistic is 5.375 / (1 - 6 / 96), on two degrees of freedom.
        QCOMPARE(ranking.friedmanP, std::exp(-5.375 / 0.9375 / 2));
        // Demšar's table gives q = 2.343 for three methods.
        QCOMPARE_LT(std::abs(ranking.criticalDifference - 2.343 * std::sqrt(0.5)), 1e-3);
        QCOMPARE(rankMethods({partWith({1, 1}), partWith({1, 1})})->friedmanP, 1);
        QVERIFY(!rankMethods({partWith({1, 2})}));
    }
};

QTEST_GUILESS_MAIN(TestRivals)
#include "test_rivals.moc"
