#include "core/base/error.h"
#include "core/math/parallel.h"
#include "core/model/fit.h"
#include "core/study/metrics.h"
#include "core/study/run.h"
#include "tests/support/synthetic.h"

#include <QTest>

using namespace hebb;

namespace {

Predictions classified(const std::vector<int>& labels, const MatrixD& scores, Index classes) {
    return {rowRange(100, 100 + int(labels.size())), scores, {labels, VectorD::Ones(classes)}};
}

/// Class 2 is never predicted, class 3 is predicted but has no rows, and many scores are tied.
Predictions awkwardClasses() {
    return classified({0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2},
                      MatrixD{{.9, .1, 0, 0},
                              {.6, .3, .1, 0},
                              {.3, .6, .1, 0},
                              {.6, .2, .2, 0},
                              {.2, .1, .1, .6},
                              {.1, .8, .1, 0},
                              {.6, .3, .1, 0},
                              {.2, .6, .2, 0},
                              {.3, .5, .2, 0},
                              {.5, .1, .4, 0},
                              {.1, .6, .3, 0},
                              {.6, .3, .1, 0}},
                      4);
}

double found(const std::optional<double>& value) {
    return value.value_or(-99);
}

Importance importanceOf(const Dataset& data, Method method, int seed = 1) {
    const Settings settings{.model = {.method = method, .seed = seed}, .evaluation = {.importance = true}};
    return runStages(data, settings, {.stages = {.fit = true}}).fitted->importance.value_or(Importance());
}

} // namespace

class TestMetrics : public QObject {
    Q_OBJECT
private slots:
    // The expected values of the next three are those of scikit-learn.
    void classFiguresMatchTheReference() {
        QVERIFY(confusionOf(awkwardClasses()) ==
                Confusion({{{0, 0}, 3}, {{0, 1}, 1}, {{0, 3}, 1}, {{1, 0}, 1}, {{1, 1}, 3}, {{2, 0}, 2}, {{2, 1}, 1}}));
        const Metrics metrics = metricsOf(awkwardClasses());
        QCOMPARE(metrics.mistakes, 6);
        QCOMPARE(found(metrics.classes[0].precision), 0.5);
        QCOMPARE(found(metrics.classes[1].precision), 0.6);
        QCOMPARE(found(metrics.classes[0].recall), 0.6);
        QCOMPARE(found(metrics.classes[1].recall), 0.75);
        QCOMPARE(found(metrics.classes[0].f1), 0.5454545454545454);
        QCOMPARE(found(metrics.classes[1].f1), 0.6666666666666666);
        QCOMPARE(found(metrics.classes[0].rocArea), 0.7142857142857143);
        QCOMPARE(found(metrics.classes[1].rocArea), 0.8125);
        QCOMPARE(found(metrics.classes[2].rocArea), 0.7962962962962963);
        QCOMPARE(found(metrics.balancedAccuracy), 0.45);
        QCOMPARE(found(metrics.macroF1), 0.404040404040404);
    }

    void tiedScoresMakeOneStep() {
        const std::vector<RocPoint> curve = rocCurve(awkwardClasses(), 0);
        const std::vector<RocPoint> expected{{0, 0},         {0, 0.2},     {2.0 / 7, 0.6}, {3.0 / 7, 0.6},
                                             {4.0 / 7, 0.8}, {5.0 / 7, 1}, {1, 1}};
        QCOMPARE(curve.size(), expected.size());
        for (size_t i = 0; i < curve.size(); ++i) {
            QCOMPARE(curve[i].falseRate, expected[i].falseRate);
            QCOMPARE(curve[i].trueRate, expected[i].trueRate);
        }
    }

    void targetFiguresMatchTheReference() {
        const Predictions predictions{
            rowRange(0, 5),
            MatrixD{{2.5, 12, 1}, {0, 18, 1}, {2, 19, 1}, {8, 33, 1}, {3.9, 26, 1}},
            {.values = MatrixD{{3, 10, .1}, {-.5, 20, .1}, {2, 15, .1}, {7, 40, .1}, {4.2, 25, .1}}}};
        const Metrics metrics = metricsOf(predictions);
        QCOMPARE(metrics.targets[0].rmse, 0.563914887194867);
        QCOMPARE(metrics.targets[1].rmse, 3.847076812334269);
        QCOMPARE(metrics.targets[0].mae, 0.46);
        QCOMPARE(metrics.targets[1].mae, 3.2);
        QCOMPARE(found(metrics.targets[0].r2), 0.948025627615063);
        QCOMPARE(found(metrics.targets[1].r2), 0.860377358490566);
        QVERIFY(!metrics.targets[2].r2);
        QCOMPARE(found(metrics.r2), (0.948025627615063 + 0.860377358490566) / 2);
        QVERIFY(!metrics.balancedAccuracy);
        QCOMPARE(worstRows(predictions).front(), 3);
    }

