#include "core/layers/plasticity.h"

#include "core/math/kernels.h"
#include "core/math/parallel.h"

namespace hebb {
namespace {

constexpr Index blockNodes = 16; // A cache line of each row.

} // namespace

WeberTarget::WeberTarget(double shape, Index count) : m_shape(shape), m_count(count) {
    m_scale = 1 / (1.001 * quantile(1 - 0.5 / double(count)));
}

double WeberTarget::quantile(double probability) const {
    return m_scale * std::pow(-std::log1p(-probability), 1 / m_shape);
}

double WeberTarget::cumulative(double output) const {
    return output > 0 ? -std::expm1(-std::pow(output / m_scale, m_shape)) : 0;
}

VectorD WeberTarget::targets() const {
    VectorD result(m_count);
    for (Index index = 0; index < m_count; ++index)
        result[index] = quantile((double(index) + 0.5) / double(m_count));
    return result;
}

double WeberTarget::distance(std::span<const double> sortedOutputs) const {
    const auto count = double(sortedOutputs.size());
    double largest = 0;
    for (double below = 0; const double output : sortedOutputs) {
        const double expected = cumulative(output);
        largest = std::max({largest, expected - below / count, (below + 1) / count - expected});
        ++below;
    }
    return largest;
}

MatrixF sortedResponses(const ViewF& responses, const Control& control) {
    MatrixF sorted(responses.cols(), responses.rows());
    parallelBlocks(sorted.rows(), blockNodes, [&](Index first, Index count) {
        control.poll();
        sorted.middleRows(first, count) = responses.middleCols(first, count).transpose();
        for (Index node = first; node < first + count; ++node)
            sortAscending(sorted.row(node).data(), sorted.cols());
    });
    return sorted;
}

void fitPlasticity(Layer& layer, const ViewF& sorted, double shape) {
    VectorD wanted = WeberTarget(shape, sorted.cols()).targets();
    for (double& target : wanted)
        target = inverseActivation(layer.activation, target);
    const double wantedMean = wanted.mean();
    wanted.array() -= wantedMean;

    parallelBlocks(layer.nodes(), blockNodes, [&](Index first, Index count) {
        for (Index node = first; node < first + count; ++node) {
            VectorD response = sorted.row(node).cast<double>();
            const double mean = response.mean();
            response.array() -= mean;
            const double squares = response.squaredNorm();
            const double rounding = 1e-12 * mean * mean * double(response.size()) + 1e-60;
            layer.slope[node] = squares > rounding ? float(response.dot(wanted) / squares) : 0;
            layer.bias[node] = float(wantedMean - layer.slope[node] * mean);
        }
    });
}

VectorF spreadBends(Layer& layer, const ViewF& sorted, Index first, const Random& random) {
    VectorF shifts = VectorF::Zero(layer.nodes());
    for (Index node = first; node < layer.nodes(); ++node) {
        const float response = sorted(node, random.stream("bend", node).below(sorted.cols()));
        shifts[node] = -layer.slope[node] * response - layer.bias[node];
    }
    layer.bias += shifts;
    return shifts;
}

} // namespace hebb
