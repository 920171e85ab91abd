#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/math/parallel.h"
#include "core/study/cells.h"

#include <QScopeGuard>
#include <QTest>

#include <atomic>
#include <latch>
#include <thread>

#ifdef Q_OS_LINUX
#include <sched.h>
#endif

using namespace hebb;

// A latch for N passes only if N tasks run at once, so a pool that gave fewer threads would hang these tests.
class TestSideBySide : public QObject {
    Q_OBJECT
private slots:
    void init() { setThreadCount(4); }
    void cleanup() { setMemoryCap(0); }

    void aPausedJobLeavesTheWholePoolToAnother() {
        std::latch allPaused(4);
        std::latch allInside(4);
        std::latch resume(1);
        std::atomic<int> started = 0;
        std::jthread paused([&] {
            parallelFor(20, [&](Index index) {
                ++started;
                if (index >= 4)
                    return;
                allInside.arrive_and_wait();
                waitOutsidePool([&] {
                    allPaused.count_down();
                    resume.wait();
                });
            });
        });
        allPaused.wait();
        std::latch together(4);
        parallelFor(4, [&together](Index) { together.arrive_and_wait(); });
        const int startedWhilePaused = started;
        resume.count_down();
        paused.join();
        QCOMPARE(startedWhilePaused, 4);
        QCOMPARE(started.load(), 20);
    }

    void cellsThatDoNotAllFitRunFewerAtOnce() {
        setMemoryCap(memoryLimit() / 2);
        const double need = 0.4 * memoryLeft();
        std::atomic<int> running = 0;
        std::atomic<int> done = 0;
        std::atomic<bool> crowded = false;
        std::array<std::latch, 3> pairs{std::latch(2), std::latch(2), std::latch(2)};
        runCells(6, "", {}, {}, [&](Index cell, const Control&) {
            requireMemory(need, "A fold");
            if (++running > 2)
                crowded = true;
            pairs.at(cell / 2).arrive_and_wait();
            QTest::qSleep(5);
            --running;
            ++done;
            return Seconds();
        });
        QVERIFY(!crowded);
        QCOMPARE(done.load(), 6);
        const auto tooLarge = [](Index, const Control&) {
            requireMemory(2 * memoryLimit(), "A fold");
            return Seconds();
        };
        QVERIFY_THROWS_EXCEPTION(InputError, runCells(6, "", {}, {}, tooLarge));
    }

#ifdef Q_OS_LINUX
    void threadsFollowTheAffinity() {
        cpu_set_t all;
        QCOMPARE(sched_getaffinity(0, sizeof all, &all), 0);
        const auto restore = qScopeGuard([&all] { sched_setaffinity(0, sizeof all, &all); });
        cpu_set_t one{};
        CPU_SET(sched_getcpu(), &one);
        QCOMPARE(sched_setaffinity(0, sizeof one, &one), 0);
        setThreadCount(0);
        QCOMPARE(threadCount(), 1);
    }
#endif
};

QTEST_GUILESS_MAIN(TestSideBySide)
#include "test_side_by_side.moc"