    void undefinedFiguresAreAbsent() {
        const Metrics metrics = metricsOf(awkwardClasses());
        QVERIFY(!metrics.classes[2].precision);
        QCOMPARE(found(metrics.classes[2].f1), 0);
        QVERIFY(!metrics.classes[3].recall && !metrics.classes[3].rocArea);
        QCOMPARE(found(metrics.classes[3].precision), 0);

        const Metrics oneClass = metricsOf(classified({1, 1}, MatrixD{{0, 1}, {0.2, 0.8}}, 2));
        QVERIFY(!oneClass.rocArea && !oneClass.classes[0].f1);
        QCOMPARE(found(oneClass.balancedAccuracy), 1);
    }

    void aClassThatTheModelLacksIsAlwaysMissed() {
        const Predictions predictions = classified({0, 1, 2, 0}, MatrixD{{1, 0}, {0, 1}, {0.1, 0.9}, {0.4, 0.6}}, 3);
        const Metrics metrics = metricsOf(predictions);
        QCOMPARE(found(metrics.classes[2].recall), 0);
        QVERIFY(!metrics.classes[2].rocArea);
        QCOMPARE(worstRows(predictions), Rows({102, 103}));
    }

    void rocAreaIsTheShareOfPairsInOrder() {
        for (int seed = 0; seed < 20; ++seed) {
            const MatrixD scores = (2 * synthetic::normalMatrix(60, 3, seed)).array().round();
            const std::vector<int> labels = synthetic::blobs(60, 1, 3).labels;
            double inOrder = 0;
            for (int own = 1; own < 60; own += 3)
                for (int other = 0; other < 60; ++other)
                    if (labels[other] != 1)
                        inOrder += scores(own, 1) == scores(other, 1) ? 0.5 : double(scores(own, 1) > scores(other, 1));
            QCOMPARE(found(metricsOf(classified(labels, scores, 3)).classes[1].rocArea), inOrder / (20 * 40));
        }
    }

    // Shuffling x in y = b x adds b (x - x') to the error, whose mean square is 2 b^2 var(x).
    void importanceFollowsTheCoefficients() {
        Dataset data = synthetic::surface(5000, 4);
        auto& values = std::get<MatrixD>(data.values);
        data.schema.inputs[3].categories = {"a", "b", "c"};
        for (int row = 0; row < data.rows(); ++row)
            values(row, 3) = row % 3;
        data.targets = values * MatrixD{{3}, {1}, {0}, {2}};
        const Importance importance = importanceOf(data, Method::Linear);
        QCOMPARE(importance.rows, 1000);
        QCOMPARE(rankedInputs(importance), Rows({0, 3, 1, 2}));
        const std::array expected{3 * std::sqrt(2.0), std::sqrt(2.0), 0.0, 2 * std::sqrt(4.0 / 3)};
        for (size_t input = 0; input < expected.size(); ++input)
            QCOMPARE_LT(std::abs(importance.rise[input] - expected[input]), 0.01 + 0.08 * expected[input]);
    }

    void amongThousandsOfInputsThoseThatMatterAreMeasured() {
        Dataset data = synthetic::surface(100, 2500);
        const Rows all = rowRange(0, data.rows());
        Model model = fit(data, {all}, {.method = Method::Linear, .preset = Preset::Paper, .C = 1});
        model.readout.weights.setConstant(1e-3);
        model.readout.weights(Rows{1800, 7, 8}, 0) << 0.9, 0.5, 0.2;
        data.targets = predict(model, data, all);
        const Importance importance = permutationImportance(model, data, all, 1);
        const Rows ranked = rankedInputs(importance);
        QCOMPARE(importance.rise.size(), 2500);
        QCOMPARE(ranked.size(), 128);
        QCOMPARE(Rows(ranked.begin(), ranked.begin() + 3), Rows({1800, 7, 8}));
    }

    void importanceFindsTheSquareThatMatters() {
        Dataset data = synthetic::surface(1500, 13 * 5 * 3);
        data.schema.image = ImageShape{13, 5, 3};
        data.targets = std::get<MatrixD>(data.values).col((2 * 13 + 12) * 3 + 1);
        const Importance importance = importanceOf(data, Method::Linear);
        QCOMPARE(importance.rise.size(), 7 * 3);
        QCOMPARE(inputName(importance, data.schema, rankedInputs(importance).front()), "x 12-12, y 2-3");

        data.schema.task = Task::Classification;
        data.schema.classes = {"dark", "light"};
        for (const double pixel : std::get<MatrixD>(data.values).col(0))
            data.labels.push_back(int(pixel > 0));
        QCOMPARE(rankedInputs(importanceOf(data, Method::Linear)).front(), 0);
    }

    void importanceDependsOnTheSeedAlone() {
        const Dataset data = synthetic::surface(200, 3);
        setThreadCount(1);
        const Importance alone = importanceOf(data, Method::Linear);
        setThreadCount(3);
        QCOMPARE(importanceOf(data, Method::Linear).rise, alone.rise);
        QVERIFY(importanceOf(data, Method::Linear, 2).rise != alone.rise);
        QVERIFY_THROWS_EXCEPTION(InputError, (void)permutationImportance({}, data, {0}, 1));
    }
};

QTEST_APPLESS_MAIN(TestMetrics)
#include "test_metrics.moc"
