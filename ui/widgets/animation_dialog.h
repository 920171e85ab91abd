#pragma once

#include "ui/charts/export/animation.h"

class QWidget;

namespace hebb {

/// Asks for a size, a length, panels and a file, and exports in the background. `sample` is any of the frames.
void openAnimationExport(QWidget* parent, const Animation& animation, const ChartSpec& sample);

} // namespace hebb
