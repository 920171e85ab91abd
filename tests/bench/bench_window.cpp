// Times the window through real events, and prints one JSON object of named figures. Usage: bench_window DATA [PART...]
// DATA is large, such as the folder of MNIST. The parts are start, opening, training, default, watching, brushing,
// stop and quit. A pause is the longest wait of a 2 ms timer; its CPU figure leaves out the time that charts take on
// Qt's pool.
#include "core/base/stopwatch.h"
#include "tests/support/synthetic.h"
#include "tests/ui/window/files_by_hand.h"
#include "ui/document/document.h"
#include "ui/document/row_selection.h"
#include "ui/pages/data/import_dialog.h"
#include "ui/widgets/chart_card.h"
#include "ui/widgets/export_dialog.h"
#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QProcess>
#include <QSettings>
#include <QSignalSpy>
#include <QSlider>
#include <QTabBar>
#include <QTabWidget>
#include <QTemporaryDir>

#include <ctime>
#include <future>

namespace hebb {
namespace {

constexpr int repeats = 5;
using Condition = std::function<bool()>;

QJsonObject figures;

void record(const QString& name, double value) {
    figures[name] = std::round(1000 * value) / 1000;
    std::fprintf(stderr, "%s %.3f\n", qPrintable(name), value);
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double threadSeconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return double(now.tv_sec) + 1e-9 * double(now.tv_nsec);
}

/// Runs the event loop, as the program does, until the condition holds.
void until(const Condition& reached) {
    QEventLoop loop;
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    QObject::connect(&timer, &QTimer::timeout, [&] { reached() ? loop.quit() : void(); });
    timer.start(2);
    loop.exec();
}

void untilWorkersEnd() {
    const std::future<void> ended = std::async(std::launch::async, JobRunner::waitForAll);
    until([&] { return ended.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
}

/// Until the workers' results have been fetched, which happens once a frame, and painted.
void untilShown() {
    untilWorkersEnd();
    const Stopwatch frame;
    until([&] { return frame.seconds() > 0.035; });
    QCoreApplication::processEvents();
}

/// Records how long the deed takes, and the longest pause of the event loop meanwhile.
void timed(const QString& name, const std::function<void()>& deed) {
    const Stopwatch whole;
    Stopwatch lap;
    double cpu = threadSeconds();
    double longest = 0;
    double longestCpu = 0;
    const auto tick = [&] {
        longest = std::max(longest, lap.lap());
        const double before = std::exchange(cpu, threadSeconds());
        longestCpu = std::max(longestCpu, cpu - before);
    };
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    QObject::connect(&timer, &QTimer::timeout, tick);
    timer.start(2);
    deed();
    QCoreApplication::processEvents();
    tick();
    record(name + "_s", whole.seconds());
    record(name + "_pause_ms", 1000 * longest);
    record(name + "_pause_cpu_ms", 1000 * longestCpu);
}

/// Notes the moments at which a widget is painted.
struct Paints : QObject {
    Stopwatch watch;
    std::vector<double> moments;

    explicit Paints(QWidget& widget) { widget.installEventFilter(this); }
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Paint)
            moments.push_back(watch.seconds());
        return false;
    }
    /// Over the middle of them, which leaves out the placeholder before and the repaint at the run's end.
    [[nodiscard]] double perSecond() const {
        const size_t margin = 1 + moments.size() / 10;
        return moments.size() < 6
                   ? 0
                   : double(moments.size() - 1 - 2 * margin) / (moments[moments.size() - 1 - margin] - moments[margin]);
    }
};

struct Workbench {
    Document document;
    MainWindow window{document};
    QString stage; ///< As the status line last had it.

    explicit Workbench(const std::string& source) {
        QObject::connect(&document, &Document::problem, [](const QString& message) {
            if (!message.isEmpty())
                qFatal("%s", qPrintable(message));
        });
        for (JobRunner* jobs : {&document.runner(), &document.loader()})
            QObject::connect(jobs, &JobRunner::progressed, &window, [this](const QString& now) { stage = now; });
        const Paints paints(window);
        document.openData(source);
        window.show();
        until([&] { return !paints.moments.empty(); });
    }

