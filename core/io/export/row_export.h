#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"
#include "core/io/files/atomic_file.h"

namespace hebb {

/// Writes rows as CSV, in parts: each one's number in its source, its name if it has one, its inputs and its targets.
void writeRows(const Dataset& data, RowSpan rows, const ByteSink& sink, char separator = ',',
               const Control& control = {});

} // namespace hebb
