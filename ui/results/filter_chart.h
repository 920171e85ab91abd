#pragma once

#include "core/model/trace.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// The filters at one frame, as tiles or as the weight bars of the chosen one, beside their angles to the true
/// components and the variance that they capture up to that frame. Panel 0 holds the filters.
[[nodiscard]] ChartSpec filterChart(const LayerTrace& layer, size_t frame, int chosen = 0);

/// Weights as images. Without a shape, each row is folded into a square.
[[nodiscard]] Tiles weightTiles(const ViewF& weights, const std::optional<ImageShape>& shape);

/// One node's weights on named inputs; of many inputs, the largest.
[[nodiscard]] Plot weightBars(const VectorF& weights, const std::vector<std::string>& names);

} // namespace hebb
