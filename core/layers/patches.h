#pragma once

#include "core/data/row_source.h"
#include "core/data/schema.h"
#include "core/math/random.h"

namespace hebb {

/// Where the square patches of an image lie: every `stride` pixels, and wholly inside it.
struct PatchLayout {
    ImageShape image;
    int patch = 1;
    int stride = 1;

    [[nodiscard]] int across() const { return (image.width - patch) / stride + 1; }
    [[nodiscard]] int down() const { return (image.height - patch) / stride + 1; }
    [[nodiscard]] int positions() const { return across() * down(); }
    [[nodiscard]] ImageShape patchShape() const { return {patch, patch, image.channels}; }
};

/// A patch is taken less its mean, over sqrt(variance + contrastFloor). The floor suits images of variance 1: it keeps
/// the noise of flat patches from being raised to full contrast.
inline constexpr float contrastFloor = 0.03F;

/// positions x patch values: all the normalised patches of one image, row by row.
[[nodiscard]] MatrixF patchesOf(const PatchLayout& layout, const float* image);

/// `count` normalised patches from random places of the source's first images, in random order.
[[nodiscard]] MatrixF samplePatches(const PatchLayout& layout, const RowSource& images, Index count, Random random,
                                    const Control& control = {});

/// The symmetric Z for which patches Z have about equal variance in all directions (ZCA). Those of next to no variance
/// are left small, and a flat patch gives zero.
[[nodiscard]] MatrixF whiteningOf(const ViewF& patches);

/// Per value of an image, the place of the value that takes its place when left and right change sides.
[[nodiscard]] std::vector<int> mirroredPlaces(const ImageShape& image);

} // namespace hebb
