#include "ui/lessons/kinds/plane.h"

namespace hebb {
namespace {

constexpr int surfaceSide = 100;
constexpr int curveSteps = 200;
constexpr int tileSide = 24;
constexpr Index mostNodesShown = 32;
constexpr size_t fewestRows = 6;

double cellCentre(int cell, int cells) {
    return pointReach * ((2 * cell + 1.0) / cells - 1);
}

/// The centres of a grid's cells, row by row from the least y; for a curve, one such row.
Dataset gridOf(int side, Task task) {
    PointList points;
    for (int row = 0; row < (task == Task::Regression ? 1 : side); ++row)
        for (int column = 0; column < side; ++column)
            points.push_back({cellCentre(column, side), cellCentre(row, side)});
    return datasetOf(points, task);
}

/// Marching squares: pairs of ends along the line on which the values cross zero.
QList<QPointF> zeroContour(const MatrixD& values) {
    const int side = int(values.rows());
    QList<QPointF> ends;
    for (int row = 0; row + 1 < side; ++row)
        for (int column = 0; column + 1 < side; ++column) {
            const std::array<QPoint, 4> corners{
                {{column, row}, {column + 1, row}, {column + 1, row + 1}, {column, row + 1}}};
            for (size_t edge = 0; edge < corners.size(); ++edge) {
                const QPoint from = corners[edge];
                const QPoint to = corners[(edge + 1) % corners.size()];
                const double here = values(from.y(), from.x());
                const double there = values(to.y(), to.x());
                if ((here > 0) != (there > 0))
                    ends.append(QPointF(cellCentre(from.x(), side), cellCentre(from.y(), side)) +
                                QPointF(to - from) * (2 * pointReach / side * here / (here - there)));
            }
        }
    return ends;
}

void addSurface(Plot& plot, const Model& model) {
    static const Dataset grid = gridOf(surfaceSide, Task::Classification);
    const MatrixD scores = predict(model, grid, rowRange(0, grid.rows()));
    const MatrixD lead = (scores.col(1) - scores.col(0)).reshaped<Eigen::RowMajor>(surfaceSide, surfaceSide);
    HeatMap regions{surfaceSide,
                    surfaceSide,
                    {},
                    QRectF(-pointReach, -pointReach, 2 * pointReach, 2 * pointReach),
                    ColourScale::Classes};
    for (const double value : lead.reshaped<Eigen::RowMajor>())
        regions.values.push_back(value > 0 ? 1 : 0);
    plot.heatMap = std::move(regions);
    plot.series.push_back({.mark = Mark::Segments, .points = zeroContour(lead), .colour = inkColour});
}

Series curveOf(const ViewD& heights, Series curve) {
    for (int step = 0; step < curveSteps; ++step)
        curve.points.append({cellCentre(step, curveSteps), heights(step, 0)});
    return curve;
}

} // namespace

std::optional<Warning> tooFewPoints(const Dataset& data, const Rows& rows) {
    const auto varies = [&rows](const auto& value) {
        return std::ranges::any_of(rows, [&](int row) { return value(row) != value(rows.front()); });
    };
    const QString remedy = Lesson::tr("Bring the points back");
    if (rows.size() < fewestRows || !varies([&](int row) { return data.value(row, 0); }))
        return Warning{Lesson::tr("There are too few points to learn from. Paint some more."), remedy};
    if (!data.labels.empty() && !varies([&](int row) { return data.labels[row]; }))
        return Warning{
            Lesson::tr(
                "All the points are of one class, so there is nothing to tell apart. Paint some of the other colour."),
            remedy};
    return std::nullopt;
}

Plot fitPlot(const Model* model, const Dataset& data, const Split& split) {
    const bool classes = data.schema.task == Task::Classification;
    Plot plot = planePlot();
    plot.equalAspect = classes;
    if (model != nullptr && classes)
        addSurface(plot, *model);
    for (const Rows* rows : {&split.test, &split.train}) {
        const bool test = rows == &split.test;
        for (int label = 0; label < (classes ? 2 : 1) && !rows->empty(); ++label) {
            Series dots{.name = split.test.empty() ? ""
                                : test             ? Lesson::tr("Test points")
                                                   : Lesson::tr("Training points"),
                        .mark = Mark::Points,
                        .colour = classes || !test ? label : mutedColour,
                        .weight = test ? 0.8 : 1.25,
                        .opacity = test ? 0.55 : 1};
            for (const int row : *rows)
                if (!classes || data.labels[row] == label)
                    dots.points.append({data.value(row, 0), classes ? data.value(row, 1) : data.targets(row, 0)});
            plot.series.push_back(std::move(dots));
        }
    }
    if (model != nullptr && !classes)
        plot.series.push_back(curveOf(predict(*model, gridOf(curveSteps, Task::Regression), rowRange(0, curveSteps)),
                                      {.colour = 1, .weight = 1.5}));
    return plot;
}

Panel nodePanel(const Model& model) {
    const bool classes = model.schema.task == Task::Classification;
    const Dataset grid = gridOf(classes ? tileSide : curveSteps, model.schema.task);
    const Rows rows = rowRange(0, grid.rows());
    const MatrixF outputs = gather(hiddenOutputs(model, grid, rows)).leftCols(std::min(model.nodes(), mostNodesShown));
    if (classes) {
        MatrixF images(outputs.cols(), outputs.rows());
        for (Index line = 0; line < tileSide; ++line) // Images start at the top.
            images.middleCols(line * tileSide, tileSide) =
                outputs.middleRows((tileSide - 1 - line) * tileSide, tileSide).transpose();
        return {tilesOf({}, images, {tileSide, tileSide}, ColourScale::Sequential)};
    }
    Plot plot{.x = planePlot().x};
    for (Index node = 0; node < outputs.cols(); ++node)
        plot.series.push_back(curveOf(MatrixD(outputs.col(node).cast<double>()),
                                      {.shade = double(node) / mostNodesShown, .weight = 0.8}));
    return {plot};
}

double errorScale(Task task) {
    return task == Task::Classification ? 100 : 1;
}

QString errorTitle(Task task) {
    return task == Task::Classification ? Lesson::tr("Error (%)") : Lesson::tr("Error (RMSE)");
}

QString errorText(Task task, double error) {
    return task == Task::Classification ? percent(error) : fixed(error, 3);
}

} // namespace hebb
