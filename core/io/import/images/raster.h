#pragma once

#include "core/data/schema.h"

namespace hebb {

/// One image of real values.
struct Raster {
    ImageShape shape;
    std::vector<float> values;
};

/// Whether an image of this shape, as a header claims it, is within the limit on one decoded image.
[[nodiscard]] bool isDecodable(const ImageShape& shape);

/// The image in another size or number of channels. It shrinks by averaging and grows by linear interpolation.
[[nodiscard]] Raster resampled(Raster raster, const ImageShape& shape);

} // namespace hebb
