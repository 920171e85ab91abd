#pragma once

#include "core/base/control.h"
#include "ui/charts/export/export_options.h"

namespace hebb {

/// Writes a looping GIF, or for "name.png" the frames name-0001.png and so on. Unless the options say otherwise, frames
/// are slides of 1280 x 720 pixels. `frame` is called once for each index, in order. Works on any thread.
void exportAnimation(int frames, const std::function<ChartSpec(int)>& frame, const QString& path,
                     const ExportOptions& options = {}, const Control& control = {});

} // namespace hebb
