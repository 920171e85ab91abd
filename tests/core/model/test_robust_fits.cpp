#include "core/base/error.h"
#include "core/data/check.h"
#include "core/io/model_file.h"
#include "core/io/read_dataset.h"
#include "core/math/parallel.h"
#include "core/model/fit.h"
#include "core/model/unusual_rows.h"
#include "tests/support/synthetic.h"

#include <QTest>

using namespace hebb;
using namespace hebb::synthetic;

namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr std::array tunedNetworks{Method::Elm, Method::Iplelm, Method::Celm, Method::Pslelm};

Dataset regression(MatrixD inputs, const MatrixD& targets) {
    Dataset data = unlabelled(std::move(inputs));
    data.schema.task = Task::Regression;
    data.schema.targets = {"y"};
    data.targets = targets;
    return data;
}

/// The last quarter of the rows is scored.
Split splitOf(const Dataset& data) {
    return {.train = rowRange(0, data.rows() * 3 / 4), .test = rowRange(data.rows() * 3 / 4, data.rows())};
}

double scoreOf(const Dataset& data, const ModelOptions& options) {
    const Split split = splitOf(data);
    return Targets::of(data, split.test).score(predict(fit(data, split, options), data, split.test));
}

MatrixD noise(Index rows, double deviation) {
    return deviation * normalMatrix(rows, 1, 99);
}

/// A table with the troubles of real ones, whose target is `signal` parts a function of it to one part noise.
Dataset troubledTable(Random& random, double signal) {
    const int rows = std::array{40, 120, 500, 1600}[random.below(4)];
    const int columns = std::array{1, 3, 12, 80, 400}[random.below(5)];
    MatrixD inputs = normalMatrix(rows, columns, random.next());
    if (random.below(3) == 0)
        inputs = 0.05 * inputs + normalMatrix(rows, 1, random.next()).replicate(1, columns);
    MatrixD function = inputs * normalMatrix(columns, 1, random.next());
    function /= std::sqrt(function.squaredNorm() / rows);
    if (random.below(3) == 0)
        function += inputs.col(0).cwiseAbs();
    if (random.below(3) == 0)
        inputs.col(0) = (1.5 * inputs.col(0)).array().exp();
    for (int stray = random.below(3); stray > 0; --stray)
        inputs(random.below(rows), random.below(columns)) = random.below(2) == 0 ? 1e4 : missing;
    inputs.conservativeResize(rows, columns + 1);
    for (double& category : inputs.col(columns)) // Most are rare.
        category = std::floor(30 * std::pow(random.uniform(), 4));
    Dataset data = regression(inputs, signal * function + normalMatrix(rows, 1, random.next()));
    for (int category = 0; category < 30; ++category)
        data.schema.inputs.back().categories.push_back(concat(category));
    return data;
}

} // namespace

