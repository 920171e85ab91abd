#pragma once

#include "core/data/dataset.h"

class QImage;

namespace hebb {

/// A name for each value of an image: "x3 y1", or "x3 y1 red".
[[nodiscard]] std::vector<Column> pixelColumns(const ImageShape& shape);

/// Writes an image as shape.values() bytes, resized smoothly. What is transparent becomes white.
void writePixels(QImage image, const ImageShape& shape, std::uint8_t* pixels);

/// Gives a data set's images another size or number of channels.
void reshapeImages(Dataset& data, const ImageShape& shape);

} // namespace hebb
