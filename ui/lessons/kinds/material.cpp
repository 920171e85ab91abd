#include "ui/lessons/kinds/material.h"

#include "core/io/import/samples.h"
#include "core/io/read_dataset.h"
#include "ui/results/filter_chart.h"

namespace hebb {
namespace {

constexpr auto ownChoice = "your own";

} // namespace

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

Knob imagesKnob(const std::string& initial) {
    return {.name = "images",
            .label = "Images",
            .help = "Handwritten digits, or a photograph to cut patches from.",
            .initial = initial,
            .choices = {"digits", "pagoda", "flower", ownChoice},
            .restarts = true,
            .makesData = true};
}

MatrixF photograph(const std::string& choice, const LessonState& state) {
    if (choice == ownChoice && state.picture)
        return brightnessOf(*state.picture);
    return brightnessOf(readPicture(photographs()[choice == "flower" ? 1 : 0].path));
}

OptionValues ownPhotograph() {
    return {{"images", ownChoice}};
}

std::optional<Trouble> missingPhotograph(const LessonState& state) {
    if (state.settings.at("images") != ownChoice || state.picture)
        return std::nullopt;
    return Trouble{
        Lesson::tr(
            "You have not opened a photograph yet, so this is the pagoda. Choose Files, then Use your photograph."),
        Lesson::tr("Stay with the pagoda"),
        {{"images", "pagoda"}}};
}

Knob centringKnob() {
    return {.name = "centring",
            .label = "Centring",
            .help = "Whether the mean is taken off each sample before a node sees it.",
            .initial = "on",
            .choices = {"on", "off"}};
}

Knob activationKnob(const std::string& initial) {
    return {.name = "activation",
            .label = "Activation",
            .help = "The curve f that turns a node's response into its output.",
            .initial = initial,
            .choices = {"ReLU", "sigmoid", "tanh"}};
}

Knob shapeKnob(const std::string& initial) {
    return {.name = "shape",
            .label = "Shape k",
            .help =
                "The shape k of the Weber (Weibull) target: 1 is the exponential, less is sparser, and 3 is a bell.",
            .initial = initial,
            .least = 0.4,
            .most = 4,
            .log = true};
}

void paintPoints(PointList& points, const Touch& touch, int label) {
    constexpr double spacing = 0.06;
    constexpr double scatter = 0.08;
    const QLineF stroke(touch.from, touch.to);
    const int drops = 1 + int(stroke.length() / spacing);
    for (int drop = 1; drop <= drops && points.size() < mostLessonPoints; ++drop) {
        Random random = dataStream().stream("spray", points.size());
        const auto near = [&](double place) {
            return std::clamp(place + scatter * random.normal(), -pointReach, pointReach);
        };
        const QPointF at = stroke.pointAt(double(drop) / drops);
        points.push_back({near(at.x()), near(at.y()), label});
    }
}

void erasePoints(PointList& points, const Touch& touch) {
    constexpr double radius = 0.3;
    const QLineF stroke(touch.from, touch.to);
    const int dabs = 1 + int(2 * stroke.length() / radius);
    for (int dab = 1; dab <= dabs; ++dab)
        std::erase_if(points, [at = stroke.pointAt(double(dab) / dabs)](const Point& point) {
            return QLineF(at, {point.x, point.y}).length() < radius;
        });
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
