// Each lesson's controls, drags and remedies, through real events. test_lesson_claims.cpp checks what its text says.
#include "core/math/random.h"
#include "tests/ui/lessons/lesson_driver.h"
#include "tests/ui/lessons/played_lesson.h"
#include "ui/lessons/catalogue.h"
#include "ui/widgets/node_inspector.h"
#include "ui/widgets/rule_editor.h"

#include <QPlainTextEdit>
#include <QRegularExpression>
#include <QSpinBox>

#include <cmath>

namespace hebb {
namespace {

double shown(const LessonDriver& lesson, const QString& words) {
    return numberAfter(lesson.player().scene().numbers, words);
}

bool warns(const LessonDriver& lesson, const QString& words) {
    return lesson.find<QWidget>("remedy")->isVisible() && lesson.text("note").contains(words);
}

void applyRemedy(const LessonDriver& lesson) {
    lesson.press(Qt::Key_B);
    QTRY_VERIFY_WITH_TIMEOUT(!lesson.find<QWidget>("remedy")->isVisible(), 60'000);
}

void goToStep(const LessonDriver& lesson, int step) {
    lesson.press(Qt::Key_PageDown, step - 1 - lesson.player().textStep());
    QCOMPARE(lesson.player().textStep(), step - 1);
    lesson.rewind();
}

QLineF arrow(const LessonDriver& lesson, int node) {
    const QList<QPointF> ends = lesson.series("hebb-cloud", QString("Neuron %1").arg(node));
    return {ends[0], ends[1]};
}

/// |cos| of the angle between a node's arrow and a true axis.
double alignment(const LessonDriver& lesson, int node, int axis) {
    const QList<QPointF> ends = lesson.series("hebb-cloud", "Principal axes");
    return std::abs(std::cos(qDegreesToRadians(arrow(lesson, node).angleTo({ends[2 * axis - 2], ends[2 * axis - 1]}))));
}

} // namespace

class TestLessons : public QObject {
    Q_OBJECT
private slots:
    void cleanupTestCase() { JobRunner::waitForAll(); }

    void hebbGrowsAndOjaSettles() {
        const LessonDriver lesson("hebb");
        lesson.rewind();
        QCOMPARE_LT(alignment(lesson, 1, 1), 0.7);
        for (int epoch = 0; epoch < 5; ++epoch) {
            const double before = arrow(lesson, 1).length();
            lesson.press(Qt::Key_E);
            QCOMPARE_GT(arrow(lesson, 1).length(), 1.3 * before);
        }
        QVERIFY(warns(lesson, "Hebb's rule"));
        applyRemedy(lesson);
        QCOMPARE(lesson.find<QComboBox>("knob-rule")->currentText(), "Oja");
        lesson.press(Qt::Key_E, 3);
        QCOMPARE_LT(std::abs(arrow(lesson, 1).length() - 1), 0.03);
        QCOMPARE_GT(alignment(lesson, 1, 1), 0.97);
    }

    void onlySangerFindsTheSecondAxisAndItFollowsADrag() {
        const LessonDriver lesson("hebb");
        goToStep(lesson, 3);
        lesson.press(Qt::Key_E, 4);
        QCOMPARE_GT(alignment(lesson, 2, 1), 0.97);
        lesson.choose("rule", "Sanger");
        lesson.press(Qt::Key_E, 4);
        QCOMPARE_GT(alignment(lesson, 2, 2), 0.97);

        const QPointF centre = arrow(lesson, 1).p1();
        lesson.drag("hebb-cloud", {centre + QPointF(1, 0), centre + QPointF(1, 1), centre + QPointF(0.3, 1)});
        QCOMPARE_LT(alignment(lesson, 1, 1), 0.6);
        lesson.press(Qt::Key_E, 4);
        QCOMPARE_GT(alignment(lesson, 1, 1), 0.97);
    }

