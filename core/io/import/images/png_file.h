#pragma once

#include "core/io/import/images/image_decoder.h"

// PNG files are read by libpng itself, since through Qt it prints its errors.
namespace hebb {

/// As inspectImage and decodeImage.
[[nodiscard]] ImageInfo inspectPng(std::string_view bytes);
[[nodiscard]] QImage decodePng(std::string_view bytes);

} // namespace hebb
