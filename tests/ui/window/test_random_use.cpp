// The whole window under a seeded random user, above all for the sanitizers. HEBBENCH_SEED chooses the user, and
// HEBBENCH_MINUTES keeps it at work for so long. The seed fixes the choices, but not when the workers finish.
#include "core/io/store/project_file.h"
#include "tests/app/project_fixtures.h"
#include "tests/ui/window/random_user.h"
#include "ui/document/document.h"
#include "ui/window/main_window.h"
#include "ui/window/project_actions.h"
#include "ui/window/setup_panel.h"

#include <QDesktopServices>
#include <QLabel>
#include <QListWidget>
#include <QMenuBar>
#include <QSettings>
#include <QSlider>
#include <QTabWidget>

#include <set>

using namespace hebb;

namespace {

constexpr int usualSteps = 1500;
constexpr int patience = 300'000;
constexpr std::array linkSchemes{"http", "https", "file", "mailto"};

int minutes() {
    return qEnvironmentVariableIntValue("HEBBENCH_MINUTES");
}

struct Workbench {
    Document document;
    MainWindow window{document};

    /// At the usual pace a run lasts long enough for much to happen in the middle of it.
    explicit Workbench(bool fullSpeed = true) {
        document.editSettings(smallSettings({}, {{"middle-nodes", "30"}}), "Small");
        document.undoStack().clear();
        document.openData("sample:iris");
        window.show();
        window.projects().startAutosave(QDir().absoluteFilePath("recovery"), true);
        if (fullSpeed)
            QTest::keyClick(find<QSlider>("pace"), Qt::Key_End);
    }

    template <class Widget>
    [[nodiscard]] Widget* find(const QString& name = {}) const {
        return window.findChild<Widget*>(name);
    }
};

void writeData() {
    writeBytes("classes.csv", awkwardTable(1));
    writeBytes("more.csv", awkwardTable(2).replace("=1+1", "new"));
    writeBytes("tiny.csv", "a,b,c,class\n1,2,3,x\n1,2,3,y\n1,,3,x\n");
    writeBytes("broken.csv", "a,b\n\"1,2\n");
    QFile::copy(":/samples/auto-mpg.csv", "cars.csv");
    QDir().mkpath("results");
    QFile::copy("cars.csv", "results/abalone.csv"); // So that a study finds something to run on.
    Random random(3);
    for (int index = 0; index < 36; ++index) {
        QImage image(10, 10, QImage::Format_Grayscale8);
        for (int pixel = 0; pixel < 100; ++pixel)
            image.scanLine(pixel / 10)[pixel % 10] =
                uchar(pixel * (1 + index % 3) + int(std::abs(9 * random.normal())));
        QDir().mkpath(QString("images/%1").arg(index % 3));
        QVERIFY(image.save(QString("images/%1/%2.png").arg(index % 3).arg(index)));
    }
}

} // namespace

