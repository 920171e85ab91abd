#include "core/base/error.h"
#include "core/io/read_dataset.h"
#include "core/layers/dense.h"
#include "core/math/parallel.h"
#include "core/model/fit.h"
#include "core/model/prune_model.h"
#include "core/study/run.h"
#include "tests/support/synthetic.h"

#include <QTest>

#include <set>

using namespace hebb;
using namespace hebb::synthetic;

namespace {

const std::vector<Method> networks{Method::Elm, Method::Iplelm, Method::Celm, Method::Pslelm, Method::Hfmelm};

ModelOptions small(Method method, int nodes = 30) {
    return {.method = method, .nodes = nodes, .middleNodes = 90};
}

Split firstSplit(const Dataset& data) {
    return makeSplits(data, {}, 1).front().unpacked();
}

MatrixD testOutputs(const Dataset& data, const ModelOptions& options, const TraceSink& sink = {}) {
    const Split split = firstSplit(data);
    return predict(fit(data, split, options, {}, sink), data, split.test);
}

double meanScore(const Dataset& data, const ModelOptions& options) {
    return spreadOf(runStages(data, {.model = options}, {.stages = {.fit = true}}).fitted->scores).mean;
}

QString refusal(const Dataset& data, const Settings& settings) {
    try {
        (void)runStages(data, settings, {.stages = {.fit = true}});
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "accepted";
}

} // namespace

class TestRuns : public QObject {
    Q_OBJECT
private slots:
    void foldsPartitionTheRowsEvenly() {
        Random random(1);
        for (int trial = 0; trial < 30; ++trial) {
            Dataset data = blobs(20 + random.below(200), 2, 2 + random.below(15));
            data.labels[3] = -1;
            const int folds = 2 + random.below(9);
            std::vector<int> tested(data.rows(), 0);
            for (const PackedSplit& packed : makeSplits(data, {.folds = folds}, trial)) {
                const Split split = packed.unpacked();
                QCOMPARE(int(split.train.size() + split.test.size()), data.rows() - 1);
                for (const int row : split.test)
                    ++tested[row];
                for (int label = 0; label < data.schema.outputs(); ++label) {
                    const auto held =
                        std::ranges::count(split.test, label, [&data](int row) { return data.labels[row]; });
                    QCOMPARE_LT(std::abs(double(held) - double(std::ranges::count(data.labels, label)) / folds), 1);
                }
            }
            QCOMPARE(std::ranges::count(tested, 1), data.rows() - 1);
            QCOMPARE(tested[3], 0);
        }
    }

    void groupsStayWholeAndTimeRunsForwards() {
        Dataset data = blobs(120, 2, 3);
        for (int row = 0; row < 120; ++row)
            data.groups.push_back(row / 7);
        for (const Protocol& protocol : {Protocol{.folds = 4},
                                         {.holdout = 0.3},
                                         {.folds = 4, .timeOrder = true},
                                         {.holdout = 0.3, .timeOrder = true}})
            for (const PackedSplit& packed : makeSplits(data, protocol, 1)) {
                const Split split = packed.unpacked();
                std::set<int> tested;
                for (const int row : split.test)
                    tested.insert(data.groups[row]);
                QVERIFY(std::ranges::none_of(split.train, [&](int row) { return tested.contains(data.groups[row]); }));
                QVERIFY(!protocol.timeOrder || split.train.back() < split.test.front());
            }
    }

    void trainRowsAndTheTestSplitAreHonoured() {
        Dataset data = blobs(1000, 2, 3);
        data.testRows = 100;
        for (const int count : {2, 333, 899}) {
            const Split split = makeSplits(data, {.trainRows = count}, 1).at(0).unpacked();
            QCOMPARE(int(split.train.size()), count);
            QCOMPARE(split.test, rowRange(900, 1000));
            QCOMPARE(finalSplit(data, {.trainRows = count}, 1).train, split.train);
        }
    }

    void preprocessingFollowsTheKindOfColumn() {
        constexpr double missing = std::numeric_limits<double>::quiet_NaN();
        Dataset data =
            unlabelled(MatrixD{{1e9 + 1, 0, 7, 0}, {1e9 + 3, 1, 7, 1}, {missing, 1, 7, 1}, {1e9 + 2, 1, 8, 2}});
        data.schema.inputs[3].categories = {"a", "b", "unseen"};
        const Preprocessor learned = Preprocessor::learn(data, Rows{0, 1, 2});
        QCOMPARE(learned.names(data.schema),
                 (std::vector<std::string>{"x1 is missing", "x1", "x2", "x4 = a", "x4 = b"}));
        const MatrixD expected =
            MatrixD{{-1, -3, -2, 2, -2}, {-1, 3, 1, -1, 1}, {2, 0, 1, -1, 1}, {-1, 0, 1, 0, 0}} / 3;
        QCOMPARE_LT(relativeGap(learned.apply(data, rowRange(0, 4)).cast<double>(), expected), 1e-6);
    }

