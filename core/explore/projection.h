#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"

namespace hebb {

struct Model;

/// A place in a network from which the samples are seen.
struct Viewpoint {
    std::shared_ptr<const Model> model; ///< Without one: the inputs, as a network would get them.
    size_t depth = 0;                   ///< After so many layers. One more than it has: after the readout.
    bool untrained = false;             ///< With random weights in place of learned ones, and before plasticity.
};

/// Rows along their principal components.
struct Projection {
    Rows rows;
    MatrixF scores;             ///< A row for each of those, a column per component.
    std::vector<double> shares; ///< Of the total variance, per component.
};

/// Of so many rows at most, and fewer if they are very wide. The components are those of the training rows among them.
/// Throws InputError if nothing varies.
[[nodiscard]] Projection project(const Dataset& data, const Viewpoint& viewpoint, int mostRows, Index mostComponents,
                                 const Control& control = {});

/// Whether any of the first layers has learned something, and so differs from its untrained self.
[[nodiscard]] bool learnsWithin(const Model& model, size_t depth);

/// The share of rows whose nearest other row, by these places, is of their class. Of many rows, a sample is judged.
[[nodiscard]] double neighbourAgreement(const Dataset& data, const Rows& rows, const MatrixF& places);

/// Images that are shrunk to at most `side` pixels each way, with values from 0 to 1.
[[nodiscard]] std::pair<ImageShape, std::vector<float>> smallImages(const Dataset& data, RowSpan rows, int side);

} // namespace hebb
