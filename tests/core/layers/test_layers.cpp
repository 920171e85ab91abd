#include "core/base/error.h"
#include "core/layers/hebbian.h"
#include "core/layers/plasticity.h"
#include "core/layers/principal_axes.h"
#include "core/layers/random_layer.h"
#include "core/layers/subspace.h"
#include "core/math/decompositions.h"
#include "core/math/parallel.h"
#include "core/math/products.h"
#include "tests/support/synthetic.h"

#include <QTest>

using namespace hebb;
using namespace hebb::synthetic;

namespace {

/// Centred rows whose variance falls by half along each of `rank` random orthogonal directions.
MatrixF cloud(Index rows, Index columns, Index rank) {
    MatrixF scores = normalMatrix(rows, rank, 3).cast<float>();
    for (Index axis = 0; axis < rank; ++axis)
        scores.col(axis) *= float(std::pow(0.5, double(axis) / 2));
    MatrixF values = times(scores, orthonormalRows(MatrixF(normalMatrix(rank, columns, 4).cast<float>())));
    values.rowwise() -= VectorF(values.colwise().mean());
    return values;
}

/// Algorithm 3, line by line.
void algorithm3(MatrixD& w, const MatrixD& samples, double eta) {
    for (Index n = 0; n < samples.rows(); ++n) {
        const MatrixD before = w;
        for (Index j = 0; j < w.rows(); ++j) {
            VectorD modified = samples.row(n);
            for (Index k = 0; k < j; ++k)
                modified -= before.row(k) * before.row(k).dot(samples.row(n));
            const double y = before.row(j).dot(samples.row(n));
            w.row(j) += eta * y * modified - eta * y * y * before.row(j);
        }
    }
}

} // namespace

class TestLayers : public QObject {
    Q_OBJECT
private slots:
    void productsMatchTheirDefinition() {
        Random random(5);
        for (int trial = 0; trial < 12; ++trial) {
            const auto side = [&](int which) { return 1 + random.below(trial % 3 == which ? 2500 : 20); };
            const MatrixD a = normalMatrix(side(0), side(1), trial);
            const MatrixD b = normalMatrix(a.cols(), side(2), trial + 50);
            const MatrixD expected = a.lazyProduct(b);
            QCOMPARE_LT(relativeGap(times(a, b), expected), 1e-12);
            QCOMPARE_LT(relativeGap(timesTransposed(a, MatrixD(b.transpose())), expected), 1e-12);
            QCOMPARE_LT(relativeGap(transposedTimes(MatrixD(a.transpose()), b), expected), 1e-12);
            const MatrixF inOrder =
                timesTransposed(MatrixF(a.cast<float>()), MatrixF(b.transpose().cast<float>()), Arithmetic::InOrder);
            QCOMPARE_LT(relativeGap(inOrder.cast<double>(), expected), 1e-4);
            const MatrixD few = a.topRows(std::min<Index>(a.rows(), 20));
            QCOMPARE_LT(relativeGap(rowGram(few), few.lazyProduct(few.transpose())), 1e-12);
        }
    }

    void thePoolMergesInOrderAndPassesOnTheEarliestFailure() {
        setThreadCount(5);
        std::vector<int> order;
        parallelReduce(
            200, 1, [&](Index first, Index) -> MergeStep { return [&order, first] { order.push_back(int(first)); }; });
        QCOMPARE(order, rowRange(0, 200));
        QVERIFY_THROWS_EXCEPTION(InputError, parallelReduce(200, 1, [](Index first, Index) -> MergeStep {
                                     if (first == 7)
                                         throw InputError("first");
                                     if (first > 7)
                                         throw UsageError("later");
                                     return [] {};
                                 }));
        setThreadCount(0);
    }

    void vectorActivationsMatchTheScalarOnes() {
        const MatrixF inputs = 6 * normalMatrix(3, 37, 1).cast<float>();
        for (const Activation activation :
             {Activation::Relu, Activation::Sigmoid, Activation::Tanh, Activation::Sine}) {
            Layer layer = layerOf(MatrixF::Identity(37, 37), activation);
            layer.slope.setConstant(0.5);
            layer.bias.setConstant(0.25);
            const MatrixF outputs = forward({&layer, 1}, inputs);
            for (Index index = 0; index < inputs.size(); ++index)
                QCOMPARE_LT(std::abs(outputs(index) - activationOf(activation, 0.5 * inputs(index) + 0.25)), 2e-6);
        }
    }

