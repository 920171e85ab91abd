#include "core/study/occlusion.h"

#include "core/data/targets.h"
#include "core/model/confidence.h"

#include <algorithm>

namespace hebb {
namespace {

constexpr int coversPerSide = 13;

/// The first pixels of the covers along one side, from one end of it to the other.
std::vector<int> coverStarts(int length, int side) {
    const int count = std::min(coversPerSide, length - side + 1);
    std::vector<int> starts = rowRange(0, count);
    for (int& start : starts)
        start = start * (length - side) / std::max(1, count - 1);
    return starts;
}

VectorF medianColour(const VectorF& image, int channels) {
    VectorF colour(channels);
    for (int channel = 0; channel < channels; ++channel) {
        VectorF values = image(Eigen::seq(channel, Eigen::indexing::last, channels));
        const auto end = std::remove_if(values.begin(), values.end(), [](float value) { return std::isnan(value); });
        const auto middle = values.begin() + (end - values.begin()) / 2;
        std::nth_element(values.begin(), middle, end);
        colour[channel] = *middle;
    }
    return colour;
}

} // namespace

Occlusion occlusionOf(const Model& model, const Dataset& data, int row, const Control& control) {
    const ImageShape& shape = *model.schema.image;
    const VectorF image = data.withRows({&row, 1}, [](const auto& values, RowSpan places) -> VectorF {
        return values.row(places[0]).template cast<float>();
    });
    const int side = std::min({shape.width, shape.height, (std::max(shape.width, shape.height) + 6) / 7});
    std::vector<std::pair<int, int>> covers;
    for (const int top : coverStarts(shape.height, side))
        for (const int left : coverStarts(shape.width, side))
            covers.emplace_back(top, left);

    MatrixF covered = image.replicate(std::ssize(covers) + 1, 1); // The last stays whole.
    const MatrixF cover = medianColour(image, shape.channels).replicate(side, side);
    for (Index index = 0; const auto& [top, left] : covers)
        MatrixF::Map(covered.row(index++).data(), shape.height, shape.width * shape.channels)
            .block(top, left * shape.channels, side, cover.cols()) = cover;
    const Rows rows = rowRange(0, int(covered.rows()));
    const MatrixD outputs = predict(model, {.schema = model.schema, .values = std::move(covered)}, rows, control);

    const bool classes = model.schema.task == Task::Classification;
    Occlusion result{outputs.bottomRows(1), classes ? decidedClasses(model, outputs.bottomRows(1)).front() : 0, side,
                     MatrixD::Zero(shape.height, shape.width)};
    VectorD contrast =
        VectorD::Constant(outputs.cols(), classes ? -1.0 / double(std::max<Index>(1, outputs.cols() - 1)) : 0);
    contrast[result.output] = 1;
    MatrixD counts = result.evidence;
    for (Index index = 0; const auto& [top, left] : covers) {
        result.evidence.block(top, left, side, side).array() += contrast.dot(result.outputs - outputs.row(index++));
        counts.block(top, left, side, side).array() += 1;
    }
    result.evidence.array() /= counts.array().max(1);
    return result;
}

} // namespace hebb
