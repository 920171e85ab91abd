#include "ui/charts/spec/palette.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

// Six of Okabe and Ito's colours, with the blue and the purple deepened for use as text, three of Paul Tol's, and a
// brown.
constexpr std::array<QRgb, 10> onLight{0x0B6BCB, 0xD55E00, 0x009E73, 0xB5509C, 0xE69F00,
                                       0x56B4E9, 0x332288, 0x882255, 0x999933, 0x5C3A0E};
constexpr std::array<QRgb, 10> onDark{0x3D9BE0, 0xF0762B, 0x1DBF92, 0xE394C0, 0xF5BE3C,
                                      0xA5DCFA, 0x8672EE, 0xC4456F, 0xA3A33A, 0xE8D5B5};

// An own colour has its red, green and blue in the low 24 bits, and above them its place, shifted to be positive.
constexpr int ownColourUnit = 1 << 24;
constexpr int placeShift = 3;

ColourTable interpolated(const std::vector<QRgb>& stops) {
    ColourTable table{};
    for (size_t i = 0; i < table.size(); ++i) {
        const double position = double(i) / double(table.size() - 1) * double(stops.size() - 1);
        const size_t below = std::min(size_t(position), stops.size() - 2);
        table[i] = blend(stops[below], stops[below + 1], position - double(below)).rgb();
    }
    return table;
}

} // namespace

int withOwnColour(int place, const QColor& colour) {
    return (placeOf(place) % 120 + placeShift) * ownColourUnit + int(colour.rgb() & RGB_MASK);
}

int placeOf(int colour) {
    return colour < ownColourUnit ? colour : colour / ownColourUnit - placeShift;
}

QColor seriesColour(int place, bool dark) {
    if (place >= ownColourUnit)
        return QRgb(place % ownColourUnit);
    if (place == inkColour)
        return dark ? QRgb(0xE4E9F2) : QRgb(0x172136);
    if (place < 0)
        return dark ? QRgb(0x828B9C) : QRgb(0x949DAD);
    if (place < int(onLight.size()))
        return (dark ? onDark : onLight)[place];
    constexpr double goldenTurn = 0.381966; // Keeps any run of hues far apart.
    return QColor::fromHslF(float(std::fmod(place * goldenTurn, 1.0)), 0.6F,
                            (dark ? 0.5F : 0.33F) + 0.12F * float(place % 3));
}

QColor shadeColour(double shade, bool dark) {
    const double fraction = std::isfinite(shade) ? std::clamp(shade, 0.0, 1.0) : 0;
    return colourTable(ColourScale::Sequential)[size_t(dark ? 70 + 185 * fraction : 228 * fraction)];
}

const ColourTable& colourTable(ColourScale scale) {
    // Viridis, by van der Walt and Smith, and Brewer's red-blue and reds.
    static const ColourTable sequential = interpolated(
        {0x440154, 0x482878, 0x3E4989, 0x31688E, 0x26828E, 0x1F9E89, 0x35B779, 0x6ECE58, 0xB5DE2B, 0xFDE725});
    static const ColourTable diverging = interpolated(
        {0x053061, 0x2166AC, 0x4393C3, 0x92C5DE, 0xD1E5F0, 0xF7F7F7, 0xFDDBC7, 0xF4A582, 0xD6604D, 0xB2182B, 0x67001F});
    static const ColourTable grey = interpolated({0x000000, 0xFFFFFF});
    static const ColourTable reds = interpolated({0xFEE0D2, 0xFC9272, 0xEF3B2C, 0xA50F15});
    if (scale == ColourScale::Errors)
        return reds;
    return scale == ColourScale::Diverging ? diverging : scale == ColourScale::Grey ? grey : sequential;
}

QColor blend(const QColor& from, const QColor& to, double fraction) {
    const auto mix = [fraction](int a, int b) { return int(std::lround(a + (b - a) * fraction)); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

} // namespace hebb
