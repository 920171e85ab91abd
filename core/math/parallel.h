#pragma once

#include <cstddef>
#include <functional>

namespace hebb {

/// How many threads share each loop; 0 means one for each core that the process may run on. Under a memory limit there
/// may be fewer, and if there is no room for one it throws InputError. BLAS itself always runs on the calling thread.
void setThreadCount(int count);
[[nodiscard]] int threadCount();

/// Runs task(0) .. task(count - 1) on the one pool and the calling thread, starting them in order. Loops may nest.
/// After a task throws no more are started, and the exception of the earliest is rethrown. `mostAtOnce`, unless 0,
/// bounds the tasks that run side by side; the other threads then help with the loops inside them.
void parallelFor(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& task, int mostAtOnce = 0);

/// Calls `wait`, which must not throw, and blocks while the calling thread's job is paused. Meanwhile none of that
/// job's tasks is started, and the threads that it holds are replaced, so that other jobs have the whole pool.
void waitOutsidePool(const std::function<void()>& wait);

/// Runs task(first, size) over consecutive blocks of `total` items.
void parallelBlocks(std::ptrdiff_t total, std::ptrdiff_t blockSize,
                    const std::function<void(std::ptrdiff_t first, std::ptrdiff_t size)>& task);

/// As parallelBlocks, but each task returns a step that merges its result. Those run one at a time and in block order,
/// so that a sum has the same bits on any number of threads.
using MergeStep = std::function<void()>;
void parallelReduce(std::ptrdiff_t total, std::ptrdiff_t blockSize,
                    const std::function<MergeStep(std::ptrdiff_t first, std::ptrdiff_t size)>& task);

} // namespace hebb
