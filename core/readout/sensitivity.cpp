#include "core/readout/sensitivity.h"

#include "core/math/parallel.h"

#include <algorithm>
#include <numbers>

namespace hebb {

VectorD hiddenNorms(const RowSource& hidden, double q, const Control& control) {
    VectorD sums = VectorD::Zero(hidden.columns);
    parallelReduce(hidden.rows, 1024, [&](Index first, Index count) -> MergeStep {
        control.poll();
        MatrixF sizes = hidden.read(first, count).cwiseAbs();
        if (q != 1)
            sizes = sizes.array().pow(float(q));
        return [&sums, part = VectorD(columnMeans(sizes) * count)] { sums += part; };
    });
    return sums.array().pow(1 / q);
}

double contribution(double hiddenNorm, const Eigen::Ref<const VectorD>& weights, double q) {
    return hiddenNorm * (q == 2 ? weights.norm() : std::pow(weights.array().abs().pow(q).sum(), 1 / q));
}

double alphaFor(const VectorD& contributions, const PruneOptions& options) {
    return options.alpha.value_or(std::numbers::ln2 * std::max(median(contributions), 1e-300));
}

double sensitivityOf(double contribution, double alpha) {
    return std::exp(-alpha / contribution);
}

double median(VectorD values) {
    std::nth_element(values.begin(), values.begin() + values.size() / 2, values.end());
    return values[values.size() / 2];
}

} // namespace hebb
