#include "core/base/error.h"
#include "core/io/export/prediction_table.h"
#include "core/io/model_file.h"
#include "core/model/confidence.h"
#include "core/model/fit.h"
#include "core/model/update.h"
#include "core/readout/ridge.h"
#include "core/study/dependence.h"
#include "core/study/metrics.h"
#include "core/study/probability_metrics.h"
#include "core/study/reassess.h"
#include "tests/support/synthetic.h"

#include <QTest>

#include <array>
#include <cmath>
#include <tuple>

using namespace hebb;

namespace {

double chanceOf(const Dataset& data, int row, double offset) {
    return 1 / (1 + std::exp(-offset - 2 * data.value(row, 0)));
}

/// The class c1 has the probability chanceOf.
Dataset coinTosses(int rows, double offset) {
    Dataset data = synthetic::blobs(rows, 3, 2);
    data.values = synthetic::normalMatrix(rows, 3, 5);
    Random random(7);
    for (int row = 0; row < rows; ++row)
        data.labels[row] = int(random.uniform() < chanceOf(data, row, offset));
    return data;
}

/// y = x1, with noise that grows with x2.
Dataset fan(int rows, int seed = 1) {
    Dataset data = synthetic::surface(rows, 4, seed);
    const MatrixD noise = synthetic::normalMatrix(rows, 1, seed + 1000);
    for (int row = 0; row < rows; ++row)
        data.targets(row, 0) = data.value(row, 0) + 0.3 * std::exp(0.6 * data.value(row, 1)) * noise(row, 0);
    return data;
}

ModelOptions elm(int nodes = 40) {
    return {.method = Method::Elm, .nodes = nodes};
}

Model fitFirst(const Dataset& data, int rows, const ModelOptions& options = elm()) {
    return fit(data, {rowRange(0, rows)}, options);
}

Predictions onRest(const Model& model, const Dataset& data, int first, double level = 0.9) {
    const Rows rows = rowRange(first, data.rows());
    return predictionsOf(model, data, rows, predict(model, data, rows), level);
}

} // namespace

class TestConfidence : public QObject {
    Q_OBJECT
private slots:
    void heldOutOutputsAreThoseOfRefits() {
        const Dataset data = synthetic::blobs(24, 2, 3);
        const auto targetsOf = [&data](const Rows& rows) {
            Targets targets = Targets::of(data, rows);
            targets.classWeights << 0.5, 1, 3;
            return targets;
        };
        // More nodes than rows with C given and chosen, fewer nodes, and folds.
        for (const auto& [nodes, c, folds] : {std::tuple(40, 2.0, 24), {40, 0.0, 24}, {6, 0.0, 24}, {6, 2.0, 4}}) {
            const MatrixF hidden = synthetic::normalMatrix(24, nodes, 3).cast<float>();
            const auto solved = [&, width = nodes](const Rows& rows, const RidgeOptions& options) {
                const RowSource source = sourceOf(hidden(rows, Eigen::indexing::all));
                const Targets targets = targetsOf(rows);
                return RidgeProblem(source, targets, std::array{width}, options).solve(width);
            };
            RidgeOptions options{.C = c > 0 ? std::optional(c) : std::nullopt, .precise = true, .heldOut = true};
            for (int row = 0; row < 24 && folds < 24; ++row)
                options.folds.push_back(row % folds);
            const RidgeFit all = solved(rowRange(0, 24), options);
            for (int row = 0; row < 24; ++row) {
                Rows others = rowRange(0, 24);
                std::erase_if(others, [row, count = folds](int other) { return other % count == row % count; });
                const Readout without = solved(others, {.C = all.readout.C, .precise = true}).readout;
                QCOMPARE_LT(synthetic::relativeGap(all.heldOut.row(row), outputsOf(without, hidden.row(row))), 1e-6);
            }
        }
    }

