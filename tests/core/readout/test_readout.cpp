#include "core/math/decompositions.h"
#include "core/math/products.h"
#include "core/readout/eliminator.h"
#include "core/readout/pruning.h"
#include "tests/support/synthetic.h"

#include <QTest>

using namespace hebb;
using namespace hebb::synthetic;

namespace {

struct Problem {
    MatrixF hidden;
    Targets targets;

    Problem(Index rows, Index nodes, bool classes, std::uint64_t seed = 1) {
        const MatrixD inputs = normalMatrix(rows, 4, seed);
        hidden = (times(inputs, normalMatrix(4, nodes, 77)) + 0.3 * normalMatrix(rows, nodes, seed + 9))
                     .cwiseMax(0)
                     .cast<float>();
        if (!classes) {
            targets.values = 5 + inputs.leftCols(2).array().sin() + 0.3 * normalMatrix(rows, 2, seed + 5).array();
            return;
        }
        targets.classWeights = VectorD{{0.5, 1, 2}};
        for (Index row = 0; row < rows; ++row)
            targets.labels.push_back(predictedClass(inputs.leftCols(3), row));
    }

    [[nodiscard]] RidgeFit solve(const RidgeOptions& options) const {
        const RowSource source = sourceOf(hidden);
        return RidgeProblem(source, targets, std::array{int(hidden.cols())}, options).solve(hidden.cols());
    }
    [[nodiscard]] MatrixD residuals(const Readout& readout) const {
        return outputsOf(readout, hidden) - targets.block(0, hidden.rows());
    }
    [[nodiscard]] Problem withNodes(const std::vector<int>& nodes) const {
        Problem part = *this;
        part.hidden = hidden(Eigen::indexing::all, nodes);
        return part;
    }
    [[nodiscard]] PruningRows rows() const { return {sourceOf(hidden), targets}; }
};

} // namespace

class TestReadout : public QObject {
    Q_OBJECT
private slots:
    void theGradientVanishesAtTheSolution() {
        // Primal and dual; by Cholesky, leave-one-out and GCV; weighted or not; in double and in float.
        for (const auto& [rows, nodes] : {std::pair(60, 12), {15, 40}, {30, 30}, {9000, 50}})
            for (int form = 0; form < 16; ++form) {
                const Problem problem(rows, nodes, (form & 1) != 0);
                const RidgeOptions options{.C = (form & 2) != 0 ? std::optional(3.0) : std::nullopt,
                                           .intercept = (form & 4) != 0,
                                           .precise = (form & 8) != 0};
                const Readout readout = problem.solve(options).readout;
                MatrixD residuals = problem.residuals(readout);
                for (Index row = 0; row < rows; ++row)
                    residuals.row(row) *= problem.targets.weight(row);
                const MatrixD hidden = problem.hidden.cast<double>();
                const double scale = transposedTimes(hidden, problem.targets.block(0, rows)).norm();
                QCOMPARE_LT((transposedTimes(hidden, residuals) + readout.weights / readout.C).norm() / scale,
                            options.precise ? 1e-9 : 2e-5);
                QCOMPARE_LT(options.intercept ? residuals.colwise().sum().norm() / rows : readout.intercept.norm(),
                            1e-5);
            }
    }

    void theDualFormIsAccurateAtAnyC() {
        // Nodes on two inputs are nearly collinear, which is hardest on float.
        const MatrixD inputs = synthetic::normalMatrix(300, 2, 1);
        const MatrixF hidden = (inputs * synthetic::normalMatrix(2, 2000, 2)).cwiseMax(0).cast<float>();
        const Targets targets{.values = inputs.col(0).array().sin() + synthetic::normalMatrix(300, 1, 3).array() / 10};
        const MatrixD h = hidden.cast<double>();
        const RowSource source = sourceOf(hidden);
        for (const double c : {1e-3, 0.1, 0.4, 10.0, 1e4}) {
            const MatrixD gram = rowGram(h) + MatrixD::Identity(300, 300) / c;
            const MatrixD literal = times(rowGram(h), Cholesky::of(gram).value().solve(targets.values));
            const RidgeProblem problem(source, targets, std::array{2000}, {.C = c, .intercept = false});
            QCOMPARE_LT(synthetic::relativeGap(outputsOf(problem.solve(2000).readout, hidden), literal), 1e-3);
        }
    }

