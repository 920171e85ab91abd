#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"

#include <cstddef>

namespace hebb {

struct Seconds {
    double fit = 0; ///< With preprocessing and every automatic choice.
    double predict = 0;
};

/// Runs independent pieces of a study side by side, and reports their joint progress under one name. Returns the time
/// that passed, divided between fitting and predicting as the pieces' own times were. On streamed data they take turns,
/// since each has lists of its rows. If memory is short fewer run at once, and a piece may be started again after
/// it has called requireMemory.
Seconds runCells(std::ptrdiff_t count, std::string_view stage, const Dataset& data, const Control& control,
                 const std::function<Seconds(std::ptrdiff_t cell, const Control&)>& run);

} // namespace hebb
