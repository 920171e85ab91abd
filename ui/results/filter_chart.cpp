#include "ui/results/filter_chart.h"

#include "core/model/layer_kind.h"
#include "core/model/recorder.h"

#include <algorithm>
#include <numeric>

namespace hebb {
namespace {

constexpr size_t mostBars = 14;

// As many as stay legible in a quarter of the window, and in a figure.
constexpr Index compactFilters = 24;
constexpr size_t compactInputs = 7;
constexpr Index compactColumns = 12;
constexpr size_t mostInputs = 20;

/// The places of the largest values, in ascending order.
std::vector<int> largestOf(const VectorF& values, size_t count) {
    std::vector<int> places(values.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, std::greater(), [&values](int place) { return values[place]; });
    places.resize(std::min(places.size(), count));
    std::ranges::sort(places);
    return places;
}

Axis samplesAxis(const LayerTrace& layer) {
    const double most = std::max(10.0, double(layer.frames.back()->samplesSeen));
    // Nothing moves in the first thousandth of learning.
    const double first = layer.frames.size() > 1 ? double(layer.frames[1]->samplesSeen) : 1;
    return {.title = "Samples seen", .log = true, .least = std::clamp(first, most / 1000, most / 2), .most = most};
}

Axis angleAxis() {
    return {.title = "Angle to PC", .least = 0, .most = 90, .unit = "°"};
}

Plot anglePlot(const LayerTrace& layer, size_t frame, Index filters, const FilterView& view) {
    Plot plot{.x = samplesAxis(layer), .y = angleAxis()};
    filters = std::min(filters, layer.frames[frame]->angles.size());
    const auto pointsOf = [&](Index filter) {
        QList<QPointF> points;
        for (size_t index = 1; index <= frame; ++index)
            points.append({double(layer.frames[index]->samplesSeen), layer.frames[index]->angles[filter]});
        return points;
    };
    for (Index filter = filters - 1; filter >= 0; --filter)
        if (filter != view.chosen)
            plot.series.push_back({.points = pointsOf(filter),
                                   .weight = 0.5,
                                   .opacity = std::lerp(0.8, 0.2, double(filter) / double(filters))});
    if (view.chosen < filters)
        plot.series.push_back({.name = view.compact ? QString() : QString("Filter %1").arg(view.chosen + 1),
                               .points = pointsOf(view.chosen),
                               .colour = inkColour,
                               .labelX = std::sqrt(*plot.x.least * *plot.x.most)});
    return plot;
}

/// Competing filters have no true components to be compared with.
bool competes(const LayerTrace& layer) {
    return layer.referenceRows == 0;
}

Plot capturedPlot(const LayerTrace& layer, size_t frame) {
    const auto& last = layer.frames.back()->filters;
    Plot plot{.x = samplesAxis(layer),
              .y = {.title = "Variance", .least = 0, .most = 100, .unit = "%"},
              .series = {{.colour = 3, .labelX = *samplesAxis(layer).most / 10}}};
    Series& line = plot.series.front();
    for (size_t index = 1; index <= frame; ++index)
        line.points.append({double(layer.frames[index]->samplesSeen), 100 * layer.frames[index]->captured});
    line.name = competes(layer) ? "Captured" : QString("Captured by %1").arg(filtersMeasured(last.rows(), last.cols()));
    if (!competes(layer))
        plot.guides = {{.value = 100 * layer.bestCaptured, .label = "best", .colour = mutedColour}};
    return plot;
}

/// Weights that are not learned have no history, so they are only compared.
std::vector<Plot> fixedPlots(const LayerTrace& layer, Index filters) {
    const FilterFrame& only = *layer.frames.front();
    Series angles{.mark = Mark::Bars, .colour = mutedColour};
    for (Index filter = 0; filter < std::min(filters, only.angles.size()); ++filter)
        angles.points.append({double(filter + 1), only.angles[filter]});
    return {{.x = {.title = "Node", .integer = true}, .y = angleAxis(), .series = {angles}},
            {.x = {.categories = {"These", "Best"}},
             .y = {.title = "Variance", .least = 0, .most = 100, .unit = "%"},
             .series = {{.mark = Mark::Bars,
                         .points = {{0, 100 * only.captured}, {1, 100 * layer.bestCaptured}},
                         .colour = mutedColour}}}};
}

/// A row for each input and a column for each filter. Of many inputs, those with the most weight in the last frame.
Plot loadingsPlot(const LayerTrace& layer, const MatrixF& filters, size_t mostRows, const QString& noun) {
    const MatrixF last = layer.frames.back()->filters.topRows(filters.rows()).cast<float>();
    const VectorF ranks = VectorF::LinSpaced(last.rows(), 1, float(last.rows())); // Leading filters count for more.
    const std::vector<int> inputs = largestOf(ranks.cwiseInverse() * last.cwiseAbs2(), mostRows);
    HeatMap map{.rows = int(inputs.size()),
                .columns = int(filters.rows()),
                .scale = ColourScale::Diverging,
                .barTitle = "Weight"};
    Plot plot{
        .x = {.title = inputs.size() < layer.inputNames.size()
                           ? QString("%1, on %2 of %3 inputs").arg(noun).arg(inputs.size()).arg(layer.inputNames.size())
                           : noun,
              .integer = true},
        .y = {.reversed = true}};
    map.extent = QRectF(0.5, -0.5, map.columns, map.rows);
    for (const int input : inputs) {
        plot.y.categories.append(QString::fromStdString(layer.inputNames[input]));
        for (const float weight : filters.col(input))
            map.values.push_back(weight);
    }
    plot.heatMap = std::move(map);
    return plot;
}

Tiles filterTiles(const LayerTrace& layer, const FilterFrame& frame, const MatrixF& filters, const FilterView& view) {
    Tiles tiles = weightTiles(filters, layer.image);
    tiles.keyTitle = "weight";
    for (Index filter = 0; !view.compact && !competes(layer) && filter < filters.rows(); ++filter)
        tiles.captions.append(filter < frame.angles.size() ? QString("%1°").arg(std::lround(frame.angles[filter]))
                                                           : "");
    if (view.chosen < filters.rows())
        tiles.selected = view.chosen;
    return tiles;
}

QString summaryOf(const LayerTrace& layer, Index shown, const FilterFrame& now, bool learned) {
    const Index nodes = layer.recipe.nodes.value_or(int(shown));
    if (competes(layer))
        return QString("Small patterns that slide over the image; %1 are shown.").arg(shown);
    if (!learned)
        return QString("The weights of %1 of %2 nodes: drawn once, and never changed.").arg(shown).arg(nodes);
    // The data can hold fewer components than were asked for.
    const Index patterns = std::max(
        shown, std::min({Index(layer.recipe.rank.value_or(int(nodes))), now.filters.cols(), layer.trainingRows - 1}));
    const QString learnt = QString::fromStdString(
        concat(shown < patterns ? concat(shown, " of ") : "", counted(patterns, "learned pattern")));
    return patterns < nodes ? QString("%1; the %2 nodes are mixtures of them.").arg(learnt).arg(nodes)
                            : QString("%1, one for each node.").arg(learnt);
}

QString captionOf(const LayerTrace& layer, Index shown, const FilterFrame& now, bool learned) {
    if (competes(layer))
        return QString("The first %1 filters after %2 whitened patches, and the share of the patches' variance that "
                       "lies along the filter that wins each.")
            .arg(shown)
            .arg(now.samplesSeen);
    return QString("The first %1 filters%2, each one's angle to the principal component (PC) of the same rank, and the "
                   "share of the variance in their span beside the most that so many can capture. The components are "
                   "those of %3 training rows.")
        .arg(shown)
        .arg(learned ? QString(" after %1 samples").arg(now.samplesSeen) : "")
        .arg(layer.referenceRows);
}

/// The leading directions of a round of relevance, and what the rounds so far explained.
ChartSpec relevanceChart(const LayerTrace& layer, size_t round, const FilterView& view) {
    const MatrixF directions = layer.frames[round]->filters.cast<float>();
    Series explained{.mark = Mark::LinePoints, .colour = 3};
    for (size_t index = 0; index <= round; ++index)
        explained.points.append({double(index), 100 * layer.frames[index]->captured});
    const Plot rounds{
        .x = {.title = "Round", .integer = true, .least = 0, .most = std::max(1.0, double(layer.frames.size() - 1))},
        .y = {.title = "Explained", .least = 0, .most = 100, .unit = "%"},
        .series = {explained}};
    constexpr double left = 0.65;
    Panel weights{weightTiles(directions, layer.image), QRectF(0, 0, left, 1)};
    if (!layer.inputNames.empty())
        weights.content = loadingsPlot(layer, directions, view.compact ? compactInputs : mostInputs, "Direction");
    return {.id = "filters",
            .title = "Relevant directions",
            .caption = QString("The directions in which the target changes most, the strongest first, after %1; and "
                               "the share of the target's variance on held-out training rows that a small network "
                               "drawn along them explains. Round 0 has random directions.")
                           .arg(QString::fromStdString(counted(Index(round), "round"))),
            .panels = {std::move(weights), {rounds, QRectF(left, 0, 1 - left, 1)}},
            .summary = round == 0 ? "These are random: all inputs count alike."
                                  : "The target changes most along these; the nodes mix them."};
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
    const std::vector<int> shown = largestOf(weights.cwiseAbs(), mostBars);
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

ChartSpec filterChart(const LayerTrace& layer, const FilterView& view) {
    const size_t frame = view.frame.value_or(layer.frames.size() - 1);
    if (!layer.framesOf.empty())
        return relevanceChart(layer, frame, view);
    const FilterFrame& now = *layer.frames[frame];
    const Index shown = std::min(now.filters.rows(), !view.compact              ? now.filters.rows()
                                                     : layer.inputNames.empty() ? compactFilters
                                                                                : compactColumns);
    const MatrixF filters = now.filters.topRows(shown).cast<float>();
    if (layer.recipe.kind->followsTargets() && !layer.inputNames.empty())
        return {.id = "filters",
                .title = QString::fromStdString(layer.recipe.kind->title()),
                .caption = "The inputs that each of the first nodes wants high (+1) or low (-1).",
                .panels = {{loadingsPlot(layer, filters, view.compact ? compactInputs : mostInputs, "Node")}},
                .summary = "Each node wants some inputs high and some low."};
    const bool learned = layer.recipe.kind->learnsWeights() || layer.frames.size() > 1;
    ChartSpec chart{.id = "filters",
                    .title = competes(layer) ? "Competitive Hebbian filters"
                             : learned       ? "Hebbian filters"
                                             : "Weights (drawn, not learned)",
                    .caption = captionOf(layer, shown, now, learned),
                    .summary = summaryOf(layer, shown, now, learned)};
    const double left = view.compact ? 0.65 : 0.6;
    if (layer.inputNames.empty())
        chart.panels.push_back({filterTiles(layer, now, filters, view), QRectF(0, 0, left, 1)});
    else
        chart.panels.push_back(
            {loadingsPlot(layer, filters, view.compact ? compactInputs : mostInputs, "Filter"), QRectF(0, 0, left, 1)});

    std::vector<Plot> plots = competes(layer) ? std::vector{capturedPlot(layer, frame)}
                              : learned ? std::vector{anglePlot(layer, frame, shown, view), capturedPlot(layer, frame)}
                                        : fixedPlots(layer, shown);
    if (view.compact)
        plots.resize(1);
    const double height = 1 / double(plots.size());
    for (size_t index = 0; index < plots.size(); ++index)
        chart.panels.push_back({std::move(plots[index]), QRectF(left, double(index) * height, 1 - left, height)});
    return chart;
}

} // namespace hebb
