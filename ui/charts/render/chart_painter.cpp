#include "ui/charts/render/chart_painter.h"

#include "ui/charts/layout/colouring.h"
#include "ui/charts/layout/mark_geometry.h"
#include "ui/charts/layout/ticks.h"
#include "ui/charts/render/series_painter.h"

#include <QPainter>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

/// Level and upright hairlines, which on screen fall on whole pixels.
void paintRules(QPainter& painter, const QList<QLineF>& lines, const QColor& colour, const ChartStyle& style) {
    painter.setRenderHint(QPainter::Antialiasing, style.medium != Medium::Screen);
    const double ratio = painter.device()->devicePixelRatioF(); // At 1.5, lines would be one or two pixels wide.
    const double width =
        style.medium == Medium::Screen ? std::floor(style.hairline() * ratio) / ratio : style.hairline();
    painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::SquareCap));
    painter.drawLines(lines);
    painter.setRenderHint(QPainter::Antialiasing);
}

QList<QLineF> sidesOf(const QRectF& box) {
    return {{box.topLeft(), box.topRight()},
            {box.topRight(), box.bottomRight()},
            {box.bottomLeft(), box.bottomRight()},
            {box.topLeft(), box.bottomLeft()}};
}

/// Device pixels to one of the painter's units. Bitmaps within vector files get one to a unit.
double resolutionOf(const QPainter& painter, const ChartStyle& style) {
    return style.medium == Medium::Vector ? 1 : std::abs(painter.deviceTransform().m11());
}

void paintHeatMap(QPainter& painter, const HeatMap& map, const PanelLayout& layout, const ChartStyle& style) {
    const HeatColours colours(map, style);
    const PlotScales& scales = layout.scales;
    const QRectF whole =
        (cellRect(map, scales, 0, 0) | cellRect(map, scales, map.rows - 1, map.columns - 1)) & layout.area;
    if (!whole.isValid())
        return;
    const int cells = map.rows * map.columns;
    if (style.medium == Medium::Vector && cells <= 1024) {
        painter.setPen(Qt::NoPen);
        const double bleed = style.hairline() / 4; // Hides the seams that viewers leave between neighbours.
        for (int i = 0; i < cells; ++i) {
            const QRectF cell =
                cellRect(map, scales, i / map.columns, i % map.columns).adjusted(-bleed, -bleed, bleed, bleed) & whole;
            painter.setBrush(QColor(colours(map.values[i])));
            if (cell.isValid())
                painter.drawRect(cell);
        }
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
                        line[x] = colours(map.values[size_t(row) * map.columns + columns[x]]);
            std::ranges::copy(line, reinterpret_cast<QRgb*>(image.scanLine(y)));
        }
        painter.drawImage(whole, image);
    }

    if (const QRectF& bar = layout.colourBar; bar.isValid()) {
        constexpr int steps = 86; // Strips, since the ids of SVG gradients clash between the figures of one page.
        for (int i = 0; i < steps; ++i) {
            const QRectF strip(bar.left(), bar.bottom() - bar.height() * (i + 3) / steps, bar.width(),
                               3 * bar.height() / steps);
            painter.fillRect(strip & bar, QColor(colours.table()[i * 255 / (steps - 1)]));
        }
        QList<QLineF> rules = sidesOf(bar);
        for (const double y : layout.barTicks)
            rules.append({bar.right(), y, bar.right() + 0.3 * style.fontSize, y});
        paintRules(painter, rules, style.tone(0.75), style);
    }
}

void paintPlot(QPainter& painter, const Plot& plot, const PanelLayout& layout, const ChartStyle& style) {
    const QRectF& area = layout.area;
    const HeatMap* map = heatMapOf(plot);
    QList<QLineF> grid;
    QList<QLineF> axes;
    const auto addAxis = [&](const Axis& axis, const Scale& scale, const std::vector<double>& ticks, bool horizontal) {
        if (axis.hidden)
            return;
        const auto tick = [&](double at, double length) { // A negative length reaches into the plot.
            return horizontal ? QLineF(at, area.bottom(), at, area.bottom() + length)
                              : QLineF(area.left() - length, at, area.left(), at);
        };
        axes.append(QLineF(area.bottomLeft(), horizontal ? area.bottomRight() : area.topLeft()));
        for (const double at : ticks) {
            axes.append(tick(at, 0.3 * style.fontSize));
            if (axis.categories.isEmpty())
                grid.append(tick(at, horizontal ? -area.height() : -area.width()));
        }
        for (const double value : minorTicks(scale, 1.5 * style.hairline()))
            axes.append(tick(scale.position(value), 0.16 * style.fontSize));
    };
    addAxis(plot.x, layout.scales.x, layout.xTicks, true);
    addAxis(plot.y, layout.scales.y, layout.yTicks, false);

    if (map)
        paintHeatMap(painter, *map, layout, style);
    else
        paintRules(painter, plot.x.hidden && plot.y.hidden ? sidesOf(area) : grid,
                   style.tone(style.dark() ? 0.13 : 0.1), style);
    paintSeries(painter, plot, layout.scales, area, style);
    paintRules(painter, map ? axes + sidesOf(area) : axes, style.tone(0.75), style);
}

void paintTiles(QPainter& painter, const Tiles& tiles, const PanelLayout& layout, const ChartStyle& style) {
    for (int i = 0; i < int(layout.tiles.size()); ++i) {
        const QRectF& box = layout.tiles[i];
        QImage image = tileImage(tiles, i, style.greyscale);
        const double magnification = box.width() * resolutionOf(painter, style) / image.width();
        // Viewers blur the bitmaps that they enlarge, so a vector file gets them enlarged already.
        if (style.medium == Medium::Vector && magnification > 1)
            image = image.scaled(image.size() * int(std::ceil(magnification)));
        painter.setRenderHint(QPainter::SmoothPixmapTransform, style.medium != Medium::Vector && magnification < 1.5);
        painter.drawImage(box, image);
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
    if (style.medium == Medium::Screen && tiles.selected && *tiles.selected >= 0 &&
        *tiles.selected < int(layout.tiles.size())) {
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
    painter.fillRect(layout.headings.bounds, style.background);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing | QPainter::LosslessImageRendering);
    for (size_t i = 0; i < layout.panels.size(); ++i) {
        if (!layout.panels[i].area.isValid())
            continue;
        if (const auto* plot = std::get_if<Plot>(&spec.panels[i].content))
            paintPlot(painter, *plot, layout.panels[i], style);
        else
            paintTiles(painter, std::get<Tiles>(spec.panels[i].content), layout.panels[i], style);
    }
    for (const Legend& legend : layout.legends) {
        if (legend.framed) {
            QColor patch = style.background;
            patch.setAlphaF(0.88F);
            painter.setPen(QPen(style.tone(0.2), style.hairline()));
            painter.setBrush(patch);
            painter.drawRoundedRect(legend.box, 0.2 * style.fontSize, 0.2 * style.fontSize);
        }
        for (const LegendEntry& entry : legend.entries)
            for (const SeriesRef member : entry.members)
                paintSwatch(painter, seriesAt(spec, member), entry.swatch, style);
    }
    for (const Label& label : layout.allLabels())
        paintLabel(painter, label, style.ink(), style.background);
    painter.restore();
}

} // namespace hebb
