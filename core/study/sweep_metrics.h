#pragma once

#include "core/study/run.h"

// What a sweep can be compared by. A cell measures all that it can, so a result can be shown by any of those.
namespace hebb {

struct Metrics;

struct SweepMetric {
    std::string name; ///< On the command line, and in JSON.
    std::string label;
    Task task = Task::Classification;
    bool percent = false;
    bool lowerIsBetter = false;
    /// Null for the score itself: accuracy, or RMSE.
    std::optional<double> (*valueOf)(const Metrics&) = nullptr;
    bool needsProbabilities = false;

    /// From a value to the number that is shown.
    [[nodiscard]] double scale() const { return percent ? 100 : 1; }
    /// "Accuracy (%)".
    [[nodiscard]] std::string title() const { return percent ? label + " (%)" : label; }
};

[[nodiscard]] const std::vector<SweepMetric>& sweepMetrics();

/// What the sweep's scores are.
[[nodiscard]] const SweepMetric& metricOf(const Sweep& sweep);

[[nodiscard]] bool needsProbabilities(const std::string& metric);

/// Throws InputError if the metric is for another task than the data's.
void requireSuits(const std::string& metric, const Dataset& data);

/// Whether it has the metric for any of its splits.
[[nodiscard]] bool isMeasured(const Sweep& sweep, const SweepMetric& metric);

/// The sweep with that metric for its scores. If it does not have the metric, it stays as it is.
[[nodiscard]] Sweep measuredBy(Sweep sweep, const std::string& metric);
/// The run's sweep, by the metric that its settings name.
[[nodiscard]] Sweep measuredSweep(const RunResult& run);

} // namespace hebb
