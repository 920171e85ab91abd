#pragma once

#include "ui/charts/spec/palette.h"

namespace hebb {

enum class LegendPosition { Automatic, Top, Bottom, Right, Inside, None };

/// What a chart is drawn on, which decides how speed is traded against finish.
enum class Medium { Screen, Bitmap, Vector };

/// How a chart looks, apart from what it says. Lengths are in the painter's units.
struct ChartStyle {
    QString fontFamily = "DejaVu Sans";
    double fontSize = 12;     ///< Every other length is a multiple of it.
    double leastFontSize = 9; ///< A crowded chart's text shrinks as far as this.
    QColor background = Qt::white;
    bool greyscale = false;
    LegendPosition legend = LegendPosition::Automatic;
    Medium medium = Medium::Screen;

    [[nodiscard]] bool dark() const { return background.lightness() < 128; }
    [[nodiscard]] QColor ink() const { return neutral(seriesColour(inkColour, dark())); }
    /// The greys of the screen are slightly blue. Those of print are pure.
    [[nodiscard]] QColor neutral(const QColor& tinted) const {
        const int grey = qGray(tinted.rgb());
        return greyscale || medium != Medium::Screen ? QColor(grey, grey, grey) : tinted;
    }
    /// Of ticks, axis titles and other text that should not draw the eye. Small print needs it darker.
    [[nodiscard]] QColor quietInk() const { return tone(medium == Medium::Screen ? 0.68 : 0.88); }
    /// From the background at 0 to the ink at 1.
    [[nodiscard]] QColor tone(double strength) const { return blend(background, ink(), strength); }
    /// The width of axes, ticks and outlines.
    [[nodiscard]] double hairline() const {
        return medium == Medium::Screen ? std::max(1, int(fontSize / 12)) : fontSize * 0.07;
    }
};

} // namespace hebb
