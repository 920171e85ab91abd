#include "ui/charts/layout/chart_probe.h"

#include "core/base/text.h"
#include "ui/charts/layout/mark_geometry.h"
#include "ui/charts/layout/ticks.h"

#include <QObject>

#include <cmath>
#include <span>

namespace hebb {
namespace {

constexpr int mostSpoken = 6;

QString numberText(double value) {
    return QString::fromStdString(value == std::floor(value) ? exactNumber(value) : roundedNumber(value, 5));
}

QString describe(const Axis& axis, const char* plainName, double value) {
    const double index = std::round(value);
    const bool named = index >= 0 && index < double(axis.categories.size());
    return (axis.title.isEmpty() ? plainName : axis.title) + ": " +
           (named        ? axis.categories[qsizetype(index)]
            : axis.dates ? dateLabel(value)
                         : numberText(axis.integer && std::abs(value) > 1e4 ? index : value) + axis.unit);
}

/// The end of a bar, which may run off the plot.
QPointF endOfBar(Mark mark, QPointF at, const QRectF& bar) {
    if (bar.isValid())
        at = heldWithin(at, bar);
    return mark == Mark::HorizontalBars ? QPointF(at.x(), bar.center().y()) : QPointF(bar.center().x(), at.y());
}

void probeSeries(Probe& probe, const Plot& plot, const PanelLayout& layout, QPointF position, double reach) {
    const std::vector<BarSlot> bars = barSlots(plot, layout.scales);
    const Series* nearest = nullptr;
    qsizetype index = 0;
    double least = reach * reach;
    for (size_t k = 0; k < plot.series.size(); ++k) {
        const Series& series = plot.series[k];
        for (qsizetype i = 0; i < series.points.size() && !series.hidden; ++i) {
            QPointF at = layout.scales.position(series.points[i]);
            double distance = QPointF::dotProduct(at - position, at - position);
            if (standsOnAxis(series.mark)) {
                const QRectF bar = barRect(series, i, bars[k], layout.scales) & layout.area;
                at = endOfBar(series.mark, at, bar);
                distance = bar.contains(position) ? reach * reach / 16 : std::max(distance, reach * reach / 8);
            }
            if (distance <= least && layout.area.adjusted(-1, -1, 1, 1).contains(at)) {
                least = distance;
                nearest = &series;
                index = i;
                probe.point = at;
            }
        }
    }
    if (!nearest)
        return;
    probe.description = {describe(plot.x, "x", nearest->points[index].x()),
                         describe(plot.y, "y", nearest->points[index].y())};
    if (const double spread = spreadAt(*nearest, index); spread > 0)
        probe.description[nearest->mark == Mark::HorizontalBars ? 0 : 1] +=
            " ± " + QString::fromStdString(roundedNumber(spread, 3));
    if (nearest->mark == Mark::Boxes)
        probe.description.insert(1, QStringList{QObject::tr("End of the lower whisker"), QObject::tr("Lower quartile"),
                                                QObject::tr("Median"), QObject::tr("Upper quartile"),
                                                QObject::tr("End of the upper whisker")}
                                        .at(index % 5));
    if (!nearest->name.isEmpty())
        probe.description.prepend(nearest->name);
}

void probeContent(Probe& probe, const Plot& plot, const PanelLayout& layout, QPointF position, double reach) {
    for (int i = 0; i < int(layout.handles.size()); ++i)
        if (layout.handles[i].isValid() &&
            (layout.handles[i].contains(position) ||
             std::abs(layout.scales.x.position(plot.guides[i].value) - position.x()) < reach / 3))
            probe.guide = i;
    const QPointF value = layout.scales.value(position);
    if (const HeatMap* map = heatMapOf(plot)) {
        const int row = cellIndex(*map, Qt::Vertical, value.y());
        const int column = cellIndex(*map, Qt::Horizontal, value.x());
        if (row >= 0 && column >= 0) {
            probe.row = row;
            probe.column = column;
            probe.description = {describe(plot.x, "x", map->extent ? value.x() : column),
                                 describe(plot.y, "y", map->extent ? value.y() : row)};
            const double cell = map->values[size_t(row) * map->columns + column];
            if (map->scale != ColourScale::Classes && !std::isnan(cell))
                probe.description.append(describe({.title = map->barTitle}, isDensity(*map) ? "Rows" : "Value", cell));
        }
    }
    probeSeries(probe, plot, layout, position, reach);
}

void probeContent(Probe& probe, const Tiles& tiles, const PanelLayout& layout, QPointF position, double /*reach*/) {
    for (int i = 0; i < int(layout.tiles.size()); ++i) {
        const QRectF& box = layout.tiles[i];
        if (!box.contains(position))
            continue;
        const auto [width, height, channels] = tiles.shape;
        const int x = std::min(width - 1, int((position.x() - box.left()) / box.width() * width));
        const int y = std::min(height - 1, int((position.y() - box.top()) / box.height() * height));
        QStringList values;
        for (int channel = 0; channel < channels; ++channel)
            values.append(
                numberText(tiles.pixels[size_t(i) * tiles.shape.values() + (y * width + x) * channels + channel]));
        probe.tile = i;
        probe.description = {tiles.captions.value(i, QString("Tile %1").arg(i + 1)),
                             QString("Pixel %1, %2: %3").arg(x).arg(y).arg(values.join(", "))};
    }
}

void addMarkRows(std::vector<QList<QPointF>>& rows, const Plot& plot, const PanelLayout& layout) {
    const auto add = [&](QPointF at) {
        if (isFinite(at) && layout.area.adjusted(-1, -1, 1, 1).contains(at))
            rows.back().append(at);
    };
    const HeatMap* map = heatMapOf(plot);
    for (int row = 0; map != nullptr && map->scale != ColourScale::Classes && row < map->rows; ++row) {
        rows.emplace_back();
        for (int column = 0; column < map->columns; ++column)
            if (const int own = plot.y.reversed ? row : map->rows - 1 - row;
                !isDensity(*map) || !std::isnan(map->values[size_t(own) * map->columns + column]))
                add(cellRect(*map, layout.scales, own, column).center());
    }
    const std::vector<BarSlot> bars = barSlots(plot, layout.scales);
    for (size_t k = 0; k < plot.series.size(); ++k) {
        const Series& series = plot.series[k];
        rows.emplace_back();
        for (qsizetype i = 0; i < series.points.size() && !series.hidden; ++i) {
            const QPointF at = layout.scales.position(series.points[i]);
            add(standsOnAxis(series.mark)
                    ? endOfBar(series.mark, at, barRect(series, i, bars[k], layout.scales) & layout.area)
                    : at);
        }
        std::ranges::stable_sort(rows.back(), {}, series.mark == Mark::HorizontalBars ? &QPointF::y : &QPointF::x);
    }
}

void addMarkRows(std::vector<QList<QPointF>>& rows, const Tiles& /*tiles*/, const PanelLayout& layout) {
    rows.emplace_back();
    for (const QRectF& tile : layout.tiles)
        if (tile.isValid())
            rows.back().append(tile.center());
}

QString spoken(const Plot& plot) {
    QStringList names;
    for (const Series& series : plot.series)
        if (!series.name.isEmpty() && names.size() < mostSpoken && !names.contains(series.name))
            names.append(series.name);
    QString text = plot.heatMap ? QObject::tr("a map") : QObject::tr("a plot");
    if (!plot.x.title.isEmpty() && !plot.y.title.isEmpty())
        text += QObject::tr(" of %1 against %2").arg(plot.y.title, plot.x.title);
    return names.isEmpty() ? text : text + QObject::tr(", for %1").arg(names.join(", "));
}

QString spoken(const Tiles& tiles) {
    return QObject::tr("%1 images of %2 by %3").arg(tileCount(tiles)).arg(tiles.shape.width).arg(tiles.shape.height);
}

} // namespace

std::vector<QList<QPointF>> markRows(const ChartSpec& spec, const ChartLayout& layout) {
    std::vector<QList<QPointF>> rows;
    for (size_t i = 0; i < layout.panels.size(); ++i)
        if (layout.panels[i].area.isValid())
            std::visit([&](const auto& content) { addMarkRows(rows, content, layout.panels[i]); },
                       spec.panels[i].content);
    std::erase_if(rows, [](const QList<QPointF>& row) { return row.isEmpty(); });
    return rows;
}

QString spokenName(const ChartSpec& spec) {
    const QString title = !spec.title.isEmpty() || spec.panels.empty() ? spec.title : titleOf(spec.panels.front());
    return title.isEmpty() ? QObject::tr("Chart") : title;
}

QString spokenDescription(const ChartSpec& spec) {
    if (spec.panels.empty())
        return spec.placeholder;
    QStringList parts;
    for (const Panel& panel : std::span(spec.panels).first(std::min<size_t>(spec.panels.size(), mostSpoken)))
        parts.append((titleOf(panel).isEmpty() ? QString() : titleOf(panel) + ": ") +
                     std::visit([](const auto& content) { return spoken(content); }, panel.content) + '.');
    if (spec.panels.size() > mostSpoken)
        parts.append(QObject::tr("%1 panels in all.").arg(spec.panels.size()));
    return (parts << spec.summary << spec.caption << QObject::tr("The arrow keys read the values."))
        .join(' ')
        .simplified();
}

Probe probeChart(const ChartSpec& spec, const ChartLayout& layout, QPointF position) {
    Probe probe;
    for (const Legend& legend : layout.legends)
        for (const LegendEntry& entry : legend.entries)
            if (entry.box.contains(position))
                probe.legendEntry = entry.members.front();
    for (int i = 0; i < int(layout.panels.size()) && !probe.legendEntry && probe.panel < 0; ++i) {
        if (!layout.panels[i].area.adjusted(-1, -1, 1, 1).contains(position) || !layout.panels[i].area.isValid())
            continue;
        probe.panel = i;
        std::visit(
            [&](const auto& content) {
                probeContent(probe, content, layout.panels[i], position, 1.5 * layout.style.fontSize);
            },
            spec.panels[i].content);
    }
    return probe;
}

} // namespace hebb