    template <class Widget>
    [[nodiscard]] Widget* find(const QString& name = {}) const {
        return window.findChild<Widget*>(name);
    }
    [[nodiscard]] ChartView& chart(const QString& name) const { return find<ChartCard>(name + "Card")->view(); }
    void press(const QString& name) const { QTest::mouseClick(find<QAbstractButton>(name), Qt::LeftButton); }
    void keys(const char* sequence) {
        window.activateWindow();
        (void)QTest::qWaitForWindowActive(&window);
        QTest::keySequence(&window, QKeySequence(sequence));
    }
    void fullSpeed() const { QTest::keyClick(find<QSlider>("pace"), Qt::Key_End); }
    [[nodiscard]] bool idle() {
        return document.runner().state() == JobRunner::State::Idle &&
               document.loader().state() == JobRunner::State::Idle;
    }
    void untilIdle() {
        until([this] { return idle(); });
    }
    void choosePslelm() {
        document.editOption("method", "pslelm");
        document.editOption("nodes", "1000");
        document.editOption("solver", "auto");
    }
    void run() {
        press("run");
        untilIdle();
    }
    static void chooseFile(const QString& path) {
        untilShown();
        typePath(*qobject_cast<QFileDialog*>(QApplication::activeModalWidget()), path);
    }
};

struct Stage {
    QString name;
    OptionValues options;
    QString status; ///< Empty for the loading of the data.
};

const std::vector<Stage> stages{{"loading", {}, {}},
                                {"filters", {{"solver", "sanger"}}, "Hebbian learning"},
                                {"plasticity", {{"nodes", "6000"}}, "Intrinsic plasticity"},
                                {"readout", {}, "Fitting the readout"},
                                {"sweep", {}, "Sweeping sizes"},
                                {"pruning", {}, "Pruning"},
                                {"hfmelm", {{"method", "hfmelm"}}, "Fitting the readout"},
                                {"conv", {{"method", "conv"}}, "Fitting the readout"}};

void enter(Workbench& bench, const Stage& stage) {
    if (stage.status.isEmpty())
        return;
    bench.untilIdle();
    bench.choosePslelm();
    for (const auto& [name, value] : stage.options)
        bench.document.editOption(name, value);
    bench.fullSpeed();
    bench.document.startRun(
        {stage.name != "sweep" && stage.name != "pruning", stage.name == "sweep", stage.name == "pruning"});
    until([&] { return bench.stage.startsWith(stage.status) || bench.idle(); });
    if (bench.idle())
        qFatal("The run never said \"%s\".", qPrintable(stage.status));
}

/// The process that `start` and `quit` time. It says when it is visible, or about to quit, and ends as the program
/// does.
void beChild(const std::string& source, const QString& stage) {
    Workbench bench(source);
    if (const auto found = std::ranges::find(stages, stage, &Stage::name); found != stages.end())
        enter(bench, *found);
    std::puts("now");
    std::fflush(stdout);
    if (!bench.window.close()) {
        bench.press("discard");
        until([&] { return !bench.window.isVisible(); });
    }
}

/// Seconds until the child speaks, and from then until it has gone.
std::pair<double, double> timeChild(const QString& source, const QString& stage) {
    QProcess child;
    Stopwatch watch;
    child.start(QCoreApplication::applicationFilePath(), {source, "child", stage});
    const bool spoke = child.waitForReadyRead(-1);
    const double before = watch.lap();
    child.waitForFinished(-1);
    if (!spoke || child.exitStatus() != QProcess::NormalExit)
        qFatal("The child failed: %s", child.readAllStandardError().constData());
    return {before, watch.seconds()};
}

void timePages(Workbench& bench, const QString& prefix) {
    auto* pages = bench.find<QTabWidget>("pages");
    for (const int page : {0, 2, 3, 4, 1})
        timed(prefix + "_page_" + pages->tabText(page).remove('&').toLower(), [&] {
            pages->setCurrentIndex(page);
            untilShown();
        });
}

void timeFiles(Workbench& bench, const QString& prefix, const QDir& folder) {
    timed(prefix + "_export_chart", [&] {
        bench.chart("pruning").openExportDialog();
        untilShown();
        bench.find<ExportDialog>()->exportTo(folder.filePath(prefix + ".svg"));
        untilShown();
        bench.find<ExportDialog>()->reject();
    });
    timed(prefix + "_report", [&] {
        bench.keys("Ctrl+P");
        untilShown();
        QWidget* dialog = QApplication::activeModalWidget();
        bench.press("savePdf");
        Workbench::chooseFile(folder.filePath(prefix + ".pdf"));
        untilShown();
        dialog->close();
    });
    timed(prefix + "_save_project", [&] {
        bench.keys("Ctrl+S");
        Workbench::chooseFile(folder.filePath(prefix + ".hbproj"));
        until([&] { return !bench.window.isWindowModified(); });
    });
    timed(prefix + "_open_project", [&] {
        const QSignalSpy changes(&bench.document, &Document::dataChanged);
        dropFile(bench.window, folder.filePath(prefix + ".hbproj"));
        until([&] { return !changes.isEmpty() && bench.idle(); });
    });
}

void timeRun(Workbench& bench, const QString& prefix) {
    const Paints filters(bench.chart("filters"));
    const Paints pruning(bench.chart("pruning"));
    timed(prefix + "_run", [&] { bench.run(); });
    record(prefix + "_filters_fps", filters.perSecond());
    record(prefix + "_pruning_fps", pruning.perSecond());
}

void timeOpening(const QDir& folder) {
    Workbench bench(Document::openingSettings().source);
    bench.untilIdle();
    timeRun(bench, "opening");
    timePages(bench, "opening");
    timeFiles(bench, "opening", folder);
}

void timeTraining(const QString& source, const QDir& folder) {
    Workbench bench("sample:iris");
    bench.untilIdle();
    timed("large_open_data", [&] {
        dropFile(bench.window, source);
        until([&] { return bool(bench.find<ImportDialog>()->dataset()); });
        bench.press("importOpen");
    });
    bench.choosePslelm();
    timeRun(bench, "large");
    timePages(bench, "large");
    timeFiles(bench, "large", folder);
}

/// The first stage alone, by the method that opened data gets.
void timeDefault(const std::string& source) {
    Workbench bench(source);
    bench.untilIdle();
    bench.document.editOption("method", "auto");
    bench.document.editOption("nodes", "auto");
    bench.fullSpeed();
    timed("default_run", [&] {
        bench.document.startRun({.fit = true});
        bench.untilIdle();
    });
}

/// The same stages in turn through the window at full speed, and through the library with nobody watching.
void timeWatching(const std::string& source) {
    Workbench bench(source);
    bench.untilIdle();
    bench.choosePslelm();
    bench.fullSpeed();
    const auto unwatched = [&bench] {
        (void)runStages(*bench.document.data(), bench.document.settings(), {{true, true, true}, true});
    };
    std::array<std::vector<double>, 2> wall;
    std::array<std::vector<double>, 2> cpu;
    for (int turn = 0; turn < 2 * repeats; ++turn) {
        const Stopwatch watch;
        const std::clock_t before = std::clock();
        turn % 2 == 0 ? bench.run() : unwatched();
        wall.at(turn % 2).push_back(watch.seconds());
        cpu.at(turn % 2).push_back(double(std::clock() - before));
    }
    record("watched_s", median(wall[0]));
    record("unwatched_s", median(wall[1]));
    record("watching_cost_percent", 100 * (median(wall[0]) / median(wall[1]) - 1));
    record("watching_cpu_cost_percent", 100 * (median(cpu[0]) / median(cpu[1]) - 1));
}

/// In each view of a million rows: from a move of the pointer in a drag until the chart and the table of rows have been
/// repainted.
void timeBrushing() {
    Workbench bench("sample:iris");
    bench.untilIdle();
    Dataset table = synthetic::blobs(1'000'000, 10, 3);
    std::get<MatrixD>(table.values).col(9)(Eigen::seq(0, table.rows() - 1, 4)).setConstant(NAN);
    bench.document.setData(std::make_shared<const Dataset>(std::move(table)), {}, {});
    bench.find<QTabWidget>("pages")->setCurrentIndex(0);
    until([&] { return !bench.chart("distribution").spec().panels.empty(); });
    QTest::keyClick(bench.find<QWidget>("columnTable"), Qt::Key_Down);
    for (const auto& [tab, name] : {std::pair(0, "distribution"),
                                    {2, "againstTarget"},
                                    {3, "scatter"},
                                    {4, "map"},
                                    {5, "missing"},
                                    {6, "time"}}) {
        bench.find<QTabBar>("dataTabs")->setCurrentIndex(tab);
        ChartView& view = bench.chart(name);
        until([&] { return !view.spec().panels.empty(); });
        std::vector<double> wall;
        std::vector<double> cpu;
        for (int turn = 0; turn < 2 * repeats; ++turn) {
            untilShown();
            // From a few hundredths of the plot to nearly all of it.
            const QRectF area = view.chartLayout().panels.front().area;
            const QPointF reach = (area.bottomRight() - area.center()) * (turn + 1) / (2 * repeats + 1);
            const QSignalSpy selections(&bench.document.rowSelection(), &RowSelection::changed);
            const QSignalSpy drawings(&view, &ChartView::shownChanged);
            QTest::mousePress(&view, Qt::LeftButton, {}, (area.center() - reach).toPoint());
            const Stopwatch watch;
            const std::clock_t before = std::clock();
            QTest::mouseMove(&view, (area.center() + reach).toPoint());
            until([&] { return !selections.isEmpty() && !drawings.isEmpty(); });
            QCoreApplication::processEvents();
            wall.push_back(1000 * watch.seconds());
            cpu.push_back(1000 * double(std::clock() - before) / CLOCKS_PER_SEC);
            QTest::mouseRelease(&view, Qt::LeftButton, {}, (area.center() + reach).toPoint());
            untilShown();
        }
        record(QString("brush_%1_ms").arg(name), median(wall));
        record(QString("brush_%1_worst_ms").arg(name), std::ranges::max(wall));
        record(QString("brush_%1_cpu_ms").arg(name), median(cpu));
    }
}

/// Until the window shows that it has stopped, and until the detached workers have given the cores back.
void timeStop(const std::string& source, const Stage& stage) {
    Workbench bench(source);
    enter(bench, stage);
    const Stopwatch watch;
    bench.press("stop");
    bench.untilIdle();
    QCoreApplication::processEvents();
    record("stop_" + stage.name + "_ms", 1000 * watch.seconds());
    untilWorkersEnd();
    record("stop_" + stage.name + "_workers_ms", 1000 * watch.seconds());
}

void measure(const QStringList& arguments) {
    const QString source =
        QFileInfo(arguments.at(1)).exists() ? QFileInfo(arguments.at(1)).absoluteFilePath() : arguments.at(1);
    const QTemporaryDir folder;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, folder.path());
    if (arguments.value(2) == "child")
        return beChild(source.toStdString(), arguments.value(3));
    const auto wanted = [parts = arguments.mid(2)](const char* part) {
        return parts.isEmpty() || parts.contains(part);
    };
    if (wanted("start")) {
        std::vector<double> seconds(repeats);
        std::ranges::generate(
            seconds, [] { return timeChild(QString::fromStdString(Document::openingSettings().source), {}).first; });
        record("visible_s", median(seconds));
    }
    if (wanted("opening"))
        timeOpening(folder.path());
    if (wanted("training"))
        timeTraining(source, folder.path());
    if (wanted("default"))
        timeDefault(source.toStdString());
    if (wanted("watching"))
        timeWatching(source.toStdString());
    if (wanted("brushing"))
        timeBrushing();
    for (const Stage& stage : stages) {
        if (wanted("stop"))
            timeStop(source.toStdString(), stage);
        if (wanted("quit"))
            record("quit_" + stage.name + "_ms", 1000 * timeChild(source, stage.name).second);
    }
    std::fputs(QJsonDocument(figures).toJson().constData(), stdout);
}

} // namespace
} // namespace hebb

int main(int argc, char** argv) {
    if (argc < 2) {
        std::fputs("Usage: bench_window DATA [start|opening|training|default|watching|brushing|stop|quit]...\n",
                   stderr);
        return 2;
    }
    {
        const QApplication application(argc, argv);
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QApplication::setQuitOnLastWindowClosed(false);
        hebb::measure(QApplication::arguments());
    }
    std::fflush(nullptr);
    std::_Exit(0); // As the program does: a stopped job is not waited for.
}
