#pragma once

#include "core/base/control.h"
#include "core/data/dataset.h"

namespace hebb {

/// Sets Dataset::times if the training rows run forwards or backwards by a column of dates, times or years. If the
/// target also drifts or follows its own past, adds the finding that makes splits keep to time order.
void findTimeOrder(Dataset& data, const Control& control = {});

} // namespace hebb
