// What the laboratory and the lessons on BCM, bars, maps and memory claim, under several seeds.
#include "tests/ui/lessons/played_lesson.h"

#include <QLineF>

namespace hebb {
namespace {

/// The mean height of a history between two times, which smooths out its jitter.
double meanOver(const QList<QPointF>& history, double from, double to) {
    double sum = 0;
    int count = 0;
    for (const QPointF& point : history)
        if (point.x() >= from && point.x() <= to) {
            sum += point.y();
            ++count;
        }
    return sum / count;
}

/// The mean |cos| between different filters.
double likeness(const MatrixF& filters) {
    const auto count = double(filters.rows());
    return ((filters * filters.transpose()).cwiseAbs().sum() - count) / (count * (count - 1));
}

} // namespace

class TestRuleLessonClaims : public QObject {
    Q_OBJECT
private slots:
    void initTestCase_data() {
        QTest::addColumn<int>("seed");
        for (const int seed : {1, 2, 3})
            QTest::addRow("seed %d", seed) << seed;
    }

    void laboratory() {
        Played lab("laboratory");
        const auto length = [&](const char* side) { return lab.series("laboratory-history", side, 0).last().y(); };
        const auto angle = [&](const char* side) {
            return meanOver(lab.series("laboratory-history", side, 1), 1000, 1500);
        };
        const auto weights = [&](const char* view) { return lab.series(view, "w").last(); };

        lab.play(1);
        QCOMPARE_LT(std::abs(length("A") - 1), 0.03);
        QCOMPARE_LT(angle("A"), 10.0);
        QVERIFY(lab.warning().startsWith("Rule B") && lab.warning().contains("blew up"));
        QCOMPARE_GT(length("B"), 1000.0);

        lab.play(2);
        QCOMPARE_GT(angle("A"), 80.0);
        QCOMPARE(lab.rightChoice(), "Along the short axis");
        lab.play(3);
        QCOMPARE_GT(angle("B"), 70.0);
        QCOMPARE_LT(angle("A"), 10.0);

        lab.play(4);
        QCOMPARE_LT(std::abs(weights("laboratory-b").x() - weights("laboratory-b").y()), 0.2);
        QCOMPARE_GT(std::abs(weights("laboratory-a").x() - weights("laboratory-a").y()), 0.95);
        QCOMPARE(lab.rightChoice(), "One at 1, the other at 0");

        lab.play(5);
        const auto [weak, strong] = std::minmax({QPointF::dotProduct(weights("laboratory-a"), {1.1, 0.3}),
                                                 QPointF::dotProduct(weights("laboratory-a"), {0.3, 1.1})});
        QCOMPARE_LT(std::abs(weak), strong / 5);
        const auto longest = [&] {
            return std::ranges::max(lab.series("laboratory-history", "A"), {}, &QPointF::y).y();
        };
        const double withQuickThreshold = longest();
        lab.play(5, {{"rule", "dw = eta*y*(y - theta)*x; dtheta = (y^2 - theta)/500"}});
        QCOMPARE_GT(longest(), 2 * withQuickThreshold);

        lab.play(6);
        QCOMPARE_LT(likeness(lab.filters("laboratory-a")), 0.2);
        QCOMPARE_LT(likeness(lab.filters("laboratory-b")), 0.4);
        QCOMPARE_GT(likeness(lab.play(6, {{"rule", "oja"}, {"beside", ""}}).filters("laboratory-a")), 0.9);

        lab.play(7, {{"rule", "dw = eta*y*(x - y*w/4)"}});
        QCOMPARE_LT(std::abs(length("A") - 2), 0.05);
    }

