#include "ui/results/conv_charts.h"

#include "core/layers/convolution.h"
#include "core/study/occlusion.h"
#include "ui/results/filter_chart.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr Index mostMaps = 36;
constexpr size_t mostScores = 10;

Tiles imageTile(const Model& model, const Dataset& data, int row) {
    Tiles tile = weightTiles(model.preprocessor.apply(data, std::array{row}), model.schema.image);
    tile.scale = ColourScale::Grey;
    tile.title = data.rowNames.empty() ? QString("Image %1").arg(row + 1) : QString::fromStdString(data.rowNames[row]);
    if (data.schema.task == Task::Classification && data.hasTarget(row))
        tile.title += ": " + QString::fromStdString(data.schema.classes[data.labels[row]]);
    return tile;
}

Plot scoreBars(const VectorD& scores, const std::vector<std::string>& classes) {
    Rows order = rowRange(0, int(scores.size()));
    std::ranges::stable_sort(order, std::greater(), [&scores](int index) { return scores[index]; });
    order.resize(std::min(order.size(), mostScores));
    Plot plot{.title = "Highest scores",
              .x = {.title = "Score"},
              .y = {.reversed = true},
              .series = {{.mark = Mark::HorizontalBars}}};
    for (const int index : order) {
        plot.series.front().points.append({scores[index], double(plot.y.categories.size())});
        plot.y.categories.append(QString::fromStdString(classes[index]));
    }
    return plot;
}

} // namespace

ChartSpec featureMapChart(const Model& model, const Dataset& data, int row) {
    const Layer& layer = model.layers.front();
    const PatchLayout& layout = layoutOf(layer);
    const Index shown = std::min(mostMaps, layer.nodes());
    Tiles filters = weightTiles(layer.weights.topRows(shown), layout.patchShape());
    filters.title = shown < layer.nodes() ? QString("First %1 of %2 filters").arg(shown).arg(layer.nodes()) : "Filters";
    Tiles maps = weightTiles(featureMaps(layer, model.preprocessor.apply(data, std::array{row})).topRows(shown),
                             ImageShape{layout.across(), layout.down()});
    maps.title = "Where each is active";
    maps.scale = ColourScale::Sequential;
    return {.id = "feature-maps",
            .title = "Feature maps",
            .caption = "An image, the filters of the first convolution, and each filter's activations on the image's "
                       "patches before pooling. Each map is scaled to its own range.",
            .panels = {{imageTile(model, data, row), QRectF(0, 0, 0.26, 1)},
                       {std::move(filters), QRectF(0.26, 0, 0.37, 1)},
                       {std::move(maps), QRectF(0.63, 0, 0.37, 1)}}};
}

ChartSpec evidenceChart(const Model& model, const Dataset& data, int row, const Control& control) {
    const Occlusion occlusion = occlusionOf(model, data, row, control);
    const MatrixD& evidence = occlusion.evidence;
    const bool classes = model.schema.task == Task::Classification;
    const QString name =
        QString::fromStdString((classes ? model.schema.classes : model.schema.targets)[occlusion.output]);
    Plot regions{.title =
                     classes ? "For (+) and against (−) " + name : QString("Raises (+) and lowers (−) %1").arg(name),
                 .x = {.hidden = true},
                 .y = {.reversed = true, .hidden = true},
                 .heatMap = HeatMap{.rows = int(evidence.rows()),
                                    .columns = int(evidence.cols()),
                                    .values = {evidence.data(), evidence.data() + evidence.size()},
                                    .scale = ColourScale::Diverging,
                                    .barTitle = "Fall when covered"},
                 .equalAspect = true};
    ChartSpec chart{
        .id = "evidence",
        .title = "Predicted: " + (classes ? name : name + " = " + QString::number(occlusion.outputs[0], 'g', 4)),
        .caption = QString("How far %1 falls when a square of %2×%2 pixels is covered with the image's median colour.")
                       .arg(classes ? "the predicted class's lead over the mean of the other scores" : "the prediction")
                       .arg(occlusion.side),
        .panels = {{imageTile(model, data, row), QRectF(0, 0, 0.26, 1)},
                   {std::move(regions), QRectF(0.26, 0, 0.37, 1)}}};
    if (classes)
        chart.panels.push_back({scoreBars(occlusion.outputs, model.schema.classes), QRectF(0.63, 0, 0.37, 1)});
    return chart;
}

} // namespace hebb
