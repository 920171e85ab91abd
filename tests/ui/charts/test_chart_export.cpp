#include "core/base/error.h"
#include "tests/ui/charts/sample_charts.h"
#include "ui/charts/export/animation.h"
#include "ui/charts/export/chart_export.h"
#include "ui/charts/spec/chart_edits.h"
#include "ui/results/table_spec.h"

#include <QImageReader>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>
#include <QTextDocument>
#include <QXmlStreamReader>

#include <future>

using namespace hebb;

namespace {

/// The text of each text element, or nothing if the XML is not well formed.
QStringList svgTexts(const QByteArray& svg) {
    QStringList texts;
    QXmlStreamReader xml(svg);
    while (!xml.atEnd())
        if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"text")
            texts.append(xml.readElementText());
    return xml.hasError() ? QStringList() : texts;
}

bool anyPixel(const QImage& image, const std::function<bool(QRgb)>& test) {
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            if (test(image.pixel(x, y)))
                return true;
    return false;
}

/// Runs the work on another thread, while this one handles events as the window's does.
template <class Work>
auto onWorker(Work work) {
    auto result = std::async(std::launch::async, work);
    while (result.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready)
        QCoreApplication::processEvents();
    return result.get();
}

TableSpec hostileTable() {
    TableSpec table{.id = "scores", .header = {"Class", "Rows", "F1"}};
    for (const QString& name : samples::hostileNames)
        table.rows.push_back({name, 12, {0.91234, 0.005}});
    return table;
}

} // namespace

class TestChartExport : public QObject {
    Q_OBJECT
private slots:
    void noPlotIsLeftOutOfAFigure() {
        const QTemporaryDir folder;
        const ChartSpec figure = combineCharts({samples::sweep(), samples::scatter(50), samples::histograms()});
        exportChart(figure, folder.filePath("slide.svg"), {.preset = FigurePreset::Slide});
        QVERIFY(QFile::exists(folder.filePath("slide.svg")));
        QVERIFY_THROWS_EXCEPTION(InputError,
                                 exportChart(figure, folder.filePath("stamp.svg"), {.width = 30, .height = 20}));
    }

    void writesEveryKindInEveryFormatFromAnotherThread() {
        const QTemporaryDir folder;
        const std::vector<ChartSpec> charts = samples::everyKind();
        for (const FigureFormat format : {FigureFormat::Svg, FigureFormat::Pdf, FigureFormat::Png, FigureFormat::Csv}) {
            const QStringList paths =
                onWorker([&] { return exportCharts(charts, folder.filePath("new"), {.format = format, .dpi = 60}); });
            QCOMPARE(paths.size(), charts.size());
            QCOMPARE(paths[0], folder.filePath("new/sweep." + suffixOf(format)));
            for (const QString& path : paths)
                QVERIFY(QFileInfo(path).size() > 100);
        }
    }

    void aWorkerDrawsTheSameFigure() {
        for (const ChartSpec& chart : {samples::sweep(), samples::histograms(), samples::surface()}) {
            const QImage direct = chartImage(chart, {.dpi = 100});
            const QImage recorded = onWorker([&] { return chartImage(chart, {.dpi = 100}); });
            int differing = 0;
            for (int y = 0; y < direct.height(); ++y)
                for (int x = 0; x < direct.width(); ++x)
                    differing += int(std::abs(qGray(direct.pixel(x, y)) - qGray(recorded.pixel(x, y))) > 32);
            QVERIFY2(differing < 20, qPrintable(QString("%1: %2").arg(chart.id).arg(differing)));
        }
        const QByteArray svg = onWorker([] { return chartSvg(samples::scatter(2000)); });
        QVERIFY(!svg.contains("<image") && svgTexts(svg).contains("Component 1"));
        QVERIFY(!onWorker([] { return chartPdf(samples::scatter(2000)); }).contains("/Subtype /Image"));
    }

    /// An application that ends discards its events.
    void aWorkerStopsIfItsRequestIsDiscarded() {
        auto result = std::async(std::launch::async, [] { return chartSvg(samples::sweep()); });
        while (result.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready)
            QCoreApplication::removePostedEvents(QCoreApplication::instance(), QEvent::MetaCall);
        QVERIFY_THROWS_EXCEPTION(Stopped, result.get());
    }

