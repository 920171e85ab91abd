#include "core/explore/distributions.h"
#include "core/explore/neighbour_embedding.h"
#include "core/explore/point_cloud.h"
#include "core/explore/projection.h"
#include "core/explore/survey.h"
#include "core/model/fit.h"
#include "tests/support/synthetic.h"

#include <QTest>

#include <numeric>

using namespace hebb;

namespace {

Survey surveyOf(Dataset data) {
    return Survey(std::make_shared<const Dataset>(std::move(data)));
}

} // namespace

class TestExplore : public QObject {
    Q_OBJECT
private slots:
    void rankingFindsBentRelationsAndNotChance() {
        Dataset data = synthetic::surface(3000, 4);
        // A category for every third row would explain a third of anything.
        for (int row = 0; row < 3000; ++row)
            std::get<MatrixD>(data.values)(row, 3) = row % 1000;
        data.schema.inputs[3].categories.resize(1000);
        const Survey survey = surveyOf(data);
        // The variances of x^2 and sin x are 2 and 0.43.
        QCOMPARE(survey.ranking[0], 1);
        QVERIFY(survey.explained[1] > 0.6 && survey.explained[1] < 0.83);
        QVERIFY(std::abs(survey.explained[0] - 0.43 / 2.44) < 0.04);
        QVERIFY(survey.explained[2] < 0.01 && survey.explained[3] < 0.05);
    }

    void rankingSeesRareValuesAndGapsButNoTestRows() {
        Dataset data = synthetic::blobs(1000, 3, 2);
        auto& values = std::get<MatrixD>(data.values);
        for (int row = 0; row < 1000; ++row) {
            data.labels[row] = int(row % 100 == 0);
            values(row, 0) = 1 - data.labels[row];
            values(row, 1) = data.labels[row] == 1 ? NAN : values(row, 1);
        }
        data.testRows = 200;
        const std::vector<double> explained = surveyOf(data).explained;
        QVERIFY(explained[0] > 0.999 && explained[1] > 0.999 && explained[2] < 0.03);
        values.bottomRows(200).setConstant(7);
        std::fill(data.labels.begin() + 800, data.labels.end(), 1);
        QCOMPARE(surveyOf(data).explained, explained);
    }

    void correlationsAreOverTheRowsThatHaveBoth() {
        MatrixD values = synthetic::normalMatrix(200, 3, 1);
        values.col(1) += values.col(0);
        values.col(1).array() += 1e9;
        values.col(0).head(30).setConstant(NAN);
        values.col(1).tail(50).setConstant(NAN);
        values.col(2).tail(170).setConstant(NAN);
        const MatrixD found = correlate(surveyOf(synthetic::unlabelled(values)), 10).values;
        MatrixD both = values.block(30, 0, 120, 2);
        both.rowwise() -= VectorD(both.colwise().mean());
        QVERIFY(std::abs(found(0, 1) - both.col(0).normalized().dot(both.col(1).normalized())) < 1e-6);
        QVERIFY(std::abs(found(0, 1) - found(1, 0)) < 1e-12 && std::abs(found(2, 2) - 1) < 1e-12);
        QVERIFY(std::isnan(found(0, 2)));
    }

    void boxesAreTukeys() {
        const std::vector<SortedGroup> groups =
            sortedGroups({2, 2, 2, 2, 2, 2, 0, 2, NAN}, {4, 100, 1, 3, 2, 5, 7, NAN, 1}, 1);
        QCOMPARE(groups.size(), 1U);
        QCOMPARE(groups[0].box()->levels, (std::array<double, 5>{1, 2.25, 3.5, 4.75, 5}));
        QCOMPARE(groups[0].box()->outliers, std::vector<double>{100});
        QCOMPARE(groups[0].box(flagsOf(Rows{0, 2, 4}, 9))->levels[2], 2);
        QVERIFY(!groups[0].box(flagsOf(Rows{6}, 9)));
        QVERIFY(std::ranges::equal(groups[0].between(2, 4), Rows{4, 3, 0}));
    }

