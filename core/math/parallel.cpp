#include "core/math/parallel.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace hebb {
namespace {

struct Loop {
    const std::function<void(std::ptrdiff_t)>& task;
    std::ptrdiff_t count = 0;
    std::ptrdiff_t next = 0;
    int running = 0;
    std::ptrdiff_t failedAt = 0;
    std::exception_ptr failure;
};

class Pool {
public:
    static Pool& instance() {
        // Never destroyed: a stopped job may still be inside a factorisation when the program exits.
        static auto* const pool = new Pool;
        return *pool;
    }

    void resize(int count) {
        const std::scoped_lock lock(m_mutex);
        m_threads = count > 0 ? count : cores();
        m_work.notify_all();
    }

    int size() {
        const std::scoped_lock lock(m_mutex);
        return m_threads;
    }

    void run(Loop& loop) {
        std::unique_lock lock(m_mutex);
        for (; m_started < m_threads - 1; ++m_started)
            std::thread([this, number = m_started] { serve(number); }).detach();
        m_loops.push_back(&loop);
        m_work.notify_all();
        while (loop.next < loop.count)
            runNext(loop, lock);
        std::erase(m_loops, &loop);
        m_finished.wait(lock, [&loop] { return loop.running == 0; });
    }

private:
    static int cores() { return std::max(1, int(std::thread::hardware_concurrency())); }

    void serve(int number) {
        std::unique_lock lock(m_mutex);
        while (true) {
            const auto open = std::ranges::find_if(m_loops, [](const Loop* loop) { return loop->next < loop->count; });
            if (open == m_loops.end() || number >= m_threads - 1)
                m_work.wait(lock);
            else
                runNext(**open, lock);
        }
    }

    void runNext(Loop& loop, std::unique_lock<std::mutex>& lock) {
        const std::ptrdiff_t index = loop.next++;
        ++loop.running;
        lock.unlock();
        std::exception_ptr failure;
        try {
            loop.task(index);
        } catch (...) {
            failure = std::current_exception();
        }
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
    int m_threads = cores();
    int m_started = 0;
};

} // namespace

void setThreadCount(int count) {
    Pool::instance().resize(count);
}

int threadCount() {
    return Pool::instance().size();
}

void parallelFor(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& task) {
    if (count == 1)
        return task(0);
    Loop loop{.task = task, .count = count};
    Pool::instance().run(loop);
    if (loop.failure)
        std::rethrow_exception(loop.failure);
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