    void numbersAreLeftOutExactlyFromMoments() {
        const Dataset data = synthetic::surface(30, 5);
        const auto solved = [&data](const Rows& rows) {
            const RowSource source = sourceOf(inputsOf(data, rows).cast<float>());
            const Targets targets = Targets::of(data, rows);
            return RidgeProblem(source, targets, std::array{5}, {.C = 2, .precise = true, .heldOut = true}).solve(5);
        };
        const MatrixD without = outputsOf(solved(rowRange(1, 30)).readout, MatrixF(inputsOf(data, {0}).cast<float>()));
        QCOMPARE_LT(synthetic::relativeGap(solved(rowRange(0, 30)).heldOut.topRows(1), without), 1e-6);
    }

    void probabilitiesAreTheTrueOnes_data() {
        QTest::addColumn<double>("offset");
        QTest::addColumn<int>("rows");
        QTest::addColumn<QString>("weights");
        QTest::addColumn<double>("gap");
        QTest::newRow("even") << 0.0 << 2000 << "equal" << 0.05;
        QTest::newRow("rare") << -4.0 << 3000 << "equal" << 0.02;
        QTest::newRow("rare, sampled") << -7.0 << 30'000 << "equal" << 0.004;
        QTest::newRow("weighted") << -4.0 << 3000 << "balanced" << 0.02;
    }
    void probabilitiesAreTheTrueOnes() {
        QFETCH(const double, offset);
        QFETCH(const int, rows);
        QFETCH(const QString, weights);
        QFETCH(const double, gap);
        const Dataset data = coinTosses(rows + 4000, offset);
        ModelOptions options = elm();
        options.classWeights = weights.toStdString();
        const Predictions found = onRest(fitFirst(data, rows, options), data, rows);
        double missed = 0;
        for (int place = 0; place < 4000; ++place) {
            missed += std::abs(found.probabilities(place, 1) - chanceOf(data, rows + place, offset)) / 4000;
            QVERIFY(weights != "equal" || found.classAt(place) == predictedClass(found.probabilities, place));
        }
        QCOMPARE_LT(missed, gap);
        QCOMPARE_LT(metricsOf(found).calibrationError.value_or(1), 0.03);
        QVERIFY(weights == "equal" || metricsOf(found).balancedAccuracy > 0.8);
    }

    void anyScaleOfScoresGivesTheSameProbabilities() {
        const Dataset data = synthetic::blobs(3000, 6, 30);
        Model model = fitFirst(data, 1500, elm(100));
        const Predictions found = onRest(model, data, 1500);
        QCOMPARE_LT(metricsOf(found).calibrationError.value_or(1), 0.05);
        const auto chances = [&](const MatrixD& scores) {
            model.calibration = calibrate(model, data, found.rows, scores);
            return probabilities(model, scores);
        };
        QCOMPARE_LT(synthetic::relativeGap(chances(200 * found.outputs.array() - 100), chances(found.outputs)), 1e-6);
    }

    void fewRowsAndNoiseGiveNoCertainty() {
        Dataset data = coinTosses(1200, 0);
        data.values = synthetic::normalMatrix(1200, 3, 99);
        for (const int rows : {4, 12, 200})
            QCOMPARE_LT(metricsOf(onRest(fitFirst(data, rows), data, 200)).logLoss.value_or(9), 1.0);
    }

    void thePaperPresetDecidesByScores() {
        const Dataset data = coinTosses(1500, -3);
        for (const char* weights : {"equal", "balanced"}) {
            const Predictions found =
                onRest(fitFirst(data, 500,
                                {.method = Method::Elm, .nodes = 30, .preset = Preset::Paper, .classWeights = weights}),
                       data, 500);
            for (Index row = 0; row < 1000; ++row)
                QCOMPARE(found.classAt(row), predictedClass(found.outputs, row));
        }
    }

