#include "core/readout/readout.h"

#include "core/math/products.h"

namespace hebb {

MatrixD outputsOf(const Readout& readout, const ViewF& hidden) {
    // In double: under a large C the weights are large and cancel.
    MatrixD outputs = times(MatrixD(hidden.cast<double>()), readout.weights);
    outputs.rowwise() += readout.intercept;
    return outputs;
}

} // namespace hebb
