#include "ui/charts/render/chart_painter.h"

#include "ui/charts/layout/colouring.h"
#include "ui/charts/layout/mark_geometry.h"
#include "ui/charts/layout/panel_layout.h"
#include "ui/charts/render/qt_charts.h"

#include <QPainter>
#include <QScopeGuard>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

/// Device pixels to one of the painter's units. Bitmaps within vector files get one to a unit.
double resolutionOf(const QPainter& painter, const ChartStyle& style) {
    return style.medium == Medium::Vector ? 1 : std::abs(painter.deviceTransform().m11());
}

void paintFrame(QPainter& painter, const QRectF& box, const ChartStyle& style) {
    const double half = style.hairline() / 2;
    painter.setPen(QPen(style.tone(0.11), style.hairline()));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(box.adjusted(-half, -half, half, half));
}

/// From the least value at the bottom or the left. Strips, since the ids of SVG gradients clash within one page.
void paintColourBar(QPainter& painter, const QRectF& bar, const ColourTable& table, const ChartStyle& style) {
    constexpr int steps = 86;
    const bool upright = bar.height() > bar.width();
    for (int i = 0; i < steps; ++i) { // Each is overlapped by the next, which hides the seams.
        const QRectF strip =
            upright ? QRectF(bar.left(), bar.bottom() - bar.height() * (i + 3) / steps, bar.width(),
                             3 * bar.height() / steps)
                    : QRectF(bar.left() + bar.width() * i / steps, bar.top(), 3 * bar.width() / steps, bar.height());
        painter.fillRect(strip & bar, QColor(table[i * 255 / (steps - 1)]));
    }
    paintFrame(painter, bar, style);
}

void paintHeatMap(QPainter& painter, const Plot& plot, const PanelLayout& layout, const ChartStyle& style) {
    const HeatMap& map = *plot.heatMap;
    const HeatColours colours(plot, style);
    const PlotScales& scales = layout.scales;
    const QRectF whole =
        (cellRect(map, scales, 0, 0) | cellRect(map, scales, map.rows - 1, map.columns - 1)) & layout.area;
    if (!whole.isValid())
        return;
    const int cells = map.rows * map.columns;
    const QSizeF one = cellRect(map, scales, 0, 0).size();
    const bool apart = !map.extent && std::min(one.width(), one.height()) > style.fontSize;
    if (cells <= 1024 && (apart || style.medium == Medium::Vector)) {
        painter.setPen(Qt::NoPen);
        painter.setRenderHint(QPainter::Antialiasing, style.medium != Medium::Screen);
        // Large cells stand apart. Small ones overlap, which hides the seams that viewers leave between neighbours.
        const double inset = style.hairline() * (apart ? 0.5 : -0.25);
        for (int i = 0; i < cells; ++i) {
            const QRectF cell =
                cellRect(map, scales, i / map.columns, i % map.columns).adjusted(inset, inset, -inset, -inset) & whole;
            painter.setBrush(QColor(colours(i / map.columns, i % map.columns)));
            if (cell.isValid())
                painter.drawRect(cell);
        }
        painter.setRenderHint(QPainter::Antialiasing);
    } else {
        // Looking each pixel's cell up serves zoomed, reversed and log axes alike.
        QImage image((whole.size() * resolutionOf(painter, style)).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
        std::vector<int> columns(image.width());
        for (int x = 0; x < image.width(); ++x)
            columns[x] = cellIndex(map, Qt::Horizontal,
                                   scales.x.value(whole.left() + (x + 0.5) * whole.width() / image.width()));
        std::vector<QRgb> line(image.width(), style.background.rgb());
        for (int y = 0, previous = -1; y < image.height(); ++y) {
            const int row =
                cellIndex(map, Qt::Vertical, scales.y.value(whole.top() + (y + 0.5) * whole.height() / image.height()));
            if (std::exchange(previous, row) != row && row >= 0)
                for (int x = 0; x < image.width(); ++x)
                    if (columns[x] >= 0)
                        line[x] = x > 0 && columns[x] == columns[x - 1] ? line[x - 1] : colours(row, columns[x]);
            std::ranges::copy(line, reinterpret_cast<QRgb*>(image.scanLine(y)));
        }
        painter.drawImage(whole, image);
    }
    if (layout.colourBar.isValid())
        paintColourBar(painter, layout.colourBar, colours.table(), style);
}

void paintTile(QPainter& painter, const QRectF& box, QImage image, const ChartStyle& style) {
    const double magnification = box.width() * resolutionOf(painter, style) / image.width();
    // Viewers blur the bitmaps that they enlarge, so a vector file gets them enlarged already.
    if (style.medium == Medium::Vector && magnification > 1)
        image = image.scaled(image.size() * int(std::ceil(magnification)));
    painter.setRenderHint(QPainter::SmoothPixmapTransform, style.medium != Medium::Vector && magnification < 1.5);
    painter.drawImage(box, image);
    painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
}

void paintThumbnails(QPainter& painter, const Plot& plot, const PanelLayout& layout, const ChartStyle& style) {
    const Thumbnails& thumbnails = plot.thumbnails;
    const Tiles tiles{.shape = thumbnails.shape, .pixels = thumbnails.pixels, .scale = ColourScale::Grey};
    const double side = std::clamp(layout.area.height() / 12, 1.7 * style.fontSize, 3.5 * style.fontSize);
    QRectF box(QPointF(), QSizeF(tiles.shape.width, tiles.shape.height).scaled(side, side, Qt::KeepAspectRatio));
    const double gap = 0.55 * side; // The points show between them.
    std::vector<QRectF> taken;
    for (int i = 0; i < std::min(tileCount(tiles), int(thumbnails.places.size())); ++i) {
        box.moveCenter(layout.scales.position(thumbnails.places[i]));
        const Series& owner = plot.series.at(thumbnails.owners.at(i));
        if (owner.hidden || !isFinite(box.center()) || !layout.area.contains(box) ||
            std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); }))
            continue;
        taken.push_back(box.adjusted(-gap, -gap, gap, gap));
        const double frame = 1.5 * style.hairline();
        painter.fillRect(box.adjusted(-frame, -frame, frame, frame), colourOf(owner, style));
        paintTile(painter, box, tileImage(tiles, i, style.greyscale), style);
    }
}

