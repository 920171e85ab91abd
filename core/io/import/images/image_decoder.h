#pragma once

#include "core/data/read_options.h"
#include "core/io/files/file.h"
#include "core/io/import/images/raster.h"

#include <QImage>

// Decoding one image file. Nothing here lets a library print its own messages.
namespace hebb {

/// What an image file tells before its pixels are decoded.
struct ImageInfo {
    QSize size; ///< Upright. Empty if the file is damaged or cut short.
    bool surelyGrey = false;
    PixelType type = PixelType::Byte;
    int pages = 1;
};

/// Of a file for which isImageFile holds.
[[nodiscard]] ImageInfo inspectImage(const File& file);

/// The first page of an image of bytes or words. Null if it is damaged.
[[nodiscard]] QImage decodeImage(const File& file);

/// The first page at its full precision: real values as they are, and others from 0 to 255. Empty if it is damaged.
[[nodiscard]] Raster decodeRaster(const File& file);

} // namespace hebb
