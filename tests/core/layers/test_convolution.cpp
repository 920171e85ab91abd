#include "core/base/error.h"
#include "core/layers/competitive.h"
#include "core/layers/convolution.h"
#include "core/layers/hebbian.h"
#include "core/layers/random_layer.h"
#include "core/math/decompositions.h"
#include "core/math/parallel.h"
#include "core/math/products.h"
#include "core/readout/wide_gcv.h"
#include "core/study/occlusion.h"
#include "tests/core/io/sample_models.h"

#include <QTest>

#include <hwy/targets.h>

using namespace hebb;
using namespace hebb::fixtures;

namespace {

double plainActivation(const Layer& layer, const VectorF& image, int filter, int left, int top) {
    const PatchLayout& layout = layoutOf(layer);
    VectorD patch(layer.weights.cols());
    Index tap = 0;
    for (int y = top; y < top + layout.patch; ++y)
        for (int x = left; x < left + layout.patch; ++x)
            for (int channel = 0; channel < layout.image.channels; ++channel)
                patch[tap++] = image[(y * layout.image.width + x) * layout.image.channels + channel];
    patch.array() -= patch.mean();
    patch /= std::sqrt(patch.squaredNorm() / double(patch.size()) + contrastFloor);
    const double response = patch.dot(layer.weights.row(filter).cast<double>());
    return activationOf(layer.activation, layer.slope[filter] * response + layer.bias[filter]);
}

/// The definition as nested loops, up to the square root.
VectorD plainPooling(const Layer& layer, const VectorF& image) {
    const Convolution& convolution = dynamic_cast<const Convolution&>(*layer.wiring);
    const PatchLayout& layout = convolution.layout;
    const auto triangle = [&convolution](int cell, int position, int positions) {
        return std::max(0.0, Convolution::windowReach -
                                 std::abs((position + 0.5) * convolution.grid / positions - (cell + 0.5)));
    };
    VectorD outputs(layer.outputs());
    for (Index index = 0; index < outputs.size(); ++index) {
        const auto [cell, filter] = std::div(convolution.kept[index], int(layer.nodes()));
        double sum = 0;
        double total = 0;
        for (int y = 0; y < layout.down(); ++y)
            for (int x = 0; x < layout.across(); ++x) {
                const double weight = triangle(cell / convolution.grid, y, layout.down()) *
                                      triangle(cell % convolution.grid, x, layout.across());
                sum += weight * plainActivation(layer, image, filter, x * layout.stride, y * layout.stride);
                total += weight;
            }
        outputs[index] = sum / total;
    }
    return outputs;
}

Layer randomConvolution(Random& random) {
    const ImageShape image{2 + random.below(24), 2 + random.below(10), 1 + random.below(3)};
    const PatchLayout layout{image, 2 + random.below(std::min({image.width, image.height, 6}) - 1),
                             1 + random.below(3)};
    const int grid = 1 + random.below(std::min({layout.across(), layout.down(), 3}));
    const int filters = 1 + random.below(70);
    Layer layer = randomLayer(filters, layout.patchShape().values(), 0.5, Activation(random.below(3)), random);
    layer.weights.colwise() -= Eigen::VectorXf(layer.weights.rowwise().mean());
    layer.slope = uniformWeights(1, filters, 2, random.stream("slopes"));
    const auto wiring = std::make_shared<Convolution>();
    wiring->layout = layout;
    wiring->grid = grid;
    wiring->kept = rowRange(0, filters * grid * grid);
    layer.wiring = wiring;
    return layer;
}

MatrixF hiddenOf(const Model& model, const Dataset& data) {
    return gather(hiddenOutputs(model, data, rowRange(0, data.rows())));
}

template <class Error>
QString refusal(const Dataset& data, std::string_view settings) {
    try {
        (void)modelOf(data, settings);
    } catch (const Error& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

} // namespace

class TestConvolution : public QObject {
    Q_OBJECT

private slots:
    void cleanup() {
        hwy::SetSupportedTargetsForTest(0);
        setThreadCount(0);
    }

    void fusedPathEqualsNestedLoops() {
        Random random(11);
        const auto targets = hwy::SupportedAndGeneratedTargets();
        for (int trial = 0; trial < 60; ++trial) {
            const Layer layer = randomConvolution(random);
            const MatrixF images = uniformWeights(2, layer.inputs(), 2, random.stream("images"));
            const VectorD plain = plainPooling(layer, images.row(1));
            for (const auto target : targets) {
                hwy::SetSupportedTargetsForTest(target);
                const VectorD roots = forward({&layer, 1}, images).row(1).cast<double>();
                QCOMPARE_LT((roots.cwiseProduct(roots.cwiseAbs()) - plain).cwiseAbs().maxCoeff(), 5e-5);
            }
            const PatchLayout& layout = layoutOf(layer);
            const double corner = plainActivation(layer, images.row(1), 0, (layout.across() - 1) * layout.stride, 0);
            QCOMPARE_LT(std::abs(featureMaps(layer, images.row(1))(0, layout.across() - 1) - corner), 5e-5);
        }
    }

    void keptOutputsKeepTheirBits() {
        Random random(5);
        for (int trial = 0; trial < 30; ++trial) {
            const Layer layer = randomConvolution(random);
            Rows outputs = rowRange(0, int(layer.outputs()));
            std::erase_if(outputs, [&random](int output) { return output > 0 && random.below(6) > 0; });
            const Layer kept = keepOutputs(layer, outputs);
            const MatrixF images = uniformWeights(3, layer.inputs(), 2, random);
            QVERIFY(forward({&kept, 1}, images) == forward({&layer, 1}, images)(Eigen::indexing::all, outputs));
            QCOMPARE_LE(kept.nodes(), kept.outputs());
        }
    }

    void competitionFindsTheClusters() {
        const MatrixF centres = orthonormalRows(unitRows(6, 20, Random(1)));
        MatrixF samples = uniformWeights(3000, 20, 0.1, Random(2));
        for (Index row = 0; row < samples.rows(); ++row)
            samples.row(row) += centres.row(row % 6);
        CompetitiveLearner learner(sourceOf(samples), 12, Random(3));
        QCOMPARE_LT(winnersShare(learner.weights(), samples), 0.5);
        learner.step(5);
        CompetitiveLearner copy = learner;
        learner.step(40);
        copy.step(15);
        copy.step(25);
        QVERIFY(copy.weights() == learner.weights());
        QCOMPARE_GT(winnersShare(learner.weights(), samples), 0.9);
        QCOMPARE_GT(timesTransposed(centres, learner.weights()).rowwise().maxCoeff().minCoeff(), 0.95F);
        QVERIFY(learner.weights().rowwise().norm().isOnes(1e-5F));
    }

    void findsStripesWhereverTheyLie_data() {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<int>("channels");
        QTest::newRow("grey") << "method=conv;nodes=50" << 1;
        QTest::newRow("colour") << "method=conv;nodes=50;activation=sigmoid" << 3;
        QTest::newRow("paper") << "method=conv;nodes=50;preset=paper" << 1;
        QTest::newRow("two layers") << "method=stack;layers=conv:filters=8,conv;nodes=50" << 1;
        QTest::newRow("under a Hebbian layer") << "method=stack;layers=conv:100,psl;nodes=50" << 3;
    }
    void findsStripesWhereverTheyLie() {
        QFETCH(QString, settings);
        QFETCH(int, channels);
        const Dataset data = stripedImages(300, {15, 12, channels});
        const Model model = modelOf(stripedImages(150, *data.schema.image), settings.toStdString());
        const Rows unseen = rowRange(150, 300);
        QCOMPARE(model.nodes(), 50);
        QCOMPARE_GT(Targets::of(data, unseen).score(predict(model, data, unseen)), 0.97);
    }

    void sizesFollowOrAreSet() {
        const Dataset data = stripedImages(30, {90, 70, 1});
        OptionValues found = resolvedSettings(modelOf(data, "method=conv;nodes=41"));
        QCOMPARE(joinList({found["nodes"], found["filters"], found["grid"], found["stride"]}), "41, 11, 2, 2");
        found = resolvedSettings(modelOf(data, "method=conv;filters=5;grid=3;patch=4;stride=7"));
        QCOMPARE(joinList({found["nodes"], found["filters"], found["grid"], found["stride"], found["patch"]}),
                 "45, 5, 3, 7, 4");
        QCOMPARE(modelOf(stripedImages(30, {2, 3, 1}), "method=conv;nodes=7").nodes(), 7);
    }

    void wrongRequestsAreExplained() {
        const Dataset images = stripedImages(30, {8, 8, 1});
        QVERIFY(refusal<InputError>(mixedTable(30, Task::Regression), "method=conv").contains("needs images"));
        QVERIFY(refusal<UsageError>(images, "method=conv;patch=9").contains("do not fit"));
        QVERIFY(refusal<UsageError>(images, "method=conv;grid=8").contains("finer"));
        QVERIFY(refusal<UsageError>(images, "method=stack;layers=psl,conv").contains("needs images"));
        QVERIFY(refusal<UsageError>(images, "method=stack;layers=psl:grid=2").contains("does not take"));
        QVERIFY(refusal<UsageError>(images, "method=conv;activation=sine").contains("plain ELM"));
        QVERIFY(refusal<InputError>(images, "method=conv;nodes=1000000000").contains("memory"));
    }

    void mirrorImagesLookAlike() {
        const Dataset data = stripedImages(60, {13, 10, 3});
        Dataset mirrored = data;
        mirrored.values =
            MatrixU8(std::get<MatrixU8>(data.values)(Eigen::indexing::all, mirroredPlaces(*data.schema.image)));
        QCOMPARE(mirrored.value(0, 1), data.value(0, 12 * 3 + 1));
        for (const std::string layers : {"conv", "conv:filters=6,conv"}) {
            const Model model = modelOf(data, "method=stack;mirror=true;layers=" + layers);
            QVERIFY(hiddenOf(model, data) == hiddenOf(model, mirrored));
        }
    }

    void watchingAndThreadsChangeNothing() {
        const Dataset data = stripedImages(90, {12, 12, 3});
        const Split all{rowRange(0, 90)};
        const ModelOptions options{.method = Method::Conv, .nodes = 40};
        FitTrace trace;
        setThreadCount(3);
        const Model watched = fit(data, all, options, {}, [&trace](const FitTrace& latest) { trace = latest; });
        setThreadCount(1);
        QVERIFY(predictAll(watched, data) == predictAll(fit(data, all, options), data));
        QCOMPARE(trace.size(), 1);
        const LayerTrace& layer = trace.front();
        QVERIFY(layer.image == watched.layers.front().wiring->patch());
        QCOMPARE_GT(layer.frames.size(), 20);
        QCOMPARE_GT(layer.frames.back()->captured, layer.frames.front()->captured);
        QCOMPARE(layer.responses->quantiles.rows(), watched.layers.front().nodes());
    }

    void sweptSizesEqualTheirOwnFits() {
        const Dataset data = stripedImages(90, {12, 12, 1});
        int families = 0;
        fitSizes(data, {rowRange(0, 90)}, {.method = Method::Conv}, {20, 24, 60}, {}, [&](const Family& family) {
            ++families;
            QVERIFY(predictAll(family.widest, data) ==
                    predictAll(modelOf(data, concat("method=conv;nodes=", family.sizes.front())), data));
        });
        QCOMPARE(families, 3);
    }

    void wholeFiltersArePruned() {
        const Dataset data = stripedImages(240, {12, 12, 1});
        const Split all{rowRange(0, 240)};
        const Model model = modelOf(data, "method=conv;filters=12;grid=3");
        const Trajectory trajectory = pruningTrajectory(model, data, all, {.wholeFilters = true});
        for (const int filters : {11, 4}) {
            const Model pruned = prunedModel(model, data, all, trajectory, 9 * filters);
            QCOMPARE(pruned.layers.front().nodes(), filters);
            QCOMPARE_GT(Targets::of(data, all.train).score(predictAll(pruned, data)), 0.97);
        }
        QVERIFY_THROWS_EXCEPTION(
            UsageError, (void)pruningTrajectory(modelOf(data, "method=elm"), data, all, {.wholeFilters = true}));
    }

    void evidenceLiesWhereTheClassShows() {
        Dataset data = stripedImages(300, {28, 14, 1});
        auto& pixels = std::get<MatrixU8>(data.values);
        for (int line = 0; line < 14; ++line)
            pixels.middleCols(line * 28, 14).setConstant(128);
        const Occlusion occlusion = occlusionOf(modelOf(data, "method=conv;nodes=60"), data, 4);
        QCOMPARE(occlusion.output, data.labels[4]);
        QCOMPARE_GT(occlusion.evidence.rightCols(14).sum(), 10 * occlusion.evidence.leftCols(10).cwiseAbs().sum());
    }

    void wideSearchFindsTheExactPenalty_data() {
        QTest::addColumn<double>("noise");
        for (const double noise : {0.003, 0.3, 30.0})
            QTest::addRow("%g", noise) << noise;
    }
    void wideSearchFindsTheExactPenalty() {
        QFETCH(double, noise);
        MatrixF hidden = uniformWeights(900, 300, 1, Random(1));
        for (Index node = 0; node < hidden.cols(); ++node)
            hidden.col(node) /= float(1 + node);
        const MatrixF wanted =
            timesTransposed(hidden, uniformWeights(2, 300, 1, Random(2))) + uniformWeights(900, 2, noise, Random(3));
        const Moments moments = momentsOf(sourceOf(hidden), {.values = wanted.cast<double>()}, true);
        const Rows nodes = rowRange(0, 300);
        const RidgeFit exact = solveFromMoments(moments, nodes, false, {});
        const auto wide = solveWideByGcv(rightSides(moments, nodes), moments, nodes, false);
        QVERIFY(wide.has_value());
        QCOMPARE_LT(std::abs(wide->penalty.error / exact.error - 1), 0.01);
        const RidgeFit same = solveFromMoments(moments, nodes, false, {.C = 1 / wide->penalty.lambda});
        QVERIFY(wide->beta.isApprox(same.readout.weights, 1e-8));
    }

    void tiledMomentsEqualTheDefinition() {
        const MatrixF hidden = uniformWeights(70, widestBlockGram + 77, 1, Random(1));
        const MatrixD wanted = uniformWeights(70, 1, 5, Random(2)).cast<double>();
        MatrixD z(70, hidden.cols() + 1);
        z << hidden.cast<double>(), wanted;
        z.rowwise() -= VectorD(z.colwise().mean());
        QVERIFY(momentsOf(sourceOf(hidden), {.values = wanted}, false).scatter.isApprox(transposedTimes(z, z), 1e-5));
    }
};

QTEST_GUILESS_MAIN(TestConvolution)
#include "test_convolution.moc"
