#pragma once

#include "ui/charts/layout/plot_shapes.h"

class QPainter;

namespace hebb {

/// Draws the shapes with Qt Charts, which needs a QApplication and works on its thread only.
///
/// Called on another thread, it has the application's thread record them, a few milliseconds at a time, and replays the
/// recordings. That thread must then be handling events. Throws Stopped if the application ends first.
void drawShapes(QPainter& painter, const std::vector<Shape>& shapes, Medium medium);

} // namespace hebb
