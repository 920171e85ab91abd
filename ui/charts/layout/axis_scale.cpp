#include "ui/charts/layout/axis_scale.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace hebb {
namespace {

constexpr double largestValue = 1e300; // Differences of these are still finite.
constexpr double farAway = 1e6;        // In lengths of the axis.
constexpr double infinity = std::numeric_limits<double>::infinity();

/// What an axis has to show, in transformed units.
struct Span {
    double low = infinity;
    double high = -infinity;

    void add(double coordinate) { // Comparisons leave out NaN.
        low = coordinate < low ? coordinate : low;
        high = coordinate > high ? coordinate : high;
    }
    [[nodiscard]] bool empty() const { return low > high; }
};

/// Marks get a margin round them; the feet of bars and the edges of heat maps do not.
struct DataExtent {
    Span marks;
    Span flush;
};

bool tooNarrow(double low, double high) {
    return !(high - low > std::max(1e-290, 1e-12 * std::max(std::abs(low), std::abs(high))));
}

void fitRange(Scale& scale, const Axis& axis, DataExtent extent) {
    if (!axis.categories.isEmpty()) {
        extent.marks = {};
        extent.flush = {-0.5, double(axis.categories.size()) - 0.5};
    }
    Span all = extent.flush;
    if (!extent.marks.empty()) {
        all.add(extent.marks.low);
        all.add(extent.marks.high);
    }
    if (all.empty()) {
        all = {0, 1};
    } else if (!extent.marks.empty()) {
        const double margin = 0.04 * (all.high - all.low);
        all.low -= extent.marks.low < extent.flush.low ? margin : 0;
        all.high += extent.marks.high > extent.flush.high ? margin : 0;
    }

    const double least = scale.transformed(axis.least.value_or(infinity));
    const double most = scale.transformed(axis.most.value_or(infinity));
    scale.low = std::isnan(least) ? all.low : least;
    scale.high = std::isnan(most) ? all.high : most;
    if (!std::isnan(least) && !std::isnan(most) && least > most)
        std::swap(scale.low, scale.high);
    if (!tooNarrow(scale.low, scale.high))
        return;

    // One value, or data wholly beyond the one end that was given.
    const double anchor = std::isnan(most) ? scale.low : scale.high;
    const double share = std::abs(anchor) > 1e-280 ? 0.1 * std::abs(anchor) : 1;
    const double room = scale.log ? 0.5 : std::max(share, axis.integer ? 1.0 : 0.0);
    scale.low = anchor - (!std::isnan(least) && std::isnan(most) ? 0 : room);
    scale.high = anchor + (std::isnan(least) && !std::isnan(most) ? 0 : room);
}

/// The distinct places of a series' bars, in order.
std::vector<double> barPlaces(const Series& series, const PlotScales& scales) {
    std::vector<double> places;
    for (const QPointF& point : series.points) {
        const double place =
            series.mark == Mark::HorizontalBars ? scales.y.transformed(point.y()) : scales.x.transformed(point.x());
        if (!std::isnan(place))
            places.push_back(place);
    }
    std::ranges::sort(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());
    return places;
}

double leastGap(const std::vector<double>& sorted) {
    double gap = infinity;
    for (size_t i = 1; i < sorted.size(); ++i)
        if (sorted[i] > sorted[i - 1])
            gap = std::min(gap, sorted[i] - sorted[i - 1]);
    return std::isfinite(gap) ? gap : 1;
}

void addSeries(const Series& series, BarSlot slot, const PlotScales& scales, DataExtent& x, DataExtent& y) {
    const bool sideways = series.mark == Mark::HorizontalBars;
    const bool standing = standsOnAxis(series.mark);
    const Scale& baseScale = sideways ? scales.y : scales.x;
    const Scale& valueScale = sideways ? scales.x : scales.y;
    DataExtent& bases = sideways ? y : x;
    DataExtent& values = sideways ? x : y;
    for (qsizetype i = 0; i < series.points.size(); ++i) {
        const QPointF point = sideways ? series.points[i].transposed() : series.points[i];
        const double base = baseScale.transformed(point.x());
        const double value = valueScale.transformed(point.y());
        if (std::isnan(base) || std::isnan(value))
            continue;
        values.marks.add(value);
        if (const double spread = spreadAt(series, i); spread > 0) {
            values.marks.add(valueScale.transformed(point.y() - spread));
            values.marks.add(valueScale.transformed(point.y() + spread));
        }
        if (standing) {
            Span& span = series.mark == Mark::Histogram ? bases.flush : bases.marks;
            span.add(base + slot.offset - slot.width / 2);
            span.add(base + slot.offset + slot.width / 2);
            values.flush.add(valueScale.log ? value - 0.3 : 0);
        } else {
            bases.marks.add(base);
        }
    }
}

} // namespace

