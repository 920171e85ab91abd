#include "core/readout/readout.h"

#include "core/math/kernels.h"
#include "core/math/parallel.h"

namespace hebb {

MatrixD outputsOf(const Readout& readout, const ViewF& hidden) {
    // In double: under a large C the weights are large and cancel.
    const MatrixD weights = readout.weights.transpose();
    // Where readouts of several sizes stand side by side, the smaller ones end in zeros.
    std::vector<Index> widths(weights.rows(), weights.cols());
    for (Index output = 0; output < weights.rows(); ++output)
        while (widths[output] > 0 && weights(output, widths[output] - 1) == 0)
            --widths[output];
    constexpr Index mostAtOnce = 16; // Their weights stay in the cache while the rows pass.
    MatrixD outputs(hidden.rows(), weights.rows());
    parallelBlocks(hidden.rows(), 256, [&](Index row, Index rows) {
        for (Index first = 0, end = 0; first < weights.rows(); first = end) {
            while (end < std::min(weights.rows(), first + mostAtOnce) && widths[end] == widths[first])
                ++end;
            thinDots({hidden.data() + row * hidden.outerStride(), rows, hidden.outerStride()},
                     {weights.data() + first * weights.cols(), end - first, weights.cols()}, widths[first],
                     &outputs(row, first), outputs.cols());
        }
    });
    outputs.rowwise() += readout.intercept;
    return outputs;
}

} // namespace hebb
