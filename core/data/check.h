#pragma once

#include "core/base/control.h"
#include "core/data/read_options.h"
#include "core/data/splits.h"

namespace hebb {

/// Finds what would spoil a score, and adds it to Dataset::findings. Copied rows join one group, and rows in date order
/// get their times. It reads all inputs once, and otherwise works on a sample of the training rows.
void checkData(Dataset& data, const ReadOptions& options = {}, const Control& control = {});

/// Dataset::findings describes the default protocol. These are the findings that hold under this one.
[[nodiscard]] std::vector<Finding> findingsUnder(const Dataset& data, const Protocol& protocol);

} // namespace hebb
