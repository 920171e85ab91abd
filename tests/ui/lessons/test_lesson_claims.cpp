// What the text of each step claims, read off its scene under several seeds. No window is needed.
#include "tests/ui/lessons/played_lesson.h"

#include <QLineF>

namespace hebb {
namespace {

/// The mean squared difference of neighbouring pixels in 8 x 8 filters of length 1: about 3.5 for noise.
double roughness(const MatrixF& filters) {
    double sum = 0;
    for (Index row = 0; row < filters.rows(); ++row) {
        const MatrixF tile = filters.row(row).reshaped(8, 8);
        sum +=
            (tile.topRows(7) - tile.bottomRows(7)).squaredNorm() + (tile.leftCols(7) - tile.rightCols(7)).squaredNorm();
    }
    return sum / double(filters.rows());
}

/// Over about how many pixels a filter of length 1 is spread.
double extent(const MatrixF& filters) {
    return 1 / filters.array().square().square().rowwise().sum().mean();
}

} // namespace

class TestLessonClaims : public QObject {
    Q_OBJECT
private slots:
    void initTestCase_data() {
        QTest::addColumn<int>("seed");
        for (const int seed : {1, 2, 3})
            QTest::addRow("seed %d", seed) << seed;
    }

    void everyLessonSpeaksOfSynapsesCitesASourceAndAsksForAPrediction() {
        for (const std::string& name : bundledLessons()) {
            const LessonFile lesson = loadLesson(name);
            const QString text = QString::fromStdString(lesson.steps.back().text);
            QVERIFY2(text.contains("synapse") && text.contains("neuron") && text.contains("Source"), name.c_str());
            QVERIFY2(std::ranges::any_of(lesson.steps,
                                         [](const LessonStep& step) {
                                             return std::ranges::any_of(step.questions, &Question::predict);
                                         }),
                     name.c_str());
        }
    }

    void hebb() {
        Played hebb("hebb");
        const auto history = [&](int neuron, int panel) {
            return hebb.series("hebb-history", QString("Neuron %1").arg(neuron), panel);
        };
        const auto length = [&](int neuron) { return history(neuron, 0).last().y(); };
        const auto angle = [&](int neuron) { return history(neuron, 1).last().y(); };

        hebb.play(1);
        QVERIFY(std::ranges::is_sorted(history(1, 0), {}, &QPointF::y));
        QCOMPARE_GT(length(1), 4.0);
        QCOMPARE_LT(angle(1), history(1, 1).first().y() / 3);
        // The printed x is the marked point, and the step is Hebb's on it.
        const double x = hebb.series("hebb-cloud", "Next x").first().x();
        QCOMPARE_LT(std::abs(hebb.number("x = (") - x), 0.006);
        QCOMPARE_LT(std::abs(hebb.number("Deltaw = (") - 0.005 * hebb.number("y =") * x), 2e-4);

        hebb.play(2);
        QVERIFY(hebb.accepts(length(1)));
        QCOMPARE_LT(std::abs(length(1) - 1), 0.03);
        QCOMPARE_LT(angle(1), 15.0);
        hebb.play(3);
        QCOMPARE_LT(std::max(angle(1), angle(2)), 15.0);
        QCOMPARE(hebb.rightChoice(), "The long axis too");
        // The drawn terms, tail to head and times the rate, are the step that the core takes.
        hebb.play(4, {}, 40);
        const QPointF drawn =
            hebb.series("hebb-cloud", "Earlier neurons").last() - hebb.series("hebb-cloud", "Hebbian term").first();
        const QPointF before = hebb.series("hebb-cloud", "Neuron 2").last();
        QCOMPARE_LT(
            QLineF(before + 0.03 * drawn, hebb.play(4, {}, 41).series("hebb-cloud", "Neuron 2").last()).length(), 1e-6);
        hebb.play(4);
        QCOMPARE_LT(angle(1), 15.0);
        QCOMPARE_GT(angle(2), 75.0);
        QCOMPARE(hebb.warning(), "");

        hebb.play(5);
        QCOMPARE_GT(angle(1), 70.0);
        QVERIFY(hebb.warning().startsWith("Without centring"));
        hebb.play(5, {{"centring", "on"}});
        QCOMPARE_LT(angle(1), 15.0);
        QVERIFY(hebb.scene().formula.contains("less the mean"));
        QCOMPARE_LT(std::abs(hebb.number("x = (") - hebb.series("hebb-cloud", "Next x").first().x()), 0.006);
    }