    void intervalsCoverAndFollowTheNoise() {
        const Dataset data = fan(16'000);
        for (const auto& [rows, options] : {std::pair(1500, elm()),
                                            {12'000, elm()},
                                            {1500, {.method = Method::Elm, .nodes = 300, .C = 100}},
                                            {1500, {.method = Method::Majority}}})
            for (const Model model = fitFirst(data, rows, options); const double level : {0.5, 0.9, 0.99}) {
                const Predictions found = onRest(model, data, 12'000, level);
                const double inside = ((found.truth.values - found.outputs).array().abs() <= found.halfWidths.array())
                                          .cast<double>()
                                          .mean();
                QCOMPARE_LT(std::abs(inside - level), 0.1 * std::sqrt(level * (1 - level)));
                QCOMPARE_LT(std::abs(coverage(found, 0, level).value_or(0) - inside), 1e-9);
            }
        Dataset probe = fan(2);
        probe.values = MatrixD{{0, -1.5, 0, 0}, {0, 1.5, 0, 0}};
        const MatrixD widths = onRest(fitFirst(data, 1500), probe, 0).halfWidths;
        QCOMPARE_GT(widths(1, 0), 2.5 * widths(0, 0));
    }

    void tinyTablesStillCover() {
        for (const int rows : {6, 60}) {
            double covered = 0;
            for (int seed = 1; seed <= 40; ++seed) {
                const Dataset data = fan(200, 7 * seed);
                const Predictions found = onRest(fitFirst(data, rows), data, rows);
                QVERIFY(found.halfWidths.allFinite());
                covered += coverage(found, 0, 0.9).value_or(0) / 40;
            }
            QCOMPARE_GT(covered, rows > 10 ? 0.87 : 0.75);
        }
    }

    void metricsFollowTheirDefinitions() {
        const Predictions found{.rows = {0, 1, 2, 3},
                                .outputs = MatrixD::Zero(4, 2),
                                .truth = {{1, 0, 1, 0}, VectorD::Ones(2)},
                                .probabilities = MatrixD{{0.15, 0.85}, {0.25, 0.75}, {0.65, 0.35}, {0.85, 0.15}},
                                .decided = {1, 1, 0, 0}};
        const Metrics metrics = metricsOf(found);
        QCOMPARE(metrics.logLoss.value_or(0), -std::log(0.85 * 0.25 * 0.35 * 0.85) / 4);
        QCOMPARE(metrics.brierScore.value_or(0), (2 * 0.15 * 0.15 + 0.75 * 0.75 + 0.65 * 0.65) / 4);
        QCOMPARE(metrics.calibrationError.value_or(0), (2 * 0.15 + 0.75 + 0.65) / 4);
        QCOMPARE(metrics.classes[1].averagePrecision.value_or(0), (1 + 2.0 / 3) / 2);
    }

    void thresholdsAndCostsDecideAndAreKept() {
        Dataset data = coinTosses(900, -2);
        data.schema.classes = {"no, not", "a=b"};
        const Model plain = fitFirst(data, 600);
        const auto decided = [&](const std::string& threshold, const std::string& costs) {
            return onRest(decodeModel(encodeModel(*withDecision(plain, threshold, costs)), "m"), data, 600).decided;
        };
        const MatrixD chances = onRest(plain, data, 600).probabilities;
        const std::vector<int> found = decided("0.2", "");
        for (Index row = 0; row < 300; ++row)
            QCOMPARE(found[row], int(chances(row, 1) >= 0.2));
        QCOMPARE(decided("no, not=0.8", ""), found);
        QCOMPARE(decided("", "no, not=2,a=b=8"), found);
        for (const char* wrong : {"2", "yes=0.5", "a=b", "nan"})
            QVERIFY_THROWS_EXCEPTION(UsageError, decided(wrong, ""));
        for (const char* wrong : {"3", "a=b=0", "a=b=2,", "yes=1"})
            QVERIFY_THROWS_EXCEPTION(UsageError, decided("", wrong));
    }

    void aChangedRunIsTheRunThatWouldHaveBeenMade() {
        const Dataset data = coinTosses(400, -2);
        for (const int repeats : {1, 2}) {
            Settings settings{.model = elm(20), .protocol = {.repeats = repeats}, .sweep = {.sizes = {20}}};
            const RunRequest request{.stages = {true, true, true}, .keepModel = true};
            const RunResult plain = runStages(data, settings, request);
            QCOMPARE(plain.sweep->scores(0, 0), plain.fitted->scores);
            const RunResult changed = withDecision(data, plain, "c1=0.1", "");
            settings.model.threshold = "c1=0.1";
            const RunResult direct = runStages(data, settings, request);
            QVERIFY(direct.fitted->scores != plain.fitted->scores);
            QCOMPARE(changed.fitted->scores, direct.fitted->scores);
            QCOMPARE(changed.pruned->scores, direct.pruned->scores);
            QCOMPARE(encodeModel(*changed.pruned->keptModel), encodeModel(*direct.pruned->keptModel));
        }
    }

    void prunedLayersThatFollowedTheTargetsStillCover() {
        Dataset data = synthetic::surface(3000, 10);
        data.targets += 0.5 * synthetic::normalMatrix(3000, 1, 77);
        const Settings settings{
            .model = {.method = Method::Auto}, .protocol = {.holdout = 0.7}, .pruning = {.keep = 100}};
        const RunResult run = runStages(data, settings, {.stages = {.prune = true}});
        QCOMPARE_LT(std::abs(coverage(run.pruned->predictions, 0, 0.9).value_or(0) - 0.9), 0.05);
    }

    void addedRowsKeepAModelCalibrated() {
        const Dataset data = fan(3000);
        const Model few = withSums(fitFirst(data, 40), data, rowRange(0, 40));
        QCOMPARE(withRowsAdded(few, fan(5, 3)).calibration, few.calibration);
        QCOMPARE_LT(std::abs(coverage(onRest(withRowsAdded(few, fan(2000, 3)), data, 40), 0, 0.9).value_or(0) - 0.9),
                    0.025);

        const Dataset two = coinTosses(300, -2);
        const Model rare = *withDecision(withSums(fitFirst(two, 300), two, rowRange(0, 300)), "0.3", "");
        const Dataset three = synthetic::blobs(9, 3, 3);
        const MatrixD chances = onRest(withRowsAdded(rare, three), three, 0).probabilities;
        QVERIFY(chances.cols() == 3 && chances.rowwise().sum().isOnes(1e-12));
    }

    void savedModelsGiveTheSameColumnsOrSayWhyNot() {
        for (const Dataset& data : {fan(600), coinTosses(600, -2)}) {
            Model model = fitFirst(data, 600);
            const std::string csv = PredictionTable(model, data).csv(false, true);
            QVERIFY(csv.starts_with(data.labels.empty() ? "prediction,lower,upper"
                                                        : "prediction,probability_c0,probability_c1"));
            QVERIFY(PredictionTable(decodeModel(encodeModel(model), "m"), data).csv(false, true) == csv);
            model.calibration.reset();
            const Model old = decodeModel(encodeModel(model), "m");
            QCOMPARE(PredictionTable(old, data).header(false, true).size(), 1);
            QVERIFY(whyUncalibrated(old, data.schema.task).starts_with("The model was saved without a calibration"));
        }
    }

    void dependenceIsTheMeanAnswer() {
        const Dataset data = synthetic::surface(3000, 3);
        const Model model = fitFirst(data, 3000, elm(200));
        const MatrixD rows = backgroundRows(data);
        const std::vector<int> inputs = dependenceInputs(data.schema, "x1:x2");
        const Dependence found = partialDependence(model, rows, inputs, dependenceGrids(data.schema, rows, inputs));
        double missed = 0;
        for (Index point = 0; const double second : found.grids[1])
            for (const double first : found.grids[0])
                missed += std::abs(found.means(point++, 0) - std::sin(first) - second * second) / 400;
        QCOMPARE_LT(missed, 0.1);
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)dependenceInputs(data.schema, "x1:x9"));
    }
};

QTEST_GUILESS_MAIN(TestConfidence)
#include "test_confidence.moc"
