#pragma once

#include "core/data/splits.h"
#include "core/model/model.h"
#include "core/model/trace.h"

namespace hebb {

/// Learns a model from the split's training rows; without a target, its layers alone. The same options and split give
/// the same model, with or without a sink.
[[nodiscard]] Model fit(const Dataset& data, const Split& split, const ModelOptions& options,
                        const Control& control = {}, const TraceSink& sink = {});

/// Models of several sizes that are the first nodes of one layer, and so share one Gram matrix.
struct Family {
    Model widest;
    std::vector<int> sizes;                                       ///< Values of --nodes, the widest first.
    std::vector<Readout> readouts;                                ///< One a size, on the first nodes of `widest`.
    std::vector<std::shared_ptr<const Calibration>> calibrations; ///< One a size. Null where none was needed.
};

/// Fits what fit() would for each size, in as few families as the recipe allows, handing each over as it is done.
/// Unless `calibrated`, a calibration is learned only where it can change a decision.
/// Under the method auto, a size of 0 is the width that it chooses.
void fitSizes(const Dataset& data, const Split& split, const ModelOptions& options, std::vector<int> sizes,
              const Control& control, const std::function<void(Family)>& take, const TraceSink& sink = {},
              bool calibrated = true);

} // namespace hebb
