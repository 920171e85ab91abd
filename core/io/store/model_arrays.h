#pragma once

#include "core/io/files/file.h"
#include "core/model/model.h"

// The numbers of a model as .npy files, which the model file and the .npz export share.
namespace hebb {

/// Preprocessing, layers and readout. `derived` adds what follows from them, but other programs cannot know.
[[nodiscard]] std::vector<File> modelArrays(const Model& model, bool derived = false);
[[nodiscard]] std::vector<File> sumsArrays(const RowSums& sums);

/// Fills in all that those two hold, for a model that has its schema and recipe. Every shape, index and number is
/// checked; InputError names the array that is wrong.
void readModelArrays(Model& model, const std::vector<File>& members);

} // namespace hebb