    void filters() {
        Played filters("filters");
        const auto errors = [&] { return filters.series("rebuild-error", "Sanger's filters"); };
        const auto gap = [&] {
            return errors().last().y() - filters.series("rebuild-error", "Principal components").last().y();
        };
        const auto pictureError = [&] {
            return (filters.filters("rebuilt", 0) - filters.filters("rebuilt", 1)).squaredNorm();
        };

        // The first filters clear first: they soon have no weight left on the blank top row of pixels.
        const MatrixF early = filters.play(1, {}, 500).filters("lesson-filters").leftCols(28);
        QCOMPARE_LT(early.topRows(4).norm(), early.bottomRows(4).norm() / 2);

        filters.play(2);
        const double withThree = pictureError();
        QVERIFY(std::ranges::is_sorted(errors(), std::greater(), &QPointF::y));
        filters.play(3, {}, 1000);
        const double earlyGap = gap();
        filters.play(3);
        QCOMPARE_LT(pictureError(), withThree / 2);
        QCOMPARE_GT(gap(), 0.0);
        QCOMPARE_LT(gap(), earlyGap / 2);
        QCOMPARE(filters.rightChoice(), "Sink towards it");

        // Centring is worth about one filter, on the same scale of errors.
        const QList<QPointF> centred = errors();
        filters.play(1, {{"centring", "off"}});
        QCOMPARE_GT(errors()[11].y(), centred[11].y());
        QCOMPARE_LT(std::abs(errors()[0].y() - 100), 10.0);
        const MatrixF drawnStep = Played("filters").play(2, {}, 50).filters("filter-step").row(2);
        const MatrixF before = Played("filters").play(2, {}, 50).filters("lesson-filters").row(2);
        const MatrixF moved = Played("filters").play(2, {}, 51).filters("lesson-filters").row(2) - before;
        const MatrixF across = drawnStep - drawnStep.row(0).dot(before.row(0)) * before; // Tiles keep no length.
        QCOMPARE_GT(moved.row(0).normalized().dot(across.row(0).normalized()), 0.98F);
        QVERIFY(!filters.scene().formula.contains("mean") && !filters.scene().numbers.contains("mean"));

        filters.play(1, {{"rate", "10"}});
        QCOMPARE_GT(numberAfter(filters.warning(), "from 1 to"), 3.0);
        QCOMPARE(numberAfter(filters.warning(), "After"), filters.lesson().position());

        const MatrixF waves = filters.play(4).filters("lesson-filters");
        QCOMPARE_LT(roughness(waves.topRows(3)), roughness(waves.middleRows(9, 3)) / 2);
        QVERIFY(filters.accepts(filters.number("error is")));
    }

    void plasticity() {
        Played neuron("plasticity");
        const auto outputs = [&](int panel) { return neuron.panel("neuron-outputs", panel); };
        const auto distance = [&](int panel) { return numberAfter(outputs(panel).title, "distance"); };
        const auto entropy = [&](int panel) { return numberAfter(outputs(panel).x.title, "entropy"); };
        const auto mean = [&](int panel) { return numberAfter(outputs(panel).x.title, "Mean"); };
        const auto sumOverBars = [&](int panel, const auto& weight) {
            const Plot plot = outputs(panel);
            double sum = 0;
            for (const QPointF& bar : plot.series[0].points)
                sum += weight(bar.x()) * bar.y() / 100;
            return sum;
        };

        neuron.play(1);
        QCOMPARE_GT(sumOverBars(0, [](double y) { return y < 0.125 || y > 0.875; }), 0.5);
        neuron.play(2);
        QCOMPARE_GT(distance(0), 0.4);
        QVERIFY(distance(1) > 0 && distance(1) < 0.1);

        neuron.play(3);
        const double exponential = entropy(1);
        QCOMPARE_LT(std::abs(mean(1) / mean(0) - 0.25), 0.03);
        QVERIFY(exponential > 95 && exponential <= 100 && entropy(0) < 80);
        for (const char* shape : {"0.4", "4"}) {
            neuron.play(3, {{"shape", shape}});
            QCOMPARE_LT(entropy(1), exponential - 3);
        }
        QCOMPARE(neuron.rightChoice(), "Fall at both ends");

        qsizetype silent = 0;
        for (const char* shape : {"2", "1", "0.4"}) {
            const QList<QPointF> curve = neuron.play(4, {{"shape", shape}}).series("neuron-curve", "Batch fit");
            const qsizetype before = std::exchange(silent, std::ranges::count(curve, 0.0, &QPointF::y));
            QCOMPARE_GT(silent, before);
        }

        neuron.play(5);
        QCOMPARE_LT(neuron.series("neuron-history", "Bias b").last().y(), 0.0);
        QCOMPARE(neuron.rightChoice(), "Fall below 0");
        QCOMPARE_LT(distance(2), 0.2);
        QCOMPARE_LT(std::abs(mean(2) - mean(1)), 0.05);

        // No output is drawn anywhere but where it lies, so the bars have the printed mean.
        for (const char* activation : {"ReLU", "tanh"}) {
            neuron.play(1, {{"activation", activation}});
            const double halfBin = (*outputs(0).x.most - *outputs(0).x.least) / 64;
            QCOMPARE_LT(std::abs(sumOverBars(0, std::identity()) - mean(0)), halfBin);
        }
    }

