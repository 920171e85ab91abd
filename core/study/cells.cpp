#include "core/study/cells.h"

#include "core/base/stopwatch.h"
#include "core/math/parallel.h"

#include <mutex>
#include <vector>

namespace hebb {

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
    if (data.stored)
        for (std::ptrdiff_t cell = 0; cell < count; ++cell)
            runOne(cell);
    else
        parallelFor(count, runOne);
    const double busy = total.fit + total.predict;
    const double scale = busy > 0 ? watch.seconds() / busy : 0;
    return {total.fit * scale, total.predict * scale};
}

} // namespace hebb
