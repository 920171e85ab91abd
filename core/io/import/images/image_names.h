#pragma once

#include "core/data/dataset.h"
#include "core/io/import/tables/table.h"

// Matching images with the rows of a table that lists their files.
namespace hebb {

struct NameColumn {
    int column = -1;        ///< -1 if no column names the images.
    std::vector<Rows> rows; ///< Per image, those that name it.
};

/// The column of `labels` that names the most of the images in `table`.
[[nodiscard]] NameColumn findNameColumn(const Table& table, const Table& labels);

/// One row of `labels` for each image, or -1, with notes on what has no partner. Throws InputError if a row names two
/// images, or two rows give one image different targets.
[[nodiscard]] Rows matchedRows(Table& table, const Table& labels, const NameColumn& names,
                               const std::vector<int>& targets);

} // namespace hebb
