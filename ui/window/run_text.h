#pragma once

#include "core/study/project.h"

#include <QString>

// A run in words, for its card in the list of runs.
namespace hebb {

/// The user's name for it, or else "Hebbian layer, 300 nodes".
[[nodiscard]] QString runTitle(const Run& run);
/// "Sigmoid · pruned to 224".
[[nodiscard]] QString runSubtitle(const Run& run, bool withData);
/// "93.6%" or "RMSE 2.81". Empty if it has no single score.
[[nodiscard]] QString runScore(const Run& run);
/// How it was scored, and the settings as they came out.
[[nodiscard]] QString runDetails(const Run& run);
[[nodiscard]] QString runDifferences(const Run& first, const Run& second);

/// Scores are only compared between runs on the same data.
[[nodiscard]] std::vector<RunPointer> sortedRuns(std::vector<RunPointer> runs, RunOrder order);

} // namespace hebb
