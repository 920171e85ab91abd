#include "ui/results/plasticity_chart.h"

#include <algorithm>
#include <numeric>

namespace hebb {
namespace {

constexpr int largeBins = 24;
constexpr int smallBins = 12;
constexpr int gridColumns = 2;
constexpr int gridRows = 3;
constexpr int gridNodes = gridColumns * gridRows;
constexpr int firstGridPanel = 2;
constexpr double leastShownPercent = 0.5;

double tallestOf(const QList<QPointF>& points) {
    return std::ranges::max(points, {}, &QPointF::y).y();
}

/// Equal bins of outputs, or of their logarithms.
struct OutputBins {
    Bins bins;
    bool log = false;

    /// The output at a place, which counts bins from the lower edge of the first.
    [[nodiscard]] double at(double place) const {
        const double value = bins.least + place * bins.width;
        return log ? std::exp(value) : value;
    }
};

/// A target's outputs lie between -1 and 1 unless it is shifted, which only moves those of ReLU further up.
double targetQuantile(const ResponseTrace& responses, Index node, double probability) {
    double low = -1;
    double high = 4;
    for (int halving = 0; halving < 44; ++halving) {
        const double middle = std::midpoint(low, high);
        (responses.targetBelow(node, middle) < probability ? low : high) = middle;
    }
    return high;
}

OutputBins binsFor(const ResponseTrace& responses, Index node, int count) {
    const auto between = [count](double least, double most) {
        return Bins{least, std::max(1e-6, most - least) / count, count};
    };
    const std::vector<double> after = responses.outputs(node, 1);
    if (!responses.shape)
        return {between(after.front(), after.back())};
    // A low shape puts most outputs next to zero. A sigmoid never reaches zero, so logarithms can spread them out.
    if (responses.activation == Activation::Sigmoid && responses.targetBelow(node, 1.0 / largeBins) > 0.45)
        return {between(std::log(std::max(1e-12, targetQuantile(responses, node, 0.01))), 0), true};
    if (responses.activation == Activation::Tanh && targetQuantile(responses, node, 0.01) < 0)
        return {between(-1, 1)};
    // Otherwise its tail, far longer than any node can follow, is left off the axis.
    const double reach = std::clamp(1.2 * after[after.size() * 199 / 200], targetQuantile(responses, node, 0.9),
                                    targetQuantile(responses, node, 0.998));
    return {between(0, reach > 0.45 || responses.activation == Activation::Sigmoid ? std::max(1.0, reach) : reach)};
}

/// Percentages of some outputs: in the bins, under them and over them.
struct Tally {
    QList<QPointF> bins;
    double below = 0;
    double above = 0;
};

Tally tallyOf(const std::vector<double>& sorted, const OutputBins& axis) {
    const auto percent = [&sorted](auto from, auto to) { return 100 * double(to - from) / double(sorted.size()); };
    auto from = std::ranges::lower_bound(sorted, axis.at(0));
    Tally tally{.below = percent(sorted.begin(), from)};
    for (int bin = 0; bin < axis.bins.count; ++bin) {
        // An output on the last edge is inside, however that was rounded.
        const auto to = std::upper_bound(from, sorted.end(), axis.at(bin + 1 + 1e-6));
        tally.bins.append({axis.at(bin + 0.5), percent(std::exchange(from, to), to)});
    }
    tally.above = percent(from, sorted.end());
    return tally;
}

/// The percentage of the target in a window one bin wide, as that slides from the first bin to the last.
QList<QPointF> targetPoints(const ResponseTrace& responses, Index node, const OutputBins& axis) {
    constexpr int perBin = 4;
    QList<QPointF> points;
    for (int step = 0; step <= perBin * (axis.bins.count - 1); ++step) {
        const double place = double(step) / perBin;
        // ReLU can put a share on 0 itself.
        const double below = step > 0 || axis.log ? responses.targetBelow(node, axis.at(place)) : 0;
        points.append({axis.at(place + 0.5), 100 * (responses.targetBelow(node, axis.at(place + 1)) - below)});
    }
    return points;
}

/// Sets a bar apart from the bins at each end beyond which outputs lie, before or after plasticity.
void addOffAxis(Plot& plot, const OutputBins& axis, const Tally& before, const Tally& now, const Tally& after) {
    const int count = axis.bins.count;
    Series bars{.mark = Mark::Histogram, .colour = 4};
    if (std::max(before.below, after.below) >= leastShownPercent) {
        plot.x.least = axis.at(-2);
        bars.points << QPointF(axis.at(-1.5), now.below) << QPointF(axis.at(-0.5), 0);
    }
    if (std::max(before.above, after.above) >= leastShownPercent) {
        plot.x.most = axis.at(count + 2);
        bars.points << QPointF(axis.at(count + 0.5), 0) << QPointF(axis.at(count + 1.5), now.above);
    }
    if (!bars.points.isEmpty() && now.below + now.above >= leastShownPercent)
        bars.name = QString("%1% off the axis").arg(std::lround(now.below + now.above));
    plot.series.push_back(std::move(bars));
}

Plot histogramOf(const ResponseTrace& responses, Index node, double time, int count) {
    const OutputBins bins = binsFor(responses, node, count);
    const Tally now = tallyOf(responses.outputs(node, time), bins);
    Plot plot{.x = {.title = "Output", .log = bins.log, .least = bins.at(0), .most = bins.at(count)},
              .y = {.title = "Rows", .least = 0, .unit = "%"},
              .series = {{.mark = Mark::Histogram, .points = now.bins}}};
    if (!responses.shape)
        return plot;

    const Tally before = tallyOf(responses.outputs(node, 0), bins);
    const Tally after = tallyOf(responses.outputs(node, 1), bins);
    const QList<QPointF> target = targetPoints(responses, node, bins);
    // Before plasticity a few bins can tower over all the rest. They get at most half the height, and their number.
    const double fitted = 1.2 * std::max(tallestOf(after.bins), tallestOf(target));
    const double tallest = tallestOf(before.bins);
    const double outside = before.below + before.above;
    plot.y.most = std::clamp(std::clamp(1.05 * tallest, fitted, 1.7 * fitted), 1.0, 100.0);
    plot.series.front().name = time < 1 ? "" : "After"; // On its way, a name would hop from peak to peak.
    plot.series.push_back({.name = outside >= leastShownPercent
                                       ? QString("Before (%1% off the axis)").arg(std::lround(outside))
                                   : tallest > *plot.y.most ? QString("Before, up to %1%").arg(std::lround(tallest))
                                                            : "Before",
                           .mark = Mark::Histogram,
                           .points = before.bins,
                           .colour = mutedColour,
                           .dashed = true});
    plot.series.push_back({.name = "Weber target", .points = target, .colour = 1});
    addOffAxis(plot, bins, before, now, after);
    return plot;
}

Plot smallHistogram(const ResponseTrace& responses, Index node, double time) {
    Plot plot = histogramOf(responses, node, time, smallBins);
    if (responses.shape) {
        plot.y.most = std::max(1.0, 1.3 * tallestOf(plot.series[2].points));
        plot.series.erase(plot.series.begin() + 1);
    }
    for (Series& series : plot.series) {
        series.name.clear();
        series.weight = 0.6;
    }
    plot.x = {.log = plot.x.log, .hidden = true, .least = plot.x.least, .most = plot.x.most};
    plot.y = {.hidden = true, .least = 0, .most = plot.y.most};
    return plot;
}

QString summaryOf(const ResponseTrace& responses, int node, double time) {
    if (responses.shape)
        return QString("Node %1's distance from the target went from %2 to %3.")
            .arg(node + 1)
            .arg(responses.distance(node, 0), 0, 'f', 2)
            .arg(responses.distance(node, time), 0, 'f', 2);
    const std::vector<double> outputs = responses.outputs(node, 1);
    return QString("Nothing tunes node %1: half its outputs lie between %2 and %3.")
        .arg(node + 1)
        .arg(outputs[outputs.size() / 4], 0, 'g', 2)
        .arg(outputs[3 * outputs.size() / 4], 0, 'g', 2);
}

} // namespace

QList<QPointF> histogramPoints(const Bins& bins, const VectorD& heights) {
    QList<QPointF> points;
    for (int bin = 0; bin < bins.count; ++bin)
        points.append({bins.edge(bin) + bins.width / 2, heights[bin]});
    return points;
}

Plot outputHistogram(const ResponseTrace& responses, Index node, double time) {
    return histogramOf(responses, node, time, largeBins);
}

Plot activationCurve(const ResponseTrace& responses, Index node, double time) {
    const auto pointsAt = [&](double when) {
        constexpr int steps = 80;
        const auto [slope, bias] = responses.slopeAndBias(node, when);
        QList<QPointF> points;
        for (int step = 0; step <= steps; ++step) {
            const double response = std::lerp(responses.quantiles(node, 0),
                                              responses.quantiles(node, Eigen::indexing::last), double(step) / steps);
            points.append({response, activationOf(responses.activation, slope * response + bias)});
        }
        return points;
    };
    Plot plot{.x = {.title = "Response"}, .y = {.title = "Activation"}, .series = {{.points = pointsAt(time)}}};
    if (responses.shape) {
        const bool bounded = responses.activation != Activation::Relu;
        plot.y.least = responses.activation == Activation::Tanh ? -1 : 0;
        plot.y.most = bounded ? 1 : 1.5 * std::max(1e-3, tallestOf(pointsAt(1)));
        plot.series.push_back({.points = pointsAt(0), .colour = mutedColour, .dashed = true, .weight = 0.6});
    }
    return plot;
}

int nodeOfPanel(int panel, int chosen) {
    return panel < firstGridPanel ? chosen : chosen / gridNodes * gridNodes + panel - firstGridPanel;
}

ChartSpec plasticityChart(const LayerTrace& layer, int chosen, int step) {
    const ResponseTrace& responses = *layer.responses;
    const int nodes = int(responses.quantiles.rows());
    const double time = double(step) / plasticitySteps;
    chosen = std::clamp(chosen, 0, nodes - 1);
    const int first = nodeOfPanel(firstGridPanel, chosen);
    const int end = std::min(nodes, first + gridNodes);
    constexpr double histogramWidth = 0.52;
    constexpr double gridLeft = 0.85;
    ChartSpec chart{
        .id = "plasticity",
        .title = responses.shape ? "Intrinsic plasticity" : "Node outputs (no plasticity)",
        .caption = QString("The outputs and the activation curve of node %1, and the outputs of nodes %2 to %3, on %4 "
                           "training rows.")
                       .arg(chosen + 1)
                       .arg(first + 1)
                       .arg(end)
                       .arg(responses.fittedRows),
        .panels = {{outputHistogram(responses, chosen, time), QRectF(0, 0, histogramWidth, 1)},
                   {activationCurve(responses, chosen, time), QRectF(histogramWidth, 0, gridLeft - histogramWidth, 1)}},
        .summary = summaryOf(responses, chosen, time)};
    if (responses.shape)
        chart.caption += QString(" Dashed: before intrinsic plasticity. The target is a rescaled Weber (Weibull) "
                                 "distribution of shape %1, and distances are Kolmogorov-Smirnov's. %2")
                             .arg(*responses.shape)
                             .arg(chart.summary);
    const QSizeF cell((1 - gridLeft) / gridColumns, 1.0 / gridRows);
    for (int node = first; node < end; ++node) {
        const int row = (node - first) / gridColumns;
        const int column = (node - first) % gridColumns;
        chart.panels.push_back({smallHistogram(responses, node, time),
                                QRectF(QPointF(gridLeft + column * cell.width(), row * cell.height()), cell)});
    }
    return chart;
}

} // namespace hebb
