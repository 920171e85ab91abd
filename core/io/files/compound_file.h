#pragma once

#include "core/io/files/file.h"

namespace hebb {

/// Whether the file is a container of Microsoft's compound file format, as .xls workbooks are.
[[nodiscard]] bool isCompoundFile(const File& file);

/// The bytes of the stream with this name in lower case, if there is one. Throws InputError if the file is damaged.
[[nodiscard]] std::optional<std::string> compoundStream(const File& file, std::string_view name);

} // namespace hebb