    void anOutputHasTheSameBitsAloneAndBesideOthers() {
        Random random(1);
        for (int trial = 0; trial < 40; ++trial) {
            const MatrixF h = normalMatrix(1 + random.below(300), 1 + random.below(70), trial).cast<float>();
            const Index outputs = 1 + random.below(40);
            Readout readout{normalMatrix(h.cols(), outputs, trial + 100), normalMatrix(1, outputs, trial + 200)};
            const Index row = random.below(int(h.rows()));
            const Index output = random.below(int(outputs));
            const Index used = random.below(int(h.cols()) + 1);
            readout.weights.col(output).tail(h.cols() - used).setZero();

            const MatrixD all = outputsOf(readout, h);
            QCOMPARE_LT(relativeGap(all, (h.cast<double>() * readout.weights).rowwise() + readout.intercept), 1e-13);
            const Readout alone{readout.weights.block(0, output, used, 1), readout.intercept.segment(output, 1)};
            QVERIFY(outputsOf(alone, h.block(row, 0, 1, used))(0, 0) == all(row, output));
        }
    }

    void anInfiniteCGivesThePseudoInverse() {
        for (const Index rows : {8, 3000}) {
            Problem problem(rows, 12, false);
            problem.hidden.col(11) = problem.hidden.col(0);
            const Readout readout =
                problem.solve({.C = std::numeric_limits<double>::infinity(), .intercept = false}).readout;
            // Least squares, and of least norm: twin nodes share their weight.
            QCOMPARE_LT(transposedTimes(MatrixD(problem.hidden.cast<double>()), problem.residuals(readout)).norm(),
                        1e-6);
            QCOMPARE_LT(relativeGap(readout.weights.row(11), readout.weights.row(0)), 1e-6);
        }
    }

    void pressIsLeavingEachRowOut() {
        for (const auto& [rows, nodes] : {std::pair(25, 6), {14, 30}}) {
            Problem problem(rows, nodes, false);
            problem.targets.values = MatrixD(problem.targets.values.leftCols(1));
            const RidgeFit fit = problem.solve({});
            const auto leaveOneOut = [&problem](double c) {
                double squares = 0;
                for (int out = 0; out < problem.hidden.rows(); ++out) {
                    Rows kept = rowRange(0, int(problem.hidden.rows()));
                    std::erase(kept, out);
                    Problem rest = problem;
                    rest.hidden = problem.hidden(kept, Eigen::indexing::all);
                    rest.targets.values = problem.targets.values(kept, Eigen::indexing::all);
                    squares += problem.residuals(rest.solve({.C = c, .precise = true}).readout).row(out).squaredNorm();
                }
                return squares / (problem.targets.values.array() - problem.targets.values.mean()).square().sum();
            };
            QCOMPARE_LT(std::abs(fit.error / leaveOneOut(fit.readout.C) - 1), 1e-6);
            QCOMPARE_LT(fit.error, leaveOneOut(fit.readout.C / 10));
            QCOMPARE_LT(fit.error, leaveOneOut(fit.readout.C * 10) * (1 + 1e-6));
        }
    }

    void gcvIsNearPressWithManyRows() {
        const Problem problem(2000, 40, false);
        const Moments moments = momentsOf(sourceOf(problem.hidden), problem.targets, true);
        QCOMPARE_LT(std::abs(solveFromMoments(moments, rowRange(0, 40), false, {}).error / problem.solve({}).error - 1),
                    0.01);
    }

    void aPruningUpdateEqualsARefit() {
        for (const bool intercept : {true, false}) {
            const Problem problem(300, 150, true);
            const Moments moments = momentsOf(sourceOf(problem.hidden), problem.targets, true);
            Eliminator state(moments, 10, intercept);
            for (Random random(3); state.remaining().size() > 1;) {
                state.remove(state.remaining()[random.below(Index(state.remaining().size()))]);
                const Readout refit = problem.withNodes(state.remaining())
                                          .solve({.C = 10, .intercept = intercept, .precise = true})
                                          .readout;
                QCOMPARE_LT(relativeGap(state.weights()(state.remaining(), Eigen::indexing::all), refit.weights), 1e-8);
                QCOMPARE_LT((state.readout().intercept - refit.intercept).norm(), 1e-8);
            }
        }
    }

    void sensitivityIsEquation9() {
        const Problem problem(80, 9, false);
        const Readout readout = problem.solve({.C = 5, .precise = true}).readout;
        for (const double q : {1.0, 2.0, 3.0}) {
            const Trajectory path =
                prune(problem.rows(), Problem(30, 9, false, 2).rows(), {.alpha = 0.7, .q = q}, {.C = 5});
            for (Index node = 0; node < 9; ++node) {
                const double distance = std::pow(readout.weights.row(node).array().abs().pow(q).sum() *
                                                     problem.hidden.col(node).cast<double>().array().pow(q).sum(),
                                                 1 / q);
                QCOMPARE_LT(std::abs(path.initialSensitivities[node] - std::exp(-0.7 / distance)), 1e-6);
            }
            QCOMPARE(path.initialSensitivities[path.points[1].removed], path.initialSensitivities.minCoeff());
        }
        const Trajectory automatic = prune(problem.rows(), problem.rows(), {}, {});
        QCOMPARE_LT(std::abs(automatic.epsilonSe - 0.5), 1e-12);
    }

