#include "core/model/trace.h"

#include <algorithm>

namespace hebb {

std::vector<double> ResponseTrace::outputs(Index node, bool after) const {
    const double slope = (after ? slopeAfter : slopeBefore)[node];
    const double bias = (after ? biasAfter : biasBefore)[node];
    std::vector<double> values;
    values.reserve(quantiles.cols());
    for (const float response : quantiles.row(node))
        values.push_back(activationOf(activation, slope * response + bias));
    std::ranges::sort(values);
    return values;
}

} // namespace hebb
