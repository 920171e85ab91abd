#include "ui/results/plasticity_chart.h"

#include "core/layers/plasticity.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr int gridSide = 4;
constexpr int gridNodes = gridSide * gridSide;

} // namespace

QList<QPointF> histogramPoints(const Bins& bins, const VectorD& heights) {
    QList<QPointF> points;
    for (int bin = 0; bin < bins.count; ++bin)
        points.append({bins.edge(bin) + bins.width / 2, heights[bin]});
    return points;
}

Plot outputHistogram(const ResponseTrace& responses, Index node, bool fitted, int bins) {
    const std::vector<double> before = responses.outputs(node, false);
    Plot plot{
        .title = QString("Node %1").arg(node + 1), .x = {.title = "Output"}, .y = {.title = "Rows (%)", .least = 0}};
    Series beforeBars{.name = "Before", .mark = Mark::Histogram, .colour = mutedColour, .opacity = 0.6};
    if (!responses.shape) {
        beforeBars.name = "Output";
        const Bins range{before.front(), std::max(1e-6, before.back() - before.front()) / bins, bins};
        beforeBars.points = histogramPoints(range, range.percentages(before));
        plot.series = {beforeBars};
        return plot;
    }

    const WeberTarget target(*responses.shape, responses.fittedRows);
    const std::vector<double> after = responses.outputs(node, true);
    // A low shape has a tail far longer than any node can follow, which would squeeze the outputs into a few bins.
    const double reach =
        std::clamp(1.2 * after[after.size() * 199 / 200], target.quantile(0.9), target.quantile(0.998));
    const Bins range{0, std::min(1.0, reach) / bins, bins};
    beforeBars.points = histogramPoints(range, range.percentages(before));
    plot.x.title = "Output (last bin: and above)";
    plot.title += QString(": distance %1").arg(target.distance(before), 0, 'f', 2);
    if (fitted)
        plot.title += QString(" → %1").arg(target.distance(after), 0, 'f', 2);
    plot.series = {
        beforeBars,
        {.name = "After",
         .mark = Mark::Histogram,
         .points = fitted ? histogramPoints(range, range.percentages(after)) : QList<QPointF>(),
         .opacity = 0.8},
        {.name = QString("Weber (Weibull), shape %1").arg(*responses.shape),
         .points = histogramPoints(range, range.percentages(std::bind_front(&WeberTarget::cumulative, target))),
         .colour = 1}};
    // What lies beyond the range can tower over all the rest, so the scale follows the fit.
    double tallest = 0;
    for (const QList<QPointF>& points : {histogramPoints(range, range.percentages(after)), plot.series.back().points})
        tallest = std::max(tallest, std::ranges::max(points, {}, &QPointF::y).y());
    plot.y.most = std::min(100.0, 1.25 * tallest);
    return plot;
}

int nodeOfPanel(int panel, int chosen) {
    return panel == 0 ? chosen : chosen / gridNodes * gridNodes + panel - 1;
}

ChartSpec plasticityChart(const LayerTrace& layer, int chosen) {
    const ResponseTrace& responses = *layer.responses;
    const int nodes = int(responses.quantiles.rows());
    chosen = std::clamp(chosen, 0, nodes - 1);
    ChartSpec chart{.id = "plasticity",
                    .title = responses.shape ? "Intrinsic plasticity" : "Node outputs (no plasticity)"};
    chart.caption =
        QString("Outputs of one node, and of nodes %1 to %2, on %3 training rows%4.")
            .arg(nodeOfPanel(1, chosen) + 1)
            .arg(std::min(nodes, nodeOfPanel(gridNodes, chosen) + 1))
            .arg(responses.fittedRows)
            .arg(responses.shape ? ", before and after intrinsic plasticity, under the rescaled Weber (Weibull) "
                                   "target. Distances from the target are Kolmogorov-Smirnov's"
                                 : "");
    constexpr double left = 0.58;
    chart.panels.push_back({outputHistogram(responses, chosen, chosen < layer.nodesFitted), QRectF(0, 0, left, 1)});
    for (int cell = 0; cell < gridNodes && nodeOfPanel(cell + 1, chosen) < nodes; ++cell) {
        const int node = nodeOfPanel(cell + 1, chosen);
        Plot small = outputHistogram(responses, node, node < layer.nodesFitted, 12);
        small.title.clear();
        small.x = {.hidden = true};
        small.y = {.hidden = true, .least = 0, .most = small.y.most};
        small.series.back().weight = 0.6;
        const int row = cell / gridSide;
        const double width = (1 - left) / gridSide;
        chart.panels.push_back(
            {std::move(small), QRectF(left + cell % gridSide * width, double(row) / gridSide, width, 1.0 / gridSide)});
    }
    return chart;
}

ChartSpec plasticityFrame(LayerTrace layer, int frame, int chosen) {
    ChartSpec last = plasticityChart(layer, chosen);
    ResponseTrace moved = *layer.responses;
    // The slope can change a hundredfold, so it moves by equal factors, and the bias in step with it.
    const float time = float(frame) / (plasticityFrames - 1);
    for (Index node = 0; node < moved.slopeAfter.size(); ++node) {
        const float ratio = moved.slopeAfter[node] / moved.slopeBefore[node];
        const float share = ratio > 0 && std::abs(ratio - 1) > 1e-3F ? (std::pow(ratio, time) - 1) / (ratio - 1) : time;
        moved.slopeAfter[node] = std::lerp(moved.slopeBefore[node], moved.slopeAfter[node], share);
        moved.biasAfter[node] = std::lerp(moved.biasBefore[node], moved.biasAfter[node], share);
    }
    layer.responses = std::make_shared<const ResponseTrace>(std::move(moved));
    ChartSpec chart = plasticityChart(layer, chosen);
    for (size_t panel = 0; panel < chart.panels.size(); ++panel)
        std::get<Plot>(chart.panels[panel].content).y = std::get<Plot>(last.panels[panel].content).y;
    return chart;
}

} // namespace hebb