    void anRbfNodeIsAGaussianOfDistance() {
        const MatrixF inputs = cloud(30, 5, 5);
        const Layer layer = rbfLayer(4, sourceOf(inputs), Random(1));
        const MatrixF outputs = forward({&layer, 1}, inputs);
        for (Index node = 0; node < 4; ++node)
            QCOMPARE_LT(std::abs(outputs(9, node) -
                                 std::exp(layer.slope[node] * (inputs.row(9) - layer.weights.row(node)).squaredNorm())),
                        1e-5);
    }

    void sangerIsAlgorithm3() {
        for (const auto& [nodes, inputs] : {std::pair(1, 2), {4, 16}, {7, 37}, {9, 100}}) {
            const MatrixF samples = cloud(200, inputs, std::min(inputs, 12));
            MatrixF weights = unitRows(nodes, inputs, Random(2));
            MatrixD expected = weights.cast<double>();
            ruleOf(Solver::Sanger).update(weights, samples, 0.02F);
            algorithm3(expected, samples.cast<double>(), 0.02);
            QCOMPARE_LT(relativeGap(weights.cast<double>(), expected), 1e-5);
        }
    }

    void sangerGivesTheSameWeightsOnAnyNumberOfThreads() {
        const MatrixF samples = cloud(400, 1000, 12);
        const auto learned = [&samples](int threads) {
            setThreadCount(threads);
            MatrixF weights = unitRows(50, samples.cols(), Random(2));
            ruleOf(Solver::Sanger).update(weights, samples, 0.02F);
            return weights;
        };
        const MatrixF alone = learned(1);
        QVERIFY(learned(4) == alone);
        setThreadCount(0);
        MatrixD expected = unitRows(50, samples.cols(), Random(2)).cast<double>();
        algorithm3(expected, samples.cast<double>(), 0.02);
        QCOMPARE_LT(relativeGap(alone.cast<double>(), expected), 1e-5);
    }

    void largeGramMatricesAreFactorisedInBands() {
        const MatrixD rows = normalMatrix(430, 500, 3);
        const MatrixD gram = rowGram(rows);
        QCOMPARE_LT(relativeGap(gram, timesTransposed(rows, rows)), 1e-12);
        const Cholesky factor = Cholesky::of(gram).value();
        QCOMPARE_LT(relativeGap(timesTransposed(factor.lower(), factor.lower()), gram), 1e-12);
        QCOMPARE_LT(relativeGap(factor.inverseDiagonal(), factor.inverse().diagonal().transpose()), 1e-10);
    }

    void ojaSettlesWhereHebbGrows() {
        const MatrixF samples = cloud(3000, 2, 2);
        MatrixF oja = 0.2F * unitRows(1, 2, Random(1));
        MatrixF hebb = oja;
        ruleOf(Solver::Oja).update(oja, samples, 0.005F);
        ruleOf(Solver::Hebb).update(hebb, samples, 0.005F);
        QCOMPARE_LT(std::abs(oja.norm() - 1), 0.02);
        QCOMPARE_GT(hebb.norm(), 100);
    }

    void onlyRulesThatFindComponentsTrainALayer() {
        QVERIFY(std::ranges::is_partitioned(hebbianRules(), &HebbianRule::findsComponents));
        for (const HebbianRule& rule : hebbianRules())
            QCOMPARE(ruleOf(rule.solver).name, rule.name);
        QVERIFY_THROWS_EXCEPTION(UsageError,
                                 (void)learnSubspace(sourceOf(cloud(50, 3, 3)), {.solver = Solver::Oja}, Random(1)));
    }

    void principalAxesAreEigenvectors() {
        for (const MatrixF& rows : {cloud(300, 12, 6), cloud(20, 90, 6)}) {
            const PrincipalAxes found = principalAxes(sourceOf(rows), 10);
            QCOMPARE(found.axes.rows(), 6);
            const MatrixF moved = timesTransposed(found.axes, transposedTimes(rows, rows)) / rows.rows();
            QCOMPARE_LT(relativeGap(moved.cast<double>(), found.variances.asDiagonal() * found.axes.cast<double>()),
                        1e-4);
            QCOMPARE_LT(std::abs(found.variances.sum() / found.totalVariance - 1), 1e-4);
        }
    }

