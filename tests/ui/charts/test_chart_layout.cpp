#include "tests/ui/charts/sample_charts.h"
#include "ui/charts/export/chart_export.h"
#include "ui/charts/layout/colouring.h"
#include "ui/charts/layout/mark_geometry.h"
#include "ui/charts/layout/ticks.h"
#include "ui/charts/render/chart_painter.h"

#include <QPainter>
#include <QTest>

using namespace hebb;

namespace {

/// The first label that sticks out or touches another, or nothing.
QString misplacedLabel(const ChartLayout& layout) {
    LabelSet placed{.bounds = layout.headings.bounds};
    for (const Label& label : layout.allLabels())
        if (!placed.tryAdd(label))
            return label.lines.join(' ');
    return {};
}

QString allText(const ChartLayout& layout) {
    QStringList texts;
    for (const Label& label : layout.allLabels())
        texts.append(label.lines.join(' '));
    return texts.join('\n');
}

QStringList tickTexts(const Scale& scale, bool integer = false) {
    QStringList texts;
    for (const Tick& tick : roundTicks(scale, integer, 40, [](const QString&) { return 20; }))
        texts.append(tick.text);
    return texts;
}

class RandomCharts {
public:
    int below(int limit) { return int(m_random() % limit); }

    ChartSpec chart() {
        ChartSpec spec{.title = text(), .columns = below(3)};
        for (int count = below(5); count > 0; --count) {
            Tiles tiles = samples::waves(below(20), {1 + below(6), 1 + below(6), 1 + 2 * below(2)});
            tiles.title = text();
            for (QString& caption : tiles.captions)
                caption = text();
            spec.panels.push_back(below(5) == 0 ? Panel{tiles} : Panel{plot()});
        }
        return spec;
    }

private:
    QString text() {
        const QStringList words =
            samples::longNames + samples::hostileNames + QStringList{"", "", "x", QString(70, 'W'), "é\n\x01"};
        return words[below(int(words.size()))];
    }

    double number() {
        constexpr std::array odd{0.0, -1.0, 1e-320, 1e-13, 1.0 + 1e-13, 1e9, 1.7e308, -1.7e308, HUGE_VAL, double(NAN)};
        return below(6) == 0 ? odd[below(odd.size())] : below(2000) / 100.0;
    }

    Axis axis() {
        Axis result{text(), below(4) == 0, below(4) == 0, below(4) == 0, below(8) == 0};
        result.least = below(5) == 0 ? std::optional(number()) : std::nullopt;
        result.most = below(5) == 0 ? std::optional(number()) : std::nullopt;
        for (int count = below(4) == 0 ? below(12) : 0; count > 0; --count)
            result.categories.append(text());
        return result;
    }

    Plot plot() {
        Plot result{.title = text(), .x = axis(), .y = axis(), .equalAspect = below(5) == 0};
        for (int count = below(5); count > 0; --count) {
            Series series{.name = text(), .mark = Mark(below(8)), .colour = below(14) - 2, .dashed = below(3) == 0};
            for (int points = below(40); points > 0; --points)
                series.points.append({number(), number()});
            series.spread.resize(below(2) * below(40), number());
            result.series.push_back(series);
        }
        if (below(3) == 0)
            result.guides.push_back(
                {below(2) == 0 ? Qt::Vertical : Qt::Horizontal, number(), text(), inkColour, below(2) == 0});
        if (below(4) == 0)
            result.heatMap = {2,
                              2,
                              {number(), number(), number(), number()},
                              {},
                              ColourScale(below(5)),
                              text(),
                              {"1", "22", "3", "4"}};
        return result;
    }

    std::mt19937 m_random{7};
};

} // namespace

class TestChartLayout : public QObject {
    Q_OBJECT
private slots:
    void textNeverOverlapsOrSticksOut() {
        RandomCharts random;
        for (int trial = 0; trial < 400; ++trial) {
            const ChartSpec chart = trial % 8 == 0 ? combineCharts({random.chart(), random.chart()}) : random.chart();
            const QSize size(10 + random.below(700), 10 + random.below(500));
            const ChartLayout layout = layoutChart(chart, size,
                                                   {.fontSize = 9.0 + random.below(12),
                                                    .greyscale = trial % 5 == 0,
                                                    .legend = LegendPosition(random.below(6)),
                                                    .medium = Medium(random.below(3))});
            QVERIFY2(misplacedLabel(layout).isEmpty(),
                     qPrintable(QString("Trial %1: %2").arg(trial).arg(misplacedLabel(layout))));
            QImage image(size, QImage::Format_RGB32);
            QPainter painter(&image);
            paintLayout(painter, chart, layout);
        }
    }

