#pragma once

#include "core/explore/point_cloud.h"
#include "core/explore/survey.h"
#include "ui/charts/spec/chart_spec.h"

namespace hebb {

/// What the user has made of a plot. A chart of many rows is drawn again for it, in as much detail as there is room
/// for.
struct Viewport {
    Bounds bounds;
    bool log = false;
    std::vector<std::uint8_t> hiddenSeries;

    bool operator==(const Viewport&) const = default;
};

struct PickedRows {
    Rows rows;
    QString what; ///< It completes "12 of 150 rows: ".
};

/// A chart whose marks stand for rows: it lights up those that are selected, and tells which lie in a region. Whatever
/// does not depend on the selection is done once, when it is made. It never changes, and works on any thread.
class RowChart {
public:
    explicit RowChart(ChartSpec frame, bool ofRows = true) : m_frame(std::move(frame)), m_hasRows(ofRows) {}
    virtual ~RowChart() = default;

    [[nodiscard]] bool hasRows() const { return m_hasRows; }
    [[nodiscard]] virtual ChartSpec draw(const RowFlags& /*selected*/, const Viewport&) const { return m_frame; }
    /// For a click, the region is a little one round the pointer.
    [[nodiscard]] virtual PickedRows pick(const Bounds& /*region*/, bool /*click*/, const Viewport&) const {
        return {};
    }

protected:
    [[nodiscard]] static Plot& plotOf(ChartSpec& chart) { return std::get<Plot>(chart.panels.front().content); }
    [[nodiscard]] const Plot& plot() const { return std::get<Plot>(m_frame.panels.front().content); }

    ChartSpec m_frame; ///< All of the chart but what depends on the selection.

private:
    bool m_hasRows;
};

using RowChartPointer = std::shared_ptr<const RowChart>;

/// A chart that has no marks for rows.
[[nodiscard]] inline RowChartPointer fixedChart(ChartSpec chart) {
    return std::make_shared<const RowChart>(std::move(chart), false);
}

} // namespace hebb
