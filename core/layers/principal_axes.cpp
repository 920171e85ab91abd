#include "core/layers/principal_axes.h"

#include "core/math/decompositions.h"
#include "core/math/parallel.h"
#include "core/math/products.h"

#include <numbers>

namespace hebb {
namespace {

// These limits keep the decomposition to a second or two.
constexpr Index widestCovariance = 3200;
constexpr Index mostGramRows = 1500;
constexpr double mostOperations = 3e11;

MatrixD scatterOf(const RowSource& inputs, const Control& control) {
    MatrixD sum = MatrixD::Zero(inputs.columns, inputs.columns);
    parallelReduce(inputs.rows, 1024, [&](Index first, Index count) -> MergeStep {
        control.poll();
        return [&sum, part = lowerGram(inputs.read(first, count))] { addLower(sum, part); };
    });
    mirrorLower(sum);
    return sum;
}

} // namespace

PrincipalAxes principalAxes(const RowSource& inputs, Index count, const Control& control) {
    const Index width = inputs.columns;
    const bool byRows = inputs.rows < width || width > widestCovariance;
    const RowSource used =
        inputs.head(width > widestCovariance ? mostGramRows : Index(mostOperations / double(width * width)));
    const MatrixF rows = byRows ? gather(used, control) : MatrixF();
    MatrixD gram = byRows ? rowGram(rows) : scatterOf(used, control);
    const double total = gram.trace();
    count = std::min(count, gram.rows());
    control.poll();
    const Spectrum spectrum = leadingEigenvectors(std::move(gram), count);

    const Index rank = (spectrum.values.array() > 1e-6 * spectrum.values[0]).count();
    MatrixF axes = spectrum.vectors.topRows(rank).cast<float>();
    if (byRows)
        axes = times(axes, rows);
    for (Index axis = 0; axis < rank; ++axis)
        axes.row(axis).normalize();
    return {std::move(axes), spectrum.values.head(rank) / used.rows, total / double(used.rows), used.rows};
}

VectorF anglesToAxes(const MatrixF& weights, const MatrixF& axes) {
    VectorF angles(std::min(weights.rows(), axes.rows()));
    for (Index row = 0; row < angles.size(); ++row) {
        const float cosine = std::abs(weights.row(row).normalized().dot(axes.row(row)));
        angles[row] = std::acos(std::min(cosine, 1.0F)) * 180 / std::numbers::pi_v<float>;
    }
    return angles;
}

} // namespace hebb
