#pragma once

#include "ui/document/job_runner.h"

#include <utility>

namespace hebb {

/// For brief work that is asked for faster than it may be done, as during a drag. The job in progress is finished, so
/// that something always shows, and of those that are asked for meanwhile only the last is run.
class LatestJob : public JobRunner {
public:
    LatestJob() {
        setFrameInterval(2);
        connect(this, &JobRunner::finished, this, &LatestJob::startWaiting);
        connect(this, &JobRunner::failed, this, &LatestJob::startWaiting);
    }

    void request(Work work) {
        m_waiting = std::move(work);
        startWaiting();
    }

    void cancel() {
        m_waiting = {};
        stop();
    }

private:
    void startWaiting() {
        if (m_waiting && state() == State::Idle)
            start(std::exchange(m_waiting, {}));
    }

    Work m_waiting;
};

} // namespace hebb
