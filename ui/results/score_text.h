#pragma once

#include "core/study/assessment.h"
#include "core/study/statistics.h"

#include <QString>

// A model's score with what it takes to judge it, worded once for the terminal, the report and the window.
namespace hebb {

/// "97.9 ± 0.2% (balanced 51.0%, baseline 97.8%)". The balanced accuracy is there only if the classes are unequal.
[[nodiscard]] QString scoreWithBaseline(Task task, const Spread& score, const std::vector<double>& baselines,
                                        std::optional<double> balanced);
[[nodiscard]] QString scoreWithBaseline(Task task, const Assessment& assessment);

/// The sizes that the score belongs to: "300", or "23 to 41" if each split was pruned to its own.
[[nodiscard]] QString scoredNodes(const Assessment& assessment);

/// Of a forecast with a season, when its seasonal baseline is taken from: "7 days ago".
[[nodiscard]] QString seasonText(const Assessment& assessment);

/// Sentences on the sizes, if they differ, and on test rows that overlap the training rows. Most often there are none.
[[nodiscard]] QStringList scoreRemarks(Task task, const Assessment& assessment);

} // namespace hebb
