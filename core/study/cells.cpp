#include "core/study/cells.h"

#include "core/base/memory.h"
#include "core/base/stopwatch.h"
#include "core/math/parallel.h"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <vector>

namespace hebb {
namespace {

/// Each task gets an equal share of the memory that is left. Those that need more start again after the others, fewer
/// at a time. A fit says what it needs before it does the work, so little is lost.
void runWithinMemory(std::ptrdiff_t count, int atOnce, const std::function<void(std::ptrdiff_t)>& task) {
    std::vector<std::ptrdiff_t> open(count);
    std::iota(open.begin(), open.end(), 0);
    const double room = memoryLeft();
    while (!open.empty()) {
        atOnce = int(std::min<std::ptrdiff_t>(atOnce, std::ssize(open)));
        std::vector<double> needs(count, 0);
        const auto attempt = [&](std::ptrdiff_t index) {
            try {
                const MemoryShare share(atOnce > 1 ? room / atOnce : INFINITY);
                task(open[index]);
            } catch (const ShareExceeded& need) {
                needs[open[index]] = need.bytes;
            }
        };
        parallelFor(std::ssize(open), attempt, atOnce);
        std::erase_if(open, [&needs](std::ptrdiff_t cell) { return needs[cell] == 0; });
        if (!open.empty())
            atOnce = int(std::clamp(room / std::ranges::max(needs), 1.0, atOnce - 1.0));
    }
}

} // namespace

Seconds runCells(std::ptrdiff_t count, std::string_view stage, const Dataset& data, const Control& control,
                 const std::function<Seconds(std::ptrdiff_t, const Control&)>& run) {
    const Stopwatch watch;
    std::mutex mutex;
    std::vector<double> fractions(count, 0);
    double done = 0;
    Seconds total;
    const auto advance = [&](std::ptrdiff_t cell, double fraction) {
        const std::scoped_lock lock(mutex);
        if (fraction > fractions[cell])
            done += fraction - std::exchange(fractions[cell], fraction);
        if (control.onProgress)
            control.onProgress(stage, done / double(count));
    };
    const auto runOne = [&](std::ptrdiff_t cell) {
        Control own = control.quiet();
        own.onProgress = [&advance, cell](std::string_view, double fraction) { advance(cell, fraction); };
        own.report(stage, 0);
        const Seconds seconds = run(cell, own);
        advance(cell, 1);
        const std::scoped_lock lock(mutex);
        total.fit += seconds.fit;
        total.predict += seconds.predict;
    };
    runWithinMemory(count, data.stored ? 1 : threadCount(), runOne);
    const double busy = total.fit + total.predict;
    const double scale = busy > 0 ? watch.seconds() / busy : 0;
    return {total.fit * scale, total.predict * scale};
}

} // namespace hebb
