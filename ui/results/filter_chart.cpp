#include "ui/results/filter_chart.h"

#include "core/model/layer_kind.h"
#include "core/model/recorder.h"

#include <algorithm>
#include <numeric>

namespace hebb {
namespace {

constexpr size_t mostBars = 14;

Axis samplesAxis(const LayerTrace& layer) {
    return {.title = "Samples seen", .log = true, .most = std::max(10.0, double(layer.frames.back()->samplesSeen))};
}

Plot anglePlot(const LayerTrace& layer, size_t frame, int chosen) {
    Plot plot{.x = samplesAxis(layer), .y = {.title = "Angle to PC (°)", .least = 0, .most = 90}};
    const Index filters = layer.frames[frame]->angles.size();
    const auto lineOf = [&](Index filter) {
        Series line{.shade = double(filter) / double(std::max<Index>(1, filters - 1)), .weight = 0.5, .opacity = 0.7};
        for (size_t index = 1; index <= frame; ++index)
            line.points.append({double(layer.frames[index]->samplesSeen), layer.frames[index]->angles[filter]});
        return line;
    };
    for (Index filter = filters - 1; filter >= 0; --filter)
        if (filter != chosen)
            plot.series.push_back(lineOf(filter));
    if (chosen < filters)
        plot.series.push_back(
            {.name = QString("Filter %1").arg(chosen + 1), .points = lineOf(chosen).points, .colour = inkColour});
    return plot;
}

Plot capturedPlot(const LayerTrace& layer, size_t frame) {
    const auto& last = layer.frames.back()->filters;
    Series line{.name = QString("Captured by %1").arg(filtersMeasured(last.rows(), last.cols())), .colour = 3};
    for (size_t index = 1; index <= frame; ++index)
        line.points.append({double(layer.frames[index]->samplesSeen), 100 * layer.frames[index]->captured});
    return {.x = samplesAxis(layer),
            .y = {.title = "Variance (%)", .least = 0, .most = 100},
            .series = {line},
            .guides = {{.value = 100 * layer.bestCaptured, .label = "best", .colour = mutedColour}}};
}

/// Weights that are not learned have no history, so they are only compared.
std::vector<Plot> fixedPlots(const LayerTrace& layer) {
    const FilterFrame& only = *layer.frames.front();
    Series angles{.mark = Mark::Bars, .colour = mutedColour};
    for (Index filter = 0; filter < only.angles.size(); ++filter)
        angles.points.append({double(filter + 1), only.angles[filter]});
    return {{.x = {.title = "Node", .integer = true},
             .y = {.title = "Angle to PC (°)", .least = 0, .most = 90},
             .series = {angles}},
            {.x = {.categories = {"These", "Best"}},
             .y = {.title = "Variance (%)", .least = 0, .most = 100},
             .series = {{.mark = Mark::Bars,
                         .points = {{0, 100 * only.captured}, {1, 100 * layer.bestCaptured}},
                         .colour = mutedColour}}}};
}

/// Competing filters have no true components to be compared with.
ChartSpec competitionChart(const LayerTrace& layer, size_t frame, int chosen) {
    const FilterFrame& now = *layer.frames[frame];
    Tiles tiles = weightTiles(MatrixF(now.filters.cast<float>()), layer.image);
    if (chosen >= 0 && chosen < now.filters.rows())
        tiles.selected = chosen;
    Plot share = capturedPlot(layer, frame);
    share.guides.clear();
    share.series.front().name = "Captured";
    share.y.title = "Variance along the winner (%)";
    return {.id = "filters",
            .title = "Competitive Hebbian filters",
            .caption = QString("The first %1 filters after %2 whitened patches, and the share of the patches' variance "
                               "that lies along the filter that wins each.")
                           .arg(now.filters.rows())
                           .arg(now.samplesSeen),
            .panels = {{std::move(tiles), QRectF(0, 0, 0.52, 1)}, {std::move(share), QRectF(0.52, 0, 0.48, 1)}}};
}

} // namespace

Tiles weightTiles(const ViewF& weights, const std::optional<ImageShape>& shape) {
    const int side = int(std::ceil(std::sqrt(double(weights.cols()))));
    Tiles tiles{.shape = shape.value_or(ImageShape{side, side})};
    tiles.pixels.resize(size_t(weights.rows()) * tiles.shape.values());
    Eigen::Map<MatrixF>(tiles.pixels.data(), weights.rows(), tiles.shape.values()).leftCols(weights.cols()) = weights;
    return tiles;
}

Plot weightBars(const VectorF& weights, const std::vector<std::string>& names) {
    std::vector<int> shown(names.size());
    std::iota(shown.begin(), shown.end(), 0);
    std::ranges::stable_sort(shown, std::greater(), [&weights](int input) { return std::abs(weights[input]); });
    shown.resize(std::min(shown.size(), mostBars));
    std::ranges::sort(shown);

    const double reach = std::max(1.0F, weights.cwiseAbs().maxCoeff());
    Plot plot{.x = {.title = shown.size() < names.size()
                                 ? QString("Weight (largest %1 of %2)").arg(shown.size()).arg(names.size())
                                 : "Weight",
                    .least = -reach,
                    .most = reach},
              .y = {.reversed = true},
              .series = {{.mark = Mark::HorizontalBars}}};
    for (const int input : shown) {
        plot.series.front().points.append({weights[input], double(plot.y.categories.size())});
        plot.y.categories.append(QString::fromStdString(names[input]));
    }
    return plot;
}

ChartSpec filterChart(const LayerTrace& layer, size_t frame, int chosen) {
    if (layer.referenceRows == 0)
        return competitionChart(layer, frame, chosen);
    const bool learned = layer.recipe.kind->learnsWeights() || layer.frames.size() > 1;
    const FilterFrame& now = *layer.frames[frame];
    ChartSpec chart{.id = "filters", .title = learned ? "Hebbian filters" : "Weights (drawn, not learned)"};
    chart.caption =
        QString("The first %1 filters%2, each one's angle to the principal component of the same rank, and the "
                "share of the variance in their span beside the most that so many can capture. The components "
                "are those of %3 training rows.")
            .arg(now.filters.rows())
            .arg(learned ? QString(" after %1 samples").arg(now.samplesSeen) : "")
            .arg(layer.referenceRows);

    const QRectF left(0, 0, 0.52, 1);
    if (layer.inputNames.empty()) {
        Tiles tiles = weightTiles(MatrixF(now.filters.cast<float>()), layer.image);
        for (Index filter = 0; filter < now.filters.rows(); ++filter)
            tiles.captions.append(filter < now.angles.size() ? QString("%1°").arg(std::lround(now.angles[filter]))
                                                             : "");
        if (chosen >= 0 && chosen < now.filters.rows())
            tiles.selected = chosen;
        chart.panels.push_back({std::move(tiles), left});
    } else {
        chosen = std::clamp(chosen, 0, int(now.filters.rows()) - 1);
        Plot bars = weightBars(now.filters.row(chosen).cast<float>(), layer.inputNames);
        bars.title = QString("Filter %1 of %2").arg(chosen + 1).arg(now.filters.rows());
        chart.panels.push_back({std::move(bars), left});
    }
    const std::vector<Plot> plots =
        learned ? std::vector{anglePlot(layer, frame, std::max(chosen, 0)), capturedPlot(layer, frame)}
                : fixedPlots(layer);
    chart.panels.push_back({plots[0], QRectF(0.52, 0, 0.48, 0.5)});
    chart.panels.push_back({plots[1], QRectF(0.52, 0.5, 0.48, 0.5)});
    return chart;
}

} // namespace hebb