    void bothSolversConvergeToTheEigenvectors() {
        for (const MatrixF& rows : {cloud(3000, 20, 10), cloud(60, 150, 10)})
            for (const Solver solver : {Solver::Batch, Solver::Sanger}) {
                const RowSource source = sourceOf(rows);
                const MatrixF learned = learnSubspace(source, {.rank = 4, .solver = solver, .epochs = 300}, Random(1));
                const MatrixF axes = principalAxes(source, 4).axes;
                for (Index axis = 0; axis < 4; ++axis)
                    QCOMPARE_LT(std::abs(std::abs(learned.row(axis).dot(axes.row(axis))) - 1), 0.01);
            }
    }

    void noComponentLiesBeyondTheRank() {
        for (const MatrixF& rows : {cloud(2000, 20, 5), cloud(300, 20, 5), cloud(30, 100, 5)})
            QCOMPARE(learnSubspace(sourceOf(rows), {.rank = 15}, Random(1)).rows(), 5);
    }

    void aHighRateDivergesButAnOutlierDoesNot() {
        MatrixF rows = cloud(2000, 8, 8);
        QVERIFY_THROWS_EXCEPTION(
            InputError,
            (void)learnSubspace(sourceOf(rows), {.rank = 3, .solver = Solver::Sanger, .gain = 30}, Random(1)));
        rows.row(1500) *= 1000;
        QCOMPARE_LT(learnSubspace(sourceOf(rows), {.rank = 3, .solver = Solver::Sanger}, Random(1)).norm(), 2.5);
    }

    void plasticityIsAlgorithm2() {
        constexpr Index count = 501;
        MatrixF responses = normalMatrix(count, 3, 6).cast<float>();
        responses.col(1) = responses.col(1).array().cube() + 7;
        responses.col(2).setConstant(4);
        for (const Activation activation : {Activation::Relu, Activation::Sigmoid, Activation::Tanh})
            for (const double shape : {0.5, 1.0, 2.0}) {
                Layer layer = layerOf(MatrixF::Identity(3, 3), activation);
                fitPlasticity(layer, sortedResponses(responses), shape);

                VectorD t(count);
                for (Index i = 0; i < count; ++i)
                    t[i] = std::pow(-std::log(1 - (double(i) + 0.5) / count), 1 / shape);
                t /= 1.001 * t.maxCoeff();
                std::ranges::sort(t, std::greater());
                for (double& target : t)
                    target = activation == Activation::Sigmoid ? -std::log(1 / target - 1)
                             : activation == Activation::Tanh  ? std::atanh(target)
                                                               : target;
                for (Index node = 0; node < 2; ++node) {
                    VectorD s = responses.col(node).transpose().cast<double>();
                    std::ranges::sort(s, std::greater());
                    // v = (Phi' Phi)^-1 Phi' f^-1(t), with Phi = (s, 1).
                    const double determinant = s.squaredNorm() * count - s.sum() * s.sum();
                    const double a = (count * s.dot(t) - s.sum() * t.sum()) / determinant;
                    const double b = (s.squaredNorm() * t.sum() - s.sum() * s.dot(t)) / determinant;
                    QCOMPARE_LT(std::abs(layer.slope[node] / a - 1), 1e-5);
                    QCOMPARE_LT(std::abs(layer.bias[node] / b - 1), 1e-5);
                }
                QCOMPARE(layer.slope[2], 0.0F);
            }
    }

    void theTargetIsAtNoDistanceFromItsOwnQuantiles() {
        const WeberTarget target(0.7, 1000);
        const VectorD values = target.targets();
        QCOMPARE_LT(std::abs(values.maxCoeff() - 1 / 1.001), 1e-9);
        QCOMPARE_LT(std::abs(target.distance({values.data(), 1000}) - 0.0005), 1e-9);
    }

    void aConstrainedNodeMapsAPairToPlusAndMinusOne() {
        const MatrixF rows = cloud(40, 6, 6);
        std::vector<int> labels(40, 0);
        labels[17] = 1;
        const Layer layer = constrainedLayer(10, sourceOf(rows), labels, Activation::Relu, Random(1));
        const MatrixF inputs = responses(layer, rows).rowwise() + layer.bias;
        for (Index node = 0; node < 10; ++node) {
            QCOMPARE_LT(std::abs(std::abs(inputs(17, node)) - 1), 1e-4);
            QCOMPARE_LT((inputs.col(node).array() + inputs(17, node)).abs().minCoeff(), 1e-4);
        }
    }
};

QTEST_GUILESS_MAIN(TestLayers)
#include "test_layers.moc"
