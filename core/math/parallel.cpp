#include "core/math/parallel.h"

#include "core/base/memory.h"
#include "core/math/blas_setup.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace hebb {
namespace {

/// About what a thread's blocks of rows and its part of BLAS's buffer come to.
constexpr double bytesPerThread = 64e6;

int usableCores() {
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return std::max(1, int(std::thread::hardware_concurrency()));
}

struct Loop {
    const std::function<void(std::ptrdiff_t)>& task;
    std::ptrdiff_t count = 0;
    int mostAtOnce = 0;
    std::ptrdiff_t next = 0;
    int running = 0;
    int helpers = 0;           ///< The pool's threads among those running.
    Loop* outermost = nullptr; ///< It stands for the job.
    int paused = 0;            ///< In the outermost: the job's threads that are in waitOutsidePool.
    std::ptrdiff_t failedAt = 0;
    std::exception_ptr failure;
};

/// The outermost loop around the task that this thread is running.
thread_local Loop* currentJob = nullptr;

class Pool {
public:
    static Pool& instance() {
        // Never destroyed: a stopped job may still be inside a factorisation when the program exits.
        static auto* const pool = new Pool;
#ifdef __linux__
        // A forked child, such as Python's multiprocessing makes, has none of the threads and starts afresh.
        [[maybe_unused]] static const int forks = pthread_atfork(nullptr, nullptr, [] {
            const int threads = pool->m_threads;
            (new (pool) Pool)->m_threads = threads;
        });
#endif
        return *pool;
    }

    void resize(int count) {
        const std::scoped_lock lock(m_mutex);
        m_threads = affordable(count > 0 ? count : usableCores());
        m_work.notify_all();
    }

    int size() {
        const std::scoped_lock lock(m_mutex);
        return threads();
    }

    void run(Loop& loop) {
        std::unique_lock lock(m_mutex);
        startThreads();
        loop.outermost = currentJob != nullptr ? currentJob : &loop;
        m_loops.push_back(&loop);
        m_work.notify_all();
        while (loop.next < loop.count)
            runNext(loop, lock);
        m_finished.wait(lock, [&loop] { return loop.running == 0; });
        std::erase(m_loops, &loop);
    }

    void addPaused(Loop& job, int change) {
        const std::scoped_lock lock(m_mutex);
        job.paused += change;
        startThreads();
        m_work.notify_all();
    }

private:
    static int affordable(int wanted) {
        return reserveBlasBuffers(int(std::clamp(memoryLimit() / bytesPerThread, 1.0, double(wanted))));
    }

    int threads() {
        if (m_threads == 0)
            m_threads = affordable(usableCores());
        return m_threads;
    }

    /// The pool's threads that are inside the tasks of paused jobs, or of the others.
    [[nodiscard]] int helpers(bool paused) const {
        int count = 0;
        for (const Loop* loop : m_loops)
            count += (loop->outermost->paused > 0) == paused ? loop->helpers : 0;
        return count;
    }

    void startThreads() {
        for (const int wanted = threads() - 1 + helpers(true); m_started < wanted; ++m_started) {
            try {
                std::thread([this] { serve(); }).detach();
            } catch (const std::system_error&) {
                return; // The system allows no more, and those that there are do the work.
            }
        }
    }

    static bool wantsHelp(const Loop* loop) {
        return loop->next < loop->count && loop->outermost->paused == 0 && loop->helpers + 1 != loop->mostAtOnce;
    }

    void serve() {
        std::unique_lock lock(m_mutex);
        while (true) {
            const auto open = std::ranges::find_if(m_loops, wantsHelp);
            if (open == m_loops.end() || helpers(false) >= m_threads - 1) {
                m_work.wait(lock);
                continue;
            }
            Loop& loop = **open;
            ++loop.helpers;
            runNext(loop, lock);
            --loop.helpers;
        }
    }

    void runNext(Loop& loop, std::unique_lock<std::mutex>& lock) {
        const std::ptrdiff_t index = loop.next++;
        ++loop.running;
        lock.unlock();
        std::exception_ptr failure;
        Loop* const before = std::exchange(currentJob, loop.outermost);
        try {
            loop.task(index);
        } catch (...) {
            failure = std::current_exception();
        }
        currentJob = before;
        lock.lock();
        if (failure && (!loop.failure || index < loop.failedAt)) {
            loop.failure = failure;
            loop.failedAt = index;
            loop.next = loop.count;
        }
        if (--loop.running == 0)
            m_finished.notify_all();
    }

    std::mutex m_mutex;
    std::condition_variable m_work;
    std::condition_variable m_finished;
    std::vector<Loop*> m_loops;
    int m_threads = 0; ///< 0 until it is set or first needed.
    int m_started = 0;
};

} // namespace

void setThreadCount(int count) {
    Pool::instance().resize(count);
}

int threadCount() {
    return Pool::instance().size();
}

void parallelFor(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& task, int mostAtOnce) {
    if (count == 1)
        return task(0);
    Loop loop{.task = task, .count = count, .mostAtOnce = mostAtOnce};
    Pool::instance().run(loop);
    if (loop.failure)
        std::rethrow_exception(loop.failure);
}

void waitOutsidePool(const std::function<void()>& wait) {
    if (currentJob == nullptr)
        return wait();
    Pool::instance().addPaused(*currentJob, 1);
    wait();
    Pool::instance().addPaused(*currentJob, -1);
}

void parallelBlocks(std::ptrdiff_t total, std::ptrdiff_t blockSize,
                    const std::function<void(std::ptrdiff_t, std::ptrdiff_t)>& task) {
    parallelFor((total + blockSize - 1) / blockSize,
                [&](std::ptrdiff_t block) { task(block * blockSize, std::min(blockSize, total - block * blockSize)); });
}

void parallelReduce(std::ptrdiff_t total, std::ptrdiff_t blockSize,
                    const std::function<MergeStep(std::ptrdiff_t, std::ptrdiff_t)>& task) {
    std::mutex mutex;
    std::condition_variable merged;
    std::map<std::ptrdiff_t, MergeStep> waiting;
    std::ptrdiff_t turn = 0;
    bool failed = false;
    const auto backlog = size_t(threadCount()); // Bounds the memory held by results that finished early.
    parallelBlocks(total, blockSize, [&](std::ptrdiff_t first, std::ptrdiff_t size) {
        try {
            MergeStep step = task(first, size);
            std::unique_lock lock(mutex);
            waiting.emplace(first, std::move(step));
            for (; !failed && waiting.contains(turn); turn += blockSize)
                waiting.extract(turn).mapped()();
            merged.notify_all();
            merged.wait(lock, [&] { return failed || waiting.size() < backlog || turn > first; });
        } catch (...) {
            const std::scoped_lock lock(mutex);
            failed = true;
            merged.notify_all();
            throw;
        }
    });
}

} // namespace hebb
