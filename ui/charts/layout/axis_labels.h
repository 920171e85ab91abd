#pragma once

#include "ui/charts/layout/axis_scale.h"
#include "ui/charts/layout/label.h"

namespace hebb {

/// The ticks of one axis with their labels, set but not yet placed.
struct AxisLabels {
    std::vector<double> positions;
    std::vector<Label> labels;
    int penalty = 0;
    bool named = false; ///< The labels are categories.

    /// The size of a box that holds any one of them.
    [[nodiscard]] QSizeF largest() const;
};

/// Numbers are thinned; categories are wrapped, turned and only then thinned. `depth` is their room across the axis.
[[nodiscard]] AxisLabels labelAxis(const Axis& axis, const Scale& scale, Qt::Orientation orientation,
                                   const Typeface& face, double depth);

} // namespace hebb
