#pragma once

#include "core/data/dataset.h"
#include "core/data/read_options.h"

namespace hebb {

// A step is a line of text in ReadOptions::steps, such as "filter age >= 18" or "log income". To add one, append it and
// read the source again: in the window, with Document::editReading.

/// The place of a row in its source, from 0, whatever the steps left out. Row r of the test data is at -1 - r.
[[nodiscard]] inline int sourceRow(const Dataset& data, int row) {
    return data.sourceRows.empty() ? row : data.sourceRows[row];
}

/// The options with a step that leaves out these rows of `data`, or all the others. The step names rows of the source,
/// so it means the same ones when other steps change.
[[nodiscard]] ReadOptions leavingOutRows(ReadOptions options, const Dataset& data, RowSpan rows);
[[nodiscard]] ReadOptions keepingRows(ReadOptions options, const Dataset& data, RowSpan rows);

} // namespace hebb
