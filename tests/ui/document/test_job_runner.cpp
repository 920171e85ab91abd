#include "core/base/error.h"
#include "ui/document/job_runner.h"

#include <QSignalSpy>
#include <QTest>

#include <semaphore>
#include <thread>

using namespace hebb;

class TestJobRunner : public QObject {
    Q_OBJECT
private slots:
    void cleanup() { JobRunner::waitForAll(); }

    void deliversTheResultOnTheWindowsThread() {
        JobRunner runner;
        std::thread::id deliveredOn;
        runner.start([&](const Job&) { return [&] { deliveredOn = std::this_thread::get_id(); }; });
        QVERIFY(QSignalSpy(&runner, &JobRunner::finished).wait());
        QVERIFY(deliveredOn == std::this_thread::get_id());
    }

    void reportsTheCauseOfAFailure() {
        JobRunner runner;
        QSignalSpy failed(&runner, &JobRunner::failed);
        runner.start([](const Job&) -> Delivery { throw InputError("one class"); });
        QVERIFY(failed.wait());
        QCOMPARE(failed[0][0].toString(), "one class");
        QCOMPARE(runner.state(), JobRunner::State::Idle);
    }

    void aStepIsOnePublication() {
        JobRunner runner;
        std::binary_semaphore begin(0);
        int shown = 0;
        runner.start([&](const Job& job) -> Delivery {
            begin.acquire();
            for (int count = 1;; ++count) {
                job.control.poll();
                job.publish([&shown, count] { shown = count; });
            }
        });
        runner.pause();
        begin.release();
        for (int expected = 1; expected <= 3; ++expected) {
            runner.step();
            QTRY_COMPARE(shown, expected);
        }
        runner.stop();
        JobRunner::waitForAll();
    }

    void stopDoesNotWaitForWorkThatCannotBeInterrupted() {
        JobRunner runner;
        std::binary_semaphore factorisation(0);
        bool delivered = false;
        runner.start([&](const Job&) {
            factorisation.acquire();
            return [&] { delivered = true; };
        });
        runner.stop();
        QCOMPARE(runner.state(), JobRunner::State::Idle);
        factorisation.release();
        JobRunner::waitForAll();
        QTest::qWait(80);
        QVERIFY(!delivered);
    }
};

QTEST_GUILESS_MAIN(TestJobRunner)
#include "test_job_runner.moc"
