#pragma once

#include "core/model/model.h"

// Models for other programs to run: see docs/models.md.
namespace hebb {

[[nodiscard]] std::string encodeOnnx(const Model& model);
[[nodiscard]] std::string encodeOnnxWithProbabilities(const Model& model);
[[nodiscard]] std::string encodeCHeader(const Model& model);
[[nodiscard]] std::string encodeNpz(const Model& model);

struct ModelExport {
    std::string_view title;
    std::string_view suffix;
    std::string (*encode)(const Model&);
};

inline constexpr std::array modelExports{
    ModelExport{"ONNX", "onnx", encodeOnnx},
    ModelExport{"ONNX with probabilities", "proba.onnx", encodeOnnxWithProbabilities},
    ModelExport{"NumPy arrays", "npz", encodeNpz}, ModelExport{"C header", "h", encodeCHeader}};

/// Says which of the model's steps no export includes. Empty if there are none.
[[nodiscard]] std::string stepsNotExported(const Model& model);

/// Writes atomically, in the format that the path's ending names. Throws UsageError if it names none.
void exportModel(const Model& model, const std::string& path);

} // namespace hebb
