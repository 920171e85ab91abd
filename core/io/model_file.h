#pragma once

#include "core/model/model.h"

// A model file is a zip of model.json and .npy arrays: see docs/models.md. It holds data only.
namespace hebb {

inline constexpr std::string_view modelSuffix = "hbmodel";

/// The same model always gives the same bytes.
[[nodiscard]] std::string encodeModel(const Model& model);
/// Throws InputError, starting with `name`, if the bytes are no model, are damaged, or are of a newer format.
[[nodiscard]] Model decodeModel(std::string bytes, const std::string& name);

[[nodiscard]] bool isModelFile(const std::string& path);

/// Writes atomically. Throws InputError if it cannot.
void saveModel(const Model& model, const std::string& path);
[[nodiscard]] Model loadModel(const std::string& path);

} // namespace hebb