    void imagesHaveOneScale() {
        const Dataset data = readDataset("sample:digits");
        const Rows rows = rowRange(0, data.rows());
        const MatrixD inputs = Preprocessor::learn(data, rows).apply(data, rows).cast<double>();
        QCOMPARE_LT(inputs.colwise().mean().norm(), 1e-5);
        QCOMPARE_LT(std::abs(inputs.squaredNorm() / double(inputs.size()) - 1), 1e-5);
        QCOMPARE_LT(inputs.col(1).norm(), 0.5 * inputs.col(20).norm());
    }

    void everyMethodLearns() {
        const Dataset digits = readDataset("sample:digits");
        const Dataset curved = surface(500, 2);
        for (const Method method : networks)
            for (const Preset preset : {Preset::Tuned, Preset::Paper}) {
                ModelOptions options = small(method, 100);
                options.preset = preset;
                options.epochs = 2;
                QCOMPARE_GT(meanScore(digits, options), 0.9);
                // At the paper's shape of 1, nearly every ReLU bends outside two-dimensional data.
                QCOMPARE_LT(meanScore(curved, options),
                            (preset == Preset::Paper ? 0.8 : 0.25) * meanScore(curved, small(Method::Linear)));
            }
        QCOMPARE_LT(std::abs(meanScore(blobs(100, 2, 4), small(Method::Majority)) - 0.25), 1e-12);
    }

    void shuffledLabelsScoreAtChance() {
        for (Dataset data : {blobs(900, 10, 3), blobs(240, 300, 3)}) {
            Random(4).shuffle(data.labels);
            for (const Method method : networks) // Within three and a half standard errors.
                QCOMPARE_LT(std::abs(meanScore(data, small(method, 60)) - 1.0 / 3),
                            3.5 * std::sqrt(2.0 / 9 / data.rows()));
        }
    }

    void testRowsNeverInfluenceTheModel() {
        const Dataset data = blobs(200, 6, 3);
        const Split split = firstSplit(data);
        Dataset changed = data;
        for (const int row : split.test) {
            std::get<MatrixD>(changed.values).row(row) *= 50;
            changed.labels[row] = 0;
        }
        const auto outputs = [&](const Dataset& source, Method method) {
            const Model model = fit(source, split, small(method));
            const Trajectory path = pruningTrajectory(model, source, split, {});
            return predict(prunedModel(model, source, split, path, *path.chosen), data, split.train);
        };
        for (const Method method : networks)
            QVERIFY(outputs(data, method) == outputs(changed, method));
    }

    void theSeedDecidesAllWhoeverWatches() {
        for (const Dataset& data : {blobs(3000, 21, 3), blobs(40, 70, 4)})
            for (const Method method : networks)
                for (const Solver solver : {Solver::Batch, Solver::Sanger}) {
                    ModelOptions options = small(method);
                    options.solver = solver;
                    options.epochs = 3;
                    const MatrixD plain = testOutputs(data, options);
                    setThreadCount(3);
                    size_t frames = 0;
                    QVERIFY(plain == testOutputs(data, options, [&frames](const FitTrace& trace) {
                                frames = trace.front().frames.size();
                            }));
                    setThreadCount(0);
                    QVERIFY(frames >= 1 && frames <= 120);
                    options.seed = 2;
                    QVERIFY(plain != testOutputs(data, options));
                }
    }

    void aRowAloneGetsTheSameBits() {
        const Dataset data = blobs(450, 37, 3);
        std::vector<ModelOptions> all{small(Method::Linear), small(Method::Elm)};
        all.back().activation = Activation::Rbf;
        for (const Method method : networks)
            all.push_back(small(method, 61));
        for (const ModelOptions& options : all) {
            const Model model = fit(data, firstSplit(data), options);
            const MatrixD batch = predict(model, data, rowRange(0, 450));
            for (int row = 0; row < 450; row += 13)
                QVERIFY(predict(model, data, Rows{row}) == batch.row(row));
        }
    }