    void elm() {
        Played elm("elm");
        QCOMPARE_LT(elm.play(1).number("test error"), 6.0);
        QCOMPARE(elm.number("H is"), elm.lesson().timing().atStart + elm.lesson().position());
        QCOMPARE_GT(elm.play(2).number("training error"), 8.0);
        QVERIFY(elm.warning().startsWith("Underfitting"));
        QCOMPARE_LT(elm.play(2, {{"nodes", "100"}}).number("test error"), 8.0);

        elm.play(3);
        QCOMPARE(elm.panel("elm-errors").x.title, "C");
        QVERIFY(std::ranges::is_sorted(elm.series("elm-errors", "Training"), std::greater(), &QPointF::y));
        const QList<QPointF> test = elm.series("elm-errors", "Test");
        const double best = std::ranges::min(test, {}, &QPointF::y).y();
        QCOMPARE_GT(elm.number("test error"), 1.25 * best);
        QCOMPARE_GT(test.first().y(), 2 * best);
        QCOMPARE(elm.rightChoice(), "Fall, then rise");

        // In a plane, random weights do well, and no other method does much better.
        const double random = elm.play(4, {{"method", "ELM"}}).number("test error");
        QCOMPARE_LT(random, 6.0);
        for (const char* method : {"IPLELM", "CELM", "PSLELM"})
            QCOMPARE_GT(elm.play(4, {{"method", method}}).number("test error"), random - 4);
        QCOMPARE_LT(elm.play(5).number("test error"), 8.0);
    }

    void seeds() {
        Played seeds("seeds");
        const auto deviation = [&](const QString& name) {
            return numberAfter(seeds.scene().numbers.section(name, 1), "±");
        };
        const auto agreement = [&](int panel) {
            const MatrixF weights = seeds.filters("seeds-weights", panel);
            return (weights.bottomRows(9) * weights.row(0).transpose()).cwiseAbs().mean();
        };

        seeds.play(1);
        QCOMPARE(seeds.lesson().timing().atStart + seeds.lesson().position(), 10);
        QCOMPARE(numberAfter(seeds.scene().formula, "P is"), 12);
        QCOMPARE_GT(seeds.number("Hebbian:"), seeds.number("Random:") + 10);
        QCOMPARE_LT(deviation("Hebbian:"), deviation("Random:") / 2);
        QCOMPARE_LT(agreement(0), 0.2F);
        QCOMPARE_GT(agreement(1), 0.95F);

        seeds.play(2);
        const QList<QPointF> variances = seeds.panel("seeds-spectrum").series[0].points;
        QCOMPARE_LT(variances[119].y(), variances[0].y() / 100);
        QCOMPARE_LT(seeds.number("Hebbian:"), seeds.number("Random:") - 2);
        QCOMPARE_LT(agreement(1), 0.6F);
        QCOMPARE(seeds.rightChoice(), "No");
        seeds.play(3);
        QCOMPARE_GT(seeds.number("Rank 24:"), seeds.number("Random:") + 1);
        seeds.play(4, {{"node", "12"}});
        QCOMPARE_LT(agreement(1), 0.9F);
    }

