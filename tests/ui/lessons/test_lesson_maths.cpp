#include "ui/lessons/material/generators.h"
#include "ui/lessons/material/online_plasticity.h"

#include <QTest>

namespace hebb {

class TestLessonMaths : public QObject {
    Q_OBJECT
private slots:
    void trieschClimbsTheLogLikelihood() {
        Random random(3);
        for (int trial = 0; trial < 50; ++trial) {
            const WeberTarget target(random.uniform(0.5, 3), 1000);
            const SigmoidNode node{random.uniform(0.3, 1), random.uniform(-3, -1.5)};
            const double s = random.uniform(-1, 1);
            // The density that the node and the target give to s is the slope of F(y(s)).
            const auto logDensity = [&](double slope, double bias) {
                const auto below = [&](double at) {
                    return target.cumulative(activationOf(Activation::Sigmoid, slope * at + bias));
                };
                return std::log(below(s + 1e-3) - below(s - 1e-3));
            };
            const double h = 1e-4;
            const SigmoidNode next = trieschStep(node, s, target, 2 * h);
            QCOMPARE_LT(std::abs(next.slope - node.slope - logDensity(node.slope + h, node.bias) +
                                 logDensity(node.slope - h, node.bias)),
                        1e-7);
            QCOMPARE_LT(std::abs(next.bias - node.bias - logDensity(node.slope, node.bias + h) +
                                 logDensity(node.slope, node.bias - h)),
                        1e-7);
        }
    }

    void patternsStayInReachAndKeepTheirClasses() {
        for (int index = 0; index <= int(Pattern::Step); ++index) {
            const auto pattern = Pattern(index);
            const PointList points = generatePoints(pattern, 200, 0.6, Random(index));
            QVERIFY(points == generatePoints(pattern, 200, 0.6, Random(index)));
            for (const Point& point : points)
                QCOMPARE_LE(std::max(std::abs(point.x), std::abs(point.y)), pointReach);
            const Dataset data = datasetOf(points, taskOf(pattern));
            QCOMPARE(data.rows(), 200);
            QCOMPARE(data.columns(), taskOf(pattern) == Task::Regression ? 1 : 2);
            QCOMPARE(std::ranges::count(data.labels, 1), taskOf(pattern) == Task::Classification ? 100 : 0);
        }
        for (const Point& point : generatePoints(Pattern::Xor, 100, 0, Random(1)))
            QCOMPARE(point.label, int((point.x > 0) != (point.y > 0)));
    }

    void patchesAreSquaresOfTheImage() {
        const MatrixF image = VectorF::LinSpaced(19 * 23, 0, 19 * 23 - 1).reshaped<Eigen::RowMajor>(19, 23);
        QVERIFY(joinPatches(cutIntoPatches(image, 4), 4, 5) == image.topLeftCorner(16, 20));
        const MatrixF patches = randomPatches(image, 5, 400, Random(2));
        for (Index patch = 0; patch < patches.rows(); ++patch) {
            const auto corner = Index(patches(patch, 0));
            QVERIFY(patches.row(patch).reshaped<Eigen::RowMajor>(5, 5) == image.block(corner / 23, corner % 23, 5, 5));
        }
    }

    void aDrawingIsScaledAndCentred() {
        const MatrixF large = brightnessOf(drawnDigit({{-2, 2, 1}, {1, 2}, {0, -2}}));
        const MatrixF small = brightnessOf(drawnDigit({{1, 2, 1}, {1.75, 2}, {1.5, 1}}));
        QCOMPARE_LT((large - small).cwiseAbs().maxCoeff(), 0.01F);
        QCOMPARE_LT(std::abs(large.colwise().sum().dot(VectorF::LinSpaced(28, 0, 27)) / large.sum() - 14), 0.1F);
        QCOMPARE_GT((large.topRows(11).colwise().sum().array() > 0).count(),
                    (large.bottomRows(11).colwise().sum().array() > 0).count());
    }
};

} // namespace hebb

QTEST_GUILESS_MAIN(hebb::TestLessonMaths)
#include "test_lesson_maths.moc"