    void aSweepPointEqualsTheSingleFit() {
        const std::vector<int> sizes{5, 40, 150, 260};
        for (const Dataset& data : {surface(250, 5), blobs(3000, 20, 3)})
            for (const Preset preset : {Preset::Tuned, Preset::Paper}) {
                const std::vector<PackedSplit> splits = makeSplits(data, {.holdout = 0.2}, 1);
                const Split split = splits[0].unpacked();
                std::vector<Variant> variants;
                for (const Method method :
                     {Method::Elm, Method::Iplelm, Method::Celm, Method::Pslelm, Method::Hfmelm, Method::Linear})
                    variants.push_back(variantOf(method, {.preset = preset, .epochs = 2, .middleNodes = 50}));
                const Sweep sweep = runSweep(data, splits, variants, sizes);
                for (size_t variant = 0; variant < variants.size(); ++variant)
                    for (size_t size = 0; size < sizes.size(); ++size) {
                        ModelOptions options = variants[variant].model;
                        options.nodes = sizes[size];
                        const MatrixD outputs = predict(fit(data, split, options), data, split.test);
                        QCOMPARE_LT(
                            std::abs(Targets::of(data, split.test).score(outputs) - sweep.spread(variant, size).mean),
                            1e-4);
                    }
            }
    }

    void aStackReusesEarlierHebbianLayers() {
        const Dataset data = blobs(200, 8, 3);
        const Split split = firstSplit(data);
        ModelOptions options{.method = Method::Stack, .nodes = 6, .layers = "psl,ipl:20,psl", .lambda = 0.25};
        for (const Merge merge : {Merge::Add, Merge::Join}) {
            options.merge = merge;
            const Model model = fit(data, split, options);
            const MatrixF inputs = model.preprocessor.apply(data, split.test);
            std::vector<Layer> plain = model.layers;
            Dense own = dynamic_cast<const Dense&>(*plain.back().wiring);
            own.skips.clear();
            plain.back().wiring = std::make_shared<Dense>(own);
            MatrixF expected = MatrixF::Zero(inputs.rows(), merge == Merge::Join ? 12 : 6);
            expected.leftCols(6) = forward(plain, inputs);
            expected.rightCols(6) += 0.25F * forward({plain.data(), 1}, inputs);
            QCOMPARE_LT((forward(model.layers, inputs) - expected).norm(), 1e-6);

            const std::vector<int> kept = merge == Merge::Join ? std::vector{7, 11} : std::vector{1, 4};
            plain.back() = keepOutputs(model.layers.back(), kept);
            QCOMPARE_LT((forward(plain, inputs) - expected(Eigen::indexing::all, kept)).norm(), 1e-5);
        }
    }

    void aPrunedModelIsSmallerAndBeatsAnElmOfItsSize() {
        const Dataset data = surface(600, 4);
        const Settings settings{.model = small(Method::Elm, 150), .pruning = {.keep = 15}};
        const RunResult run = runStages(data, settings, {.stages = {.fit = true, .prune = true}, .keepModel = true});
        QCOMPARE(run.pruned->keptModel->nodes(), 15);
        QCOMPARE(run.pruned->keptModel->parameters(), 15 * (4 + 2 + 1) + 1);
        QCOMPARE_LT(spreadOf(run.pruned->scores).mean, 0.8 * meanScore(data, small(Method::Elm, 15)));
        Settings other = settings;
        other.pruning.keep = 40;
        QCOMPARE(pruneTo(data, run, 40).pruned->scores,
                 runStages(data, other, {.stages = {.prune = true}}).pruned->scores);
    }

    void heldBackRowsStandForNewOnes() {
        // A layer of full rank makes the rows that it has seen orthogonal, so that none says anything of another.
        const Dataset data = blobs(100, 300, 5);
        const RunResult run =
            runStages(data, {.model = small(Method::Pslelm, 80)}, {.stages = {.fit = true, .prune = true}});
        QCOMPARE_GT(spreadOf(run.fitted->scores).mean, 0.95);
        QCOMPARE_LT(run.trajectory->points.front().validationError, 0.1);
    }

    void classWeightsFavourTheRareClass() {
        Dataset data = blobs(600, 2, 10);
        data.schema.classes = {"common", "rare"};
        for (int& label : data.labels)
            label = label == 0 ? 1 : 0;
        const auto meanRareScore = [&data](const std::string& weights) {
            return testOutputs(data, {.method = Method::Linear, .classWeights = weights}).col(1).mean();
        };
        QCOMPARE_GT(meanRareScore("balanced"), meanRareScore("equal") + 0.1);
        QCOMPARE_LT(std::abs(meanRareScore("rare=9") - meanRareScore("balanced")), 1e-9);
    }