    void namesStayInTheFolderAndApart() {
        const QTemporaryDir folder;
        ChartSpec chart = samples::sweep();
        chart.id = "../a";
        QCOMPARE(exportCharts({chart, {}, chart}, folder.path()),
                 QStringList({folder.filePath("-a.svg"), folder.filePath("-a-2.svg")}));
    }

    void sizesAreExact() {
        const ExportOptions options = withOptions(exportOptionTable(), {{"figure-size", "3x2in"}, {"dpi", "200"}});
        QCOMPARE(chartImage(samples::sweep(), options).size(), QSize(600, 400));
        QVERIFY(chartSvg(samples::sweep(), options).contains("width=\"76.2mm\" height=\"50.8mm\""));
        QVERIFY(chartPdf(samples::sweep(), options).contains("/MediaBox [0 0 216.000000 144.000000]"));
        QCOMPARE(figureSize(samples::sweep()).width(), 85);
        QCOMPARE(figureSize(samples::pruning()).width(), 170);
    }

    void lineChartsAreVectorsWithEmbeddedFonts() {
        QVERIFY(!chartSvg(samples::sweep()).contains("<image"));
        const QByteArray pdf = chartPdf(samples::sweep());
        QVERIFY(pdf.contains("/FontFile2") && !pdf.contains("/Subtype /Image"));
        QVERIFY(!chartPdf(samples::filters()).contains("/DCTDecode")); // JPEG would smear the tiles.
    }

    void namesAppearAsTyped() {
        ChartSpec chart = samples::sweep(samples::hostileNames);
        chart.title = "bell\a";
        const QStringList texts = svgTexts(chartSvg(chart));
        for (const QString& name : samples::hostileNames)
            QVERIFY2(texts.contains(name), qPrintable(name));
        QVERIFY(chartCsv(chart).contains("\n'=1+1,50,"));
    }

    void svgNeedsNoClipping() {
        const ChartSpec chart =
            applyEdits(samples::sweep(), withOptions(chartEditOptionTable(), {{"y-range", "85:86"}}));
        const ExportOptions options{.width = 76.2, .height = 76.2};
        QXmlStreamReader xml(chartSvg(chart, options));
        QTransform transform;
        int points = 0;
        while (!xml.atEnd()) {
            if (xml.readNext() != QXmlStreamReader::StartElement)
                continue;
            const auto text = [&](const char* name) { return xml.attributes().value(name).toString(); };
            if (const QStringList m = text("transform").mid(7).remove(')').split(','); m.size() == 6)
                transform = {m[0].toDouble(), m[1].toDouble(), m[2].toDouble(),
                             m[3].toDouble(), m[4].toDouble(), m[5].toDouble()};
            for (const QRegularExpressionMatch& match :
                 QRegularExpression(R"((-?[\d.e-]+),(-?[\d.e-]+))").globalMatch(text("d") + text("points"))) {
                QVERIFY(
                    QRectF(0, 0, 864, 864)
                        .contains(transform.map(QPointF(match.captured(1).toDouble(), match.captured(2).toDouble()))));
                ++points;
            }
        }
        QVERIFY(points > 30);
    }

    void nonFiniteValuesStayOutOfSvg() {
        const QByteArray svg = chartSvg(samples::degenerate());
        QVERIFY(!svgTexts(svg).isEmpty());
        QVERIFY(!QString(svg).contains(QRegularExpression("\\b(nan|inf)\\b")));
    }

    void greyscaleHasNoColour() {
        for (const ChartSpec& chart : samples::everyKind())
            QVERIFY2(!anyPixel(chartImage(chart, {.dpi = 50, .greyscale = true}),
                               [](QRgb pixel) { return !qIsGray(pixel); }),
                     qPrintable(chart.id));
    }

