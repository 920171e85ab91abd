#pragma once

#include "core/layers/layer.h"
#include "core/model/training.h"

namespace hebb {

class Recorder;

/// Closes the open choices of a recipe's convolutions, from their widths and the size of the images.
/// Throws UsageError if they do not fit those.
[[nodiscard]] Recipe withConvolutionsSettled(Recipe recipe, const Training& training);

/// The filters of a settled convolution. Their last may not have all its cells among the outputs.
[[nodiscard]] int filtersOf(const LayerRecipe& recipe);

/// The convolution that layer `index` of a settled recipe makes.
[[nodiscard]] Convolution convolutionOf(const Recipe& recipe, size_t index, const ImageShape& image);

/// How many patches so many filters learn from.
[[nodiscard]] Index patchesFor(Index filters);

/// Whitens the patches and lets the filters compete for them. The layer that results responds to the patches as they
/// are, with slope 1 and bias 0. The recorder may be null.
[[nodiscard]] Layer learnFilters(const Training& training, const LayerRecipe& recipe, size_t index,
                                 const PatchLayout& layout, const RowSource& patches, const Control& control,
                                 Recorder* recorder);

} // namespace hebb
