#include "ui/document/job_runner.h"

#include "core/base/error.h"
#include "core/math/parallel.h"

#include <QCoreApplication>
#include <QThread>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

namespace hebb {
namespace {

constexpr int frameMilliseconds = 30;
std::atomic<int> liveThreads = 0;

} // namespace

struct JobRunner::Shared {
    /// What a worker has left for the next frame.
    struct Pending {
        Delivery latest;
        std::optional<std::pair<QString, double>> progress;
        bool done = false;
        Delivery result;
        std::optional<QString> error;
    };

    std::stop_source stop;
    std::mutex mutex;
    std::condition_variable_any gate;
    bool paused = false;
    bool stepping = false;
    Pending pending;

    void waitWhilePaused() {
        std::unique_lock lock(mutex);
        if (paused)
            waitOutsidePool([&] { gate.wait(lock, stop.get_token(), [this] { return !paused; }); });
    }

    void run(const Work& work) {
        Job job;
        job.control.stop = stop.get_token();
        job.control.waitWhilePaused = [this] { waitWhilePaused(); };
        job.control.onProgress = [this](std::string_view stage, double fraction) {
            const std::scoped_lock lock(mutex);
            pending.progress = {QString::fromUtf8(stage), fraction};
        };
        job.publish = [this](Delivery delivery) {
            const std::scoped_lock lock(mutex);
            pending.latest.swap(delivery);
            paused = paused || std::exchange(stepping, false);
        };

        Delivery result;
        std::optional<QString> error;
        try {
            result = work(job);
        } catch (const Stopped&) {
            return;
        } catch (const std::bad_alloc&) {
            error = tr("There is not enough memory for this.");
        } catch (const std::exception& failure) {
            error = QString::fromUtf8(failure.what());
        }
        const std::scoped_lock lock(mutex);
        pending.done = true;
        pending.result = std::move(result);
        pending.error = error;
    }
};

JobRunner::JobRunner(QObject* parent) : QObject(parent) {
    m_timer.setInterval(frameMilliseconds);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &JobRunner::drain);
}

JobRunner::~JobRunner() {
    if (m_job)
        m_job->stop.request_stop();
}

void JobRunner::start(Work work) {
    stop();
    m_job = std::make_shared<Shared>();
    ++liveThreads;
    std::thread([job = m_job, work = std::move(work)]() mutable {
        job->run(work);
        work = {};
        job.reset();
        --liveThreads;
    }).detach();
    m_timer.start();
    setState(State::Running);
}

void JobRunner::pause() {
    setGate(true, false);
}

void JobRunner::resume() {
    setGate(false, false);
}

void JobRunner::step() {
    setGate(false, true);
}

void JobRunner::stop() {
    if (!m_job)
        return;
    std::exchange(m_job, {})->stop.request_stop();
    m_timer.stop();
    setState(State::Idle);
    emit stopped();
}

void JobRunner::waitForAll() {
    while (liveThreads > 0) {
        // A job that draws a figure waits for calls to the application's thread.
        if (QThread::currentThread() == QCoreApplication::instance()->thread())
            QCoreApplication::sendPostedEvents(QCoreApplication::instance(), QEvent::MetaCall);
        QThread::msleep(1);
    }
}

void JobRunner::setGate(bool paused, bool stepping) {
    if (!m_job)
        return;
    {
        const std::scoped_lock lock(m_job->mutex);
        m_job->paused = paused;
        m_job->stepping = stepping;
    }
    m_job->gate.notify_all();
    setState(paused || stepping ? State::Paused : State::Running);
}

void JobRunner::setState(State state) {
    if (std::exchange(m_state, state) != state)
        emit stateChanged(state);
}

void JobRunner::drain() {
    const std::shared_ptr<Shared> job = m_job;
    Shared::Pending pending;
    {
        const std::scoped_lock lock(job->mutex);
        std::swap(pending, job->pending);
    }
    if (pending.latest)
        pending.latest();
    if (pending.progress && job == m_job)
        emit progressed(pending.progress->first, pending.progress->second);
    if (!pending.done || job != m_job)
        return;

    m_job.reset();
    m_timer.stop();
    setState(State::Idle);
    if (pending.error) {
        emit failed(*pending.error);
        return;
    }
    if (pending.result)
        pending.result();
    emit finished();
}

} // namespace hebb
