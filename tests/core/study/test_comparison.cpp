#include "core/base/error.h"
#include "core/io/files/atomic_file.h"
#include "core/io/store/cell_store.h"
#include "core/io/store/study_file.h"
#include "core/math/parallel.h"
#include "core/study/significance.h"
#include "core/study/sweep_plan.h"
#include "tests/support/synthetic.h"

#include <QDir>
#include <QTemporaryDir>
#include <QTest>

using namespace hebb;
using namespace hebb::synthetic;

namespace {

Settings settingsWith(const OptionValues& values) {
    return withOptions(settingsOptionTable(), values);
}

Sweep sweepOf(const Dataset& data, const OptionValues& values, const CellStorage& cells = {}) {
    return *runStages(data, settingsWith(values), {.stages = {.sweep = true}, .cells = cells}).sweep;
}

std::vector<std::vector<double>> allScores(const Sweep& sweep) {
    std::vector<std::vector<double>> scores;
    scores.reserve(sweep.cells.size());
    for (const Cell& cell : sweep.cells)
        scores.push_back(cell.scores);
    return scores;
}

QString namesOf(const OptionValues& values, bool withBaselines = true) {
    QStringList names;
    for (const Variant& variant : planSweep(settingsWith(values), withBaselines).variants)
        names.append(QString::fromStdString(variant.name));
    return names.join(' ');
}

OptionValues smallSweep(OptionValues changes = {}) {
    changes.insert({{"methods", "elm,pslelm"}, {"sizes", "4,12"}, {"folds", "3"}, {"repeats", "2"}});
    return changes;
}

} // namespace

class TestComparison : public QObject {
    Q_OBJECT
private slots:
    void cleanup() { setThreadCount(0); }

    /// The expected values are scipy.stats.t's for the published formula; with no correction, ttest_rel's.
    void theTestAgreesWithScipy() {
        const std::vector first{0.91, 0.93, 0.88, 0.95, 0.92, 0.90, 0.94, 0.89, 0.93, 0.96};
        const std::vector second{0.89, 0.90, 0.89, 0.91, 0.90, 0.86, 0.93, 0.88, 0.90, 0.92};
        const auto agrees = [](const std::optional<PairedTest>& test, double t, double p, double margin) {
            return test && std::abs(test->t - t) + std::abs(test->p - p) + std::abs(test->margin - margin) < 1e-10;
        };
        const auto head = [](const std::vector<double>& values, size_t count) {
            return std::span(values).first(count);
        };
        QVERIFY(agrees(correctedPairedTest(first, second, 1.0 / 9), 3.05903906909, 0.0135927255234, 0.0170084832424));
        QVERIFY(agrees(correctedPairedTest(head(second, 5), head(first, 5), 0.25), -1.59363814578, 0.186239804288,
                       0.0348441095308));
        QVERIFY(agrees(correctedPairedTest(head(first, 2), head(second, 2), 1), 2.88675134595, 0.21229561501,
                       0.110038960872));
        QVERIFY(agrees(correctedPairedTest(first, second, 0), 4.44468072217, 0.00161254469418, 0.0117060409952));
    }

    void degenerateScoresGiveNoNonsense() {
        const std::vector scores{0.5, 0.75, 0.25};
        QCOMPARE(correctedPairedTest(scores, scores, 0.5)->p, 1);
        QCOMPARE(correctedPairedTest(scores, std::vector{0.25, 0.5, 0.0}, 0.5)->p, 0);
        QCOMPARE(correctedPairedTest(scores, std::vector{0.1, qQNaN(), 0.2}, 0.5)->pairs, 2);
        QVERIFY(!correctedPairedTest(scores, std::vector{0.1, qQNaN(), qQNaN()}, 0.5));
    }

    void holmStepsDown() {
        std::vector<std::optional<PairedTest>> tests{PairedTest{.p = 0.04}, std::nullopt, PairedTest{.p = 0.01},
                                                     PairedTest{.p = 0.03}, PairedTest{.p = 0.9}};
        correctByHolm(tests);
        QCOMPARE(tests[0]->holmP, 0.09);
        QCOMPARE(tests[2]->holmP, 0.04);
        QCOMPARE(tests[3]->holmP, 0.09);
        QCOMPARE(tests[4]->holmP, 0.9);
    }

