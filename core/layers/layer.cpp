#include "core/layers/layer.h"

#include "core/math/kernels.h"
#include "core/math/products.h"

#include <algorithm>

namespace hebb {
namespace {

void addSkips(const Layer& layer, const std::vector<MatrixF>& earlier, MatrixF& outputs) {
    if (layer.outputs() > layer.nodes()) {
        MatrixF wider = MatrixF::Zero(outputs.rows(), layer.outputs());
        wider.leftCols(layer.nodes()) = outputs;
        outputs = std::move(wider);
    }
    for (const Skip& skip : layer.skips)
        for (Index row = 0; row < outputs.rows(); ++row)
            for (Index output = 0; output < outputs.cols(); ++output)
                if (const int source = skip.sources[output]; source >= 0)
                    outputs(row, output) += skip.weight * earlier[skip.from](row, source);
}

/// Summed in order, so that it does not depend on where the row lies in memory.
float squaredLength(const float* values, Index count) {
    double sum = 0;
    for (Index index = 0; index < count; ++index)
        sum += double(values[index]) * values[index];
    return float(sum);
}

} // namespace

Layer layerOf(MatrixF weights, Activation activation) {
    const Index nodes = weights.rows();
    return {.weights = std::move(weights),
            .slope = VectorF::Ones(nodes),
            .bias = VectorF::Zero(nodes),
            .activation = activation};
}

MatrixF responses(const Layer& layer, const ViewF& inputs) {
    if (layer.basis.size() > 0)
        return timesTransposed(timesTransposed(inputs, layer.basis), layer.weights);
    MatrixF result = timesTransposed(inputs, layer.weights);
    if (layer.activation == Activation::Rbf) {
        const VectorF centres = layer.weights.rowwise().squaredNorm().transpose();
        for (Index row = 0; row < result.rows(); ++row)
            result.row(row) =
                (centres - 2 * result.row(row)).array() + squaredLength(inputs.row(row).data(), inputs.cols());
    }
    return result;
}

void activate(const Layer& layer, MatrixF& responses) {
    for (Index row = 0; row < responses.rows(); ++row)
        activateRow(responses.row(row).data(), layer.slope.data(), layer.bias.data(), responses.cols(),
                    layer.activation);
}

MatrixF forward(std::span<const Layer> layers, MatrixF inputs) {
    std::vector<MatrixF> outputs;
    outputs.reserve(layers.size());
    const std::span<const Layer> convolutions = convolutionsOf(layers);
    outputs.resize(convolutions.size()); // No skip starts at a convolution.
    if (!convolutions.empty())
        outputs.back() = convolve(convolutions, inputs);
    for (const Layer& layer : layers.subspan(convolutions.size())) {
        MatrixF next = responses(layer, outputs.empty() ? inputs : outputs.back());
        activate(layer, next);
        addSkips(layer, outputs, next);
        outputs.push_back(std::move(next));
    }
    return std::move(outputs.empty() ? inputs : outputs.back());
}

MatrixF nodeWeights(const Layer& layer, Index first, Index count) {
    if (layer.basis.size() == 0)
        return layer.weights.middleRows(first, count);
    return times(layer.weights.middleRows(first, count), layer.basis);
}

Layer keepOutputs(const Layer& layer, std::span<const int> outputs) {
    if (layer.convolution)
        return keepPooledOutputs(layer, outputs);
    const std::vector<int> own(outputs.begin(), std::ranges::lower_bound(outputs, layer.nodes()));
    Layer kept{.basis = layer.basis,
               .weights = layer.weights(own, Eigen::indexing::all),
               .slope = layer.slope(own),
               .bias = layer.bias(own),
               .activation = layer.activation};
    for (const Skip& skip : layer.skips) {
        kept.skips.push_back({.from = skip.from, .weight = skip.weight});
        for (const int output : outputs)
            kept.skips.back().sources.push_back(skip.sources[output]);
    }
    if (kept.basis.size() > 0 && kept.nodes() * kept.inputs() <= kept.basis.size() + kept.weights.size()) {
        kept.weights = nodeWeights(kept, 0, kept.nodes());
        kept.basis = {};
    }
    return kept;
}

} // namespace hebb
