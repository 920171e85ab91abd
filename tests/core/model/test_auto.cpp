#include "core/base/memory.h"
#include "core/io/model_file.h"
#include "core/io/read_dataset.h"
#include "core/layers/cascade.h"
#include "core/math/kernels.h"
#include "core/math/parallel.h"
#include "core/model/automatic.h"
#include "core/model/fit.h"
#include "core/model/layer_kind.h"
#include "core/model/prune_model.h"
#include "core/model/update.h"
#include "core/readout/reweighted.h"
#include "core/study/setting_rules.h"
#include "core/study/sweep_plan.h"
#include "tests/support/synthetic.h"

#include <QTest>

#include <Eigen/Cholesky>

using namespace hebb;
using namespace hebb::synthetic;

namespace {

const ModelOptions automatic{.method = Method::Auto};
const ModelOptions quick{.method = Method::Auto, .effort = 0.1};

Dataset withNumbers(MatrixD inputs, const MatrixD& targets) {
    Dataset data = unlabelled(std::move(inputs));
    data.schema.task = Task::Regression;
    data.schema.targets.assign(targets.cols(), "y");
    data.targets = targets;
    return data;
}

Dataset withClasses(const MatrixD& inputs, int classes, const std::function<int(const VectorD&)>& labelOf) {
    Dataset data = blobs(int(inputs.rows()), int(inputs.cols()), classes);
    data.values = inputs;
    for (Index row = 0; row < inputs.rows(); ++row)
        data.labels[row] = labelOf(inputs.row(row));
    return data;
}

/// Three classes by thresholds on skewed inputs, of which most are idle.
Dataset rules(int rows) {
    return withClasses(normalMatrix(rows, 10, 5).array().exp(), 3, [](const VectorD& x) {
        return x[0] < 1.5 ? 0 : x[1] < 0.8 || x[2] > 3 ? 1 : 2;
    });
}

Split splitOf(const Dataset& data) {
    return {.train = rowRange(0, data.rows() * 3 / 4), .test = rowRange(data.rows() * 3 / 4, data.rows())};
}

double scoreOf(const Model& model, const Dataset& data) {
    const Rows test = splitOf(data).test;
    return Targets::of(data, test).score(predict(model, data, test));
}

double scoreOf(const Dataset& data, const ModelOptions& options) {
    return scoreOf(fit(data, splitOf(data), options), data);
}

ReweightedRidge ridgeOn(const Dataset& data, Index fitted) {
    const Rows all = rowRange(0, data.rows());
    return {Loss(Targets::of(data, all), all), fitted, true};
}

} // namespace

class TestAuto : public QObject {
    Q_OBJECT

private slots:
    void aNodeIsTheProductOfItsRamps() {
        const std::vector<Ramp> ramps{{-1, 0, 2, 1}, {-1, 2, -1, 0}, {0, 1, 3, -1}, {2, 2, -4, 0.5}};
        const MatrixF x = normalMatrix(37, 3, 1).cast<float>();
        const Layer layer = cascadeLayer(ramps, std::array{3, 1, 0}, 3);
        const auto ramp = [&](int index) {
            return 1 / (1 + (-ramps[index].slope * x.col(ramps[index].input).array() - ramps[index].bias).exp());
        };
        MatrixF expected(37, 3);
        expected << ramp(0) * ramp(2) * ramp(3), ramp(1), ramp(0);
        QVERIFY(cascadeOutputs(layer, x).isApprox(expected, 1e-5F));
        QVERIFY(cascadeOutputs(keepOutputs(layer, std::array{0}), x) == cascadeOutputs(layer, x).col(0));
    }

    void thinProductsAreTheUsualOnes() {
        Random random(1);
        for (int trial = 0; trial < 60; ++trial) {
            const Index width = 1 + random.below(50);
            const MatrixF a = normalMatrix(1 + random.below(20), width + 3, trial).cast<float>();
            const MatrixF b = normalMatrix(1 + random.below(8), width, trial + 100).cast<float>();
            MatrixF dots(a.rows(), b.rows());
            thinDots({a.data(), a.rows(), a.cols()}, {b.data(), b.rows(), width}, width, dots.data());
            QVERIFY(dots.isApprox(a.leftCols(width) * b.transpose(), 1e-4F));
            MatrixF sums = b;
            addThinCross({a.data(), a.rows(), a.cols()}, width, dots.data(), dots.cols(), sums.data());
            QVERIFY(sums.isApprox(b + dots.transpose() * a.leftCols(width), 1e-4F));
        }
    }

    void forNumbersTheReadoutIsRidge() {
        const Dataset data = surface(200, 5);
        const MatrixD h = std::get<MatrixD>(data.values).cast<float>().cast<double>();
        ReweightedRidge ridge = ridgeOn(data, 150);
        ridge.add(h.cast<float>());
        ridge.fit(7);
        const MatrixD centred = h.topRows(150).rowwise() - h.topRows(150).colwise().mean();
        const MatrixD expected = (centred.transpose() * centred + 7 * MatrixD::Identity(5, 5))
                                     .llt()
                                     .solve(centred.transpose() * data.targets.topRows(150));
        QCOMPARE_LT(relativeGap(ridge.readout().weights, expected), 1e-4);
    }