    void theCloudCanBeBrokenAndMended() {
        const LessonDriver lesson("hebb");
        goToStep(lesson, 4);
        lesson.slide("rate", Qt::Key_End);
        lesson.press(Qt::Key_E);
        QVERIFY(warns(lesson, "blew up"));
        applyRemedy(lesson);
        lesson.rewind();
        lesson.slide("nodes", Qt::Key_End);
        QVERIFY(warns(lesson, "only two axes"));
        applyRemedy(lesson);
        goToStep(lesson, 5);
        QVERIFY(warns(lesson, "Without centring"));
        applyRemedy(lesson);
        lesson.rewind();
        QList<QPointF> sweep;
        for (int line = -6; line <= 6; ++line)
            sweep << QPointF(-2.4, 0.4 * line) << QPointF(2.4, 0.4 * line);
        lesson.drag("hebb-cloud", sweep, Qt::RightButton);
        lesson.press(Qt::Key_E);
        QVERIFY(warns(lesson, "no cloud"));
        applyRemedy(lesson);
    }

    void divergedFiltersCanBeMended() {
        const LessonDriver lesson("filters");
        lesson.rewind();
        const std::vector<float> noise = lesson.panel<Tiles>("lesson-filters").pixels;
        lesson.choose("rate", "10");
        lesson.press(Qt::Key_E);
        QVERIFY(warns(lesson, "blew up"));
        QVERIFY(lesson.panel<Tiles>("lesson-filters").pixels != noise);
        applyRemedy(lesson);
    }

    void theNeuronFollowsADragAndCanBeMended() {
        const LessonDriver lesson("plasticity");
        const auto distance = [&](int panel) {
            return numberAfter(lesson.panel("neuron-outputs", panel).title, "distance");
        };
        goToStep(lesson, 2);
        lesson.drag("neuron-curve", {{0, 0.5}, {1, 0.5}});
        QCOMPARE_LT(std::abs(lesson.series("neuron-curve", "By hand")[100].y() - 0.5), 0.03);
        lesson.choose("activation", "ReLU");
        QCOMPARE_LT(distance(1), 0.25);
        lesson.slide("bias", Qt::Key_Home);
        QVERIFY(warns(lesson, "nearly the same output"));
        applyRemedy(lesson);
        QCOMPARE_LT(std::abs(distance(0) - distance(1)), 0.02);
    }

    void nodesAndCTradeUnderfittingForOverfitting() {
        const LessonDriver lesson("elm");
        goToStep(lesson, 2);
        lesson.press(Qt::Key_E);
        QCOMPARE_GT(shown(lesson, "training error"), 15.0);
        QVERIFY(warns(lesson, "Underfitting"));
        lesson.slide("nodes", Qt::Key_End);
        QCOMPARE_LT(shown(lesson, "test error"), 10.0);

        goToStep(lesson, 3);
        lesson.press(Qt::Key_E);
        const double training = shown(lesson, "training error");
        const double test = shown(lesson, "test error");
        QVERIFY(warns(lesson, "Overfitting"));
        applyRemedy(lesson);
        QCOMPARE_GT(shown(lesson, "training error"), training);
        QCOMPARE_LT(shown(lesson, "test error"), test);
    }

    void paintedPointsChangeTheDecision() {
        const LessonDriver lesson("elm");
        goToStep(lesson, 5);
        lesson.press(Qt::Key_E);
        const auto cornerClass = [&] {
            const HeatMap map = *lesson.panel("elm-fit").heatMap;
            return map.values[size_t(map.columns + 1) * (map.rows * 9 / 10)];
        };
        QCOMPARE(cornerClass(), 0);
        lesson.drag("elm-fit", {{1.7, 2}, {2.3, 2}, {2, 1.7}, {2, 2.3}, {1.7, 1.8}, {2.3, 2.2}});
        QCOMPARE(cornerClass(), 1);
    }