class TestRandomUse : public QObject {
    Q_OBJECT
public:
    /// QtTest ends a test function after five minutes, unless it is told otherwise before it starts.
    static void initMain() { qputenv("QTEST_FUNCTION_TIMEOUT", QByteArray::number(60'000 * minutes() + patience)); }

public slots:
    void openNothing(const QUrl& /*link*/) {}

private slots:
    void initTestCase() {
        QVERIFY(QDir::setCurrent(m_folder.path()));
        for (const char* home : {"HOME", "USERPROFILE", "XDG_CACHE_HOME", "XDG_DATA_HOME"})
            qputenv(home, m_folder.path().toLocal8Bit());
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, m_folder.path());
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QApplication::setQuitOnLastWindowClosed(false);
        for (const char* scheme : linkSchemes)
            QDesktopServices::setUrlHandler(scheme, this, "openNothing");
        m_bench = std::make_unique<Workbench>();
        writeData();
    }

    void cleanupTestCase() {
        m_bench.reset();
        JobRunner::waitForAll();
        for (const char* scheme : linkSchemes)
            QDesktopServices::unsetUrlHandler(scheme);
        QDir::setCurrent(QDir::rootPath());
    }

    void theWindowStaysSoundWhateverIsDone() {
        // The offscreen platform says what it cannot do, and QtTest that a control was disabled under its hand. Any
        // other warning of Qt's is about a fault here.
        QTest::failOnWarning(
            QRegularExpression("^(?!This plugin does not support|.* not accepted by receiving widget)"));
        const QDeadlineTimer end{std::chrono::minutes(minutes())};
        m_goesOn = [&] {
            return !QTest::currentTestFailed() && (minutes() > 0 ? !end.hasExpired() : m_steps < usualSteps);
        };
        QTimer::singleShot(0, this, &TestRandomUse::step);
        m_loop.exec();
        std::printf("Done: %d steps, %d windows, %zu runs, %d changes of data in mid-run, %d files written\n", m_steps,
                    m_windows, m_runsSeen.size(), m_changesInMidRun, int(QDir().entryList({"written-*"}).size()));
        QCOMPARE_GT(m_runsSeen.size(), 0U);
    }

    void whatWasSavedOpens() {
        JobRunner::waitForAll(); // Closing the window has stopped them.
        for (const QString& name : QDir().entryList({"*.hbproj"}))
            QVERIFY_THROWS_NO_EXCEPTION((void)loadProject(name.toStdString()));
    }

    void aRunStillGivesTheLibrarysResult() {
        const Workbench bench;
        QTest::mouseClick(bench.find<QAbstractButton>("run"), Qt::LeftButton);
        QTRY_COMPARE_WITH_TIMEOUT(bench.document.runs().size(), 1U, patience);
        const Run& run = *bench.document.runs().front();
        QCOMPARE(run.result.fitted->scores,
                 runStages(*run.data, run.result.settings, {.stages = {.fit = true}}).fitted->scores);
    }

private:
    struct Move {
        int weight = 0;
        std::function<QString()> make;
    };

    /// A timer drives the steps, so that they go on inside the event loop of a menu or a message box.
    void step() {
        if (!m_goesOn() && m_depth == 0) {
            m_bench.reset();
            return m_loop.quit();
        }
        QTimer::singleShot(m_user.chance(10) ? 40 : 1, this, &TestRandomUse::step);
        if (!m_bench->window.isVisible() && m_depth == 0) {
            m_bench.reset();
            m_bench = std::make_unique<Workbench>(++m_windows % 2 == 1);
        }
        ++m_depth;
        std::fprintf(stderr, "%s\n", qPrintable(act())); // A sanitizer's finding ends the process at once.
        --m_depth;
        ++m_steps;
        checkInvariants();
    }

    QString act() {
        if (QWidget* popup = QApplication::activePopupWidget())
            return m_user.answerPopup(popup);
        if (auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget()))
            return m_user.answerDialog(dialog);
        for (QWidget* other : QApplication::topLevelWidgets())
            if (other != &m_bench->window && other->isVisible() && other->windowType() != Qt::ToolTip &&
                m_user.chance(50))
                return m_user.chance(20) && other->close() ? "close " + other->windowTitle() : m_user.work(other);
        if (!m_bench->window.isActiveWindow()) {
            m_bench->window.activateWindow();
            return "activate";
        }
        const std::vector<Move> all = moves();
        for (;;)
            if (const Move& move = all[m_user.below(std::ssize(all))]; m_user.chance(move.weight))
                return move.make();
    }

    std::vector<Move> moves() {
        MainWindow& window = m_bench->window;
        auto* pages = m_bench->find<QTabWidget>("pages");
        const auto keys = [this, &window](const QStringList& choices) {
            return [this, &window, choices] {
                const QString chosen = m_user.anyOf(choices);
                QTest::keySequence(&window, QKeySequence(chosen));
                return chosen;
            };
        };
        const auto openMenu = [this, bar = window.menuBar()] {
            RandomUser::click(
                bar, bar->actionGeometry(bar->actions()[m_user.chance(60) ? 0 : m_user.below(bar->actions().size())])
                         .center());
            return "menu bar";
        };
        const auto samplesInMidRun = [&window, bar = window.menuBar()] {
            QTest::keyClick(&window, Qt::Key_F5);
            RandomUser::click(bar, bar->actionGeometry(bar->actions().front()).center());
            if (QWidget* fileMenu = QApplication::activePopupWidget())
                QTest::keyClick(fileMenu, 'm');
            return "run, and open the samples";
        };
        const auto turnPage = [this, tabs = pages->tabBar()] {
            RandomUser::click(tabs, tabs->tabRect(m_user.below(tabs->count())).center());
            return tabs->tabText(tabs->currentIndex());
        };
        const auto drop = [this, &window] {
            const QString path =
                m_user.chance(25) ? QDir().absoluteFilePath("images") : m_user.anyFile({"*.csv", "*.hb*"});
            dropFile(window, path);
            return "drop " + QFileInfo(path).fileName();
        };
        const auto changeMethod = [this, method = m_bench->find<QComboBox>("method")] {
            QTest::keyClick(method, Qt::Key_Home);
            for (int down = m_user.below(method->count()); down > 0; --down)
                QTest::keyClick(method, Qt::Key_Down);
            return method->currentText();
        };
        const auto resize = [this, &window] {
            window.resize(700 + m_user.below(800), 450 + m_user.below(500));
            return "resize";
        };
        const bool busy = m_bench->document.runner().state() == JobRunner::State::Running;
        return {{90, [this, pages] { return m_user.work(pages->currentWidget()); }},
                {12, [this] { return m_user.work(m_bench->find<SetupPanel>()); }},
                {12, [this, &window] { return m_user.work(&window); }},
                {6, [this] { return m_user.work(m_bench->find<QListWidget>("history")->parentWidget()); }},
                {busy ? 40 : 0, [] { return "wait"; }},
                {busy ? 3 : 20, keys({"F5"})},
                {10, keys({"F6", "F7", "F8"})},
                {8, keys({"Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z"})},
                {10, keys({"Ctrl+S", "Ctrl+Shift+O", "Ctrl+E", "Ctrl+P", "Ctrl+M", "Ctrl+Shift+P"})},
                {8, keys({"Space", "S", "E", "R", "N", "L", "L", "PgDown", "PgUp"})},
                {3, keys({"Ctrl+Q", "Ctrl+Q", "F1"})},
                {10, openMenu},
                {5, samplesInMidRun},
                {14, turnPage},
                {busy ? 12 : 6, drop},
                {5, changeMethod},
                {2, resize}};
    }

    void checkInvariants() {
        Document& document = m_bench->document;
        const std::vector<RunPointer>& runs = document.runs();
        const JobRunner::State state = document.runner().state();
        const bool idle = state == JobRunner::State::Idle;
        QCOMPARE(m_bench->find<QListWidget>("history")->count(), int(runs.size()) + int(!idle));
        QVERIFY(std::ranges::adjacent_find(runs, std::greater_equal(), &Run::number) == runs.end());
        if (const RunPointer& shown = document.shown()) {
            QVERIFY(shown == document.live() || std::ranges::count(runs, shown) == 1);
            QCOMPARE(shown->result.settings.source, document.settings().source);
        }
        QCOMPARE(m_bench->find<QAbstractButton>("stop")->isEnabled(),
                 !idle || document.loader().state() != JobRunner::State::Idle);
        QCOMPARE(m_bench->find<QAbstractButton>("pause")->isChecked(), state == JobRunner::State::Paused);
        QCOMPARE(m_bench->find<QComboBox>("method")->currentData().toString().toStdString(),
                 infoOf(document.settings().model.method).name);
        const bool otherData = std::exchange(m_data, document.data()) != document.data();
        m_changesInMidRun += int(otherData && !idle && document.live()->data != m_data);
        for (const RunPointer& run : runs)
            m_runsSeen.emplace(m_windows, run->number);

        // An exception of the standard library's is a fault here, and no message for a user.
        static const QRegularExpression internal(R"(std::|::at\b|_M_|bad optional|bad_|^sto[id]$)");
        for (const QLabel* label : m_bench->window.findChildren<QLabel*>())
            QVERIFY2(!label->text().contains(internal), qPrintable(label->text()));
        for (const ChartView* chart : m_bench->window.findChildren<ChartView*>())
            QVERIFY2(!chart->spec().placeholder.contains(internal), qPrintable(chart->spec().placeholder));
    }

    QTemporaryDir m_folder;
    RandomUser m_user{unsigned(qEnvironmentVariableIntValue("HEBBENCH_SEED"))};
    std::unique_ptr<Workbench> m_bench;
    QEventLoop m_loop;
    std::function<bool()> m_goesOn;
    std::shared_ptr<const Dataset> m_data;
    int m_changesInMidRun = 0;
    int m_depth = 0;
    int m_steps = 0;
    int m_windows = 1;
    std::set<std::pair<int, int>> m_runsSeen;
};

QTEST_MAIN(TestRandomUse)
#include "test_random_use.moc"