class TestRobustFits : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { setThreadCount(0); }

    void theDefaultIsNeverMuchWorseThanTheBaselines() {
        Random random(1);
        for (int trial = 0; trial < 30; ++trial) {
            const Dataset data = troubledTable(random, std::array{0.0, 1.0, 20.0}[trial % 3]);
            const double mean = scoreOf(data, {.method = Method::Majority});
            const double best = std::min(mean, scoreOf(data, {.method = Method::Linear}));
            const double own = scoreOf(data, {});
            QVERIFY2(own < 1.4 * best + 0.1 * mean, concat("trial ", trial, ": ", own, " against ", best).c_str());
        }
    }

    void directLinksKeepTheWidthAndSurviveSaving() {
        const MatrixD inputs = normalMatrix(1200, 100, 2);
        const Dataset data = regression(inputs, inputs.rowwise().sum() + noise(1200, 0.01));
        const Split split = splitOf(data);
        const Model model = fit(data, split, {});
        QVERIFY(model.recipe.front().direct);
        QCOMPARE(model.nodes(), 300);
        const MatrixD outputs = predict(decodeModel(encodeModel(model), "model"), data, split.test);
        QVERIFY(outputs == predict(model, data, split.test));
        QCOMPARE_LT(Targets::of(data, split.test).score(outputs), 0.02);
    }

    void oneInputFitsASine() {
        const MatrixD x = normalMatrix(400, 1, 1).unaryExpr([](double z) { return 3 * std::erf(z / std::sqrt(2.0)); });
        const Dataset data = regression(x, MatrixD((2 * x.array()).sin()) + noise(400, 0.1));
        for (const Method method : tunedNetworks)
            QCOMPARE_LT(scoreOf(data, {.method = method, .nodes = 100}), 0.15);
        QCOMPARE_LT(scoreOf(data, {.method = Method::Hfmelm, .nodes = 100, .middleNodes = 200}), 0.15);
    }

    void aCategoryThatNoTrainingRowHadGetsASaneAnswer() {
        for (const int seed : {1, 2, 3}) {
            Random random(seed);
            MatrixD shops(240, 1);
            for (double& shop : shops.reshaped())
                shop = random.below(80);
            const MatrixD sales = normalMatrix(80, 1, seed);
            Dataset data =
                regression(shops, shops.unaryExpr([&](double shop) { return sales(Index(shop)); }) + noise(240, 0.05));
            for (int shop = 0; shop < 80; ++shop)
                data.schema.inputs[0].categories.push_back(concat("shop ", shop));
            const double linear = scoreOf(data, {.method = Method::Linear});
            for (const Method method : tunedNetworks)
                QCOMPARE_LT(scoreOf(data, {.method = method}), 1.5 * linear + 0.1);
        }
    }

    void fewerRowsThanPixelsStillLearn() {
        const Dataset digits = readDataset("sample:mnist");
        const Split split = makeSplits(digits, {.holdout = 0.2, .trainRows = 300}, 1).front().unpacked();
        const Model model = fit(digits, split, {.method = Method::Pslelm});
        QCOMPARE_GT(Targets::of(digits, split.test).score(predict(model, digits, split.test)), 0.8);
        QCOMPARE_LT(model.plasticity->after, 0.5 * model.plasticity->before);
    }

    void mistypedCellsCostLittle() {
        const Dataset clean = surface(600, 3);
        Dataset dirty = clean;
        std::get<MatrixD>(dirty.values)(7, 0) = 5120;
        dirty.targets(11, 0) = -40000;
        checkData(dirty);
        QCOMPARE(dirty.findings.size(), 2);
        QCOMPARE(dirty.findings[0].rows, Rows{7});
        QCOMPARE(dirty.findings[1].rows, Rows{11});
        for (const Method method : {Method::Elm, Method::Pslelm, Method::Linear})
            QCOMPARE_LT(scoreOf(dirty, {.method = method, .nodes = 100}),
                        1.5 * scoreOf(clean, {.method = method, .nodes = 100}) + 0.1);
    }

    void aHeavyTailServesAsItIsAndAsItsLogarithm() {
        MatrixD inputs = normalMatrix(1200, 2, 3);
        const MatrixD logarithm = 2 * inputs.col(0) + inputs.col(1);
        inputs.col(0) = (2 * inputs.col(0)).array().exp();
        QCOMPARE_LT(scoreOf(regression(inputs, logarithm + noise(1200, 0.1)), {.method = Method::Pslelm, .nodes = 100}),
                    0.3);
        const Dataset proportional = regression(inputs, inputs.col(0) + noise(1200, 0.1));
        const Split split = splitOf(proportional);
        const Model model = fit(proportional, split, {.method = Method::Linear});
        QCOMPARE_LT(Targets::of(proportional, split.train).score(predict(model, proportional, split.train)), 0.11);
    }

    void gapsThatTellAreUsed() {
        Dataset data = blobs(400, 3, 2);
        MatrixD& values = std::get<MatrixD>(data.values) = normalMatrix(400, 3, 8);
        for (int row = 0; row < 400; row += 2)
            values(row, 1) = missing;
        for (const Method method : {Method::Pslelm, Method::Linear})
            QCOMPARE(scoreOf(data, {.method = method, .nodes = 50}), 1.0);
    }

    void nearlyCollinearInputsHaveNoCliff() {
        // The training rows lie on either side of the change from double to float.
        for (const auto& [rows, columns] :
             {std::pair{2600, 8}, {2700, 8}, {6000, 8}, {2600, 70}, {2700, 70}, {6000, 70}}) {
            const MatrixD own = normalMatrix(rows, columns, 4);
            const MatrixD inputs = normalMatrix(rows, 1, 5).replicate(1, columns) + 1e-3 * own;
            const Dataset data = regression(inputs, own.col(0) - own.col(1) + noise(rows, 0.01));
            QCOMPARE_LT(scoreOf(data, {.method = Method::Linear}), 0.02);
            QCOMPARE_LT(scoreOf(data, {.method = columns < 10 ? Method::Elm : Method::Pslelm}), 0.05);
        }
    }

    void groupsThatOnlyMemoryExplainsLeaveTheMean() {
        const MatrixD people = normalMatrix(60, 6, 6);
        MatrixD rows = 0.05 * normalMatrix(600, 6, 7);
        std::vector<int> groups(600);
        for (int row = 0; row < 600; ++row)
            rows.row(row) += people.row(groups[row] = row / 10);
        Dataset data = regression(rows.leftCols(5), rows.col(5));
        data.groups = groups;
        const Model model = fit(data, splitOf(data), {.method = Method::Elm});
        QCOMPARE(model.readout.choice, PenaltyChoice::Folds);
        QCOMPARE_LT(scoreOf(data, {.method = Method::Elm}), 1.15 * scoreOf(data, {.method = Method::Majority}));
    }

    void farAndBlankRowsAreNamedAndStaySane() {
        const Dataset data = surface(300, 3);
        const Model model = decodeModel(encodeModel(fit(data, splitOf(data), {.method = Method::Elm})), "model");
        const Dataset fresh{.schema = data.schema,
                            .values = MatrixD{{0, 0, 0}, {5000, 0, 0}, {0, -8, 0}, {missing, missing, 0}}};
        const MatrixD outputs = predict(model, fresh, rowRange(0, 4));
        QVERIFY(outputs.minCoeff() > -10 && outputs.maxCoeff() < 25);
        const std::vector<std::string> said = describeUnusualRows(model, fresh);
        QCOMPARE(said.size(), 3);
        QVERIFY(said[0].starts_with("\"x1\"") && said[0].find("row 2") != std::string::npos);
        QVERIFY(said[1].starts_with("\"x2\"") && said[1].find("row 3") != std::string::npos);
        QVERIFY(said[2].find("blank in row 4") != std::string::npos);
        QVERIFY(describeUnusualRows(model, data).empty());
    }

    void pixelsOnAnotherScaleAreNamed() {
        const Dataset digits = readDataset("sample:mnist");
        const Model model = fit(digits, {.train = rowRange(0, digits.rows())}, {.method = Method::Elm, .nodes = 10});
        const MatrixD image = std::get<MatrixU8>(digits.values).topRows(1).cast<double>();
        for (const double factor : {1.0, 1 / 255.0, 257.0})
            QCOMPARE(describeUnusualRows(model, {.schema = digits.schema, .values = MatrixD(image * factor)}).size(),
                     factor == 1 ? 0 : 1);
    }

    void roundedProductsGiveTheSameBitsOnAnyThreads() {
        const Dataset data = blobs(5000, 100, 3);
        const auto weightsWith = [&data](int threads) {
            setThreadCount(threads);
            return fit(data, {.train = rowRange(0, data.rows())}, {.method = Method::Elm, .nodes = 200})
                .readout.weights;
        };
        const MatrixD alone = weightsWith(1);
        QVERIFY(weightsWith(2) == alone && weightsWith(5) == alone);
    }

    void theLibraryRefusesWrongShapesAndRanges() {
        const Dataset data = surface(40, 2);
        const Split split = splitOf(data);
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)fit(data, {.train = {0, 1, 40}}, {}));
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)fit(data, split, {.nodes = 0}));
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)fit(data, split, {.C = -1}));
        Dataset cut = data;
        cut.targets.conservativeResize(30, 1);
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)fit(cut, split, {}));
        Dataset labelled = blobs(40, 2, 2);
        labelled.labels[3] = 2;
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)fit(labelled, split, {}));
        const Model model = fit(data, split, {.nodes = 5});
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)predict(model, surface(40, 3), split.test));
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)predict(model, data, Rows{-1}));
    }
};

QTEST_GUILESS_MAIN(TestRobustFits)
#include "test_robust_fits.moc"