    void onlyDifferentTestRowsAllowATest() {
        Dataset data = blobs(120, 4, 3);
        const Sweep folds = sweepOf(data, {{"sizes", "20"}, {"folds", "4"}});
        QCOMPARE(folds.testToTrain, 1.0 / 3);
        const auto tests = testsAgainst(folds, referenceOf(folds.variants, "majority"), 0);
        QCOMPARE_LT(tests.front()->holmP, 0.05);
        QVERIFY(!tests.back());

        const Sweep once = sweepOf(data, {{"sizes", "20"}, {"holdout", "0.3"}});
        QVERIFY(!testsAgainst(once, 1, 0).front());
        QVERIFY(describeTests(once, 1).starts_with("There is one split"));
        data.testRows = 30;
        const Sweep fixed = sweepOf(data, {{"sizes", "20"}, {"repeats", "3"}});
        QVERIFY(!testsAgainst(fixed, 1, 0).front());
        QVERIFY(describeTests(fixed, 1).starts_with("Every repeat has the same test rows"));
    }

    void optionsBecomeVariants() {
        QCOMPARE(namesOf({}), "pslelm elm linear majority");
        QCOMPARE(namesOf({}, false), "pslelm elm");
        QCOMPARE(namesOf({{"methods", "elm,linear,elm"}, {"criteria", "sa,ips,sa"}}), "elm elm+sa elm+ips linear");
        QCOMPARE(namesOf({{"methods", "elm,linear"}, {"vary", "C=1,1.0,auto"}}), "elm:C=1 elm:C=auto linear");
        QCOMPARE(namesOf({{"method", "linear"}, {"vary", "C=1,2"}}), "linear:C=1 linear:C=2");
        QCOMPARE(planSweep(settingsWith({{"vary", "nodes=5,9,C=1,2"}}), true).sizes, (std::vector{5, 9}));
        for (const char* bad : {"C", "1,2", "seed=1,2", "C=1,x", "C=1,C=2", "C=1,rank=2,shape=3", "nodes=0"})
            QVERIFY_THROWS_EXCEPTION(UsageError, (void)namesOf({{"vary", bad}}));
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)namesOf({{"against", "celm"}}));
    }

    void aVariedOrPrunedPointEqualsItsOwnRun() {
        const Dataset data = surface(150, 4);
        const Sweep grid = sweepOf(data, {{"vary", "C=0.1,10,rank=2,3"}, {"nodes", "15"}});
        QCOMPARE(axesOf(grid.variants).size(), 2U);
        const Settings single = settingsWith({{"C", "10"}, {"rank", "2"}, {"nodes", "15"}});
        const double alone = spreadOf(runStages(data, single, {.stages = {.fit = true}}).fitted->scores).mean;
        QCOMPARE_LT(std::abs(grid.spread(referenceOf(grid.variants, "pslelm:C=10:rank=2"), 0).mean - alone), 1e-5);

        const Sweep criteria =
            sweepOf(data, {{"method", "elm"}, {"criteria", "ips,sa,imsap,exact"}, {"sizes", "8,30"}});
        for (const std::string name : {"ips", "sa", "imsap", "exact"}) {
            const Settings pruning =
                settingsWith({{"method", "elm"}, {"nodes", "30"}, {"keep", "8"}, {"criterion", name}});
            const double pruned = spreadOf(runStages(data, pruning, {.stages = {.prune = true}}).pruned->scores).mean;
            QCOMPARE_LT(std::abs(criteria.spread(referenceOf(criteria.variants, "elm+" + name), 0).mean - pruned),
                        1e-5);
        }
    }

    void aStoppedSweepResumesToTheSameBits() {
        const Dataset data = surface(120, 4);
        const QTemporaryDir folder;
        const CellStorage cells = cellFolder(folder.path().toStdString());
        setThreadCount(1);
        std::stop_source stop;
        const auto watch = [&stop](const RunResult& result, RunEvent) {
            if (result.sweep->finishedCells() == 5)
                stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Stopped, (void)runStages(data, settingsWith(smallSweep()),
                                                          {.stages = {.sweep = true}, .watch = watch, .cells = cells},
                                                          {stop.get_token()}));
        const QFileInfoList stored = QDir(folder.path()).entryInfoList(QDir::Files);
        QCOMPARE(stored.size(), 5);
        writeFileAtomically(stored.front().filePath(), "{\"scores\": [0.1");
        setThreadCount(0);
        const Sweep resumed = sweepOf(data, smallSweep(), cells);
        QCOMPARE(resumed.restored, 4);
        QVERIFY(allScores(resumed) == allScores(sweepOf(data, smallSweep())));
    }

    void aCellServesOnlyItsOwnDataAndSettings() {
        Dataset data = surface(120, 4);
        const QTemporaryDir folder;
        qputenv("XDG_CACHE_HOME", folder.path().toUtf8());
        const CellStorage cells = cellFolder(folder.filePath("hebbench/cells").toStdString());
        QCOMPARE(sweepOf(data, smallSweep(), cells).restored, 0);
        QCOMPARE(sweepOf(data, smallSweep({{"repeats", "3"}, {"methods", "pslelm,linear,elm"}}), cells).restored, 12);
        for (const OptionValues& change : std::vector<OptionValues>{
                 {{"seed", "2"}}, {{"C", "1"}}, {{"sizes", "5,12"}}, {{"folds", "2"}}, {{"train-rows", "50"}}})
            QCOMPARE(sweepOf(data, smallSweep(change), cells).restored, 0);
        std::get<MatrixD>(data.values)(77, 2) += 1e-9;
        QCOMPARE(sweepOf(data, smallSweep(), cells).restored, 0);
        data.targets(5, 0) += 1e-9;
        QCOMPARE(sweepOf(data, smallSweep(), cells).restored, 0);
        QCOMPARE(sweepOf(data, smallSweep(), temporaryCellFolder()).restored, 12);
        QCOMPARE(sweepOf(data, smallSweep(), cells).restored, 0); // Temporary cells go once the sweep is whole.
    }

    void shardsAddUpToTheWhole() {
        const Dataset data = blobs(90, 4, 3);
        const QTemporaryDir folder;
        for (int shard = 0; shard < 3; ++shard) {
            const Sweep part =
                sweepOf(data, smallSweep(),
                        {.open = cellFolder(folder.path().toStdString()).open, .shard = shard, .shards = 3});
            QCOMPARE(part.finishedCells(), 4U * (shard + 1));
            if (shard == 2)
                QVERIFY(allScores(part) == allScores(sweepOf(data, smallSweep())));
        }
    }

    void everyListedRowOfAReadyStudyIsInItsSweep() {
        QCOMPARE(readyStudies().size(), 5U);
        for (const Study& study : readyStudies())
            for (const StudyPart& part : study.parts) {
                const SweepPlan plan = planSweep(settingsOf(part, {}), true);
                for (const StudyRow& row : part.rows) {
                    QCOMPARE(std::ranges::count(plan.variants, row.curve, &Variant::name), 1);
                    QCOMPARE(std::ranges::count(plan.sizes, row.nodes), 1);
                }
            }
        const OptionValues fewer{{"folds", "2"}, {"repeats", "1"}};
        QCOMPARE(settingsOf(findStudy("gha-figure-4").parts.front(), fewer).protocol.folds, 2);
        QVERIFY(!settingsOf(findStudy("gha-figure-5").parts.front(), fewer).protocol.folds);
    }

    void aStudyFindsItsDataBelowAFolder() {
        const QTemporaryDir folder;
        QDir(folder.path()).mkpath("a/b");
        for (const char* name : {"a/b/yaleb_32x32.MAT", "a/ORL_32x32.mat", "a/b/ORL_64x64.mat", "dna.scale"})
            writeFileAtomically(folder.filePath(name), "");
        const std::string top = folder.path().toStdString();
        const Study faces = locateData(findStudy("gha-figure-4"), top);
        QCOMPARE(faces.parts[0].source, top + "/a/b/ORL_64x64.mat");
        QCOMPARE(faces.parts[1].source, "");
        QCOMPARE(faces.parts[2].source, top + "/a/b/yaleb_32x32.MAT");
        QCOMPARE(locateData(findStudy("ips-table-2"), top).parts[1].source, ""); // Its test split is missing.
        QVERIFY_THROWS_EXCEPTION(InputError, (void)locateData(faces, top + "/none"));
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)withOnly(faces, {"MNIST"}));
        for (const char* bad : {"{", "[]", R"({"parts": [{"name": "A"}]})",
                                R"({"parts": [{"name": "A", "files": ["a"], "options": {"folds": "x"}}]})"}) {
            QFile::remove(folder.filePath("own.json")); // A file that has been read is never replaced.
            writeFileAtomically(folder.filePath("own.json"), bad);
            QVERIFY_THROWS_EXCEPTION(InputError, (void)findStudy(top + "/own.json"));
        }
    }
};

QTEST_GUILESS_MAIN(TestComparison)
#include "test_comparison.moc"
