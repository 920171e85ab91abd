#pragma once

#include "core/data/schema.h"
#include "core/study/statistics.h"

#include <QString>

// How scores are named and shown, the same in every chart, table and label.
namespace hebb {

/// Accuracy is shown in percent, and RMSE in the target's units.
[[nodiscard]] double scoreScale(Task task);
/// "Accuracy (%)", "RMSE".
[[nodiscard]] QString scoreTitle(Task task);
/// "93.1 ± 0.4%", "RMSE 2.81 ± 0.3".
[[nodiscard]] QString scoreText(Task task, const Spread& spread);

} // namespace hebb
