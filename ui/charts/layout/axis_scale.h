#pragma once

#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// Maps an axis's values to positions. The range is finite and not empty, and in decades on a log axis.
struct Scale {
    double low = 0;
    double high = 1;
    bool log = false;
    double from = 0; ///< The position of `low`.
    double to = 1;

    /// The value in the units of `low` and `high`; NaN if the axis cannot show it.
    [[nodiscard]] double transformed(double value) const;
    [[nodiscard]] double untransformed(double coordinate) const;
    [[nodiscard]] double place(double coordinate) const;
    [[nodiscard]] double position(double value) const { return place(transformed(value)); }
    /// As position, but what lies under a log axis goes far beyond its low end: the foot of a bar or band.
    [[nodiscard]] double footPosition(double value) const;
    [[nodiscard]] double value(double at) const {
        return untransformed(low + (at - from) / (to - from) * (high - low));
    }
    [[nodiscard]] double length() const { return std::abs(to - from); }
};

struct PlotScales {
    Scale x;
    Scale y;

    [[nodiscard]] QPointF position(QPointF value) const { return {x.position(value.x()), y.position(value.y())}; }
    [[nodiscard]] QPointF value(QPointF at) const { return {x.value(at.x()), y.value(at.y())}; }
};

/// The ranges that show all of a plot's visible data, or those that its axes ask for. Positions are left to the layout.
[[nodiscard]] PlotScales fitScales(const Plot& plot);

[[nodiscard]] inline bool standsOnAxis(Mark mark) {
    return mark == Mark::Bars || mark == Mark::HorizontalBars || mark == Mark::Histogram;
}

/// The share of the room between two positions that their bars fill.
inline constexpr double barShare = 0.8;

/// How the bars of one series lie along their axis, in that axis's transformed units.
struct BarSlot {
    double offset = 0; ///< From a point to the middle of its bar: series that share positions stand side by side.
    double width = 1;
};
/// One for each series of the plot.
[[nodiscard]] std::vector<BarSlot> barSlots(const Plot& plot, const PlotScales& scales);

/// The plot's heat map if it has cells and a value for each, and otherwise null.
[[nodiscard]] const HeatMap* heatMapOf(const Plot& plot);
[[nodiscard]] inline bool isDensity(const HeatMap& map) {
    return map.owners.size() == map.values.size();
}
[[nodiscard]] QRectF extentOf(const HeatMap& map);
/// The values at the two ends of its colour scale.
[[nodiscard]] Scale colourRange(const HeatMap& map);

/// The half-width of the band or error bar at a point; 0 if it has none.
[[nodiscard]] double spreadAt(const Series& series, qsizetype point);

} // namespace hebb
