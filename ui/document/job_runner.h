#pragma once

#include "core/base/control.h"

#include <QObject>
#include <QTimer>

#include <memory>

namespace hebb {

/// Something to do on the window's thread, with values that a worker made. It runs only while its runner is alive and
/// its job is the current one, so it may refer to the runner's owner.
using Delivery = std::function<void()>;

/// What a worker has of its job.
struct Job {
    Control control;
    /// Shows something new. Only the latest since the last frame is delivered. One of these is a step.
    std::function<void(Delivery)> publish;
};

/// The one way that the window does long work: one job at a time, on a thread of its own, drawn by a timer.
class JobRunner : public QObject {
    Q_OBJECT
public:
    enum class State { Idle, Running, Paused };
    /// Must own its inputs, since it may outlive the runner. Returns what to do with its result.
    using Work = std::function<Delivery(const Job&)>;

    explicit JobRunner(QObject* parent = nullptr);
    ~JobRunner() override;

    /// Stops the job before, if any.
    void start(Work work);
    void pause();
    void resume();
    /// Runs until the job next publishes, and pauses there.
    void step();
    /// Answers at once: the job is detached, and ends at its next poll.
    void stop();

    /// How often to look for news from the job. A job that is itself one frame wants it more often than the usual 30
    /// ms.
    void setFrameInterval(int milliseconds) { m_timer.setInterval(milliseconds); }

    [[nodiscard]] State state() const { return m_state; }

    /// Blocks until the threads of all runners have ended, stopped ones too.
    static void waitForAll();

signals:
    void stateChanged(hebb::JobRunner::State state);
    void progressed(const QString& stage, double fraction);
    void finished();
    void stopped();
    void failed(const QString& message);

private:
    struct Shared;

    void setGate(bool paused, bool stepping);
    void setState(State state);
    void drain();

    std::shared_ptr<Shared> m_job;
    State m_state = State::Idle;
    QTimer m_timer;
};

} // namespace hebb
