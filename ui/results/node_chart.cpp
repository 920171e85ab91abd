#include "ui/results/node_chart.h"

#include "core/math/random.h"
#include "core/readout/sensitivity.h"
#include "ui/results/data_text.h"
#include "ui/results/filter_chart.h"
#include "ui/results/plasticity_chart.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr size_t mostRows = 2000;
constexpr size_t mostImages = 12;
constexpr size_t mostTableRows = 8;
constexpr int mostValuesNamed = 2;

Panel filterPanel(const NodeSubject& subject, int node) {
    const Model& model = *subject.model;
    const MatrixF weights = nodeWeights(model.layers[subject.layer], node, 1);
    if (subject.layer == 0 && !model.schema.image) {
        Plot bars = weightBars(weights, model.preprocessor.names(model.schema));
        bars.title = "Filter";
        return {bars};
    }
    const std::optional<ImageShape> patch = model.layers[subject.layer].wiring->patch();
    const std::optional<ImageShape> shape = patch ? patch : model.schema.image;
    const bool pixels = subject.layer == 0 && weights.size() == shape->values();
    Tiles tiles = weightTiles(weights, pixels ? shape : std::nullopt);
    tiles.title = pixels ? "Filter" : "Filter: a cell for each input";
    return {tiles};
}

Plot sensitivityPlot(const VectorD& sensitivities, int node) {
    if (sensitivities.size() == 0)
        return {.title = "No sensitivity: no readout weighs this layer", .x = {.hidden = true}, .y = {.hidden = true}};
    VectorD sorted = sensitivities;
    std::sort(sorted.begin(), sorted.end(), std::greater());
    Series all{.colour = mutedColour};
    for (const double value : sorted)
        all.points.append({double(all.points.size() + 1), value});
    const double own = sensitivities[node];
    const Index place = 1 + (sorted.array() > own).count();
    return {.title = QString("Sensitivity %1: number %2 of %3").arg(own, 0, 'f', 2).arg(place).arg(sorted.size()),
            .x = {.title = "Nodes, most sensitive first", .integer = true},
            .y = {.title = "Sensitivity", .least = 0, .most = 1},
            .series = {all, {.mark = Mark::Points, .points = {{double(place), own}}, .weight = 1.8}}};
}

Panel samplesPanel(const NodeSurvey& survey, int node) {
    const Dataset& data = *survey.subject.data;
    Rows order = rowRange(0, int(survey.outputs.rows()));
    std::ranges::stable_sort(order, std::greater(), [&](int index) { return survey.outputs(index, node); });
    order.resize(std::min(order.size(), data.schema.image ? mostImages : mostTableRows));
    const QString title = "The samples that excite it most";
    if (data.schema.image) {
        Tiles tiles{.title = title, .shape = *data.schema.image, .scale = ColourScale::Grey};
        for (const int index : order) {
            for (int column = 0; column < data.columns(); ++column)
                tiles.pixels.push_back(float(data.value(survey.subject.rows[index], column)));
            tiles.captions.append(targetText(data, survey.subject.rows[index]));
        }
        return {tiles};
    }
    Plot plot{
        .title = title, .x = {.title = "Output"}, .y = {.reversed = true}, .series = {{.mark = Mark::HorizontalBars}}};
    for (const int index : order) {
        const int row = survey.subject.rows[index];
        QStringList words{QString("Row %1").arg(row + 1), targetText(data, row)};
        for (int column = 0; column < data.columns() && data.columns() <= mostValuesNamed; ++column)
            if (const Column& input = data.schema.inputs[column]; !input.categorical())
                words.append(
                    QString::fromStdString(concat(input.name, " = ", roundedNumber(data.value(row, column), 2))));
        words.removeAll(QString());
        plot.series.front().points.append({survey.outputs(index, node), double(plot.y.categories.size())});
        plot.y.categories.append(words.join(", "));
    }
    return {plot};
}

/// Columns by output as columns by node: where a node has several outputs, their length.
MatrixF byNode(const Layer& layer, MatrixF values) {
    if (!layer.wiring->patch())
        return values;
    MatrixF squares = MatrixF::Zero(values.rows(), layer.nodes());
    for (Index output = 0; output < values.cols(); ++output)
        squares.col(layer.wiring->nodeOf(layer, output)) += values.col(output).cwiseAbs2();
    return squares.cwiseSqrt();
}

} // namespace

NodeSurvey surveyNodes(NodeSubject subject, const Control& control) {
    Random(1).shuffle(subject.rows);
    subject.rows.resize(std::min(subject.rows.size(), mostRows));
    const Model& model = *subject.model;
    const std::span<const Layer> layers = std::span(model.layers).first(subject.layer + 1);
    MatrixF outputs = gather(outputsOf(layers, model.preprocessor.source(*subject.data, subject.rows)), control);
    VectorD sensitivities;
    if (layers.size() == model.layers.size() && model.readout.weights.size() > 0) {
        VectorD d = hiddenNorms(sourceOf(outputs), subject.pruning.q, control);
        for (Index output = 0; output < d.size(); ++output)
            d[output] = contribution(d[output], model.readout.weights.row(output), subject.pruning.q);
        d = byNode(layers.back(), d.cast<float>()).cast<double>();
        sensitivities =
            d.unaryExpr([alpha = alphaFor(d, subject.pruning)](double each) { return sensitivityOf(each, alpha); });
    }
    return {std::move(subject), byNode(layers.back(), std::move(outputs)), std::move(sensitivities)};
}

ChartSpec nodeChart(const NodeSurvey& survey, int node) {
    const ResponseTrace& responses = *survey.subject.responses;
    Plot curve = activationCurve(responses, node, 1);
    curve.title = QString("Curve: slope %1, bias %2")
                      .arg(responses.slopeAfter[node], 0, 'g', 3)
                      .arg(responses.biasAfter[node], 0, 'g', 3);

    Plot histogram = outputHistogram(responses, node, 1);
    histogram.title = "Outputs";
    if (responses.shape)
        histogram.title += QString(": distance %1 → %2")
                               .arg(responses.distance(node, 0), 0, 'f', 2)
                               .arg(responses.distance(node, 1), 0, 'f', 2);
    ChartSpec chart{.id = "node",
                    .title = QString("Node %1 of layer %2").arg(node + 1).arg(survey.subject.layer + 1),
                    .panels = {filterPanel(survey.subject, node),
                               {curve},
                               {histogram},
                               {sensitivityPlot(survey.sensitivities, node)},
                               samplesPanel(survey, node)}};
    const std::array<QRectF, 5> places{{{0, 0, 0.28, 0.52},
                                        {0.28, 0, 0.32, 0.52},
                                        {0.6, 0, 0.4, 0.52},
                                        {0, 0.52, 0.42, 0.48},
                                        {0.42, 0.52, 0.58, 0.48}}};
    for (size_t panel = 0; panel < places.size(); ++panel)
        chart.panels[panel].place = places[panel];
    return chart;
}

} // namespace hebb
