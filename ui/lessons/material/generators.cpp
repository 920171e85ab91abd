#include "ui/lessons/material/generators.h"

#include <algorithm>
#include <numbers>

namespace hebb {
namespace {

using std::numbers::pi;

Point polar(double radius, double angle, int label) {
    return {radius * std::cos(angle), radius * std::sin(angle), label};
}

Point cleanPoint(Pattern pattern, int label, Random& random) {
    const double side = label == 0 ? 1 : -1;
    const double u = random.uniform();
    const double v = random.uniform();
    const double along = random.normal();
    const double across = random.normal();
    const auto ovalAt = [&](double x, double y) {
        return Point{x + 0.65 * along - 0.2 * across, y + 0.4 * along + 0.33 * across};
    };
    switch (pattern) {
    case Pattern::CentredOval:
        return ovalAt(0, 0);
    case Pattern::Oval:
        return ovalAt(0.3, -0.6);
    case Pattern::FarOval: // Moved across its long axis, so that centring turns the answer by a right angle.
        return ovalAt(0.7, -1.1);
    case Pattern::Clusters:
        return {-0.7 * side + 0.35 * along, 0.6 * side + 0.35 * across};
    case Pattern::Round:
        return {0.6 * along, 0.6 * across};
    case Pattern::Stimuli: // Each drives one input strongly and the other weakly.
        return {0.7 + 0.4 * side + 0.07 * along, 0.7 - 0.4 * side + 0.07 * across};
    case Pattern::Square:
        return {4.4 * u - 2.2, 4.4 * v - 2.2};
    case Pattern::Ring:
        return polar(std::sqrt(2.2 + 2.6 * u), 2 * pi * v, 0);
    case Pattern::Crowded: // Half of the points fall in one corner, a ninth of the square.
        return {(label == 0 ? 4.4 : 4.4 / 3) * u - 2.2, (label == 0 ? 4.4 : 4.4 / 3) * v - 2.2};
    case Pattern::Moons:
        return {side * (1.35 * std::cos(pi * u) - 0.675), side * (1.6 * std::sin(pi * u) - 0.4), label};
    case Pattern::Spirals: {
        const double out = std::sqrt(0.03 + 0.97 * u); // Even along the arm.
        return polar(2.15 * out, 2.3 * pi * out + pi * label, label);
    }
    case Pattern::Xor:
        return {std::copysign(0.15 + 2 * u, along), side * std::copysign(0.15 + 2 * v, along), label};
    case Pattern::Rings:
        return polar(label == 0 ? std::sqrt(u) : 1.5 + 0.6 * u, 2 * pi * v, label);
    case Pattern::Wave:
        return {4.6 * u - 2.3, 1.4 * std::sin(2.2 * (4.6 * u - 2.3))};
    case Pattern::Step:
        return {4.6 * u - 2.3, u < 0.5 ? -1.0 : 1.0};
    }
    return {};
}

double distanceToStroke(const Point& from, const Point& to, double x, double y) {
    const double dx = to.x - from.x;
    const double dy = to.y - from.y;
    const double along = std::clamp(((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy + 1e-12), 0.0, 1.0);
    const double offX = from.x + along * dx - x;
    const double offY = from.y + along * dy - y;
    return std::sqrt(offX * offX + offY * offY);
}

/// Strokes in pixels, under a pen with a soft edge.
MatrixD inked(const PointList& strokes, int side) {
    constexpr double penRadius = 1.3;
    MatrixD ink = MatrixD::Zero(side, side);
    for (size_t index = 0; index < strokes.size(); ++index) {
        const Point& to = strokes[index];
        const Point& from = index == 0 || to.label != 0 ? to : strokes[index - 1];
        for (int y = 0; y < side; ++y)
            for (int x = 0; x < side; ++x)
                ink(y, x) = std::clamp(penRadius + 0.5 - distanceToStroke(from, to, x, y), ink(y, x), 1.0);
    }
    return ink;
}

} // namespace

Task taskOf(Pattern pattern) {
    return pattern < Pattern::Moons ? Task::None : pattern < Pattern::Wave ? Task::Classification : Task::Regression;
}

PointList generatePoints(Pattern pattern, int count, double noise, Random random) {
    const double noiseInX = taskOf(pattern) == Task::Regression ? 0 : noise;
    PointList points;
    for (int index = 0; index < count; ++index) {
        Point point = cleanPoint(pattern, index % 2, random);
        point.x = std::clamp(point.x + noiseInX * random.normal(), -pointReach, pointReach);
        point.y = std::clamp(point.y + noise * random.normal(), -pointReach, pointReach);
        points.push_back(point);
    }
    return points;
}

Dataset datasetOf(const PointList& points, Task task) {
    MatrixD values(points.size(), 2);
    for (Index row = 0; row < values.rows(); ++row)
        values.row(row) << points[row].x, points[row].y;
    Dataset data{.name = "Lesson points", .schema = {.inputs = {{"x"}, {"y"}}, .task = task}};
    if (task == Task::Regression) {
        data.schema.inputs.pop_back();
        data.schema.targets = {"y"};
        data.targets = values.rightCols(1);
    } else if (task == Task::Classification) {
        data.schema.targets = {"class"};
        data.schema.classes = {"blue", "orange"};
        for (const Point& point : points)
            data.labels.push_back(point.label);
    }
    data.values = MatrixD(values.leftCols(data.columns()));
    return data;
}

MatrixF brightnessOf(const Picture& picture) {
    return Eigen::Map<const MatrixU8>(picture.pixels.data(), picture.height, picture.width).cast<float>() / 255;
}

MatrixF randomPatches(const MatrixF& image, int side, int count, Random random) {
    MatrixF patches(count, side * side);
    for (Index patch = 0; patch < count; ++patch) {
        const int top = random.below(image.rows() - side + 1);
        const int left = random.below(image.cols() - side + 1);
        Eigen::Map<MatrixF>(patches.row(patch).data(), side, side) = image.block(top, left, side, side);
    }
    return patches;
}

MatrixF randomBars(int side, double share, int count, Random random) {
    const MatrixF bars = singleBars(side);
    MatrixF images = MatrixF::Zero(count, bars.cols());
    for (Index image = 0; image < count; ++image)
        for (Index bar = 0; bar < bars.rows(); ++bar)
            if (random.uniform() < share)
                images.row(image) = images.row(image).cwiseMax(bars.row(bar));
    return images;
}

MatrixF singleBars(int side) {
    MatrixF bars = MatrixF::Zero(2 * Index(side), Index(side) * side);
    for (Index pixel = 0; pixel < bars.cols(); ++pixel)
        bars(pixel / side, pixel) = bars(side + pixel % side, pixel) = 1;
    return bars;
}

MatrixF contrastsOf(MatrixF rows) {
    for (Index row = 0; row < rows.rows(); ++row) {
        rows.row(row).array() -= rows.row(row).mean();
        rows.row(row).normalize();
    }
    return rows;
}

MatrixF cutIntoPatches(const MatrixF& image, int side) {
    const Index across = image.cols() / side;
    MatrixF patches(across * (image.rows() / side), side * side);
    for (Index patch = 0; patch < patches.rows(); ++patch)
        Eigen::Map<MatrixF>(patches.row(patch).data(), side, side) =
            image.block(patch / across * side, patch % across * side, side, side);
    return patches;
}

MatrixF joinPatches(const MatrixF& patches, int side, Index across) {
    MatrixF image(patches.rows() / across * side, across * side);
    for (Index patch = 0; patch < patches.rows(); ++patch)
        image.block(patch / across * side, patch % across * side, side, side) =
            Eigen::Map<const MatrixF>(patches.row(patch).data(), side, side);
    return image;
}

Picture drawnDigit(const PointList& strokes) {
    constexpr int side = 28;
    constexpr double span = 17.5; // The pen's width makes it 20.
    constexpr double middle = 14;
    Picture picture{side, side, std::vector<std::uint8_t>(size_t(side) * side)};
    if (strokes.empty())
        return picture;
    const auto [left, right] = std::ranges::minmax(strokes, {}, &Point::x);
    const auto [bottom, top] = std::ranges::minmax(strokes, {}, &Point::y);
    const double scale = span / std::max({right.x - left.x, top.y - bottom.y, 0.5});
    PointList placed = strokes;
    for (Point& point : placed)
        point = {middle + scale * (point.x - (left.x + right.x) / 2),
                 middle - scale * (point.y - (top.y + bottom.y) / 2), point.label};

    const MatrixD ink = inked(placed, side);
    const VectorD places = VectorD::LinSpaced(side, 0, side - 1);
    const double offX = ink.colwise().sum().dot(places) / ink.sum() - middle;
    const double offY = ink.rowwise().sum().dot(places) / ink.sum() - middle;
    for (Point& point : placed)
        point = {point.x - offX, point.y - offY, point.label};
    Eigen::Map<MatrixU8>(picture.pixels.data(), side, side) = (inked(placed, side) * 255).cast<std::uint8_t>();
    return picture;
}

} // namespace hebb
