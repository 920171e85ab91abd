#pragma once

#include "core/model/model.h"

// Adding rows to a trained model (OS-ELM). Preprocessing, layers, class weights and C stay as they are.
namespace hebb {

/// The model with the sums of the rows that it was fitted on. They take 8 (nodes + outputs)^2 bytes.
[[nodiscard]] Model withSums(Model model, const Dataset& data, RowSpan trainingRows, const Control& control = {});

/// The rows that withRowsAdded learns from: those with a target, but for a test split.
[[nodiscard]] Rows rowsToAdd(const Dataset& data);

/// The model whose readout equals a fit on its old rows and the new ones together. The data comes from readDatasetFor,
/// and may bring new classes. Throws InputError if the model has no sums or the data no target.
[[nodiscard]] Model withRowsAdded(Model model, const Dataset& data, const Control& control = {});

} // namespace hebb