    void csvHoldsTheNumbers() {
        const ChartSpec chart =
            samples::chartOf("c", "",
                             {.x = {.title = "Class", .categories = {"a,b", "c"}},
                              .y = {.title = "F1"},
                              .series = {{.name = "ELM", .points = {{0, 0.5}, {1, 0.25}}, .spread = {0.1, 0.2}}}});
        QCOMPARE(chartCsv(chart), "series,Class,F1,spread\nELM,\"a,b\",0.5,0.1\nELM,c,0.25,0.2\n");
        QCOMPARE(chartCsv(samples::confusion({"a", "b"})).count('\n'), 5);
    }

    void combinedChartsAreLettered() {
        const QStringList texts = svgTexts(chartSvg(combineCharts({samples::sweep(), samples::pruning()})));
        for (const char* text :
             {"(a) Accuracy versus hidden nodes", "(b) Pruning trajectory", "Validation", "Linear baseline"})
            QVERIFY2(texts.contains(text), text);
    }

    void refusesWhatItCannotDo() {
        const QTemporaryDir folder;
        const ChartSpec chart = samples::sweep();
        QVERIFY_THROWS_EXCEPTION(InputError, exportChart(chart, folder.filePath("a.bmp")));
        QVERIFY_THROWS_EXCEPTION(InputError, exportChart(chart, folder.filePath("missing/a.svg")));
        QVERIFY_THROWS_EXCEPTION(InputError, exportChart(chart, folder.filePath("a.svg"), {.font = "No such font"}));
        QVERIFY_THROWS_EXCEPTION(InputError,
                                 exportChart(chart, folder.filePath("a.png"), {.width = 1200, .dpi = 2400}));
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)withOptions(exportOptionTable(), {{"figure-size", "85x"}}));
        QVERIFY_THROWS_EXCEPTION(UsageError, (void)withOptions(chartEditOptionTable(), {{"y-range", "0:nan"}}));
        QVERIFY(QDir(folder.path()).isEmpty());
    }

    void editsApplyToTheirPanels() {
        const ChartEdits edits = withOptions(chartEditOptionTable(), {{"title", ""},
                                                                      {"x-title", "k=3;2=Round"},
                                                                      {"y-range", "3=0.1:"},
                                                                      {"y-scale", "1=log"},
                                                                      {"rename", "Training=Fit"},
                                                                      {"hide", "Training"}});
        const ChartSpec chart = applyEdits(samples::pruning(), edits);
        const auto plot = [&](int panel) { return std::get<Plot>(chart.panels[panel].content); };
        QVERIFY(chart.title.isEmpty());
        QCOMPARE(plot(0).x.title, "k=3");
        QCOMPARE(plot(1).x.title, "Round");
        QVERIFY(plot(2).y.least == 0.1 && !plot(2).y.most && !plot(1).y.least);
        QVERIFY(plot(0).y.log && !plot(1).y.log);
        QVERIFY(plot(0).series[0].name == "Fit" && plot(0).series[0].hidden && !plot(0).series[1].hidden);
    }

    void editsSurviveAsText() {
        for (const QString& text : samples::hostileNames + QStringList{"2=a;b\\", "auto", "", " λ "}) {
            ChartEdits edits{.panelTitle = {{2, text}},
                             .x = {.title = {{everyPanel, text}}, .range = {{1, {-0.1, {}}}}},
                             .y = {.log = {{3, false}}},
                             .names = {{text, text}},
                             .hidden = {text, "b"}};
            QVERIFY2(withOptions(chartEditOptionTable(), changedOptions(chartEditOptionTable(), edits)) == edits,
                     qPrintable(text));
        }
    }

    void tablesKeepTextAsText() {
        const TableSpec table = hostileTable();
        QVERIFY(tableCsv(table).startsWith("Class,Rows,F1,F1 SD\n<=50K,12,0.91234,0.005\n"));
        QVERIFY(tableCsv(table).contains("\n'=1+1,"));
        QVERIFY(tableLatex(table).contains("a\\_b \\& 50\\% & 12 & 0.9123 $\\pm$ 0.0050 \\\\"));
        QVERIFY(tableLatex(table).contains("\\textless{}=50K"));
        QTextDocument html;
        QTextDocument markdown;
        html.setHtml(tableHtml(table));
        markdown.setMarkdown(tableMarkdown(table));
        for (const QString& name : samples::hostileNames)
            QVERIFY2(html.toPlainText().contains(name) && markdown.toPlainText().contains(name), qPrintable(name));
    }

    void smallAndMissingNumbersReadWell() {
        const std::vector<QStringList> texts =
            cellTexts({.header = {"p", "Note"}, .rows = {{0.5}, {3e-9}, {std::nan("")}}});
        QVERIFY(texts == std::vector<QStringList>({{"0.5000", ""}, {"3e-09", ""}, {"–", ""}}));
    }

    void gifFramesMatchPngFrames() {
        const QTemporaryDir folder;
        const auto frame = [](int i, const Control&) { return samples::sweep(samples::longNames.mid(i, 2)); };
        for (const char* name : {"a.gif", "a.png"})
            exportAnimation({3, frame}, folder.filePath(name), {.dpi = 48});
        QImageReader gif(folder.filePath("a.gif"));
        QCOMPARE(gif.imageCount(), 3);
        for (int i = 1; i <= 3; ++i) {
            const QImage exact(folder.filePath(QString("a-000%1.png").arg(i)));
            const QImage shown = gif.read();
            QCOMPARE(shown.size(), QSize(480, 270));
            QCOMPARE(shown.pixel(0, 0), exact.pixel(0, 0));
            for (int y = 0; y < exact.height(); ++y)
                for (int x = 0; x < exact.width(); ++x)
                    QVERIFY(std::abs(qGray(shown.pixel(x, y)) - qGray(exact.pixel(x, y))) < 24);
        }
    }

    void framesRunFromTheFirstMomentToTheLast() {
        for (const int moments : {2, 3, 25, 26, 90'001})
            for (const bool slow : {false, true}) {
                const std::vector<int> chosen = momentsOf(moments, 25, slow);
                QCOMPARE(std::ssize(chosen), std::min(moments, 25));
                QVERIFY(chosen.front() == 0 && chosen.back() == moments - 1);
                QVERIFY(std::ranges::adjacent_find(chosen, std::greater_equal()) == chosen.end());
            }
        QCOMPARE_LT(momentsOf(1001, 25, true)[12], 150);
        QCOMPARE(momentsOf(1001, 25, false)[12], 500);
    }

    void aFrameHasTheChosenPanelsAndNoSelection() {
        const QTemporaryDir folder;
        const Tiles tiles{.shape = {2, 2}, .pixels = {1, 2, 3, 4, 4, 3, 2, 1}};
        Tiles selected = tiles;
        selected.selected = 1;
        const auto drawn = [&](const ChartSpec& chart, const std::vector<int>& panels) {
            exportAnimation({.moments = 1, .frame = [&](int, const Control&) { return chart; }, .panels = panels},
                            folder.filePath("a.png"), {.dpi = 48});
            return QImage(folder.filePath("a-0001.png"));
        };
        QCOMPARE(drawn({.panels = {{Plot()}, {selected}}}, {1}), drawn({.panels = {{tiles}}}, {}));
    }

    void aVideoLastsAsLongAsAsked() {
        if (!canWriteVideo())
            QSKIP("ffmpeg is not installed.");
        const QTemporaryDir folder;
        const auto frame = [](int, const Control&) { return samples::sweep(); };
        exportAnimation({.moments = 3, .frame = frame, .seconds = 3}, folder.filePath("a.mp4"), {.dpi = 49});
        QProcess reader;
        reader.start("ffmpeg", {"-i", folder.filePath("a.mp4")});
        QVERIFY(reader.waitForFinished());
        QVERIFY(reader.readAllStandardError().contains("Duration: 00:00:04")); // The last frame rests for two.
    }

    void aStoppedAnimationLeavesNoFile() {
        const QTemporaryDir folder;
        std::stop_source stop;
        const auto frame = [&](int, const Control&) {
            stop.request_stop();
            return samples::sweep();
        };
        QVERIFY_THROWS_EXCEPTION(Stopped,
                                 exportAnimation({5, frame}, folder.filePath("a.gif"), {}, {stop.get_token()}));
        QVERIFY(QDir(folder.path()).isEmpty());
    }
};

QTEST_MAIN(TestChartExport)
#include "test_chart_export.moc"
