#pragma once

#include "core/math/histogram.h"
#include "core/model/trace.h"
#include "ui/charts/spec/chart_spec.h"

// A time runs from 0, before plasticity, to 1, after it. The axes and the target are the same at every time.
namespace hebb {

/// The centre and height of each bin.
[[nodiscard]] QList<QPointF> histogramPoints(const Bins& bins, const VectorD& heights);

/// One node's outputs (series 0) and, if it is plastic, its outputs before (1), the Weber target (2), and the share
/// that lies off the axis (3).
[[nodiscard]] Plot outputHistogram(const ResponseTrace& responses, Index node, double time);

/// One node's output against its response, over the responses that it gave.
[[nodiscard]] Plot activationCurve(const ResponseTrace& responses, Index node, double time);

/// The chosen node's histogram (panel 0) and curve (1), then small histograms of the nodes around it. The step is one
/// of plasticitySteps.
[[nodiscard]] ChartSpec plasticityChart(const LayerTrace& layer, int chosen = 0, int step = plasticitySteps);

/// The node that a panel of that chart shows.
[[nodiscard]] int nodeOfPanel(int panel, int chosen);

} // namespace hebb
