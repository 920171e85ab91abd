#pragma once

#include "core/base/control.h"
#include "ui/charts/export/export_options.h"

namespace hebb {

struct Animation {
    int moments = 0; ///< How many there are to choose frames from.
    /// Called with moments in rising order, on any thread, so it must own what it draws from.
    std::function<ChartSpec(int moment, const Control&)> frame;
    bool slowAtFirst = false;
    std::optional<double> seconds; ///< Without it, every moment is a frame.
    std::vector<int> panels;       ///< Those of panelNames to keep; none for all.
    std::vector<QRectF> places;    ///< Where each part lies while all are kept, as fractions. Without them, in a grid.
};

/// At most so many of the moments from 0, with the first and the last. Slow at first, the gaps grow fiftyfold, since
/// learning does most at its start.
[[nodiscard]] std::vector<int> momentsOf(int moments, int frames, bool slowAtFirst);

/// The chart's parts if it has any, and otherwise its panels.
[[nodiscard]] QStringList panelNames(const ChartSpec& chart);

/// Whether ffmpeg is installed.
[[nodiscard]] bool canWriteVideo();

/// Writes a looping GIF, an MP4 video, or for "name.png" the frames name-0001.png and so on. Unless the options say
/// otherwise, frames are slides of 1280 x 720 pixels. Works on any thread.
void exportAnimation(const Animation& animation, const QString& path, const ExportOptions& options = {},
                     const Control& control = {});

} // namespace hebb
