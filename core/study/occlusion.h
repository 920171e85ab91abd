#pragma once

#include "core/model/model.h"

namespace hebb {

/// Which regions of an image a prediction rests on, found by covering each in turn with the image's median colour.
struct Occlusion {
    VectorD outputs; ///< For the image as it is.
    int output = 0;  ///< The predicted class, or the first target.
    int side = 0;    ///< Of a cover, in pixels.
    /// height x width: the mean fall, under the covers that hide a pixel, of the target's value or of the class's lead
    /// over the mean of the other scores.
    MatrixD evidence;
};

/// The model takes images and has a readout.
[[nodiscard]] Occlusion occlusionOf(const Model& model, const Dataset& data, int row, const Control& control = {});

} // namespace hebb
