#pragma once

#include "core/data/preprocessor.h"
#include "core/model/trace.h"
#include "ui/charts/spec/chart_spec.h"

// What the Learn page shows before there is a run. All of it comes from a few hundred rows.
namespace hebb {

/// The first layer of a model as it is before any learning.
struct UntrainedNetwork {
    Preprocessor preprocessor;
    std::optional<LayerTrace> layer; ///< With its first frame. None if the method has no hidden layer.
};

/// Throws what a fit with these options would.
[[nodiscard]] UntrainedNetwork untrainedNetwork(const Dataset& data, ModelOptions options, const Control& control = {});

/// That layer's filters.
[[nodiscard]] ChartSpec untrainedChart(const LayerTrace& layer);

/// Some of the images or, for a table, rows along its first two principal components.
[[nodiscard]] ChartSpec dataPreviewChart(const Dataset& data, const Control& control = {});

/// The values of one row, as they are in the data.
[[nodiscard]] VectorD rowValues(const Dataset& data, int row);

} // namespace hebb
