#pragma once

#include "core/math/histogram.h"
#include "core/model/trace.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// The centre and height of each bin.
[[nodiscard]] QList<QPointF> histogramPoints(const Bins& bins, const VectorD& heights);

/// One node's outputs before plasticity and, if `fitted`, after it, under the Weber target.
[[nodiscard]] Plot outputHistogram(const ResponseTrace& responses, Index node, bool fitted, int bins = 24);

/// The chosen node's histogram (panel 0), then a grid of the nodes around it.
[[nodiscard]] ChartSpec plasticityChart(const LayerTrace& layer, int chosen = 0);

/// The same as an animation, in which slopes and biases move from where they began to where the fit put them.
inline constexpr int plasticityFrames = 36;
[[nodiscard]] ChartSpec plasticityFrame(LayerTrace layer, int frame, int chosen = 0);

/// The node that a panel of that chart shows.
[[nodiscard]] int nodeOfPanel(int panel, int chosen);

} // namespace hebb
