#pragma once

#include "core/explore/projection.h"
#include "ui/results/explore/point_chart.h"

#include <functional>

namespace hebb {

struct MapOptions {
    Viewpoint viewpoint;
    bool neighbours = false; ///< A neighbour embedding, in place of the first two principal components.
    bool thumbnails = false;
};

/// The samples in a plane. While a neighbour embedding settles, `onFrame` gets the map as it stands.
[[nodiscard]] RowChartPointer sampleMap(const std::shared_ptr<const Dataset>& data, const MapOptions& options,
                                        const Control& control = {},
                                        const std::function<void(RowChartPointer)>& onFrame = {});

/// The share of the variance along each principal component, and their running total.
[[nodiscard]] ChartSpec screeChart(const Dataset& data, const Viewpoint& viewpoint = {}, const Control& control = {});

/// So many rows along the first two principal components of the inputs.
[[nodiscard]] ChartSpec componentsChart(const Dataset& data, int rows, const Control& control = {});

/// Zeros, if there is no such component.
[[nodiscard]] Coordinate componentCoordinate(const Projection& projection, int component);
/// "2500 of 60000 rows. ", or nothing if they are all there.
[[nodiscard]] QString sampleNote(const Dataset& data, const Rows& rows);

} // namespace hebb