double Scale::transformed(double value) const {
    if (!std::isfinite(value) || (log && value <= 0))
        return std::numeric_limits<double>::quiet_NaN();
    return log ? std::log10(value) : std::clamp(value, -largestValue, largestValue);
}

double Scale::untransformed(double coordinate) const {
    return log ? std::pow(10.0, std::clamp(coordinate, -307.0, 307.0)) : coordinate;
}

double Scale::place(double coordinate) const {
    return from + std::clamp((coordinate - low) / (high - low), -farAway, farAway) * (to - from);
}

double Scale::footPosition(double value) const {
    return log && value <= 0 ? from - (to - from) * 10 : position(value);
}

PlotScales fitScales(const Plot& plot) {
    PlotScales scales;
    scales.x.log = plot.x.log && plot.x.categories.isEmpty();
    scales.y.log = plot.y.log && plot.y.categories.isEmpty();
    DataExtent x;
    DataExtent y;
    const std::vector<BarSlot> bars = barSlots(plot, scales);
    for (size_t i = 0; i < plot.series.size(); ++i)
        if (!plot.series[i].hidden)
            addSeries(plot.series[i], bars[i], scales, x, y);
    for (const Guide& guide : plot.guides) {
        const bool level = guide.orientation == Qt::Horizontal;
        (level ? y : x).marks.add((level ? scales.y : scales.x).transformed(guide.value));
    }
    if (const HeatMap* map = heatMapOf(plot)) {
        for (const QPointF corner : {extentOf(*map).topLeft(), extentOf(*map).bottomRight()}) {
            x.flush.add(scales.x.transformed(corner.x()));
            y.flush.add(scales.y.transformed(corner.y()));
        }
    }
    fitRange(scales.x, plot.x, x);
    fitRange(scales.y, plot.y, y);
    return scales;
}

std::vector<BarSlot> barSlots(const Plot& plot, const PlotScales& scales) {
    std::vector<BarSlot> result(plot.series.size());
    std::vector<size_t> members;
    std::vector<double> places;
    for (size_t i = 0; i < plot.series.size(); ++i) {
        const Series& series = plot.series[i];
        if (series.mark == Mark::Histogram || series.behind) {
            result[i].width = (series.mark == Mark::Histogram ? 1 : barShare) * leastGap(barPlaces(series, scales));
        } else if (standsOnAxis(series.mark) && !series.hidden) {
            members.push_back(i);
            std::ranges::copy(barPlaces(series, scales), std::back_inserter(places));
        }
    }
    std::ranges::sort(places);
    const bool grouped = std::ranges::adjacent_find(places) != places.end();
    const double room = barShare * leastGap(places);
    const double width = grouped ? room / double(members.size()) : room;
    for (size_t k = 0; k < members.size(); ++k)
        result[members[k]] = {grouped ? (double(k) + 0.5) * width - room / 2 : 0, width};
    return result;
}

const HeatMap* heatMapOf(const Plot& plot) {
    const std::optional<HeatMap>& map = plot.heatMap;
    return map && map->rows > 0 && map->columns > 0 && map->values.size() >= size_t(map->rows) * size_t(map->columns)
               ? &*map
               : nullptr;
}

QRectF extentOf(const HeatMap& map) {
    return map.extent.value_or(QRectF(-0.5, -0.5, map.columns, map.rows)).normalized();
}

Scale colourRange(const HeatMap& map) {
    Scale scale;
    DataExtent extent;
    for (size_t i = 0; i < map.values.size(); ++i) {
        if (map.plainDiagonal && i / map.columns == i % map.columns)
            continue;
        const double value = map.values[i];
        extent.flush.add(scale.transformed(value));
        if (map.scale == ColourScale::Diverging)
            extent.flush.add(scale.transformed(-value));
    }
    fitRange(scale, {.least = map.least, .most = map.most}, extent);
    return scale;
}

double spreadAt(const Series& series, qsizetype point) {
    return point < qsizetype(series.spread.size()) && std::isfinite(series.spread[point])
               ? std::abs(series.spread[point])
               : 0;
}

} // namespace hebb
