#include "core/math/products.h"
#include "core/math/rounded_products.h"
#include "core/readout/moments.h"
#include "tests/support/synthetic.h"

#include <QTest>

using namespace hebb;
using namespace hebb::synthetic;

class TestRoundedProducts : public QObject {
    Q_OBJECT
private slots:
    /// Each entry is within a thousandth of the product of its two vectors' lengths, however unlike those are.
    void matchProductsInDouble() {
        Random random(1);
        for (int trial = 0; trial < 40; ++trial) {
            const Index terms = 1 + random.below(trial % 4 == 0 ? 2500 : 70);
            MatrixD a = normalMatrix(1 + random.below(150), terms, trial);
            const MatrixD b = normalMatrix(1 + random.below(70), terms + 3, trial + 100).leftCols(terms);
            for (Index row = 0; row < a.rows(); ++row)
                a.row(row) *= std::pow(10, random.uniform(-8, 8));
            const auto gap = [](const MatrixF& found, const MatrixD& left, const MatrixD& right) -> MatrixD {
                const MatrixD lengths = left.rowwise().norm() * right.rowwise().norm().transpose();
                return (found.cast<double>() - timesTransposed(left, right)).cwiseAbs().cwiseQuotient(lengths);
            };
            const MatrixF left = a.cast<float>();
            const MatrixF right = b.cast<float>();
            const MatrixF columns = left.transpose();
            QCOMPARE_LT(gap(roundedTimesTransposed(left, right), a, b).maxCoeff(), 1e-3);
            QCOMPARE_LT(gap(roundedTransposedTimes(columns, MatrixF(right.transpose())), a, b).maxCoeff(), 1e-3);
            QCOMPARE_LT(MatrixD(gap(roundedLowerGram(columns), a, a).triangularView<Eigen::Lower>()).maxCoeff(), 1e-3);
        }
    }

    void extremesDoNotOverflowAndOnesAreExact() {
        MatrixF z = MatrixF::Zero(2048, 4);
        z.col(0).setOnes();
        z.col(1).head(777).setOnes();
        z(5, 2) = -1;
        const MatrixF gram = roundedLowerGram(z).triangularView<Eigen::Lower>();
        QVERIFY(gram == (MatrixF{{2048, 0, 0, 0}, {777, 777, 0, 0}, {-1, -1, 1, 0}, {0, 0, 0, 0}}));
        const MatrixF rows = z.transpose();
        QCOMPARE_LT(relativeGap(roundedTimesTransposed(rows, rows).cast<double>(), rowGram(rows)), 1e-3);
    }

    void momentsOfManyRowsMatchThoseInDouble() {
        const Dataset data = blobs(5000, 150, 3);
        const RowSource hidden = sourceOf(std::get<MatrixD>(data.values).cwiseMax(0).cast<float>());
        const Targets targets = Targets::of(data, rowRange(0, data.rows()));
        const Moments rough = momentsOf(hidden, targets, false);
        const Moments precise = momentsOf(hidden, targets, true);
        QCOMPARE(rough.weight, 5000.0);
        QCOMPARE_LT(relativeGap(rough.mean, precise.mean), 3e-4);
        QCOMPARE_LT(relativeGap(rough.scatter, precise.scatter), 3e-4);
    }
};

QTEST_GUILESS_MAIN(TestRoundedProducts)
#include "test_rounded_products.moc"
