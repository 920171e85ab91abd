#pragma once

#include "core/data/schema.h"

#include <QList>
#include <QPointF>
#include <QRectF>
#include <QStringList>

#include <optional>
#include <variant>
#include <vector>

// A chart is a value: the screen, exports, reports and the command line all draw the same one. All text is plain text.
namespace hebb {

struct Axis {
    QString title;
    bool log = false;
    bool reversed = false;
    bool integer = false;        ///< Ticks on whole numbers only.
    bool hidden = false;         ///< No ticks, labels or grid.
    std::optional<double> least; ///< An end that is not given follows the data.
    std::optional<double> most;
    QStringList categories; ///< If any, value i is labelled categories[i].
    QString unit;           ///< Follows the number of each tick, such as "%" or "°".
    bool dates = false;     ///< Values are days since 30 December 1899, as in the data, and are labelled as dates.
};

enum class Mark {
    Line,
    Points,
    LinePoints,
    Bars,           ///< From y = 0 to each point.
    HorizontalBars, ///< From x = 0 to each point.
    Histogram, ///< Filled steps: each point is the centre and height of one of equally wide bins. Dashed: the outline.
    Arrows,    ///< Points are pairs of tail and head.
    Segments,  ///< Points are pairs of ends.
    Boxes,     ///< Points come in fives at one x: a whisker's end, the three quartiles, and the other whisker's end.
};

/// Series::colour is a place in a palette that is safe for colour-blind readers, or one of these.
inline constexpr int inkColour = -1;
inline constexpr int mutedColour = -2;

struct Series {
    QString name; ///< Beside the series or in the legend, unless empty. Series of one name are one entry.
    Mark mark = Mark::Line;
    QList<QPointF> points;
    std::vector<double> spread; ///< Empty, or per point: a band of y +- spread, or error bars on bars.
    int colour = 0;
    std::optional<double> shade; ///< From 0 to 1 along a sequential scale, in place of `colour`.
    bool dashed = false;
    double weight = 1; ///< Scales the line's width and the markers.
    double opacity = 1;
    bool hidden = false;          ///< Switched off by the user: not drawn, and dimmed in a legend on screen.
    std::optional<double> labelX; ///< Puts the name by the series at this x, and not at its end or its peak.
    bool behind = false;          ///< Bars that stand behind the others at their places, and not beside them.
};

/// A labelled line across a plot, such as a threshold.
struct Guide {
    Qt::Orientation orientation = Qt::Horizontal;
    double value = 0;
    QString label;
    int colour = inkColour;
    bool draggable = false; ///< A vertical guide with its label as a handle on top: see ChartView::guideDragged.
};

enum class ColourScale {
    Sequential,
    Diverging, ///< Centred on zero.
    Grey,
    Classes, ///< A value is a place in the palette, drawn pale.
    Errors,  ///< From the background at zero to red.
};

/// A grid of values behind a plot's series.
struct HeatMap {
    int rows = 0;
    int columns = 0;
    std::vector<double> values;   ///< Row by row; row 0 lies at the least y.
    std::optional<QRectF> extent; ///< In data units. Without it, cell (r, c) is centred on x = c, y = r.
    ColourScale scale = ColourScale::Sequential;
    QString barTitle;            ///< A colour bar is drawn unless this is empty.
    QStringList cellTexts;       ///< Empty, or per cell; drawn where they fit, a second line only if it does.
    std::optional<double> least; ///< The ends of the colour scale. One that is not given follows the values.
    std::optional<double> most;
    bool plainDiagonal = false; ///< The diagonal has one pale colour, and lies outside the colour scale.
    /// If given, the map is a density of points: a cell takes the colour of the series with this index, or grey for -1,
    /// and is the stronger the greater its value.
    std::vector<int> owners;
};

/// Small images at places in a plot. One that would cover an earlier one is not drawn.
struct Thumbnails {
    ImageShape shape;
    std::vector<float> pixels; ///< Image after image, from 0 to 1.
    QList<QPointF> places;
    std::vector<int> owners; ///< Per image, the series whose colour its frame takes.
};

struct Plot {
    QString title;
    Axis x;
    Axis y;
    std::vector<Series> series;
    std::vector<Guide> guides;
    std::optional<HeatMap> heatMap;
    bool equalAspect = false;
    Thumbnails thumbnails;
};

/// Small images in the grid that fills the panel best.
struct Tiles {
    QString title;
    ImageShape shape;
    std::vector<float> pixels;                  ///< Tile after tile.
    ColourScale scale = ColourScale::Diverging; ///< Of one-channel tiles. Each tile is scaled to its own range.
    QStringList captions;                       ///< Empty, or per tile; drawn where they fit.
    std::optional<int> selected;
    QString keyTitle; ///< What the colours stand for, such as "weight". Diverging tiles always get a key.
    int first = 0;    ///< With `shown`, the tiles that a zoomed view keeps.
    std::optional<int> shown;
};

/// Where a panel lies, as fractions of the chart. Panels without one share the chart as a grid.
struct Panel {
    std::variant<Plot, Tiles> content;
    std::optional<QRectF> place;
    int part = 0; ///< Its index in ChartSpec::parts, if there are any. Its place is then within that part.
};

[[nodiscard]] inline const QString& titleOf(const Panel& panel) {
    return std::visit([](const auto& content) -> const QString& { return content.title; }, panel.content);
}

/// One of several charts that were set as one figure, with a heading and a legend of its own.
struct ChartPart {
    QString title;
    int columns = 0;
};

struct ChartSpec {
    QString id; ///< A stable name, fit for a file: "pruning-trajectory".
    QString title;
    QString caption; ///< For reports.
    std::vector<Panel> panels;
    int columns = 0;     ///< Of the grid; 0 fits it to the chart's shape.
    QString placeholder; ///< Shown while there are no panels.
    std::vector<ChartPart> parts;
    QString summary; ///< A sentence under the title, on screen and in animations.
};

} // namespace hebb
