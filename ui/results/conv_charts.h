#pragma once

#include "core/model/model.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// An image, the first filters of a model that starts with a convolution, and where in the image each is active.
[[nodiscard]] ChartSpec featureMapChart(const Model& model, const Dataset& data, int row);

/// An image, the regions that spoke for what the model predicts for it, and the classes' scores. The model has a
/// readout. It makes about 170 predictions.
[[nodiscard]] ChartSpec evidenceChart(const Model& model, const Dataset& data, int row, const Control& control = {});

} // namespace hebb
