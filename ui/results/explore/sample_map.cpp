#include "ui/results/explore/sample_map.h"

#include "core/explore/neighbour_embedding.h"
#include "core/model/model.h"

#include <QObject>

namespace hebb {
namespace {

constexpr int mostEmbedded = 2500;
constexpr int mostThroughModel = 5000;
constexpr Index mostComponents = 30;
constexpr int stepsPerFrame = 4;

ChartSpec frameOf(const MapOptions& options) {
    const auto& [model, depth, untrained] = options.viewpoint;
    ChartSpec frame{.id = "map", .title = QObject::tr("Map of the inputs")};
    if (model && depth > model->layers.size())
        frame = {.id = "map-readout", .title = QObject::tr("Map of the readout")};
    else if (model)
        frame = {.id = QString(untrained ? "map-layer-%1-before" : "map-layer-%1").arg(depth),
                 .title = (untrained                     ? QObject::tr("Layer %1 without learning")
                           : learnsWithin(*model, depth) ? QObject::tr("Layer %1 after learning")
                                                         : QObject::tr("Map of layer %1"))
                              .arg(depth)};
    if (options.neighbours) {
        frame.id += "-neighbours";
        frame.title += " (t-SNE)";
    }
    frame.caption = options.neighbours
                        ? QObject::tr("A t-SNE embedding: near points are alike, but long distances mean little.")
                        : QObject::tr("The samples along their first two principal components.");
    if (untrained)
        frame.caption += QObject::tr(" Random weights stand in for learned ones, and there is no plasticity.");
    return frame;
}

} // namespace

QString sampleNote(const Dataset& data, const Rows& rows) {
    return std::ssize(rows) < data.rows() ? QObject::tr("%1 of %2 rows. ").arg(rows.size()).arg(data.rows())
                                          : QString();
}

Coordinate componentCoordinate(const Projection& projection, int component) {
    if (component >= projection.scores.cols())
        return {{.hidden = true}, std::vector<double>(projection.rows.size())};
    const Eigen::VectorXf scores = projection.scores.col(component);
    return {
        {.title =
             QObject::tr("Component %1 (%2%)").arg(component + 1).arg(100 * projection.shares[component], 0, 'f', 1)},
        {scores.data(), scores.data() + scores.size()}};
}

RowChartPointer sampleMap(const std::shared_ptr<const Dataset>& data, const MapOptions& options, const Control& control,
                          const std::function<void(RowChartPointer)>& onFrame) {
    const int mostRows = options.neighbours ? mostEmbedded : options.viewpoint.model ? mostThroughModel : data->rows();
    Projection projection =
        project(*data, options.viewpoint, mostRows, options.neighbours ? mostComponents : 2, control);
    const auto chart = [&](bool settled) {
        ChartSpec frame = frameOf(options);
        frame.summary = sampleNote(*data, projection.rows);
        if (!settled)
            frame.summary += QObject::tr("Settling…");
        else if (data->schema.task == Task::Classification)
            frame.summary += QObject::tr("%1% lie next to their own class.")
                                 .arg(100 * neighbourAgreement(*data, projection.rows, projection.scores), 0, 'f', 0);
        frame.caption = (frame.caption + ' ' + frame.summary).trimmed();
        Coordinate x = componentCoordinate(projection, 0);
        Coordinate y = componentCoordinate(projection, 1);
        if (options.neighbours)
            x.axis = y.axis = {.hidden = true};
        return std::make_shared<const PointChart>(
            frame, *data, projection.rows, std::move(x), std::move(y),
            PointChart::Look{.images = options.thumbnails && settled && data->schema.image ? data : nullptr});
    };
    if (!options.neighbours)
        return chart(true);

    NeighbourEmbedding embedding(projection.scores, control);
    projection.shares.resize(2);
    for (int step = 0; !embedding.settled(); ++step) {
        control.poll();
        if (onFrame && step % stepsPerFrame == 0) {
            projection.scores = embedding.places();
            onFrame(chart(false));
        }
        embedding.step();
    }
    projection.scores = embedding.places();
    return chart(true);
}

ChartSpec screeChart(const Dataset& data, const Viewpoint& viewpoint, const Control& control) {
    const std::vector<double> shares = project(data, viewpoint, mostThroughModel, mostComponents, control).shares;
    Series each{.name = QObject::tr("Each component"), .mark = Mark::Bars};
    Series total{.name = QObject::tr("Running total"), .mark = Mark::LinePoints, .colour = 1};
    double sum = 0;
    for (size_t k = 0; k < shares.size(); ++k) {
        each.points << QPointF(double(k + 1), 100 * shares[k]);
        total.points << QPointF(double(k + 1), 100 * (sum += shares[k]));
    }
    return {.id = "scree",
            .title = QObject::tr("Principal components"),
            .panels = {{Plot{.x = {.title = QObject::tr("Component"), .integer = true},
                             .y = {.title = QObject::tr("Variance"), .least = 0, .unit = "%"},
                             .series = {each, total}}}},
            .summary =
                shares.size() < 2
                    ? QString()
                    : QObject::tr("The first two hold %1% of the variance.").arg(total.points[1].y(), 0, 'f', 0)};
}

ChartSpec componentsChart(const Dataset& data, int rows, const Control& control) {
    const Projection projection = project(data, {}, rows, 2, control);
    return PointChart({}, data, projection.rows, componentCoordinate(projection, 0), componentCoordinate(projection, 1),
                      {})
        .draw({}, {});
}

} // namespace hebb
