#include "core/io/export/csv_writer.h"
#include "ui/charts/export/chart_export.h"
#include "ui/charts/layout/chart_layout.h"
#include "ui/charts/layout/ticks.h"

#include <cmath>

namespace hebb {
namespace {

const double none = std::nan("");

/// Writes one long table, with only the columns that the chart has a use for.
class ChartTable {
public:
    explicit ChartTable(const ChartSpec& chart) : m_manyPanels(chart.panels.size() > 1) {
        std::optional<std::pair<QString, QString>> titles;
        for (const Panel& panel : chart.panels) {
            const auto* plot = std::get_if<Plot>(&panel.content);
            const auto own =
                plot ? std::pair(plot->x.title, plot->y.title) : std::pair(QString("column"), QString("row"));
            m_mixedAxes = m_mixedAxes || (titles && *titles != own);
            titles = own;
            m_values = m_values || !plot || heatMapOf(*plot);
            m_spreads = m_spreads || (plot && std::ranges::any_of(plot->series, [](const Series& series) {
                                          return !series.spread.empty();
                                      }));
        }
        const auto titleOr = [&](const QString& title, const char* plain) {
            return m_mixedAxes || title.isEmpty() ? plain : title.toStdString();
        };
        const auto [x, y] = titles.value_or(std::pair<QString, QString>());
        if (m_manyPanels)
            m_csv.text("panel");
        if (m_mixedAxes)
            m_csv.text("x axis").text("y axis");
        m_csv.text("series").text(titleOr(x, "x")).text(titleOr(y, "y"));
        if (m_spreads)
            m_csv.text("spread");
        if (m_values)
            m_csv.text("value");
        m_csv.endRow();
    }

    void add(const Plot& plot, size_t index) {
        startPanel(plot.title, index, plot.x, plot.y);
        if (const HeatMap* map = heatMapOf(plot)) {
            const QRectF extent = extentOf(*map);
            for (int row = 0; row < map->rows; ++row)
                for (int column = 0; column < map->columns; ++column)
                    if (!isDensity(*map) || !std::isnan(map->values[size_t(row) * map->columns + column]))
                        addRow(isDensity(*map) && map->barTitle.isEmpty() ? "rows" : map->barTitle.toStdString(),
                               {extent.left() + (column + 0.5) * (extent.width() / map->columns),
                                extent.top() + (row + 0.5) * (extent.height() / map->rows)},
                               none, map->values[size_t(row) * map->columns + column]);
        }
        for (size_t k = 0; k < plot.series.size(); ++k) {
            const Series& series = plot.series[k];
            const std::string name = series.name.isEmpty() ? concat("series ", k + 1) : series.name.toStdString();
            for (qsizetype i = 0; i < series.points.size() && !series.hidden; ++i)
                addRow(name, series.points[i], i < qsizetype(series.spread.size()) ? series.spread[i] : none, none);
        }
        for (const Guide& guide : plot.guides)
            addRow(guide.label.toStdString(),
                   guide.orientation == Qt::Horizontal ? QPointF(none, guide.value) : QPointF(guide.value, none), none,
                   none);
    }

    void add(const Tiles& tiles, size_t index) {
        startPanel(tiles.title, index, {.title = "column"}, {.title = "row"});
        const auto [width, height, channels] = tiles.shape;
        for (auto [tile, end] = shownTiles(tiles); tile < end; ++tile) {
            const float* pixels = tiles.pixels.data() + size_t(tile) * tiles.shape.values();
            for (int channel = 0; channel < channels; ++channel) {
                const std::string name =
                    concat("tile ", tile + 1, channels > 1 ? concat(" channel ", channel + 1) : "");
                for (int row = 0; row < height; ++row)
                    for (int column = 0; column < width; ++column) // Eight digits, or a float shows its binary noise.
                        addRow(name, QPointF(column, row), none,
                               parseNumber(roundedNumber(pixels[(row * width + column) * channels + channel], 8))
                                   .value_or(none));
            }
        }
    }

    [[nodiscard]] QByteArray bytes() const { return QByteArray::fromStdString(m_csv.bytes()); }

private:
    void startPanel(const QString& title, size_t index, const Axis& x, const Axis& y) {
        m_panel = title.isEmpty() ? std::to_string(index + 1) : title.toStdString();
        m_x = x;
        m_y = y;
    }

    void addCoordinate(const Axis& axis, double value) {
        if (value >= 0 && value < double(axis.categories.size()) && value == std::floor(value))
            m_csv.text(axis.categories[qsizetype(value)].toStdString());
        else if (axis.dates && std::isfinite(value))
            m_csv.text(dateLabel(value).toStdString());
        else
            m_csv.number(value);
    }

    void addRow(const std::string& series, QPointF point, double spread, double value) {
        if (m_manyPanels)
            m_csv.text(m_panel);
        if (m_mixedAxes)
            m_csv.text(m_x.title.toStdString()).text(m_y.title.toStdString());
        m_csv.text(series);
        addCoordinate(m_x, point.x());
        addCoordinate(m_y, point.y());
        if (m_spreads)
            m_csv.number(spread);
        if (m_values)
            m_csv.number(value);
        m_csv.endRow();
    }

    CsvWriter m_csv;
    bool m_manyPanels;
    bool m_mixedAxes = false;
    bool m_spreads = false;
    bool m_values = false;
    std::string m_panel;
    Axis m_x;
    Axis m_y;
};

} // namespace

QByteArray chartCsv(const ChartSpec& chart) {
    ChartTable table(chart);
    for (size_t i = 0; i < chart.panels.size(); ++i)
        std::visit([&](const auto& content) { table.add(content, i); }, chart.panels[i].content);
    return table.bytes();
}

} // namespace hebb
