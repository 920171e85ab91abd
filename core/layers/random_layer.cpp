#include "core/layers/random_layer.h"

#include "core/math/parallel.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr Index sampleRows = 4096;
constexpr Index nodesAtOnce = 64;

void forEachNode(Index nodes, const Random& random, std::string_view purpose,
                 const std::function<void(Index, Random&)>& draw) {
    parallelBlocks(nodes, nodesAtOnce, [&](Index first, Index count) {
        for (Index node = first; node < first + count; ++node) {
            Random stream = random.stream(purpose, node);
            draw(node, stream);
        }
    });
}

} // namespace

MatrixF uniformWeights(Index nodes, Index inputs, double range, const Random& random) {
    MatrixF weights(nodes, inputs);
    forEachNode(nodes, random, "weights", [&](Index node, Random& stream) {
        for (Index input = 0; input < inputs; ++input)
            weights(node, input) = float(stream.uniform(-range, range));
    });
    return weights;
}

Layer randomLayer(Index nodes, Index inputs, double range, Activation activation, const Random& random) {
    Layer layer = layerOf(uniformWeights(nodes, inputs, range, random), activation);
    layer.bias = uniformWeights(1, nodes, 1, random.stream("bias"));
    return layer;
}

Layer rbfLayer(Index nodes, const RowSource& inputs, const Random& random, const Control& control) {
    const MatrixF sample = gather(inputs.head(sampleRows), control);
    const double spread = std::max(1e-12, double(sample.squaredNorm()) / double(sample.rows()));
    // Distances concentrate as inputs grow, and a narrow node then sees nothing but its own centre.
    const double narrowest = std::log(1 + 16 / double(inputs.columns));
    Layer layer = layerOf(MatrixF(nodes, inputs.columns), Activation::Rbf);
    forEachNode(nodes, random, "centres", [&](Index node, Random& stream) {
        layer.weights.row(node) = sample.row(node % sample.rows());
        layer.slope[node] = float(-std::exp(stream.uniform(std::log(0.125), narrowest)) / spread);
    });
    return layer;
}

Layer constrainedLayer(Index nodes, const RowSource& inputs, std::span<const int> labels, Activation activation,
                       const Random& random, const Control& control) {
    constexpr int attempts = 32;
    const MatrixF sample = gather(inputs.head(sampleRows), control);
    const float tooNear = 1e-3F * sample.squaredNorm() / float(sample.rows());
    Layer layer = layerOf(MatrixF::Zero(nodes, inputs.columns), activation);
    forEachNode(nodes, random, "pairs", [&](Index node, Random& stream) {
        for (int attempt = 0; attempt < attempts; ++attempt) {
            const int first = stream.below(sample.rows());
            int second = stream.below(sample.rows());
            // Walking on finds the other class however rare it is; the rows are in random order.
            for (Index walked = 0; !labels.empty() && labels[second] == labels[first] && walked < sample.rows();
                 ++walked)
                second = int((second + 1) % sample.rows());
            const VectorF difference = sample.row(first) - sample.row(second);
            const float distance = difference.squaredNorm();
            if (distance <= tooNear)
                continue;
            layer.weights.row(node) = difference * (2 / distance);
            layer.bias[node] = -difference.dot(sample.row(first) + sample.row(second)) / distance;
            return;
        }
    });
    return layer;
}

} // namespace hebb
