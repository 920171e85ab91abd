#include "ui/lessons/kinds/common.h"

#include "core/io/import/samples.h"
#include "core/io/read_dataset.h"
#include "ui/lessons/material/own_data.h"
#include "ui/results/filter_chart.h"

#include <cmath>

namespace hebb {

Random dataStream() {
    return Random(1).stream("lesson data");
}

double easedPace(int position, double fastest) {
    constexpr double secondsToTriple = 3;
    return std::min(fastest, std::max(1.0, fastest / 500) + position * std::log(3) / secondsToTriple);
}

void History::add(int position, std::vector<double> values) {
    constexpr size_t mostRows = 400;
    if (!m_rows.empty() && (!due(m_rows.back().first) || m_rows.back().first == position))
        m_rows.pop_back();
    m_rows.emplace_back(position, std::move(values));
    if (m_rows.size() > mostRows && due(position)) {
        m_every *= 2;
        std::erase_if(m_rows, [&](const auto& row) { return !due(row.first) && row.first != position; });
    }
}

Series History::line(size_t measure, Series series) const {
    for (const auto& [position, values] : m_rows)
        series.points.append({double(position), values[measure]});
    return series;
}

Series History::path(size_t measure, Series series) const {
    for (const auto& [position, values] : m_rows)
        series.points.append({values[measure], values[measure + 1]});
    return series;
}

Axis History::timeAxis(const QString& title, int length) const {
    double most = length;
    while (most < m_rows.back().first)
        most *= 2;
    return {.title = title, .integer = true, .least = 0, .most = most};
}

const Dataset& digits() {
    static const Dataset data = readDataset("sample:mnist");
    return data;
}

MatrixF digitRows(Index first, Index count) {
    return std::get<MatrixU8>(digits().values).middleRows(first, count).cast<float>() / 255;
}

MatrixF photograph(Images images, const LessonState& state) {
    if (images == Images::Own && state.picture)
        return brightnessOf(*state.picture);
    return brightnessOf(readPicture(photographs()[images == Images::Flower ? 1 : 0].path));
}

OptionValues ownPhotograph() {
    return {{"images", "your own"}};
}

std::optional<Warning> missingPhotograph(Images images, const LessonState& state) {
    if (images != Images::Own || state.picture)
        return std::nullopt;
    return Warning{
        Lesson::tr(
            "You have not opened a photograph yet, so this is the pagoda. Choose Files, then Use your photograph."),
        Lesson::tr("Stay with the pagoda"), OptionValues{{"images", "pagoda"}}};
}

void paintOrErase(PointList& points, const Stroke& stroke, int label) {
    constexpr double spacing = 0.06;
    constexpr double scatter = 0.08;
    constexpr double eraserRadius = 0.3;
    const bool erasing = stroke.secondary || label < 0;
    const QLineF line(stroke.from, stroke.to);
    const int stops = 1 + int(line.length() / (erasing ? eraserRadius / 2 : spacing));
    for (int stop = 1; stop <= stops; ++stop) {
        const QPointF at = line.pointAt(double(stop) / stops);
        Random random = dataStream().stream("spray", points.size());
        const auto near = [&](double place) {
            return std::clamp(place + scatter * random.normal(), -pointReach, pointReach);
        };
        if (erasing)
            std::erase_if(points,
                          [at](const Point& point) { return QLineF(at, {point.x, point.y}).length() < eraserRadius; });
        else if (points.size() < mostLessonPoints)
            points.push_back({near(at.x()), near(at.y()), label});
    }
}

Plot planePlot() {
    const Axis axis{.integer = true, .least = -pointReach, .most = pointReach};
    return {.x = axis, .y = axis, .equalAspect = true};
}

Series dotsOf(const PointList& points) {
    Series dots{.mark = Mark::Points, .colour = mutedColour, .opacity = 0.5};
    for (const Point& point : points)
        dots.points.append({point.x, point.y});
    return dots;
}

Series unitCircle(QPointF centre) {
    Series circle{.colour = mutedColour, .weight = 0.5};
    for (int degrees = 0; degrees <= 360; degrees += 6)
        circle.points.append(centre + QLineF::fromPolar(1, degrees).p2());
    return circle;
}

QPointF pointAt(const PointList& points, int seed, int step) {
    const Point& point = points[Random(seed).stream("sample", step).below(std::ssize(points))];
    return {point.x, point.y};
}

QString spaced(const QStringList& pieces) {
    return pieces.join(u"\u2003\u2003");
}

QString equals(const QString& symbol, const QString& value) {
    return QString("$%1$ = %2").arg(symbol, value);
}

QString pairText(QPointF point, int decimals) {
    return QString("(%1, %2)").arg(fixed(point.x(), decimals), fixed(point.y(), decimals));
}

QString fixed(double value, int decimals) {
    const QString digitsOnly = std::abs(value) < 1e5 ? QString::number(std::abs(value), 'f', decimals)
                                                     : QString::number(std::abs(value), 'e', 1);
    return value < 0 && digitsOnly.toDouble() != 0 ? u'−' + digitsOnly : digitsOnly;
}

QString percent(double share, int decimals) {
    return fixed(100 * share, decimals) + '%';
}

Tiles tilesOf(const QString& title, const ViewF& rows, ImageShape shape, ColourScale scale) {
    Tiles tiles = weightTiles(rows, shape);
    tiles.title = title;
    tiles.scale = scale;
    return tiles;
}

} // namespace hebb
