#pragma once

#include "ui/results/explore/row_chart.h"

namespace hebb {

/// One coordinate of some rows' points.
struct Coordinate {
    Axis axis;
    std::vector<double> values;
};

[[nodiscard]] Axis variableAxis(const Survey& survey, int variable);
/// Of all rows. Categories are spread a little, so that their points do not hide each other.
[[nodiscard]] Coordinate variableCoordinate(const Survey& survey, int variable);

/// Rows as points, or as their density where the points would be a blot.
class PointChart : public RowChart {
public:
    struct Look {
        bool coloured = true;                  ///< By class, or by fifths of the first target.
        bool bySeries = false;                 ///< In place of that, by the series of a forecast.
        bool named = true;                     ///< The colours have a legend.
        bool joined = false;                   ///< By a line, in the order of the rows, unless they are very many.
        std::shared_ptr<const Dataset> images; ///< Thumbnails of these stand among the points.
    };

    /// The frame has no panel.
    PointChart(ChartSpec frame, const Dataset& data, Rows rows, Coordinate x, Coordinate y, Look look);

    [[nodiscard]] ChartSpec draw(const RowFlags& selected, const Viewport& viewport) const override;
    [[nodiscard]] PickedRows pick(const Bounds& region, bool click, const Viewport& viewport) const override;

private:
    [[nodiscard]] QPointF placeOf(int point) const { return {m_cloud.x[point], m_cloud.y[point]}; }
    void addPoints(Plot& drawn, const std::vector<int>& points, const RowFlags& selected) const;
    void addLine(Plot& drawn, const std::vector<int>& points, const RowFlags& selected) const;
    void addDensity(Plot& drawn, const std::vector<int>& points, const Bounds& box, const RowFlags& selected) const;
    void addThumbnails(Plot& drawn, const std::vector<int>& points, const RowFlags& selected) const;

    PointCloud m_cloud; ///< A point's group is the index of its series. The first series is for rows left unselected.
    Bounds m_bounds;
    Look m_look;
};

} // namespace hebb
