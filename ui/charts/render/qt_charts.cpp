#include "ui/charts/render/qt_charts.h"

#include "core/base/error.h"
#include "ui/charts/render/shape_charts.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QPainter>
#include <QPicture>
#include <QThread>

#include <future>
#include <mutex>

namespace hebb {
namespace {

constexpr int millisecondsPerTurn = 8; // A quarter of a frame.

std::mutex applicationMutex;
QCoreApplication* application = nullptr; ///< Null once it has begun to end.
std::unique_ptr<ShapeCharts> charts;     ///< Used on the application's thread only.

void followApplication() {
    const std::scoped_lock lock(applicationMutex);
    application = QCoreApplication::instance();
    qAddPostRoutine([] {
        const std::scoped_lock ending(applicationMutex);
        application = nullptr;
        charts.reset();
    });
}
Q_COREAPP_STARTUP_FUNCTION(followApplication)

/// Draws from `next` on, until the deadline has passed. Returns the first shape that is left.
size_t drawUntil(QDeadlineTimer deadline, QPainter& painter, const std::vector<Shape>& shapes, size_t next,
                 Medium medium) {
    if (!charts)
        charts = std::make_unique<ShapeCharts>();
    while (next < shapes.size()) {
        std::visit([&](const auto& shape) { charts->draw(painter, shape, medium); }, shapes[next++]);
        if (deadline.hasExpired())
            break;
    }
    return next;
}

bool isApplicationThread() {
    const std::scoped_lock lock(applicationMutex);
    return application != nullptr && application->thread() == QThread::currentThread();
}

void runOnApplicationThread(const std::function<void()>& work) {
    // The event owns the task, so an application that ends without running it breaks its promise, which ends the wait.
    auto task = std::make_shared<std::packaged_task<void()>>(work);
    std::future<void> done = task->get_future();
    if (const std::scoped_lock lock(applicationMutex); application != nullptr)
        QMetaObject::invokeMethod(application, [task] { (*task)(); }, Qt::QueuedConnection);
    task.reset();
    try {
        done.get();
    } catch (const std::future_error&) {
        throw Stopped();
    }
}

} // namespace

void drawShapes(QPainter& painter, const std::vector<Shape>& shapes, Medium medium) {
    painter.setBrush(Qt::NoBrush); // A line series would fill its path with it.
    if (isApplicationThread()) {
        drawUntil(QDeadlineTimer::Forever, painter, shapes, 0, medium);
        return;
    }
    for (size_t next = 0; next < shapes.size();) {
        QPicture picture;
        runOnApplicationThread([&] {
            QPainter recorder(&picture);
            recorder.setRenderHint(QPainter::Antialiasing);
            next = drawUntil(QDeadlineTimer(millisecondsPerTurn), recorder, shapes, next, medium);
        });
        painter.save();
        // A picture scales itself by the ratio of the two resolutions.
        painter.scale(double(picture.logicalDpiX()) / painter.device()->logicalDpiX(),
                      double(picture.logicalDpiY()) / painter.device()->logicalDpiY());
        picture.play(&painter);
        painter.restore();
    }
}

} // namespace hebb
