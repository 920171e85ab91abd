#pragma once

#include "core/layers/layer.h"
#include "core/model/training.h"

namespace hebb {

class Recorder;

/// Learns the layers of a recipe that has no open choices, each from the outputs of the one before (Algorithms 4 and 5
/// of Chen et al.). A rank that the data does not reach is lowered in the recipe. The recorder may be null.
[[nodiscard]] std::vector<Layer> learnLayers(const Training& training, Recipe& recipe, const Control& control,
                                             Recorder* recorder);

/// Closes the choices that follow from the shape of the inputs. Throws UsageError if the layers do not fit those.
[[nodiscard]] Recipe withSizesSet(Recipe recipe, const Training& training);

/// Throws InputError if the recipe's matrices would not fit in memory.
void requireMemoryFor(const Training& training, const Recipe& recipe);

} // namespace hebb
