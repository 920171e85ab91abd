#include "core/study/sweep_metrics.h"

#include "core/base/error.h"
#include "core/study/metrics.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

template <auto Field>
std::optional<double> field(const Metrics& metrics) {
    return metrics.*Field;
}

const SweepMetric* findMetric(const std::string& name) {
    const auto found = std::ranges::find(sweepMetrics(), name, &SweepMetric::name);
    return found == sweepMetrics().end() ? nullptr : &*found;
}

} // namespace

const std::vector<SweepMetric>& sweepMetrics() {
    using enum Task;
    static const std::vector<SweepMetric> table{
        {"accuracy", "Accuracy", Classification, true},
        {"balanced_accuracy", "Balanced accuracy", Classification, true, false, field<&Metrics::balancedAccuracy>},
        {"macro_f1", "Macro F1", Classification, false, false, field<&Metrics::macroF1>},
        {"roc_auc", "ROC area", Classification, false, false, field<&Metrics::rocArea>},
        {"average_precision", "Average precision", Classification, false, false, field<&Metrics::averagePrecision>},
        {"log_loss", "Log loss", Classification, false, true, field<&Metrics::logLoss>, true},
        {"brier", "Brier score", Classification, false, true, field<&Metrics::brierScore>, true},
        {"ece", "Calibration error", Classification, false, true, field<&Metrics::calibrationError>, true},
        {"rmse", "RMSE", Regression, false, true},
        {"mae", "MAE", Regression, false, true, field<&Metrics::mae>},
        {"r2", "R²", Regression, false, false, field<&Metrics::r2>},
    };
    return table;
}

const SweepMetric& metricOf(const Sweep& sweep) {
    return *findMetric(sweep.metric.empty() ? scoreName(sweep.task) : sweep.metric);
}

bool needsProbabilities(const std::string& metric) {
    const SweepMetric* named = findMetric(metric);
    return named != nullptr && named->needsProbabilities;
}

void requireSuits(const std::string& metric, const Dataset& data) {
    const SweepMetric* named = findMetric(metric);
    if (named == nullptr || named->task == data.schema.task || data.schema.task == Task::None)
        return;
    std::vector<std::string> names;
    for (const SweepMetric& each : sweepMetrics())
        if (each.task == data.schema.task)
            names.push_back(each.name);
    throw InputError(concat(mention("metric", metric), " is for ", taskNames()[size_t(named->task)], ". For ",
                            data.name, " it takes ", joinList(names), "."));
}

bool isMeasured(const Sweep& sweep, const SweepMetric& metric) {
    if (metric.valueOf == nullptr)
        return metric.task == sweep.task;
    return std::ranges::any_of(sweep.cells, [&metric](const Cell& cell) { return cell.metrics.contains(metric.name); });
}

Sweep measuredBy(Sweep sweep, const std::string& metric) {
    const SweepMetric* named = findMetric(metric);
    if (named == nullptr || named->valueOf == nullptr || !isMeasured(sweep, *named))
        return sweep;
    sweep.metric = metric;
    sweep.baselines.clear();
    for (Cell& cell : sweep.cells) {
        cell.scores = cell.metrics[metric];
        cell.scores.resize(sweep.sizes.size(), NAN);
        cell.balancedTerms.clear();
    }
    return sweep;
}

Sweep measuredSweep(const RunResult& run) {
    return measuredBy(*run.sweep, run.settings.sweep.metric);
}

} // namespace hebb
