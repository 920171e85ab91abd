#include "core/layers/random_layer.h"
#include "core/model/layer_kind.h"
#include "core/model/recorder.h"
#include "core/model/training.h"

// The kinds whose weights are drawn: at random, or from pairs of training rows.
namespace hebb {
namespace {

void beginRecording(const LayerTask& task) {
    if (task.recorder != nullptr)
        task.recorder->beginLayer(task.layer(), task.index > 0 ? centred(task.seen, task.control) : task.seen);
}

class RandomKind final : public LayerKind {
public:
    using LayerKind::LayerKind;

    Layer learn(LayerTask& task) const override {
        beginRecording(task);
        const Random random = task.training.layerStream(task.index);
        const Activation activation = task.activation();
        if (activation == Activation::Rbf)
            return rbfLayer(*task.layer().nodes, task.seen, random, task.control);
        return randomLayer(*task.layer().nodes, task.seen.columns, task.training.weightRange(task.seen.columns),
                           activation, random);
    }

    [[nodiscard]] std::string describe(const Recipe&, size_t, const ModelOptions& options) const override {
        return options.activation == Activation::Rbf ? "centred on random training rows" : "with random weights";
    }
};

class ConstrainedKind final : public LayerKind {
public:
    ConstrainedKind() : LayerKind("constrained", "weights from differences between classes", {}) {}

    [[nodiscard]] bool suits(Activation activation) const override { return activation != Activation::Rbf; }
    [[nodiscard]] int fittedDirections(const LayerRecipe& layer) const override { return *layer.nodes; }

    Layer learn(LayerTask& task) const override {
        beginRecording(task);
        const Training& training = task.training;
        return constrainedLayer(*task.layer().nodes, task.seen, training.targets.labels, task.activation(),
                                training.layerStream(task.index), task.control);
    }

    [[nodiscard]] std::string describe(const Recipe&, size_t, const ModelOptions&) const override {
        return "with weights from differences between training rows";
    }
};

} // namespace

const LayerKind& randomKind() {
    static const RandomKind kind("random", "random weights", {});
    return kind;
}

const LayerKind& plasticKind() {
    static const RandomKind kind("ipl", "random weights and plasticity", {"shape", "spread", "direct"});
    return kind;
}

const LayerKind& constrainedKind() {
    static const ConstrainedKind kind;
    return kind;
}

} // namespace hebb
