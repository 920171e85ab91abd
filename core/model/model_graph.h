#pragma once

#include "core/layers/c_program.h"
#include "core/layers/graph.h"

namespace hebb {

struct Model;

/// Writes the whole model, from its raw inputs to its outputs. The ONNX file and the C header are both made from this.
void writeModel(WholeGraph& graph, const Model& model);

/// What the model takes as a C header.
[[nodiscard]] Footprint footprintOf(const Model& model);

} // namespace hebb
