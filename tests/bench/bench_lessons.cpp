// For each lesson at 1920 x 1080: the time from opening it until it is seen to move, and the frames painted in a second
// while a slider is dragged to and fro, for the slowest slider of any step. Usage: bench_lessons [LESSON...]
#include "core/base/stopwatch.h"
#include "tests/ui/lessons/lesson_driver.h"
#include "ui/lessons/catalogue.h"

#include <QApplication>

#include <cmath>
#include <ctime>

namespace hebb {
namespace {

constexpr int dragMilliseconds = 1000;
constexpr int mouseMilliseconds = 16;

double cpuSeconds() {
    return double(std::clock()) / CLOCKS_PER_SEC;
}

/// Counts the scenes that reach the screen: one that is replaced before it is painted does not count.
class FrameCounter : public QObject {
public:
    explicit FrameCounter(const LessonDriver& driver) {
        connect(&driver.player(), &LessonPlayer::sceneChanged, this,
                [this, &driver] { m_fresh = driver.player().lesson() != nullptr; });
        driver.find<ChartView>()->installEventFilter(this);
    }

    [[nodiscard]] int frames() const { return m_frames; }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Paint && std::exchange(m_fresh, false))
            ++m_frames;
        return false;
    }

private:
    bool m_fresh = false;
    int m_frames = 0;
};

struct Drag {
    QString slider;
    int step = 0;
    double framesPerSecond = 0;
    double cpuPerFrame = 0;
};

Drag measureDrag(QSlider* slider, const FrameCounter& counter) {
    const Stopwatch watch;
    const double cpuBefore = cpuSeconds();
    const int framesBefore = counter.frames();
    QTimer mouse;
    mouse.setTimerType(Qt::PreciseTimer);
    QObject::connect(&mouse, &QTimer::timeout, [&] { // There and back in a second.
        const double across = std::abs(2 * std::fmod(watch.seconds(), 1) - 1);
        QTest::mouseMove(slider, {int(across * slider->width()), slider->height() / 2});
    });
    // The middle button takes hold of the handle wherever it is.
    QTest::mousePress(slider, Qt::MiddleButton);
    mouse.start(mouseMilliseconds);
    QEventLoop loop;
    QTimer::singleShot(dragMilliseconds, &loop, &QEventLoop::quit);
    loop.exec();
    QTest::mouseRelease(slider, Qt::MiddleButton);
    const int frames = counter.frames() - framesBefore;
    return {slider->accessibleName(), 0, frames / watch.seconds(), (cpuSeconds() - cpuBefore) / frames};
}

void measure(const QString& lesson) {
    const Stopwatch watch;
    const double cpuBefore = cpuSeconds();
    const LessonDriver driver(lesson, {1920, 1080});
    const FrameCounter counter(driver);
    driver.predict();
    driver.player().setPlaying(true); // A step waits for its reader.
    while (counter.frames() == 0 || driver.position() == 0)
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::processEvents();
    std::printf("%-12s moves after %.2f s (%.2f s of CPU);", qPrintable(lesson), watch.seconds(),
                cpuSeconds() - cpuBefore);

    std::vector<Drag> drags;
    for (int step = 0; step < int(driver.player().file().steps.size()); ++step)
        for (QSlider* slider : driver.page.findChildren<QSlider*>()) {
            driver.player().goToTextStep(step);
            driver.predict();
            driver.player().step(0);
            driver.settle();
            driver.player().setPlaying(true);
            if (!slider->isVisible())
                continue;
            drags.push_back(measureDrag(slider, counter));
            drags.back().step = step;
        }
    const Drag slowest = std::ranges::min(drags, {}, &Drag::framesPerSecond);
    std::printf(" at least %3.0f frames/s (\"%s\", step %d); at most %.1f ms of CPU a frame\n", slowest.framesPerSecond,
                qPrintable(slowest.slider), slowest.step + 1,
                1000 * std::ranges::max(drags, {}, &Drag::cpuPerFrame).cpuPerFrame);
}

} // namespace
} // namespace hebb

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QStringList lessons = QApplication::arguments().mid(1);
    if (lessons.isEmpty())
        for (const hebb::LessonKind& kind : hebb::lessonKinds())
            lessons.append(QString::fromStdString(kind.name));
    for (const QString& lesson : lessons)
        hebb::measure(lesson);
    hebb::JobRunner::waitForAll();
}
