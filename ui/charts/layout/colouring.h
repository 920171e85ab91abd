#pragma once

#include "ui/charts/layout/axis_scale.h"
#include "ui/charts/spec/chart_style.h"

#include <QImage>

// From a spec's values to colours, in a style.
namespace hebb {

/// Without its opacity.
[[nodiscard]] QColor colourOf(const Series& series, const ChartStyle& style);

/// The same, darkened or lightened as far as it takes to be read as text.
[[nodiscard]] QColor textColourOf(const Series& series, const ChartStyle& style);

/// The colour of each cell of a heat map, which must outlive it. A value that is not finite gets the background's.
class HeatColours {
public:
    /// Of the plot's heat map, which it must have.
    HeatColours(const Plot& plot, const ChartStyle& style);

    [[nodiscard]] QRgb operator()(int row, int column) const;
    [[nodiscard]] const ColourTable& table() const { return m_table; }

private:
    const HeatMap& m_map;
    ChartStyle m_style;
    Scale m_range;
    ColourTable m_table;
    std::vector<QColor> m_owners; ///< Of a density: the grey of no series, and then the colour of each.
};

/// One tile, scaled to its own range.
[[nodiscard]] QImage tileImage(const Tiles& tiles, int tile, bool greyscale = false);

} // namespace hebb
