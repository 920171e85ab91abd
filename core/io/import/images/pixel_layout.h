#pragma once

#include "core/io/import/tables/table.h"

namespace hebb {

/// A narrower table is taken for images only on request.
inline constexpr std::size_t fewestPixels = 64;

/// Whether these numeric columns, all of them, are the pixels of images.
[[nodiscard]] bool arePixels(const Table& table, const std::vector<int>& columns, const ReadOptions& options);

/// If the columns are pixels, puts them in the order of ImageShape, upright, and returns the shape, with a note.
[[nodiscard]] std::optional<ImageShape> arrangePixels(Table& table, std::vector<int>& columns,
                                                      const ReadOptions& options);

} // namespace hebb
