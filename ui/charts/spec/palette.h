#pragma once

#include "ui/charts/spec/chart_spec.h"

#include <QColor>

#include <array>

namespace hebb {

/// The colour at a place in the palette, or of inkColour or mutedColour. The first ten stay distinct for colour-blind
/// readers; later ones are spread round the hue circle.
[[nodiscard]] QColor seriesColour(int place, bool dark = false);

/// A Series::colour that seriesColour gives as this colour, and which still has its place, for dashes and markers.
[[nodiscard]] int withOwnColour(int place, const QColor& colour);
[[nodiscard]] int placeOf(int colour);

/// The colour of Series::shade. It leaves out the end of the scale that would vanish against the background.
[[nodiscard]] QColor shadeColour(double shade, bool dark = false);

/// The colours of a continuous scale from its least value to its greatest.
using ColourTable = std::array<QRgb, 256>;
[[nodiscard]] const ColourTable& colourTable(ColourScale scale);

/// The colour that lies `fraction` of the way from one to the other.
[[nodiscard]] QColor blend(const QColor& from, const QColor& to, double fraction);

} // namespace hebb
