#include "core/model/layer_kind.h"

#include "core/base/error.h"
#include "core/layers/dense.h"
#include "core/layers/random_layer.h"
#include "core/model/training.h"

#include <algorithm>

namespace hebb {

// Each is defined in a file named *_kind.cpp.
const LayerKind& randomKind();
const LayerKind& plasticKind();
const LayerKind& constrainedKind();
const LayerKind& subspaceKind();
const LayerKind& convolutionKind();
const LayerKind& relevantKind();
const LayerKind& grownKind();

const std::vector<const LayerKind*>& layerKinds() {
    static const std::vector<const LayerKind*> table{&randomKind(),   &plasticKind(),     &constrainedKind(),
                                                     &subspaceKind(), &convolutionKind(), &relevantKind(),
                                                     &grownKind()};
    return table;
}

const LayerKind& layerKindNamed(std::string_view name) {
    std::vector<std::string> names;
    for (const LayerKind* kind : layerKinds()) {
        if (kind->name == name)
            return *kind;
        names.push_back(kind->name);
    }
    throw UsageError(concat("A layer starts with one of ", joinList(names), "."));
}

Activation LayerTask::activation() const {
    return activationOf(training.options, layer());
}

bool LayerKind::takes(std::string_view field) const {
    return std::ranges::find(fields, field) != fields.end();
}

bool LayerKind::suits(Activation activation) const {
    return !takes("shape") || invertible(activation);
}

Activation LayerKind::usualActivation() const {
    // With ReLU, no slope and bias can bring the outputs near the target of plasticity.
    return takes("shape") ? Activation::Sigmoid : Activation::Relu;
}

MatrixF LayerKind::directions(const Training& training, const LayerRecipe& layer, const RowSource& inputs,
                              const Control&) const {
    return uniformWeights(*layer.nodes, inputs.columns, training.weightRange(inputs.columns), training.layerStream(0));
}

double LayerKind::memory(const Recipe& recipe, size_t index, const Training&, double inputs) const {
    return 4 * inputs * *recipe[index].nodes;
}

void LayerKind::read(Layer& layer, const ArrayReader& in, Index inputs, std::span<const Layer> earlier) const {
    Dense::read(layer, in, inputs, earlier);
}

} // namespace hebb