void paintTiles(QPainter& painter, const Tiles& tiles, const PanelLayout& layout, const ChartStyle& style) {
    for (auto [i, end] = shownTiles(tiles); i < end; ++i) {
        const QRectF& box = layout.tiles[i];
        paintTile(painter, box, tileImage(tiles, i, style.greyscale), style);
        if (box.width() > 2 * style.fontSize && !style.dark()) // The edges of pale tiles would be lost.
            paintFrame(painter, box, style);
    }
    if (layout.colourBar.isValid())
        paintColourBar(painter, layout.colourBar, colourTable(style.greyscale ? ColourScale::Grey : tiles.scale),
                       style);
    if (const auto [first, end] = shownTiles(tiles);
        style.medium == Medium::Screen && tiles.selected >= first && tiles.selected < end) {
        painter.setPen(QPen(style.greyscale ? style.ink() : seriesColour(4, style.dark()), 2 * style.hairline(),
                            Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(layout.tiles[*tiles.selected]);
    }
}

} // namespace

void paintLayout(QPainter& painter, const ChartSpec& spec, const ChartLayout& layout) {
    const ChartStyle& style = layout.style;
    painter.save();
    const auto restore = qScopeGuard([&] { painter.restore(); });
    painter.fillRect(layout.headings.bounds, style.background);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing | QPainter::LosslessImageRendering);
    for (size_t i = 0; i < layout.panels.size(); ++i) {
        const PanelLayout& panel = layout.panels[i];
        const auto* plot = std::get_if<Plot>(&spec.panels[i].content);
        if (!panel.area.isValid())
            continue;
        if (!plot) {
            paintTiles(painter, std::get<Tiles>(spec.panels[i].content), panel, style);
        } else if (heatMapOf(*plot)) {
            paintHeatMap(painter, *plot, panel, style);
        } else if (isBare(*plot) && plot->x.title.isEmpty()) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(style.tone(0.045));
            painter.drawRoundedRect(panel.area, 0.3 * style.fontSize, 0.3 * style.fontSize);
        }
    }
    drawShapes(painter, plotShapes(spec, layout), style.medium);
    for (size_t i = 0; i < layout.panels.size(); ++i)
        if (const auto* plot = std::get_if<Plot>(&spec.panels[i].content); plot && !plot->thumbnails.places.isEmpty())
            paintThumbnails(painter, *plot, layout.panels[i], style);
    for (const Label& label : layout.allLabels())
        paintLabel(painter, label, style.ink(), style.background);
}

} // namespace hebb
