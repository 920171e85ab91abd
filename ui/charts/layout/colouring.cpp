#include "ui/charts/layout/colouring.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace hebb {

QColor colourOf(const Series& series, const ChartStyle& style) {
    const double shade = series.shade && std::isfinite(*series.shade) ? std::clamp(*series.shade, 0.0, 1.0) : 0;
    if (series.colour < 0 && !series.shade)
        return style.neutral(seriesColour(series.colour, style.dark()));
    if (!style.greyscale && series.shade && series.mark != Mark::Points) // A family of curves is of one hue.
        return blend(seriesColour(0, style.dark()), style.background, 0.6 * shade);
    if (!style.greyscale)
        return series.shade ? shadeColour(*series.shade, style.dark()) : seriesColour(series.colour, style.dark());
    if (series.shade)
        return style.tone(1 - 0.75 * shade);
    // Filled marks have only their tone to tell them apart; lines and points have dashes and shapes too.
    constexpr std::array fills{0.9, 0.3, 0.6, 0.04, 0.75, 0.45, 0.17};
    constexpr std::array strokes{1.0, 0.55, 0.78};
    const bool filled = series.mark == Mark::Bars || series.mark == Mark::HorizontalBars;
    const int place = std::max(0, placeOf(series.colour));
    return style.tone(filled ? fills[place % fills.size()] : strokes[place % strokes.size()]);
}

QColor textColourOf(const Series& series, const ChartStyle& style) {
    // Steps of a tenth towards the ink, until the grey levels differ enough for small text.
    constexpr int leastContrast = 125;
    QColor colour = colourOf(series, style);
    for (int step = 0; step < 10 && std::abs(qGray(colour.rgb()) - qGray(style.background.rgb())) < leastContrast;
         ++step)
        colour = blend(colour, style.ink(), 0.1);
    return colour;
}

HeatColours::HeatColours(const Plot& plot, const ChartStyle& style)
    : m_map(*plot.heatMap), m_style(style), m_range(colourRange(m_map)),
      m_table(colourTable(style.greyscale ? ColourScale::Grey : m_map.scale)) {
    const HeatMap& map = m_map;
    if (isDensity(map)) {
        m_owners.push_back(style.tone(plot.series.empty() ? 0.1 : 0.22));
        for (const Series& series : plot.series)
            m_owners.push_back(series.hidden ? style.background : colourOf(series, style));
    }
    if (style.greyscale && map.scale == ColourScale::Sequential)
        std::ranges::reverse(m_table); // On paper, more is darker.
    if (map.scale == ColourScale::Errors && (style.greyscale || style.dark())) {
        const QColor full = style.greyscale ? style.ink() : QColor(0xFF6B57);
        for (int i = 0; i < int(m_table.size()); ++i)
            m_table[i] = blend(style.background, full, 0.2 + 0.8 * i / 255).rgb();
    }
    if (map.scale == ColourScale::Classes)
        for (int i = 0; i < int(m_table.size()); ++i)
            m_table[i] = blend(style.background, colourOf({.mark = Mark::Bars, .colour = i}, style), 0.3).rgb();
}

QRgb HeatColours::operator()(int row, int column) const {
    const double value = m_map.values[size_t(row) * m_map.columns + column];
    const bool classes = m_map.scale == ColourScale::Classes;
    if (!std::isfinite(value) || (classes && value < 0))
        return m_style.background.rgb();
    // Cells that belong to no series of the plot keep the colours of the scale.
    if (const size_t owner = m_owners.empty() ? 0 : m_map.owners[size_t(row) * m_map.columns + column] + 1;
        owner < m_owners.size()) {
        constexpr double faintest = 0.42; // One point still shows beside thousands.
        const double strength = std::sqrt(std::clamp(m_range.position(value), 0.0, 1.0));
        return blend(m_style.background, m_owners[owner], std::lerp(faintest, 1.0, strength)).rgb();
    }
    if (m_map.plainDiagonal && row == column)
        return blend(m_style.background, colourOf({}, m_style), m_style.greyscale ? 0.1 : 0.2).rgb();
    if (m_map.scale == ColourScale::Errors && value <= 0)
        return m_style.tone(0.035).rgb();
    if (classes)
        return m_table[size_t(std::fmod(value, double(m_table.size())))];
    return m_table[size_t(std::clamp(256 * m_range.position(value), 0.0, 255.0))];
}

QImage tileImage(const Tiles& tiles, int tile, bool greyscale) {
    const auto [width, height, channels] = tiles.shape;
    const std::span<const float> values(tiles.pixels.data() + size_t(tile) * tiles.shape.values(),
                                        tiles.shape.values());
    float least = std::numeric_limits<float>::max();
    float most = -least;
    for (const float value : values) {
        if (std::isfinite(value)) {
            least = std::min(least, value);
            most = std::max(most, value);
        }
    }
    const bool diverging = tiles.scale == ColourScale::Diverging && channels < 3;
    if (diverging) {
        most = std::max(-least, most);
        least = -most;
    }
    const bool flat = !(most > least);
    const float gain = flat ? 0 : 255 / (most - least);
    const float base = flat && diverging ? 128.0F : 0.5F;
    const auto level = [=](float value) {
        const float scaled = (value - least) * gain + base;
        return scaled >= 0 && scaled < 256 ? int(scaled) : 128;
    };

    const ColourTable& table = colourTable(greyscale ? ColourScale::Grey : tiles.scale);
    QImage image(width, height, QImage::Format_RGB32);
    const std::span pixels(reinterpret_cast<QRgb*>(image.bits()),
                           size_t(width) * height); // These rows have no padding.
    const float* value = values.data();
    for (QRgb& pixel : pixels) {
        pixel = channels < 3 ? table[level(*value)] : qRgb(level(value[0]), level(value[1]), level(value[2]));
        if (greyscale)
            pixel = table[qGray(pixel)];
        value += channels;
    }
    return image;
}

} // namespace hebb
