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

std::vector<double> ResponseTrace::outputs(Index node, bool after) const {
    return sortedOutputs(*this, node, (after ? slopeAfter : slopeBefore)[node], (after ? biasAfter : biasBefore)[node]);
}

double ResponseTrace::targetBelow(Index node, double output) const {
    const double shift = shifts.size() > 0 ? shifts[node] : 0;
    if (shift != 0) {
        const double inside = std::clamp(output, activationOf(activation, -30), activationOf(activation, 30));
        output = activationOf(activation, inverseActivation(activation, inside) - shift);
    }
    return WeberTarget(*shape, fittedRows).cumulative(output);
}

double ResponseTrace::distance(Index node, bool after) const {
    // The distance is the same if the outputs move back as if the target moves forth.
    const double slope = (after ? slopeAfter : slopeBefore)[node];
    const double bias = (after ? biasAfter : biasBefore)[node] - (shifts.size() > 0 ? shifts[node] : 0);
    return WeberTarget(*shape, fittedRows).distance(sortedOutputs(*this, node, slope, bias));
}

double ResponseTrace::medianDistance(bool after) const {
    VectorD distances(quantiles.rows());
    for (Index node = 0; node < distances.size(); ++node)
        distances[node] = distance(node, after);
    return median(std::move(distances));
}

} // namespace hebb
