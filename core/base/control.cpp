#include "core/base/control.h"

#include "core/base/error.h"

namespace hebb {

void Control::poll() const {
    if (waitWhilePaused)
        waitWhilePaused();
    if (stop.stop_requested())
        throw Stopped();
}

void Control::report(std::string_view stage, double fraction) const {
    if (onProgress)
        onProgress(stage, fraction);
    poll();
}

Control Control::part(double from, double to) const {
    Control piece = quiet();
    if (onProgress)
        piece.onProgress = [whole = onProgress, from, to](std::string_view stage, double fraction) {
            whole(stage, from + fraction * (to - from));
        };
    return piece;
}

} // namespace hebb
