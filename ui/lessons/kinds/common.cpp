#include "ui/lessons/kinds/common.h"

#include "core/io/import/samples.h"
#include "core/io/read_dataset.h"
#include "ui/lessons/material/own_data.h"
#include "ui/results/filter_chart.h"

namespace hebb {

Random dataStream() {
    return Random(1).stream("lesson data");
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
