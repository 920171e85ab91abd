#include "core/layers/patches.h"

#include "core/data/dataset.h"
#include "core/math/decompositions.h"
#include "core/math/parallel.h"
#include "core/math/products.h"

namespace hebb {
namespace {

constexpr Index leastPerImage = 16; // Reading an image costs as much as several patches.
constexpr double whiteningFloor = 0.1;

void copyPatch(const PatchLayout& layout, const float* image, int position, Eigen::Ref<VectorF> patch) {
    const Index channels = layout.image.channels;
    const Index line = layout.image.width * channels;
    const Index run = layout.patch * channels;
    const float* corner =
        image + (position / layout.across() * line + position % layout.across() * channels) * layout.stride;
    for (Index y = 0; y < layout.patch; ++y)
        std::copy_n(corner + y * line, run, patch.data() + y * run);
    patch.array() -= patch.mean();
    patch *= 1 / std::sqrt(patch.squaredNorm() / float(patch.size()) + contrastFloor);
}

} // namespace

MatrixF patchesOf(const PatchLayout& layout, const float* image) {
    MatrixF patches(layout.positions(), layout.patchShape().values());
    for (int position = 0; position < patches.rows(); ++position)
        copyPatch(layout, image, position, patches.row(position));
    return patches;
}

MatrixF samplePatches(const PatchLayout& layout, const RowSource& images, Index count, Random random,
                      const Control& control) {
    const Index perImage = std::max(leastPerImage, (count + images.rows - 1) / images.rows);
    Rows order = rowRange(0, int(count));
    random.shuffle(order);
    MatrixF patches(count, layout.patchShape().values());
    parallelBlocks((count + perImage - 1) / perImage, 64, [&](Index first, Index size) {
        control.poll();
        const MatrixF block = images.read(first, size);
        Random places = random.stream("places", first);
        for (Index index = first * perImage; index < std::min(count, (first + size) * perImage); ++index)
            copyPatch(layout, block.row(index / perImage - first).data(), places.below(layout.positions()),
                      patches.row(order[index]));
    });
    return patches;
}

MatrixF whiteningOf(const ViewF& patches) {
    MatrixD scatter = MatrixD::Zero(patches.cols(), patches.cols());
    addLower(scatter, lowerGram(patches));
    mirrorLower(scatter);
    const Spectrum spectrum = eigenDecomposition(scatter / double(patches.rows()));
    const VectorD scales = (spectrum.values.array().max(0) + whiteningFloor).rsqrt();
    MatrixD whitening = transposedTimes(spectrum.vectors, MatrixD(scales.asDiagonal() * spectrum.vectors));
    whitening.colwise() -= Eigen::VectorXd(whitening.rowwise().mean());
    return whitening.cast<float>();
}

std::vector<int> mirroredPlaces(const ImageShape& image) {
    std::vector<int> places = rowRange(0, image.values());
    for (int& place : places)
        place += (image.width - 1 - 2 * (place / image.channels % image.width)) * image.channels;
    return places;
}

} // namespace hebb
