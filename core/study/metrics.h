#pragma once

#include "core/study/assessment.h"

// Figures of predictions against the truth. One that the rows do not define is absent, and stays out of the means.
namespace hebb {

struct ClassMetrics {
    int rows = 0;      ///< Of this class.
    int predicted = 0; ///< Taken for this class.
    int correct = 0;
    std::optional<double> precision; ///< Absent if the class is never predicted.
    std::optional<double> recall;    ///< Absent if no row has the class.
    std::optional<double> f1;        ///< Absent if both are.
    std::optional<double> rocArea;   ///< Against the rest. Absent unless there are rows on both sides, and a score.
    std::optional<double> averagePrecision;
};

struct TargetMetrics {
    double rmse = 0;
    double mae = 0;
    std::optional<double> r2;       ///< Absent if the target is constant.
    std::optional<double> coverage; ///< Of the intervals, if there are any.
    std::optional<double> width;    ///< Their mean.
};

struct Metrics {
    int rows = 0;
    int mistakes = 0;
    std::vector<ClassMetrics> classes;
    std::vector<TargetMetrics> targets;

    // Plain means over the classes that have rows, or over the targets. Absent for the other task.
    std::optional<double> balancedAccuracy;
    std::optional<double> macroF1;
    std::optional<double> rocArea;
    std::optional<double> mae;
    std::optional<double> r2;
    std::optional<double> averagePrecision;
    std::optional<double> coverage;
    std::optional<double> width;
    double level = 0; ///< Of the intervals.

    // See probability_metrics.h.
    std::optional<double> logLoss;
    std::optional<double> brierScore;
    std::optional<double> calibrationError;
};

/// The truth may have further classes, which the model has no score for. There must be at least one row.
[[nodiscard]] Metrics metricsOf(const Predictions& predictions, const Control& control = {});

/// The balanced accuracy where it should stand beside the accuracy: if the classes are unequal.
[[nodiscard]] std::optional<double> balancedAccuracyIfUnequal(const Predictions& predictions);

/// How many rows of an actual class were taken for a predicted one, for the pairs that occur.
using Confusion = std::map<std::pair<int, int>, int>;
[[nodiscard]] Confusion confusionOf(const Predictions& predictions);

struct RocPoint {
    double falseRate = 0;
    double trueRate = 0;
};

/// One class against the rest by that class's score, from (0, 0) to (1, 1). Rows with equal scores make one slanted
/// step. Empty where ClassMetrics::rocArea is absent.
[[nodiscard]] std::vector<RocPoint> rocCurve(const Predictions& predictions, int label);

/// The rows that are worth a look, worst first: misclassified ones by how far the predicted class's probability exceeds
/// that of their own, or all of a regression's by their squared error.
[[nodiscard]] Rows worstRows(const Predictions& predictions);

} // namespace hebb
