#pragma once

#include "core/base/option.h"
#include "ui/charts/spec/chart_style.h"

namespace hebb {

enum class FigureFormat { Svg, Pdf, Png, Csv };
enum class FigurePreset { Automatic, OneColumn, TwoColumns, Slide };

inline constexpr double millimetresPerInch = 25.4;
inline constexpr double smallestFigure = 20; ///< In millimetres, either way.
inline constexpr double largestFigure = 1200;

struct ExportOptions {
    FigureFormat format = FigureFormat::Svg;       ///< Where no file name says.
    FigurePreset preset = FigurePreset::Automatic; ///< One column for one panel, and two for more.
    std::optional<double> width;                   ///< In millimetres, in place of the preset's.
    std::optional<double> height;                  ///< Without it or a preset's, the height that suits the chart.
    std::string font;                              ///< Empty for DejaVu Sans.
    std::optional<double> fontSize;                ///< In points: 8, or 16 on a slide.
    std::optional<int> dpi;                        ///< Of bitmaps: 300, or 128 in animations.
    LegendPosition legend = LegendPosition::Automatic;
    bool greyscale = false;
    double frameRate = 12; ///< Of animations, per second.
};

[[nodiscard]] const Options<ExportOptions>& exportOptionTable();

/// Without the dot.
[[nodiscard]] QString suffixOf(FigureFormat format);

} // namespace hebb
