#pragma once

#include "core/data/row_source.h"
#include "core/readout/prune_options.h"

// The sensitivity of IPS-ELM (Cui et al.): Sen = exp(-alpha / d), with d = |beta_l|_q |h_l|_q.
namespace hebb {

/// |h_l|_q of each node over the rows, uncentred.
[[nodiscard]] VectorD hiddenNorms(const RowSource& hidden, double q, const Control& control = {});

/// d of a node, from the norm of its outputs and its row of beta.
[[nodiscard]] double contribution(double hiddenNorm, const Eigen::Ref<const VectorD>& weights, double q);

/// The alpha that was asked for, or else the one that puts the median node at one half.
[[nodiscard]] double alphaFor(const VectorD& contributions, const PruneOptions& options);

[[nodiscard]] double sensitivityOf(double contribution, double alpha);

/// The upper of the two middle values.
[[nodiscard]] double median(VectorD values);

} // namespace hebb