    void forClassesTheGradientOfThePenalisedLogLossVanishes() {
        const Dataset data = blobs(300, 4, 3);
        const MatrixF h = std::get<MatrixD>(data.values).cast<float>();
        ReweightedRidge ridge = ridgeOn(data, 300);
        ridge.add(h);
        for (int round = 0; round < 10; ++round)
            ridge.fit(2);
        MatrixD p = outputsOf(ridge.readout(), h).array().exp();
        p.array().colwise() /= p.rowwise().sum().array().eval();
        const MatrixD residuals = Targets::of(data, rowRange(0, 300)).block(0, 300) - p;
        QCOMPARE_LT(relativeGap(h.cast<double>().transpose() * residuals, 2 * ridge.readout().weights), 0.02);
    }

    void growthTakesWhatIsNewAndNotACopy() {
        const MatrixD x = normalMatrix(300, 3, 1);
        ReweightedRidge ridge = ridgeOn(withNumbers(x, 3 * x.col(0) + x.col(1)), 300);
        MatrixF candidates(300, 4);
        candidates << x.col(2).cast<float>(), x.col(0).cast<float>(), x.col(0).cast<float>(), x.col(1).cast<float>();
        QCOMPARE(ridge.addBest(candidates, 2, 0.01), (std::vector{1, 3}));
        QCOMPARE_LT(ridge.loss().error(0, 300), 0.01);
    }

    void itLearnsRulesAndSmoothShapesAlike() {
        const Dataset thresholds = rules(1600);
        QCOMPARE_GT(scoreOf(thresholds, automatic), 0.98);
        QCOMPARE_LT(scoreOf(thresholds, {}), 0.95);

        const MatrixD x = normalMatrix(1600, 20, 2);
        const MatrixD along = (x.col(3) + x.col(7) - x.col(11)).array().sin();
        const Dataset ridgeShaped = withNumbers(x, along + 0.1 * normalMatrix(1600, 1, 3));
        const Model model = fit(ridgeShaped, splitOf(ridgeShaped), automatic);
        QCOMPARE_LT(scoreOf(model, ridgeShaped), 0.17);
        const QString reasons = QString::fromStdString(joinList(model.reasons));
        QVERIFY2(reasons.contains("x4") && reasons.contains("x8") && reasons.contains("x12"), qPrintable(reasons));
    }

    void noiseScoresAtChanceAndWideLinearDataAsTheLinearModel() {
        for (const auto& [rows, columns] : {std::pair(400, 5), std::pair(200, 300)}) {
            const Dataset noise = withNumbers(normalMatrix(rows, columns, 1), normalMatrix(rows, 1, 2));
            QCOMPARE_LT(scoreOf(noise, automatic), 1.05 * scoreOf(noise, {.method = Method::Majority}));
        }
        const MatrixD few = normalMatrix(300, 5, 3);
        QCOMPARE_LT(scoreOf(withNumbers(few, few * normalMatrix(5, 1, 4)), quick), 1e-4);
        const MatrixD x = normalMatrix(600, 150, 3);
        const Dataset wide = withNumbers(x, x * normalMatrix(150, 1, 4) + normalMatrix(600, 1, 5));
        QCOMPARE_LT(scoreOf(wide, automatic), 1.1 * scoreOf(wide, {.method = Method::Linear}));
    }

    void tinyAndOddTablesGiveFiniteAnswers() {
        Random random(1);
        for (int trial = 0; trial < 24; ++trial) {
            const int rows = std::array{3, 4, 7, 30}[trial % 4];
            MatrixD x = normalMatrix(rows, std::array{1, 2, 40}[trial % 3], random.next());
            if (trial % 5 == 0)
                x.rightCols(x.cols() - 1) = x.rightCols(x.cols() - 1).array().sign();
            Dataset data = trial < 12 ? withNumbers(x, double(trial % 7 > 0) * normalMatrix(rows, 1 + trial % 2, 9))
                                      : blobs(rows, int(x.cols()), 2 + trial % 3);
            const Model model = fit(data, {.train = rowRange(0, rows - 1)}, automatic);
            QVERIFY(predict(model, data, rowRange(0, rows)).allFinite());
        }
    }

    void aSmallMemoryGetsASmallerSample() {
        const Dataset data = surface(12000, 3);
        setMemoryCap(30e6);
        const Model model = fit(data, splitOf(data), quick);
        setMemoryCap(0);
        QVERIFY(model.reasons.front().starts_with("It learned from a random 2000 of the 9000"));
        QCOMPARE_LT(scoreOf(model, data), 0.25);
    }

    void thousandsOfClassesGetPslelm() {
        const Dataset data = blobs(12000, 3, 4000);
        const Approach approach = chooseApproach(data, splitOf(data), automatic, {});
        QVERIFY(approach.options.method == Method::Pslelm);
        QVERIFY(approach.reasons.front().find("4000") != std::string::npos);
    }