    void aTileOpensTheInspector() {
        const LessonDriver lesson("elm");
        lesson.rewind();
        lesson.choose("method", "IPLELM");
        lesson.press(Qt::Key_E);
        auto* nodes = lesson.find<ChartView>("elm-nodes");
        QTest::mouseClick(nodes, Qt::LeftButton, {}, nodes->pixelOfTile(0, 4));
        auto* view = lesson.find<NodeInspector>()->findChild<ChartView*>();
        QTRY_COMPARE(view->spec().title, "Node 5 of layer 1");
        const auto plot = [view](int panel) { return std::get<Plot>(view->spec().panels.at(panel).content); };
        QCOMPARE(plot(0).y.categories, QStringList({"x", "y"}));
        QCOMPARE_LT(numberAfter(plot(2).title, "→"), numberAfter(plot(2).title, "distance"));
        const QList<QPointF> ranking = plot(3).series.front().points;
        QCOMPARE_LT(std::abs(ranking[(ranking.size() - 1) / 2].y() - 0.5), 1e-9);
        // The top sample's output is the top of the curve, to within the spacing of the traced quantiles.
        const double highest = plot(1).series.front().points.last().y();
        QCOMPARE_LT(std::abs(plot(4).series.front().points.first().x() / highest - 1), 0.15);
        QTest::keyClick(lesson.find<QSpinBox>("inspectedNode"), Qt::Key_Up);
        QCOMPARE(view->spec().title, "Node 6 of layer 1");
    }

    void theRankMendsAWideLayer() {
        const LessonDriver lesson("seeds");
        goToStep(lesson, 2);
        lesson.press(Qt::Key_E);
        QCOMPARE_LT(shown(lesson, "Hebbian:"), shown(lesson, "Random:"));
        QVERIFY(warns(lesson, "noise-sized"));
        QCOMPARE(lesson.text("lessonStatus"), "seed 1, at 10/10");
        applyRemedy(lesson);
        lesson.press(Qt::Key_E);
        QCOMPARE_GT(shown(lesson, "Rank 24:"), shown(lesson, "Random:") + 1);
    }

    void pruningTakesTheFaintestAndCostsLittleUntilTheCliff() {
        const LessonDriver lesson("pruning");
        lesson.rewind();
        const double unpruned = shown(lesson, "validation error");
        const double next = lesson.player().scene().numbers.section("= ", -1).toDouble();
        for (const Series& node : lesson.panel("pruning-network").series)
            if (node.mark == Mark::Points && node.points.size() == 1 && node.colour == 0)
                QCOMPARE_GE(node.opacity, next);
        lesson.press(Qt::Key_S);
        QVERIFY(lesson.player().scene().numbers.startsWith("39 of 40"));
        lesson.press(Qt::Key_E, 3);
        QVERIFY(lesson.player().scene().numbers.startsWith("20 of 40"));
        QCOMPARE_LT(shown(lesson, "validation error"), 1.3 * unpruned);
        lesson.slide("keep", Qt::Key_Home);
        QCOMPARE_GT(shown(lesson, "validation error"), 3 * unpruned);
        QVERIFY(warns(lesson, "too far"));
        applyRemedy(lesson);
    }

    void drawnDigitsAreClassified() {
        const LessonDriver lesson("depth");
        lesson.rewind();
        QList<QPointF> ring;
        for (int degrees = 0; degrees <= 360; degrees += 20)
            ring.append(
                {-0.8 + 0.9 * std::cos(qDegreesToRadians(degrees)), 0.7 + 1.3 * std::sin(qDegreesToRadians(degrees))});
        const std::vector<std::pair<int, QList<QPointF>>> drawings{
            {0, ring}, {1, {{1.6, 2}, {1.4, -1}}}, {7, {{-1.2, 1.7}, {1.2, 1.8}, {0.5, 0}, {-0.3, -2}}}};
        for (const auto& [digit, stroke] : drawings) {
            lesson.drag("depth-pad", {{0, 0}}, Qt::RightButton);
            lesson.drag("depth-pad", stroke);
            QCOMPARE(lesson.find<ChartView>("depth-scores")->spec().title, QString("The network says %1").arg(digit));
        }
    }