    void awkwardDataSimplyWorks() {
        Dataset data = blobs(24, 4, 2);
        auto& values = std::get<MatrixD>(data.values);
        values.col(1).setConstant(3);
        values.col(2) = 2 * values.col(0);
        values.bottomRows(12) = MatrixD(values.topRows(12));
        data.schema.classes.emplace_back("single");
        data.labels[5] = 2;
        for (const Method method : networks)
            for (const Solver solver : {Solver::Batch, Solver::Sanger}) {
                Settings settings{.model = small(method, 70), .protocol = {.folds = 10}};
                settings.model.solver = solver;
                const RunResult run =
                    runStages(data, settings, {{true, true, true}, true, [](const RunResult&, RunEvent) {}});
                QVERIFY(run.fitted->predictions.outputs.allFinite() && run.pruned->predictions.outputs.allFinite());
                QCOMPARE_GT(spreadOf(run.fitted->scores).mean, 0.5);
            }
    }

    void dataWithoutATargetGetsFiltersAndHistograms() {
        const RunResult run = runStages(unlabelled(normalMatrix(200, 6, 1)), {},
                                        {{true, true, true}, true, [](const RunResult&, RunEvent) {}});
        QCOMPARE(run.trace.at(0).frames.back()->filters.rows(), 6);
        QCOMPARE(run.trace.at(0).responses->quantiles.rows(), 300);
        QVERIFY(run.fitted->scores.empty() && !run.sweep && !run.trajectory);
    }

    void aTickBoxIsLearnedFromItsGaps() {
        for (const bool category : {false, true}) {
            Dataset data = blobs(200, 2, 2);
            auto& values = std::get<MatrixD>(data.values) = normalMatrix(200, 2, 1);
            for (int row = 0; row < data.rows(); ++row)
                values(row, 0) = data.labels[row] == 0 ? NAN : category ? 0 : 1;
            if (category)
                data.schema.inputs[0].categories = {"x"};
            const RunResult run = runStages(data, {.model = {.method = Method::Linear}}, {{.fit = true}});
            QCOMPARE(spreadOf(run.fitted->scores).mean, 1.0);
        }
    }

    void predictionsOfVeryManyRowsAreASampleAndSaySo() {
        const Dataset data = blobs(60'000, 2, 200);
        const RunResult run =
            runStages(data, {.model = {.method = Method::Linear}, .protocol = {.folds = 2}}, {{.fit = true}});
        const Predictions& kept = run.fitted->predictions;
        QCOMPARE_LT(std::abs(kept.outputs.rows() - 50'000), 500);
        QCOMPARE_LT(std::abs(kept.truth.score(kept.outputs) - spreadOf(run.fitted->scores).mean), 0.002);
        QVERIFY(run.protocol.find("a random 83% of the rows") != std::string::npos);
    }

    void badInputNamesItsCause() {
        const Dataset good = blobs(50, 3, 2);
        Dataset constant = good;
        std::get<MatrixD>(constant.values).setOnes();
        QVERIFY(refusal(blobs(50, 3, 1), {}).contains("only one class"));
        QVERIFY(refusal(constant, {}).contains("no usable input column"));
        QVERIFY(refusal(blobs(4, 3, 2), {}).contains("too few rows"));
        QVERIFY(refusal(good, {.model = {.rate = 500}}).contains("diverged"));
        QVERIFY(refusal(good, {.model = {.nodes = 1'000'000'000}}).contains("of memory"));
        QVERIFY(refusal(good, {.model = {.activation = Activation::Sine}}).contains("plain ELM"));
        QVERIFY(refusal(good, {.model = {.method = Method::Stack, .layers = "psl:x"}}).contains("whole number"));
    }

    void aStopIsAnsweredInEveryStage() {
        const Dataset data = blobs(300, 6, 3);
        for (const RunEvent stage : {RunEvent::Filters, RunEvent::Plasticity, RunEvent::Scores, RunEvent::Pruning}) {
            std::stop_source stop;
            int later = 0;
            const auto watch = [&](const RunResult&, RunEvent event) {
                later += int(stop.stop_requested());
                if (event == stage)
                    stop.request_stop();
            };
            QVERIFY_THROWS_EXCEPTION(Stopped,
                                     (void)runStages(data, {}, {{true, true, true}, false, watch}, {stop.get_token()}));
            QCOMPARE_LT(later, threadCount());
        }
    }
};

QTEST_GUILESS_MAIN(TestRuns)
#include "test_runs.moc"