    void everyKindIsWholeAtOneColumnAndEightPoints() {
        const ExportOptions options{.preset = FigurePreset::OneColumn};
        for (const ChartSpec& chart : samples::everyKind()) {
            const ChartLayout layout = layoutChart(chart, figureSize(chart, options) * 288 / millimetresPerInch,
                                                   figureStyle(options, Medium::Vector, 288));
            QVERIFY2(layout.penalty == 0 && misplacedLabel(layout).isEmpty(), qPrintable(chart.id));
            QVERIFY2(!allText(layout).contains(u'…'), qPrintable(chart.id));
            // Names of 44 letters on both axes, beside a colour bar, are more than 85 mm holds at full size.
            QVERIFY2(drawnFontSize(chart, options) >= (chart.id == "confusion-6" ? 7 : 8), qPrintable(chart.id));
        }
    }

    void crowdedTextShrinks() {
        const ChartLayout layout = layoutChart(samples::sweep(), {300, 220}, {});
        QVERIFY(layout.style.fontSize < 12);
        for (const QString& name : samples::longNames)
            QVERIFY(allText(layout).contains(name));
    }

    void panelsShareALegendUnlessItWouldMislead() {
        const ChartStyle style{.legend = LegendPosition::Bottom};
        QCOMPARE(layoutChart(samples::histograms(), {480, 280}, style).legends.at(0).entries.size(), 3);
        ChartSpec chart = samples::sweep({"Accuracy"});
        chart.panels.push_back(samples::sweep({"Time"}).panels[0]); // The same colour, for something else.
        QCOMPARE(layoutChart(chart, {480, 280}, style).legends.size(), 2);
    }

    void aLegendInsideCoversNoData() {
        const ChartSpec chart = samples::sweep({"ELM", "IPLELM"});
        const ChartLayout layout = layoutChart(chart, {480, 320}, {.greyscale = true, .medium = Medium::Vector});
        QVERIFY(layout.panels[0].area.contains(layout.legends.at(0).box));
        QCOMPARE(marksWithin(std::get<Plot>(chart.panels[0].content), layout.panels[0].scales, layout.legends[0].box),
                 0);
    }

    void linesAreNamedAtTheirEnds() {
        const ChartSpec chart = samples::sweep({"ELM", "IPLELM", "PSLELM"});
        const ChartLayout layout = layoutChart(chart, {480, 320}, {});
        QCOMPARE(layout.legends.size(), 1);
        QCOMPARE(layout.legends[0].entries.size(), 3);
        for (const LegendEntry& entry : layout.legends[0].entries) {
            const QPointF end = layout.panels[0].scales.position(seriesAt(chart, entry.members[0]).points.last());
            QVERIFY(entry.swatch.isEmpty() && entry.box.left() > end.x());
            QVERIFY(std::abs(entry.box.center().y() - end.y()) < 3 * entry.box.height());
        }
        QVERIFY(
            layoutChart(samples::sweep(samples::numbered(9)), {480, 320}, {}).legends[0].entries[0].swatch.isValid());
    }

    void histogramsAreNamedWithinTheLargePlotOnly() {
        const ChartLayout layout = layoutChart(samples::histograms(), {640, 360}, {});
        QCOMPARE(layout.legends.size(), 1);
        QCOMPARE(layout.legends[0].entries.size(), 3);
        for (const LegendEntry& entry : layout.legends[0].entries)
            QVERIFY(layout.panels[0].area.contains(entry.box));
    }

    void longNamesKeepTheirEnds() {
        Plot plot;
        for (int i = 0; i < 14; ++i)
            plot.y.categories.append(QString("concentration_of_dissolved_oxygen_in_the_water_at_site_%1").arg(i));
        const QString text = allText(layoutChart(samples::chartOf("c", "", plot), {400, 280}, {}));
        for (int i = 0; i < 14; ++i)
            QVERIFY2(text.contains(QRegularExpression(QString("(?m)^conc.*site_%1$").arg(i))), qPrintable(text));
    }

    void aConfusionMatrixColoursItsErrors() {
        ChartSpec chart = samples::confusion({"no", "yes"});
        HeatMap& map = *std::get<Plot>(chart.panels[0].content).heatMap;
        map = {.rows = 2,
               .columns = 2,
               .values = {99, 1, 4, 96},
               .scale = ColourScale::Errors,
               .least = 0,
               .plainDiagonal = true};
        const HeatColours colours(std::get<Plot>(chart.panels[0].content), {});
        QVERIFY(qGray(colours(1, 0)) < qGray(colours(0, 1)) - 40 && qGray(colours(0, 1)) < qGray(colours(0, 0)));
        QVERIFY(layoutChart(chart, {900, 700}, {}).panels[0].area.width() < 200);
    }