    void aGivenWidthIsKept() {
        const Dataset data = surface(300, 4);
        for (const int nodes : {1, 2, 15, 16, 170, 401})
            QCOMPARE(fit(data, splitOf(data), {.method = Method::Auto, .nodes = nodes}).nodes(), nodes);
    }

    void threadsWatchingAndTestRowsChangeNothing() {
        Dataset data = rules(500);
        const Split split = splitOf(data);
        const MatrixD first = predict(fit(data, split, quick), data, split.train);
        for (const int row : split.test) {
            data.labels[row] = 0;
            std::get<MatrixD>(data.values).row(row) *= 50;
        }
        FitTrace trace;
        setThreadCount(3);
        const Model watched = fit(data, split, quick, {}, [&trace](const FitTrace& now) { trace = now; });
        setThreadCount(0);
        QVERIFY(predict(watched, data, split.train) == first);
        QVERIFY(trace.front().responses->shape && !trace.front().frames.empty());
        QCOMPARE(trace.front().growth.back().nodes, watched.layers.back().nodes());
    }

    void itIsSavedAndPruned() {
        const Dataset data = rules(800);
        const Split split = splitOf(data);
        const Model model = fit(data, split, quick);
        const Model read = decodeModel(encodeModel(model), "model");
        QVERIFY(predict(read, data, split.test) == predict(model, data, split.test));
        QVERIFY(predict(model, data, std::array{split.test[5]}) == predict(model, data, split.test).row(5));
        QCOMPARE(read.reasons, model.reasons);

        const Model start = modelToPrune(model, data, split);
        const Model pruned = prunedModel(start, data, split, pruningTrajectory(start, data, split, {}), 12);
        QCOMPARE(pruned.nodes(), 12);
        QCOMPARE_LE(pruned.layers.front().nodes(), 12);
        QCOMPARE_GT(scoreOf(decodeModel(encodeModel(pruned), "pruned"), data), 0.93);
    }

    void addedRowsImproveIt() {
        for (const Dataset& data : {blobs(4000, 12, 6), surface(4000, 2)}) {
            const Rows first = rowRange(0, 80);
            const Model model = withSums(fit(data, {.train = first}, quick), data, first);
            Dataset more = data;
            more.testRows = 1000;
            const double before = scoreOf(model, data);
            const double after = scoreOf(withRowsAdded(model, more), data);
            more.testRows = 3998;
            const Rows test = splitOf(data).test;
            QCOMPARE_LT(relativeGap(predict(withRowsAdded(model, more), data, test), predict(model, data, test)), 0.1);
            QVERIFY(data.labels.empty() ? after < 0.8 * before : 1 - after < 0.85 * (1 - before));
        }
    }

    void imagesGetConvolutionUnlessTheirPixelsHaveNoOrder() {
        const Dataset digits = readDataset("sample:mnist", {});
        const Split split{.train = rowRange(0, 300)};
        QCOMPARE(fit(digits, split, quick).recipe.front().kind->name, "conv");

        Dataset scrambled = blobs(600, 400, 4);
        scrambled.values = MatrixD(std::get<MatrixD>(scrambled.values) + 4 * normalMatrix(600, 400, 8));
        scrambled.schema.image = {20, 20};
        QCOMPARE(fit(scrambled, splitOf(scrambled), quick).recipe.front().kind->name, "psl");
    }

    void aComparisonTakesItAtItsOwnWidth() {
        const Dataset data = surface(200, 3);
        Settings settings{.model = quick, .protocol = {.folds = 2}, .sweep = {.methods = {Method::Auto, Method::Elm}}};
        const Sweep compared = *runStages(data, settings, {.stages = {.sweep = true}}).sweep;
        const std::vector<double> alone = runStages(data, settings, {.stages = {.fit = true}}).fitted->scores;
        QCOMPARE(compared.scores(0, 0), alone);
        QVERIFY(compared.scores(1, 0) != compared.scores(1, 1));
        QCOMPARE(planSweep({.sweep = {.methods = {Method::Auto, Method::Linear, Method::Svm}}}, true).sizes.size(), 1);
        settings.sweep.sizes = {5, 20};
        const Sweep swept = *runStages(data, settings, {.stages = {.sweep = true}}).sweep;
        QVERIFY(swept.scores(0, 0) != swept.scores(0, 1));
    }

    void optionsOfPslelmStillChooseIt() {
        const auto methodWith = [](const OptionValues& given) {
            Settings settings = withOptions(settingsOptionTable(), given, defaultsOf({.fit = true}));
            completeSettings(settings, {.fit = true}, given);
            return settings.model.method;
        };
        QCOMPARE(methodWith({{"nodes", "50"}, {"C", "2"}}), Method::Auto);
        QCOMPARE(methodWith({{"rank", "5"}}), Method::Pslelm);
        QCOMPARE(methodWith({{"rule", "oja"}}), Method::Pslelm);
        QCOMPARE(methodWith({{"preset", "paper"}}), Method::Pslelm);
        QCOMPARE(methodWith({{"activation", "relu"}, {"layers", "random"}}), Method::Stack);
    }
};

QTEST_GUILESS_MAIN(TestAuto)
#include "test_auto.moc"
