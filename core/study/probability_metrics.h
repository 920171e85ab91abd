#pragma once

#include "core/study/assessment.h"

// Figures of how well a model knows its own errors.
namespace hebb {

/// All that the model says of these rows, which have a target. `outputs` are theirs.
[[nodiscard]] Predictions predictionsOf(const Model& model, const Dataset& data, Rows rows, MatrixD outputs,
                                        double level = 0.9);

/// Rows whose probabilities fall in one tenth of the range.
struct ReliabilityBin {
    int rows = 0;
    double stated = 0;   ///< Their mean probability.
    double observed = 0; ///< The share of them for which it came true.
};

/// Of the probability of one class or, with -1, of each row's likeliest class. Empty bins are left out.
[[nodiscard]] std::vector<ReliabilityBin> reliability(const Predictions& predictions, int label = -1);

// Each is absent without probabilities.
[[nodiscard]] std::optional<double> logLoss(const Predictions& predictions);
/// The squared error of the probabilities, summed over the classes; of two classes, that of one.
[[nodiscard]] std::optional<double> brierScore(const Predictions& predictions);
/// The mean gap between the stated and the observed in reliability(), for the likeliest class.
[[nodiscard]] std::optional<double> calibrationError(const Predictions& predictions);

/// The share of rows whose interval at this level holds the target. Absent without intervals.
[[nodiscard]] std::optional<double> coverage(const Predictions& predictions, Index target, double level);

/// What comes of taking every row for a class whose probability reaches a threshold.
/// How many rows of a class, and how many others, score at least so much for it.
struct ThresholdCount {
    double threshold = 0;
    double hits = 0;
    double others = 0;
};

/// One for each distinct score of the class, the highest first. Empty if the class has no column of scores.
[[nodiscard]] std::vector<ThresholdCount> countsByThreshold(const MatrixD& scores, const std::vector<int>& labels,
                                                            int label);

struct ThresholdPoint {
    double threshold = 0;
    double precision = 0;
    double recall = 0;
};

/// A point for each distinct probability of the class, the highest first; for each score, if there are no
/// probabilities. Empty if no row has the class, or the model does not know it.
[[nodiscard]] std::vector<ThresholdPoint> precisionRecallCurve(const Predictions& predictions, int label);

/// The precisions of such a curve, each weighted by its gain in recall.
[[nodiscard]] std::optional<double> averagePrecision(const std::vector<ThresholdPoint>& curve);

} // namespace hebb