    void aGridLineAndAPointOfOneValueMeet() {
        const ChartSpec chart = samples::chartOf("c", "",
                                                 {.x = {.least = 0, .most = 10},
                                                  .y = {.least = 0, .most = 10},
                                                  .series = {{.mark = Mark::Points, .points = {{4, 6}}}},
                                                  .equalAspect = true});
        const ChartLayout layout = layoutChart(chart, {600, 600}, {.fontSize = 24, .medium = Medium::Bitmap});
        QImage image(600, 600, QImage::Format_RGB32);
        QPainter painter(&image);
        paintLayout(painter, chart, layout);
        // The centre of the ink within a window, which lies on one line or round the point.
        const auto offsetOfInk = [&](QPointF value) {
            const QPointF middle = layout.panels[0].scales.position(value);
            QPointF sum;
            double total = 0;
            for (int y = int(middle.y()) - 10; y <= int(middle.y()) + 10; ++y) {
                for (int x = int(middle.x()) - 10; x <= int(middle.x()) + 10; ++x) {
                    const double ink = 255 - qGray(image.pixel(x, y));
                    sum += ink * QPointF(x + 0.5, y + 0.5);
                    total += ink;
                }
            }
            return sum / total - middle;
        };
        QVERIFY(offsetOfInk({4, 6}).manhattanLength() < 0.5);
        QVERIFY(std::abs(offsetOfInk({5, 6}).y()) < 0.5 && std::abs(offsetOfInk({4, 5}).x()) < 0.5);
        QVERIFY(std::abs(offsetOfInk({5, 0}).y()) < 0.5 && std::abs(offsetOfInk({0, 5}).x()) < 1);
    }

    void equalAspectMakesUnitsEqual() {
        for (const ChartSpec& chart : {samples::scatter(100), samples::surface()}) {
            const PlotScales scales = layoutChart(chart, {700, 300}, {.medium = Medium::Vector}).panels[0].scales;
            const QPointF unit = scales.position({1, 1}) - scales.position({0, 0});
            QVERIFY(std::abs(unit.x() + unit.y()) < 1e-6);
        }
    }

    void ticksAreRound() {
        QCOMPARE(tickTexts({-0.21, 0.45, false, 0, 200}), QStringList({"−0.2", "0.0", "0.2", "0.4"}));
        QCOMPARE(tickTexts({0, 2, false, 0, 900}, true), QStringList({"0", "1", "2"}));
        QCOMPARE(tickTexts({-8, -4, true, 0, 100}), QStringList({"10⁻⁸", "10⁻⁶", "10⁻⁴"}));
        QCOMPARE(tickTexts({std::log10(0.2), std::log10(0.8), true, 0, 220}),
                 QStringList({"0.2", "0.4", "0.6", "0.8"}));
    }

    void degenerateDataGetsAUsableRange() {
        const ChartLayout layout = layoutChart(samples::degenerate(), {900, 600}, {});
        for (const PanelLayout& panel : layout.panels) {
            QVERIFY(panel.xTicks.size() >= 2 && panel.yTicks.size() >= 2);
            QVERIFY(std::isfinite(panel.scales.y.high - panel.scales.y.low) &&
                    panel.scales.y.high > panel.scales.y.low);
        }
        QVERIFY(layout.panels[0].scales.y.high < 4);
        QVERIFY(layout.panels[2].area.contains(layout.panels[2].scales.position({3, 7})));
    }

    void aGuideThatTheAxisCannotShowHasNoLabel() {
        const ChartSpec chart =
            samples::chartOf("c", "", {.y = {.log = true}, .guides = {{.value = 0, .label = "Threshold"}}});
        const ChartLayout layout = layoutChart(chart, {480, 280}, {});
        QVERIFY(!allText(layout).contains("Threshold"));
        QCOMPARE(layout.penalty, 0);
    }

    void thinningKeepsTheExtremes() {
        QPolygonF line(samples::sampled(10000, 0, 100, [](double x) { return std::sin(x); }));
        line[4321].setY(9);
        const QPolygonF kept = thinned(line, 1);
        QVERIFY(kept.size() <= 310);
        QVERIFY(kept.contains(line[4321]) && kept.contains(line.last()));
    }

    void theFirstTenColoursDifferForColourBlindReaders() {
        // Machado, Oliveira and Fernandes's matrices for protanopia and deuteranopia, on linear RGB.
        constexpr std::array<std::array<double, 9>, 2> eyes{
            {{0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052},
             {0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969}}};
        for (const bool dark : {false, true}) {
            for (const auto& eye : eyes) {
                const auto seen = [&](int place, size_t channel) {
                    const QColor c = seriesColour(place, dark);
                    const double linear = eye[3 * channel] * std::pow(c.redF(), 2.2) +
                                          eye[3 * channel + 1] * std::pow(c.greenF(), 2.2) +
                                          eye[3 * channel + 2] * std::pow(c.blueF(), 2.2);
                    return 255 * std::pow(std::max(0.0, linear), 1 / 2.2);
                };
                for (int a = 0; a < 10; ++a)
                    for (int b = 0; b < a; ++b)
                        QVERIFY2(std::hypot(seen(a, 0) - seen(b, 0), seen(a, 1) - seen(b, 1), seen(a, 2) - seen(b, 2)) >
                                     25,
                                 qPrintable(QString("%1 and %2, dark %3").arg(a).arg(b).arg(dark)));
            }
        }
    }
};

QTEST_MAIN(TestChartLayout)
#include "test_chart_layout.moc"