    void bcm() {
        Played bcm("bcm");
        const auto preferred = [&](const char* eye) {
            QList<QPointF> curve = bcm.series("bcm-tuning", eye);
            std::ranges::sort(curve, std::greater(), &QPointF::y);
            return curve[0].y() > 3 * curve[1].y() ? curve[0].x() : NAN;
        };
        const auto response = [&](const char* eye, int at) {
            return meanOver(bcm.series("bcm-history", eye), at - 1000, at);
        };

        bcm.play(1);
        QCOMPARE_EQ(preferred("Left eye"), preferred("Right eye"));
        QCOMPARE(bcm.warning(), "");
        QVERIFY(bcm.play(1, {{"tau", "1000"}}).warning().contains("lags"));

        QVERIFY(bcm.play(2).warning().contains("ran away"));
        QCOMPARE(bcm.rightChoice(), "Grow without bound");
        QVERIFY(bcm.play(2, {{"theta", "4"}}).warning().contains("silent"));

        bcm.play(3);
        const double closedAlone = response("Left eye", 12000);
        QCOMPARE_LT(closedAlone, response("Left eye", 6000) / 10);
        QCOMPARE_LT(std::abs(response("Right eye", 12000) / response("Right eye", 6000) - 2), 0.5);
        QCOMPARE(bcm.rightChoice(), "It about doubles");

        bcm.play(4);
        QCOMPARE_GT(response("Left eye", 12000), 3 * closedAlone);
        QCOMPARE_LT(response("Threshold θ", 12000), response("Threshold θ", 6000) / 10);
        QCOMPARE(bcm.rightChoice(), "Less");
    }

    void bars() {
        Played bars("bars");
        bars.play(1);
        QCOMPARE_GE(bars.number("Single bars:"), 10);
        QCOMPARE(bars.number("plasticity,"), 0);
        // Step 2 is the same run: the curve has become steep, and has moved right.
        QCOMPARE_GT(bars.number("a ="), 4.0);
        QCOMPARE_GT(-bars.number("b =") / bars.number("a ="), 0.3);

        bars.play(3);
        QCOMPARE_LE(bars.number("Single bars:"), 1);
        QCOMPARE(bars.rightChoice(), "Hardly any");
    }

    void maps() {
        Played maps("maps");
        const auto errors = [&](const char* name) { return maps.series("maps-history", name); };
        maps.play(1);
        QCOMPARE_GT(errors("Topographic").first().y(), 0.7);
        QCOMPARE_LT(errors("Topographic").last().y(), 0.08);

        maps.play(2);
        QCOMPARE_LT(errors("Quantisation").last().y(), errors("Quantisation").first().y() / 2);
        QCOMPARE_GT(errors("Topographic").last().y(), 0.7);
        QCOMPARE(maps.rightChoice(), "Only quantisation");

        const auto inCorner = std::ranges::count_if(maps.play(3).series("maps-plane", "Neurons"), [](QPointF weight) {
            return std::max(weight.x(), weight.y()) < 4.4 / 3 - 2.2;
        });
        QVERIFY2(inCorner >= 15 && inCorner <= 40, qPrintable(QString::number(inCorner)));
        QCOMPARE(maps.rightChoice(), "Between 15 and 40");

        // The chain fills the square about as well as the sheet, and stays in order along itself.
        maps.play(4);
        QCOMPARE_LT(errors("Quantisation").last().y(), 0.3);
        const QList<QPointF> chain = maps.series("maps-plane", "Neurons");
        for (qsizetype neuron = 1; neuron < chain.size(); ++neuron)
            QCOMPARE_LT(QLineF(chain[neuron - 1], chain[neuron]).length(), 1.0);
    }

    void memory() {
        Played memory("memory");
        const auto energies = [&] { return memory.panel("memory-history", 1).series[0].points; };
        QCOMPARE(memory.play(1, {}, 0).number("Cells right:"), 80);
        for (const char* letter : {"1", "2", "3", "4"})
            QCOMPARE(memory.play(1, {{"cue", letter}}).number("Cells right:"), 100);

        const double ofPattern = memory.play(1).number("E =");
        QCOMPARE(memory.play(2).number("Cells right:"), 0);
        QVERIFY(std::ranges::is_sorted(energies(), std::greater(), &QPointF::y));
        QCOMPARE(memory.number("E ="), ofPattern);
        QCOMPARE(memory.rightChoice(), "At the negative of the H");

        QCOMPARE_LT(memory.play(3).number("Cells right:"), 100);
        QVERIFY(memory.warning().contains("overloaded"));
        QCOMPARE(memory.rightChoice(), "No");
        const QList<QPointF> capacity = memory.panel("memory-capacity").series[0].points;
        const auto below = std::ranges::find_if(capacity, [](QPointF point) { return point.y() < 50; });
        QVERIFY2(memory.accepts(below->x()) && memory.accepts(std::prev(below)->x()),
                 qPrintable(QString::number(below->x())));
    }
};

} // namespace hebb

QTEST_GUILESS_MAIN(hebb::TestRuleLessonClaims)
#include "test_rule_lesson_claims.moc"