    void aDensityKeepsEveryPointAndMixesGroupsFairly() {
        constexpr int count = 100'000;
        PointCloud cloud{rowRange(0, count)};
        Random random(1);
        for (int point = 0; point < count; ++point) {
            cloud.x.push_back(random.uniform());
            cloud.y.push_back(point == 5 ? NAN : random.uniform());
            cloud.groups.push_back(int(point >= count * 3 / 4)); // As in a file that is sorted by class.
        }
        const std::vector<int> points = cloud.within(cloud.bounds());
        const Density density = cloud.density(points, {0, 1, 0, 1}, 50, 40, {});
        QCOMPARE(std::reduce(density.counts.begin(), density.counts.end()), count - 1);
        QVERIFY(std::abs(std::ranges::count(density.groups, 1) - 500) < 70);
        const Density lit = cloud.density(points, {0, 1, 0, 1}, 50, 40, flagsOf(Rows{7}, count));
        QCOMPARE(std::ranges::count(lit.groups, -1), 1999);
        QCOMPARE(lit.counts[int(cloud.y[7] * 40) * 50 + int(cloud.x[7] * 50)], 1);
    }

    void missingKeysSortLastEitherWay() {
        QCOMPARE(sortedBy({0, 1, 2, 3}, {2, NAN, 1, 2}), (Rows{2, 0, 3, 1}));
        QCOMPARE(sortedBy({0, 1, 2, 3}, {2, NAN, 1, 2}, true), (Rows{0, 3, 2, 1}));
    }

    void aLayersMapIsOfItsOutputs() {
        const Dataset data = synthetic::blobs(300, 12, 4);
        const auto model =
            std::make_shared<const Model>(fit(data, {rowRange(0, 300)}, {.method = Method::Pslelm, .nodes = 8}));
        const Projection projection = project(data, {model, 1}, 1000, 8);
        // All the components together are a rotation, and keep distances.
        const MatrixF hidden = gather(hiddenOutputs(*model, data, projection.rows));
        for (const int row : {1, 50, 299})
            QVERIFY(std::abs((projection.scores.row(row) - projection.scores.row(0)).norm() /
                                 (hidden.row(row) - hidden.row(0)).norm() -
                             1) < 0.01);
        QVERIFY(learnsWithin(*model, 1));
        QVERIFY(project(data, {model, 1, true}, 1000, 8).shares != projection.shares);
        QCOMPARE(project(data, {model, 2}, 100, 2).rows.size(), 100U);
    }

    void aGrownLayerWithoutLearningSeesTheInputs() {
        const Dataset data = synthetic::surface(400, 3);
        const auto model = std::make_shared<const Model>(
            fit(data, {rowRange(0, 400)}, {.method = Method::Stack, .layers = "relevant:30,grown:20"}));
        QCOMPARE(model->layers.size(), 2U);
        // Random sigmoids are nearly linear, so three inputs give three components of about the same size.
        const std::vector<double> shares = project(data, {model, 2, true}, 400, 4).shares;
        QCOMPARE_GT(shares[0] + shares[1] + shares[2], 0.97);
        QCOMPARE_GT(shares[2], 0.15);
    }

    void theEmbeddingPartsClustersThatTwoComponentsMix() {
        const Dataset data = synthetic::blobs(600, 30, 20);
        const Projection projection = project(data, {}, 600, 30);
        NeighbourEmbedding embedding(projection.scores);
        while (!embedding.settled())
            embedding.step();
        QVERIFY(neighbourAgreement(data, projection.rows, projection.scores.leftCols(2)) < 0.6);
        QVERIFY(neighbourAgreement(data, projection.rows, embedding.places()) > 0.95);
    }

    void theEmbeddingStaysFinite() {
        for (const MatrixF& points : {MatrixF(MatrixF::Zero(40, 3)), MatrixF(MatrixF::Identity(2, 1)),
                                      MatrixF(MatrixF::Identity(3, 2)), MatrixF(1e6F * MatrixF::Identity(50, 50))}) {
            NeighbourEmbedding embedding(points);
            while (!embedding.settled())
                embedding.step();
            QVERIFY(embedding.places().allFinite());
        }
    }
};

QTEST_GUILESS_MAIN(TestExplore)
#include "test_explore.moc"