    void aRuleIsTypedTunedAndMended() {
        const LessonDriver lesson("laboratory");
        lesson.rewind();
        auto* editor = lesson.find<RuleEditor>("knob-rule");
        auto* text = editor->findChild<QPlainTextEdit*>();
        auto* fault = editor->findChild<QLabel*>("ruleFault");
        const auto rule = [&lesson] { return QString::fromStdString(lesson.player().state().settings.at("rule")); };
        const auto type = [text](const QString& words) {
            text->setFocus();
            text->selectAll();
            QTest::keyClicks(text, words);
        };

        type("dw = eta*y*(x - y*w");
        QTRY_VERIFY(fault->isVisible());
        QCOMPARE(rule(), "oja");
        type("dw = etay*(x - y*w)");
        QTRY_COMPARE(fault->text(), "For a product, write eta*y.");
        QCOMPARE(text->extraSelections().at(0).cursor.selectedText(), "y");

        // A free name gets a slider, which writes its value into the rule and lets learning go on.
        type("dw = eta*y*(x - k*y*w)");
        QTRY_VERIFY(!fault->isVisible());
        lesson.press(Qt::Key_E);
        const int position = lesson.position();
        QTest::keyClick(editor->findChild<QSlider*>("parameter-k"), Qt::Key_Right);
        lesson.settle();
        QCOMPARE(rule(), "dw = eta*y*(x - k*y*w); k = 1.1");
        QCOMPARE(lesson.position(), position);

        type("dw = y/0");
        QTRY_COMPARE(rule(), "dw = y/0");
        lesson.press(Qt::Key_E);
        QVERIFY(warns(lesson, "no longer a finite number"));
        lesson.player().applyRemedy();
        QCOMPARE(editor->findChild<QComboBox*>()->currentText(), "Oja");
    }

    void aDrawnPatternIsRecalled() {
        const LessonDriver lesson("memory");
        lesson.rewind();
        lesson.press(Qt::Key_E, 5);
        const auto corner = [&] { return lesson.panel("memory-state").heatMap->values.front(); };
        const double before = corner();
        lesson.drag("memory-pad", {{-2.4, 2.4}, {-1.9, 2.4}});
        QCOMPARE(corner(), -before);
        QCOMPARE(shown(lesson, "Cells right:"), 100);
        lesson.drag("memory-pad", {{-2.4, 2.4}}, Qt::RightButton);
        QCOMPARE(corner(), before);
    }

    void anySettingsGiveAScene_data() {
        QTest::addColumn<QString>("name");
        for (const LessonKind& kind : lessonKinds())
            QTest::newRow(kind.name.c_str()) << QString::fromStdString(kind.name);
    }
    /// Random walks through every knob's choices and extremes, with stray drags.
    void anySettingsGiveAScene() {
        QFETCH(QString, name);
        const LessonKind& kind = *findLessonKind(name.toStdString());
        QCOMPARE_LE(std::ranges::count(kind.knobs, false, &Knob::folded), 4);
        const std::unique_ptr<Lesson> lesson = kind.make(kind);
        LessonState state;
        for (const Knob& knob : kind.knobs)
            state.settings[knob.name] = knob.initial;
        Random random(7);
        const auto place = [&random] { return QPointF(random.uniform(-2.5, 2.5), random.uniform(-2.5, 2.5)); };
        for (int move = 0; move < 40; ++move) {
            lesson->apply(state, {});
            lesson->advance(random.below(std::min(4000, 2 * lesson->timing().jumpSteps)), {});
            const Scene scene = lesson->scene();
            QVERIFY(!scene.views.empty());
            QVERIFY2(!scene.numbers.contains(QRegularExpression(R"(\b(nan|inf)\b)")), qPrintable(scene.numbers));
            const Knob& knob = kind.knobs[random.below(std::ssize(kind.knobs))];
            state.settings[knob.name] =
                knob.kind == OptionKind::Text ? rulePresets()[random.below(std::ssize(rulePresets()))].name
                : knob.choices.empty()        ? exactNumber(random.below(2) == 0 ? knob.least : knob.most)
                                              : knob.choices[random.below(std::ssize(knob.choices))];
            if (scene.warning && random.below(2) == 0)
                for (const auto& [setting, value] : scene.warning->settings.value_or(OptionValues()))
                    state.settings[setting] = value;
            if (move % 8 == 5)
                state.points = PointList(random.below(12), {1, 1, move % 2});
            lesson->drag({place(), place(), true, move % 3 == 0}, state);
        }
    }
};

} // namespace hebb

QTEST_MAIN(hebb::TestLessons)
#include "test_lessons.moc"
