#pragma once

#include "core/model/trace.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

struct FilterView {
    std::optional<size_t> frame; ///< The last, unless given.
    int chosen = 0;              ///< The filter that stands out.
    bool compact = false;        ///< For little room: fewer filters and inputs, and one plot beside them.
};

/// The filters at one frame (panel 0), as tiles or as a heat map of a table's inputs. Beside them are their angles to
/// the true components and the variance that they capture, up to that frame.
[[nodiscard]] ChartSpec filterChart(const LayerTrace& layer, const FilterView& view = {});

/// Weights as images. Without a shape, each row is folded into a square.
[[nodiscard]] Tiles weightTiles(const ViewF& weights, const std::optional<ImageShape>& shape);

/// One node's weights on named inputs; of many inputs, the largest.
[[nodiscard]] Plot weightBars(const VectorF& weights, const std::vector<std::string>& names);

} // namespace hebb
