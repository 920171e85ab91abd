#pragma once

#include "core/study/assessment.h"

namespace hebb {

/// Gives forecasts their times and series, and adds their anchors back. Other predictions stay as they are.
void placeInTime(Predictions& predictions, const Dataset& data);

/// The forecasts past the last known values of the data, which has a timeline. Their truth is NaN.
[[nodiscard]] Predictions continuationOf(const Model& model, const Dataset& data, double level,
                                         const Control& control = {});

} // namespace hebb
