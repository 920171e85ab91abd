#pragma once

#include "core/layers/layer.h"
#include "core/model/recipe.h"

namespace hebb {

class Folds;
class Recorder;
struct Committee;
struct Training;

/// The learning of one layer of a recipe that has no open choices.
struct LayerTask {
    const Training& training;
    Recipe& recipe; ///< The kind corrects its layer's entry where the data cannot give what that asks for.
    size_t index = 0;
    /// The outputs of the layer before. If the nodes see something else, such as patches, the kind puts that here.
    RowSource seen;
    Control control;
    Recorder* recorder = nullptr; ///< Null unless the fit is watched. A layer with no trace of its own clears it.
    /// A kind that follows the targets learns on these folds, and adds its committee.
    const Folds* folds = nullptr;
    std::vector<Committee>& committees;

    [[nodiscard]] LayerRecipe& layer() const { return recipe[index]; }
    [[nodiscard]] Activation activation() const;
};

/// A row in the table of kinds: one way for a layer to get its weights. Nothing else asks which kind a layer is.
/// The defaults are those of a dense layer with drawn weights.
class LayerKind {
public:
    LayerKind(std::string kindName, std::string kindSummary, std::vector<std::string> kindFields)
        : name(std::move(kindName)), summary(std::move(kindSummary)), fields(std::move(kindFields)) {}
    virtual ~LayerKind() = default;

    std::string name;
    std::string summary;
    std::vector<std::string> fields; ///< Those of LayerRecipe that it takes beside the width; "shape" makes it plastic.

    [[nodiscard]] bool takes(std::string_view field) const;
    [[nodiscard]] virtual bool suits(Activation activation) const;
    /// Under the tuned preset.
    [[nodiscard]] virtual Activation usualActivation() const;
    /// Whether its weights are learned, and not drawn.
    [[nodiscard]] virtual bool learnsWeights() const { return false; }
    /// Whether its nodes are shaped by the targets, in groups that each leave out a fold: see committee.h.
    [[nodiscard]] virtual bool followsTargets() const { return false; }
    /// What a picture of the network calls its weights.
    [[nodiscard]] virtual std::string title() const { return learnsWeights() ? "Hebbian weights" : "Drawn weights"; }
    /// Whether its nodes slide over an image, and so must see a pixel alike wherever it lies.
    [[nodiscard]] virtual bool slides() const { return false; }

    /// Fills in a layer from the options and the preset. Both throw UsageError for what does not go together.
    virtual void takeOptions(Recipe&, size_t /*index*/, const ModelOptions&) const {}
    /// Closes the choices that follow from the shape of the inputs.
    virtual void fitToInputs(Recipe&, size_t /*index*/, const Training&) const {}
    /// For the search of rank and shape: the directions that the nodes of a first layer are, or are mixed from.
    [[nodiscard]] virtual MatrixF directions(const Training& training, const LayerRecipe& layer,
                                             const RowSource& inputs, const Control& control) const;

    /// The bytes that learning the layer takes, on so many inputs.
    [[nodiscard]] virtual double memory(const Recipe& recipe, size_t index, const Training& training,
                                        double inputs) const;
    [[nodiscard]] virtual double outputs(const Recipe& recipe, size_t index, const ModelOptions&) const {
        return *recipe[index].nodes;
    }

    /// The layer as it is before plasticity.
    [[nodiscard]] virtual Layer learn(LayerTask& task) const = 0;
    /// Reads back the weights and the wiring that it gave a layer.
    virtual void read(Layer& layer, const ArrayReader& in, Index inputs, std::span<const Layer> earlier) const;

    /// Whether the first nodes of one layer are those of a narrower one with the same shape.
    [[nodiscard]] virtual bool nests(const LayerRecipe& /*part*/, const LayerRecipe& /*whole*/,
                                     const ModelOptions&) const {
        return true;
    }
    /// How many of its directions are fitted to the training rows, and so could remember some.
    [[nodiscard]] virtual int fittedDirections(const LayerRecipe&) const { return 0; }

    /// Sets the options that bear on a built layer to how they came out, and names them.
    virtual std::vector<std::string> resolve(ModelOptions&, const Recipe&, size_t /*index*/) const { return {}; }
    /// For a report, the words that follow "300 sigmoid nodes".
    [[nodiscard]] virtual std::string describe(const Recipe& recipe, size_t index,
                                               const ModelOptions& options) const = 0;
};

/// The table.
[[nodiscard]] const std::vector<const LayerKind*>& layerKinds();
/// Throws UsageError if there is none.
[[nodiscard]] const LayerKind& layerKindNamed(std::string_view name);

} // namespace hebb
