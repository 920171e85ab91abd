#pragma once

#include "core/data/row_source.h"
#include "core/layers/layer.h"
#include "core/math/random.h"

// Node j depends only on the seed and j, so the first L nodes of a wider layer are the layer of size L.
namespace hebb {

/// Weights from U(-range, range), nodes x inputs.
[[nodiscard]] MatrixF uniformWeights(Index nodes, Index inputs, double range, const Random& random);

/// The plain ELM's layer: weights from U(-range, range) and biases from U(-1, 1).
[[nodiscard]] Layer randomLayer(Index nodes, Index inputs, double range, Activation activation, const Random& random);

/// RBF nodes, centred on training rows, with widths spread about the rows' own.
[[nodiscard]] Layer rbfLayer(Index nodes, const RowSource& inputs, const Random& random, const Control& control = {});

/// CELM (Zhu, Miao and Qing, 2014): each node maps a pair of training rows of different classes to +1 and -1.
/// `labels` has one per row of the source; without any (regression), any two rows are a pair.
[[nodiscard]] Layer constrainedLayer(Index nodes, const RowSource& inputs, std::span<const int> labels,
                                     Activation activation, const Random& random, const Control& control = {});

} // namespace hebb
