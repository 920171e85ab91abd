#include "ui/results/explore/point_chart.h"

#include "core/base/text.h"
#include "core/data/timeline.h"
#include "core/explore/projection.h"
#include "core/math/random.h"

#include <QObject>

#include <algorithm>
#include <tuple>

namespace hebb {
namespace {

constexpr size_t mostPoints = 6000;
constexpr size_t mostJoined = 40'000;
constexpr size_t mostInLegend = 12;
constexpr size_t mostColours = 30;

/// Round numbers that part the first target's values into about five equal lots.
std::vector<double> roundFifths(const Dataset& data, const Rows& rows) {
    std::vector<double> values;
    for (const int place : sampleOfRows(int(rows.size()), 5000))
        if (data.hasTarget(rows[place]))
            values.push_back(variableValue(data, rows[place], data.columns()));
    if (values.empty())
        return {};
    std::ranges::sort(values);
    const auto fifth = [&values](size_t k) { return values[k * values.size() / 5]; };
    const double spread = fifth(4) > fifth(1) ? fifth(4) - fifth(1) : values.back() - values.front();
    const double step = std::pow(10, std::floor(std::log10(spread)) - 1);
    std::vector<double> edges;
    for (size_t k = 1; k < 5; ++k)
        if (const double edge = parseNumber(roundedNumber(std::round(fifth(k) / step) * step + 0.0, 12)).value_or(NAN);
            edge > (edges.empty() ? values.front() : edges.back()))
            edges.push_back(edge);
    return edges;
}

/// A series per class, or per fifth of the first target's values, and a last one for rows without a target.
std::vector<Series> targetSeries(const Dataset& data, const Rows& rows, std::vector<int>& seriesOfRow) {
    const Schema& schema = data.schema;
    std::vector<Series> all(std::min(schema.classes.size(), mostColours));
    for (size_t label = 0; label < all.size(); ++label)
        all[label] = {.name = all.size() <= mostInLegend ? QString::fromStdString(schema.classes[label]) : QString(),
                      .colour = int(label)};
    if (all.size() == 2 && all[0].name.size() < 6 && all[1].name.size() < 6) // "0" or "yes" alone says nothing.
        for (Series& series : all)
            series.name.prepend(QString::fromStdString(schema.targets[0] + ": "));
    std::vector<double> edges;
    if (schema.task == Task::Regression) {
        edges = roundFifths(data, rows);
        const auto number = [&edges](size_t k) { return QString::number(edges[k], 'g', 12); };
        for (size_t k = 0; k <= edges.size(); ++k)
            all.push_back(
                {.name = k > 0 ? QObject::tr("from %1").arg(number(k - 1))
                         : edges.empty()
                             ? QString()
                             : QObject::tr("%1 under %2").arg(QString::fromStdString(schema.targets[0]), number(0)),
                 .shade = double(k) / std::max(1.0, double(edges.size()))});
    }
    const int untargeted = int(all.size());
    all.push_back({.name = QObject::tr("No target"), .colour = inkColour});
    for (const int row : rows)
        seriesOfRow.push_back(
            !data.hasTarget(row) ? untargeted
            : schema.task == Task::Classification
                ? data.labels[row] % untargeted
                : int(std::ranges::upper_bound(edges, variableValue(data, row, data.columns())) - edges.begin()));
    return all;
}

/// A colour for each series of a forecast.
std::vector<Series> timelineSeries(const Timeline& timeline, const Rows& rows, std::vector<int>& seriesOfRow) {
    std::vector<Series> all(std::min(timeline.seriesNames.size(), mostColours));
    for (size_t k = 0; k < all.size(); ++k)
        all[k] = {.name = all.size() <= mostInLegend ? QString::fromStdString(timeline.seriesNames[k]) : QString(),
                  .colour = int(k)};
    seriesOfRow.reserve(rows.size());
    for (const int row : rows)
        seriesOfRow.push_back(timeline.series[row] % int(all.size()));
    return all;
}

} // namespace

Axis variableAxis(const Survey& survey, int variable) {
    Axis axis{.title = QString::fromStdString(variableName(*survey.data, variable)), .dates = survey.dates[variable]};
    for (const std::string& category : variableCategories(*survey.data, variable))
        axis.categories << QString::fromStdString(category);
    return axis;
}

Coordinate variableCoordinate(const Survey& survey, int variable) {
    Coordinate coordinate{variableAxis(survey, variable), variableValues(*survey.data, variable)};
    Random random = Random(1).stream("spread", variable);
    if (!coordinate.axis.categories.isEmpty())
        for (double& value : coordinate.values)
            value += random.uniform(-0.3, 0.3);
    return coordinate;
}

PointChart::PointChart(ChartSpec frame, const Dataset& data, Rows rows, Coordinate x, Coordinate y, Look look)
    : RowChart(std::move(frame)), m_cloud{std::move(rows), std::move(x.values), std::move(y.values)},
      m_bounds(m_cloud.bounds()), m_look(std::move(look)) {
    std::vector<Series> all(1);
    if (m_look.bySeries && data.timeline && !data.timeline->series.empty())
        all = timelineSeries(*data.timeline, m_cloud.rows, m_cloud.groups);
    else if (m_look.coloured && data.schema.task != Task::None)
        all = targetSeries(data, m_cloud.rows, m_cloud.groups);
    m_cloud.groups.resize(m_cloud.rows.size());

    // Series without points are left out, which renumbers the others.
    const RowFlags used = flagsOf(m_cloud.groups, int(all.size()));
    Plot made{.x = x.axis, .y = y.axis, .series = {{.colour = mutedColour}}};
    std::vector<int> places(all.size());
    for (const int group : rowsOf(used)) {
        places[group] = int(made.series.size());
        made.series.push_back(all[group]);
    }
    for (int& group : m_cloud.groups)
        group = places[group];
    for (Series& series : made.series) {
        series.mark = Mark::Points;
        series.name = m_look.named ? series.name : QString();
        series.weight = m_cloud.rows.size() > 1000 ? 0.8 : 1.1;
        series.opacity = series.colour == mutedColour ? 0.25 : 0.8;
    }
    m_frame.panels = {{std::move(made)}};
}

ChartSpec PointChart::draw(const RowFlags& selected, const Viewport& viewport) const {
    const Bounds& view = viewport.bounds;
    const Bounds box{std::max(view.left, m_bounds.left), std::min(view.right, m_bounds.right),
                     std::max(view.bottom, m_bounds.bottom), std::min(view.top, m_bounds.top)};
    // A line runs on beyond the top and the bottom of the view.
    const bool few = m_cloud.rows.size() <= (m_look.joined ? mostJoined : mostPoints);
    const std::vector<int> points = m_cloud.within(few             ? Bounds()
                                                   : m_look.joined ? Bounds{box.left, box.right}
                                                                   : box,
                                                   viewport.hiddenSeries);
    ChartSpec chart = m_frame;
    Plot& drawn = plotOf(chart);
    if (m_look.joined && points.size() <= mostJoined) {
        addLine(drawn, points, selected);
    } else if (points.size() <= mostPoints) {
        addPoints(drawn, points, selected);
    } else if (viewport.log) { // Cells of equal size would be stretched out of all shape.
        addPoints(drawn, m_cloud.some(points, mostPoints, {}), selected);
        drawn.title = QObject::tr("%1 of %2 rows, drawn at random").arg(mostPoints).arg(points.size());
    } else {
        addDensity(drawn, m_look.joined ? m_cloud.within(box) : points, box, selected);
    }
    if (m_look.images)
        addThumbnails(drawn, m_cloud.within(box, viewport.hiddenSeries), selected);
    return chart;
}

void PointChart::addPoints(Plot& drawn, const std::vector<int>& points, const RowFlags& selected) const {
    for (const int point : points) {
        const bool lit = selected.empty() || selected[m_cloud.rows[point]] != 0;
        drawn.series[lit ? m_cloud.groups[point] : 0].points << placeOf(point);
    }
}

void PointChart::addLine(Plot& drawn, const std::vector<int>& points, const RowFlags& selected) const {
    for (Series& series : drawn.series) {
        series.mark = Mark::Line;
        series.weight = points.size() > 300 ? 0.5 : 0.9;
        series.opacity = series.colour == mutedColour ? 0.5 : 1;
    }
    QList<QPointF>& lit = drawn.series.back().points;
    for (const int point : points) {
        if (!selected.empty())
            drawn.series.front().points << placeOf(point);
        if (selected.empty() || selected[m_cloud.rows[point]] != 0)
            lit << placeOf(point);
        else if (!lit.isEmpty() && !std::isnan(lit.last().y()))
            lit << QPointF(m_cloud.x[point], NAN);
    }
}

void PointChart::addDensity(Plot& drawn, const std::vector<int>& points, const Bounds& box,
                            const RowFlags& selected) const {
    const int across = m_look.coloured ? 200 : 300;
    constexpr int down = 110;
    Density density = m_cloud.density(points, box, across, down, selected);
    drawn.heatMap = {.rows = down,
                     .columns = across,
                     .values = std::move(density.counts),
                     .extent = QRectF(QPointF(box.left, box.bottom), QPointF(box.right, box.top)),
                     .least = 1,
                     .owners = std::move(density.groups)};
}

void PointChart::addThumbnails(Plot& drawn, const std::vector<int>& points, const RowFlags& selected) const {
    constexpr size_t mostTried = 300;
    constexpr int largestSide = 48;
    const std::vector<int> shown = m_cloud.some(points, mostTried, selected);
    Thumbnails& thumbnails = drawn.thumbnails;
    std::tie(thumbnails.shape, thumbnails.pixels) = smallImages(*m_look.images, m_cloud.rowsAt(shown), largestSide);
    for (const int point : shown) {
        thumbnails.places << placeOf(point);
        thumbnails.owners.push_back(m_cloud.groups[point]);
    }
}

PickedRows PointChart::pick(const Bounds& region, bool click, const Viewport& viewport) const {
    std::vector<int> points = m_cloud.within(region, viewport.hiddenSeries);
    if (click)
        points = m_cloud.nearestMiddle(std::move(points), region);
    return {m_cloud.rowsAt(std::move(points)), QObject::tr("chosen in “%1”").arg(m_frame.title)};
}

} // namespace hebb
