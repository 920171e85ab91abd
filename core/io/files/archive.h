#pragma once

#include "core/base/control.h"
#include "core/io/files/file.h"

namespace hebb {

/// Whether the file starts as a zip or a tar does.
[[nodiscard]] bool isArchive(const File& file);

/// The files of a zip or tar, in memory and in their stored order; a link shares its target's bytes. Nothing is written
/// to disk. Throws InputError for a damaged archive, and for one that unpacks to more than half the memory, or to over
/// 64 MB at over 500 times its size.
[[nodiscard]] std::vector<File> readArchive(const File& archive, const Control& control = {});
/// The member of that name, or null.
[[nodiscard]] const File* findMember(const std::vector<File>& members, std::string_view name);

/// The bytes of a zip of these files. The same files always give the same bytes.
[[nodiscard]] std::string writeZip(const std::vector<File>& members, bool compress = true);

/// What a gzip, bzip2, xz or zstd file holds, within the limits of readArchive unless it may be streamed; any other
/// file as it is.
[[nodiscard]] File decompressed(const File& file, const Control& control = {});

/// Hands over, in blocks, what the gzip or zlib stream between two offsets holds. Throws InputError if it is damaged.
void inflateRange(const File& file, std::size_t first, std::size_t end,
                  const std::function<void(std::string_view)>& take, const Control& control);

} // namespace hebb
