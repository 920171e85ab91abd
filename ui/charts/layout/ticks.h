#pragma once

#include "ui/charts/layout/axis_scale.h"

#include <functional>

namespace hebb {

struct Tick {
    double value = 0;
    QString text;
};

/// The densest round ticks that lie `spacing` apart and whose labels have room; closer ones if that leaves under two.
/// `extent` is the length that a label needs along the axis.
[[nodiscard]] std::vector<Tick> roundTicks(const Scale& scale, bool integer, double spacing,
                                           const std::function<double(const QString&)>& extent, bool dates = false);

/// A value of an axis of dates, in ISO form.
[[nodiscard]] QString dateLabel(double days);

/// The values 2 to 9 of each decade of a log axis, if they lie at least `spacing` apart.
[[nodiscard]] std::vector<double> minorTicks(const Scale& scale, double spacing);

} // namespace hebb
