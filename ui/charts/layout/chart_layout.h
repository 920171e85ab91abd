#pragma once

#include "ui/charts/layout/axis_scale.h"
#include "ui/charts/layout/label.h"
#include "ui/charts/spec/chart_style.h"

#include <QMarginsF>

// Where everything in a chart lies. Painting, hit testing and the tests all read the same layout.
namespace hebb {

struct PanelLayout {
    LabelSet text;          ///< Its bounds are the panel's cell.
    QRectF area;            ///< Of the data; empty if the cell is too small to have any.
    double spareHeight = 0; ///< What the cell could lose without the area shrinking.
    QRectF colourBar;

    // Of a plot:
    QMarginsF insets;
    PlotScales scales;
    std::vector<double> xTicks; ///< Positions.
    std::vector<double> yTicks;
    std::vector<QRectF> handles; ///< For each guide; empty unless it can be dragged.

    // Of tiles:
    std::vector<QRectF> tiles; ///< Empty for those that are zoomed out of view.
};

/// A series, by its indices in a ChartSpec.
struct SeriesRef {
    int panel = 0;
    int series = 0;
};

struct LegendEntry {
    std::vector<SeriesRef> members; ///< One for each kind of mark that goes by this name.
    QRectF swatch;                  ///< Empty where the name stands by its series.
    QRectF box;                     ///< With its text.
};

struct Legend {
    std::vector<LegendEntry> entries;
    std::vector<Label> labels;
    QRectF box;
    bool framed = false;
    int penalty = 0;
};

struct ChartLayout {
    ChartStyle style; ///< With the font size that was used.
    LabelSet headings;
    std::vector<PanelLayout> panels;
    std::vector<Legend> legends;
    int penalty = 0; ///< 0 if everything has the room that it needs.

    [[nodiscard]] std::vector<Label> allLabels() const;
};

/// Lays the chart out with the largest text that has the least penalty. No two labels overlap, and all lie within
/// `size`.
[[nodiscard]] ChartLayout layoutChart(const ChartSpec& spec, QSizeF size, const ChartStyle& style);

/// The height that suits the chart at this width, with its text at full size.
[[nodiscard]] double naturalHeight(const ChartSpec& spec, double width, const ChartStyle& style);

[[nodiscard]] const Series& seriesAt(const ChartSpec& spec, SeriesRef ref);
[[nodiscard]] int tileCount(const Tiles& tiles);
/// The first of the tiles in view, and the one after the last.
[[nodiscard]] std::pair<int, int> shownTiles(const Tiles& tiles);

} // namespace hebb
