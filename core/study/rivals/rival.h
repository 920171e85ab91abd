#pragma once

#include "core/model/training.h"

// The baselines that are no ELM. They learn from the same preprocessed inputs as an ELM does, with their usual
// settings.
namespace hebb {

/// From preprocessed inputs to a score for each class, or to the targets.
using Predictor = std::function<MatrixD(const MatrixF& inputs, const Control& control)>;

/// By the method of the training's options.
[[nodiscard]] Predictor fitRival(const Training& training, const Control& control);

/// Scores on which a calibration can work: the logarithms of votes and probabilities, or the margins as they are.
[[nodiscard]] MatrixD evidenceOf(Method method, const MatrixD& outputs);

/// Its settings in words, for a report.
[[nodiscard]] std::string describeRival(const ModelOptions& options);

// A file each.
[[nodiscard]] Predictor fitNeighbours(const RowSource& inputs, const Targets& targets, const Control& control);
[[nodiscard]] Predictor fitForest(const RowSource& inputs, const Targets& targets, Random random,
                                  const Control& control);
// These two take classes, or one standardised target.
[[nodiscard]] Predictor fitSvm(const RowSource& inputs, const Targets& targets, double C, const Control& control);
[[nodiscard]] Predictor fitBoosting(const RowSource& inputs, const Targets& targets, const Control& control);

inline constexpr int neighbourCount = 5;
inline constexpr int treeCount = 100; ///< Of the forest, and the rounds of boosting.
inline constexpr int boostedLeaves = 31;

} // namespace hebb