    void pruning() {
        Played pruning("pruning");
        const double unpruned = pruning.play(1, {}, 0).number("validation error");
        QCOMPARE_LT(pruning.play(1).number("validation error"), 1.25 * unpruned);
        QVERIFY(pruning.scene().numbers.startsWith("20 of 40"));

        pruning.play(2);
        const QList<QPointF> errors = pruning.series("pruning-errors", "Validation");
        const double line = pruning.panel("pruning-errors").guides.at(0).value;
        const double atLine = std::ranges::find(errors, line, &QPointF::x)->y();
        QCOMPARE(numberAfter(pruning.scene().warning->remedy, "Keep"), line);
        QCOMPARE_LT(atLine, 1.1 * std::ranges::min(errors, {}, &QPointF::y).y());
        for (const QPointF& error : errors)
            QVERIFY(error.x() >= line || error.y() > atLine);
        QCOMPARE_GT(errors.last().y(), 3 * unpruned);
        QCOMPARE(pruning.rightChoice(), "It changes little, then shoots up");

        QCOMPARE_LT(pruning.play(3, {{"criterion", "exact"}}).number("validation error"), 12.0);
    }

    void depth() {
        Played depth("depth");
        const auto accuracy = [&](int layer) {
            return numberAfter(depth.panel("depth-classes", layer - 1).title, ":");
        };
        QCOMPARE_GT(depth.play(1).number("test accuracy"), 88.0);
        QCOMPARE(depth.panel<Tiles>("depth-history").captions.last().left(1),
                 depth.scene().views[2].chart.title.right(1));
        depth.play(2);
        QCOMPARE_GT(accuracy(2), accuracy(1) + 1);
        QCOMPARE_LT(accuracy(3), (accuracy(1) + accuracy(2)) / 2);

        const auto gainFromLambda = [&](const std::string& middle) {
            const double without = depth.play(3, {{"middle", middle}}).number("test accuracy");
            return depth.play(3, {{"middle", middle}, {"lambda", "2"}}).number("test accuracy") - without;
        };
        QCOMPARE_LT(std::abs(gainFromLambda("625")), 4.0);
        QCOMPARE_GT(gainFromLambda("16"), 12.0);
        QCOMPARE(depth.rightChoice(), "16 nodes");
    }

    void competition() {
        Played rules("competition");
        const MatrixF flower = rules.play(1).filters("sanger-filters");
        const MatrixF edges = rules.filters("competitive-filters");
        QCOMPARE_LT(roughness(flower.topRows(6)), roughness(flower.bottomRows(6)) / 3);
        QCOMPARE_LT(roughness(edges), roughness(flower) / 2);
        QCOMPARE_GT(rules.number("winner explains"), rules.number("best filter") + 3);

        // Most of the first five waves lies in the span of the other photograph's first five.
        const MatrixF pagoda = rules.play(2).filters("sanger-filters");
        QCOMPARE_GT((pagoda.topRows(5) * flower.topRows(5).transpose()).squaredNorm() / 5, 0.7F);
        QCOMPARE(rules.rightChoice(), "Much the same waves");

        rules.play(4);
        QCOMPARE_LT(roughness(rules.filters("sanger-filters").topRows(6)), 1.2 * roughness(flower.topRows(6)));
        QCOMPARE_LT(extent(rules.filters("competitive-filters")), 0.7 * extent(edges));

        // Under most seeds, each far point of the star has a competing arrow along its arm.
        int covered = 0;
        for (int trial = 0; trial < 9; ++trial, rules.reseed()) {
            const Plot star = rules.play(3, {{"nodes", "2"}}, 50).panel("competition-star", 1);
            covered += int(std::ranges::all_of(star.series[0].points, [&star](const QPointF& point) {
                const double out = std::hypot(point.x(), point.y());
                const auto along = [&](QPointF head) { return QPointF::dotProduct(head, point) / (2 * out); };
                return out < 1.5 || along(std::ranges::max(star.series[1].points, {}, along)) > 0.96;
            }));
        }
        QCOMPARE_GE(covered, 5);
    }
};

} // namespace hebb

QTEST_GUILESS_MAIN(hebb::TestLessonClaims)
#include "test_lesson_claims.moc"
