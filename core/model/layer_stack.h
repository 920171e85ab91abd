#pragma once

#include "core/model/committee.h"

namespace hebb {

class Recorder;

/// Learns the layers of a model whose recipe has no open choices, each from the outputs of the one before (Algorithms 4
/// and 5 of Chen et al.). A rank that the data does not reach is lowered in the recipe. The recorder may be null, and
/// so may the folds unless a layer follows the targets. Returns the committees of the layers that do.
std::vector<Committee> learnLayers(Model& model, const Training& training, const Folds* folds, const Control& control,
                                   Recorder* recorder);

/// Fits a plastic layer's slopes and biases to its sorted responses. Returns the shifts of the targets, if it has any.
VectorF makePlastic(Layer& layer, const ViewF& sorted, const LayerRecipe& recipe, const Random& random);

/// Closes the choices that follow from the shape of the inputs. Throws UsageError if the layers do not fit those.
[[nodiscard]] Recipe withSizesSet(Recipe recipe, const Training& training);

/// Throws InputError if the recipe's matrices would not fit in memory.
void requireMemoryFor(const Training& training, const Recipe& recipe);

} // namespace hebb
