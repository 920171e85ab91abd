#include "core/model/trace.h"

#include "core/layers/plasticity.h"
#include "core/readout/sensitivity.h"

#include <algorithm>

namespace hebb {

namespace {

std::vector<double> sortedOutputs(const ResponseTrace& trace, Index node, double slope, double bias) {
    std::vector<double> values;
    values.reserve(trace.quantiles.cols());
    for (const float response : trace.quantiles.row(node))
        values.push_back(activationOf(trace.activation, slope * response + bias));
    std::ranges::sort(values);
    return values;
}

} // namespace

ResponseTrace ResponseTrace::thinned(Index nodes, Index step, Index count) const {
    const auto kept = Eigen::seq(0, std::min(nodes, quantiles.rows()) - 1, step);
    std::vector<Index> places(std::min(count, quantiles.cols()));
    for (Index index = 0; index < std::ssize(places); ++index)
        places[index] = (2 * index + 1) * quantiles.cols() / (2 * std::ssize(places));
    return {activation,
            quantiles(kept, places),
            slopeBefore(kept),
            biasBefore(kept),
            slopeAfter(kept),
            biasAfter(kept),
            shape,
            fittedRows,
            shifts.size() > 0 ? VectorF(shifts(kept)) : VectorF()};
}

std::pair<double, double> ResponseTrace::slopeAndBias(Index node, double time) const {
    const double from = slopeBefore[node];
    const double to = slopeAfter[node];
    if (time <= 0 || time >= 1)
        return time <= 0 ? std::pair<double, double>(from, biasBefore[node]) : std::pair(to, double(biasAfter[node]));
    // The slope can change a hundredfold, so it moves by equal factors. What the activation gets for the median
    // response moves by equal steps.
    const double slope = from * to > 0 ? from * std::pow(to / from, time) : std::lerp(from, to, time);
    const double middle = quantiles(node, quantiles.cols() / 2);
    return {slope, std::lerp(from * middle + biasBefore[node], to * middle + biasAfter[node], time) - slope * middle};
}

std::vector<double> ResponseTrace::outputs(Index node, double time) const {
    const auto [slope, bias] = slopeAndBias(node, time);
    return sortedOutputs(*this, node, slope, bias);
}

double ResponseTrace::targetBelow(Index node, double output) const {
    const double shift = shifts.size() > 0 ? shifts[node] : 0;
    if (shift != 0) {
        const double inside = std::clamp(output, activationOf(activation, -30), activationOf(activation, 30));
        output = activationOf(activation, inverseActivation(activation, inside) - shift);
    }
    return WeberTarget(*shape, fittedRows).cumulative(output);
}

double ResponseTrace::distance(Index node, double time) const {
    // The distance is the same if the outputs move back as if the target moves forth.
    const auto [slope, bias] = slopeAndBias(node, time);
    const double shift = shifts.size() > 0 ? shifts[node] : 0;
    return WeberTarget(*shape, fittedRows).distance(sortedOutputs(*this, node, slope, bias - shift));
}

double ResponseTrace::medianDistance(bool after) const {
    VectorD distances(quantiles.rows());
    for (Index node = 0; node < distances.size(); ++node)
        distances[node] = distance(node, after ? 1 : 0);
    return median(std::move(distances));
}

} // namespace hebb
