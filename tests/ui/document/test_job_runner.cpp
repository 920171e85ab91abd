#include "core/base/error.h"
#include "core/math/parallel.h"
#include "ui/document/job_runner.h"

#include <QSignalSpy>
#include <QTest>

#include <random>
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

    /// Mostly for the thread sanitizer: jobs on the pool, driven in any order, whose runners die under them.
    void onlyTheCurrentJobIsHeardWhateverTheOrder() {
        setThreadCount(4);
        std::mt19937 random(1);
        auto runner = std::make_unique<JobRunner>();
        int current = 0;
        int strays = 0;
        const auto start = [&] {
            runner->setFrameInterval(1);
            runner->start([&, number = ++current](const Job& job) -> Delivery {
                const Delivery check = [&, number] { strays += int(number != current); };
                for (int round = 0; round < 200; ++round)
                    parallelFor(8, [&](std::ptrdiff_t index) {
                        job.control.report("Working", double(index) / 8);
                        job.publish(check);
                    });
                return check;
            });
        };
        const std::array<std::function<void()>, 8> moves{start,
                                                         start,
                                                         [&] { runner->pause(); },
                                                         [&] { runner->resume(); },
                                                         [&] { runner->step(); },
                                                         [&] { runner->stop(); },
                                                         [&] { runner = std::make_unique<JobRunner>(); },
                                                         [] { QTest::qWait(2); }};
        for (int move = 0; move < 1500; ++move)
            moves.at(random() % moves.size())();
        start();
        QVERIFY(QSignalSpy(runner.get(), &JobRunner::finished).wait(60'000));
        QCOMPARE(strays, 0);
    }
};

QTEST_GUILESS_MAIN(TestJobRunner)
#include "test_job_runner.moc"
