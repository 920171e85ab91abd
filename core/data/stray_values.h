#pragma once

#include "core/data/dataset.h"

namespace hebb {

/// Adds a finding for each input or target of a table that has stray values: see tails.h. `sample` holds the inputs of
/// these training rows. Fitting finds such values again among its own rows, so nothing is changed.
void findStrayValues(Dataset& data, const Rows& rows, const MatrixD& sample);

} // namespace hebb