    void everyPointHasTheErrorsOfARefit() {
        const Problem fitted(400, 220, false);
        const Problem heldBack(50, 220, false, 2);
        for (const Criterion criterion : {Criterion::Ips, Criterion::Sa, Criterion::Imsap, Criterion::Exact}) {
            const Trajectory path = prune(fitted.rows(), heldBack.rows(), {.criterion = criterion}, {.C = 2});
            QCOMPARE(path.points.size(), 220U);
            for (size_t index = 0; index < 220; index += 17) {
                const std::vector<int> nodes = path.nodesLeft(path.points[index].nodes);
                const Readout refit = fitted.withNodes(nodes).solve({.C = 2, .precise = true}).readout;
                QCOMPARE_LT(std::abs(fitted.targets.score(outputsOf(refit, fitted.withNodes(nodes).hidden)) -
                                     path.points[index].trainingError),
                            1e-7);
                QCOMPARE_LT(std::abs(heldBack.targets.score(outputsOf(refit, heldBack.withNodes(nodes).hidden)) -
                                     path.points[index].validationError),
                            1e-7);
            }
        }
    }

    void exactRemovesWhatRaisesTheObjectiveLeast() {
        const Problem problem(60, 10, false);
        std::vector<double> objectives;
        for (int out = 0; out < 10; ++out) {
            Rows nodes = rowRange(0, 10);
            std::erase(nodes, out);
            const Problem rest = problem.withNodes(nodes);
            const Readout readout = rest.solve({.C = 2, .precise = true}).readout;
            objectives.push_back(rest.residuals(readout).squaredNorm() + readout.weights.squaredNorm() / 2);
        }
        const Trajectory path = prune(problem.rows(), problem.rows(), {.criterion = Criterion::Exact}, {.C = 2});
        QCOMPARE(path.points[1].removed, int(std::ranges::min_element(objectives) - objectives.begin()));
    }

    void saKeepsItsFirstRanking() {
        const Problem problem(60, 10, false);
        const Readout readout = problem.solve({.C = 2, .precise = true}).readout;
        Rows ranking = rowRange(0, 10);
        std::ranges::sort(ranking, {},
                          [&](int node) { return problem.hidden.col(node).mean() * readout.weights.row(node).norm(); });
        const Trajectory path = prune(problem.rows(), problem.rows(), {.criterion = Criterion::Sa}, {.C = 2});
        for (size_t step = 1; step < 10; ++step)
            QCOMPARE(path.points[step].removed, ranking[step - 1]);
    }

    void theStreamIsStepsS3ToS5() {
        const Problem fitted(120, 30, false);
        const Problem stream(200, 30, false, 2);
        const Trajectory path =
            prune(fitted.rows(), stream.rows(),
                  {.schedule = Schedule::Stream, .alpha = 1, .epsilon = 0.2, .epsilonSe = 0.45}, {.C = 2});

        Rows nodes = rowRange(0, 30);
        std::vector<int> steps;
        for (int row = 0; row < 200; ++row) {
            const Problem now = fitted.withNodes(nodes);
            const Readout readout = now.solve({.C = 2, .precise = true}).readout;
            if (stream.withNodes(nodes).residuals(readout).row(row).squaredNorm() >= 0.2)
                continue;
            const VectorD distances =
                now.hidden.cast<double>().colwise().norm().cwiseProduct(readout.weights.rowwise().norm().transpose());
            Index least = 0;
            if (std::exp(-1 / distances.minCoeff(&least)) < 0.45) {
                nodes.erase(nodes.begin() + least);
                steps.push_back(row + 1);
            }
        }
        QCOMPARE_GT(steps.size(), 3U);
        QCOMPARE(path.nodesLeft(*path.chosen), nodes);
        for (size_t index = 0; index < steps.size(); ++index)
            QCOMPARE(path.points[index + 1].step, steps[index]);
    }

    void thresholdsPickAPointOfTheTrajectory() {
        const Problem fitted(120, 30, false);
        const Problem heldBack(60, 30, false, 2);
        const Trajectory bySensitivity = prune(fitted.rows(), heldBack.rows(), {.epsilonSe = 0.6}, {});
        QCOMPARE_LT(*bySensitivity.chosen, 30);
        QCOMPARE_GE(bySensitivity.points[31 - *bySensitivity.chosen].sensitivity, 0.6);
        QCOMPARE(*prune(fitted.rows(), heldBack.rows(), {.epsilon = 0}, {}).chosen, 30);
        QCOMPARE(*prune(fitted.rows(), heldBack.rows(), {.epsilon = 1e9}, {}).chosen, 1);
    }
};

QTEST_GUILESS_MAIN(TestReadout)
#include "test_readout.moc"
