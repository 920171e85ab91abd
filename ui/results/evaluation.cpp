#include "ui/results/evaluation.h"

#include "core/model/confidence.h"
#include "ui/results/class_charts.h"
#include "ui/results/confidence_charts.h"
#include "ui/results/dependence_chart.h"
#include "ui/results/forecast_chart.h"
#include "ui/results/importance_chart.h"
#include "ui/results/regression_charts.h"

namespace hebb {
namespace {

/// A table shows NaN as a dash.
TableCell cellOf(const std::optional<double>& value) {
    return value.value_or(NAN);
}

template <class Spec, class Build>
std::vector<Spec> ofBothModels(const RunResult& run, Build build) {
    std::vector<Spec> specs;
    for (const bool pruned : {false, true})
        if (const auto& assessment = pruned ? run.pruned : run.fitted;
            assessment && !assessment->predictions.rows.empty())
            for (Spec& spec : build(*assessment, metricsOf(assessment->predictions)))
                specs.push_back(ofPruned(std::move(spec), pruned));
    return specs;
}

} // namespace

std::array<ChartSpec, 4> predictionCharts(const Predictions& predictions, const Metrics& metrics,
                                          const Schema& schema) {
    if (schema.task == Task::Classification)
        return {confusionChart(predictions, metrics, schema), rocChart(predictions, metrics, schema),
                precisionRecallChart(predictions, metrics, schema), calibrationChart(predictions, metrics, schema)};
    return {schema.forecast ? forecastChart(predictions, schema)
                            : regressionChart(RegressionView::Predicted, predictions, schema),
            regressionChart(RegressionView::Residual, predictions, schema), intervalChart(predictions, schema),
            calibrationChart(predictions, metrics, schema)};
}

TableSpec metricsTable(const Metrics& metrics, const Schema& schema) {
    TableSpec table = schema.task == Task::Classification
                          ? TableSpec{"per-class",
                                      "Figures per class",
                                      {"Class", "Rows", "Precision", "Recall", "F1", "ROC area", "Avg. precision"}}
                          : TableSpec{"per-target",
                                      "Figures per target",
                                      {"Target", "RMSE", "MAE", "R²", "Coverage", "Interval width"}};
    for (const ClassMetrics& each : metrics.classes)
        table.rows.push_back({QString::fromStdString(schema.classes[table.rows.size()]), each.rows,
                              cellOf(each.precision), cellOf(each.recall), cellOf(each.f1), cellOf(each.rocArea),
                              cellOf(each.averagePrecision)});
    for (const TargetMetrics& each : metrics.targets)
        table.rows.push_back({QString::fromStdString(schema.targets[table.rows.size()]), each.rmse, each.mae,
                              cellOf(each.r2), cellOf(each.coverage), cellOf(each.width)});
    return table;
}

QString metricsText(const Metrics& metrics) {
    QStringList parts;
    if (metrics.balancedAccuracy)
        parts << QString("Balanced accuracy %1%").arg(100 * *metrics.balancedAccuracy, 0, 'f', 1);
    if (metrics.mae)
        parts << QString("MAE %1").arg(*metrics.mae, 0, 'g', 4);
    for (const auto& [name, value] :
         {std::pair{"macro F1", metrics.macroF1}, std::pair{"ROC area", metrics.rocArea}, std::pair{"R²", metrics.r2},
          std::pair{"log loss", metrics.logLoss}, std::pair{"Brier score", metrics.brierScore},
          std::pair{"calibration error", metrics.calibrationError}})
        if (value)
            parts << name + QString(" %1").arg(*value, 0, 'f', 3);
    if (metrics.coverage && metrics.width)
        parts << QString("%1% intervals cover %2% at a mean width of %3")
                     .arg(100 * metrics.level)
                     .arg(100 * *metrics.coverage, 0, 'f', 1)
                     .arg(*metrics.width, 0, 'g', 4);
    return parts.join(", ") +
           (metrics.targets.size() > 1 ? QString(" (means of %1 targets)").arg(metrics.targets.size()) : "");
}

std::vector<ChartSpec> evaluationCharts(const RunResult& run) {
    return ofBothModels<ChartSpec>(run, [&run](const Assessment& assessment, const Metrics& metrics) {
        std::vector<ChartSpec> charts;
        std::ranges::move(predictionCharts(assessment.predictions, metrics, *run.schema), std::back_inserter(charts));
        if (const Decision decision = decisionOf(*assessment.model()); decision.label >= 0)
            charts.push_back(thresholdChart(assessment.predictions, *run.schema, decision, decision.label));
        std::erase_if(charts, [](const ChartSpec& chart) { return chart.panels.empty(); });
        if (assessment.importance)
            charts.push_back(importanceChart(*assessment.importance, *run.schema));
        if (assessment.dependences)
            for (const Dependence& each : assessment.dependences->each)
                charts.push_back(dependenceChart(each, *assessment.model()));
        return charts;
    });
}

std::vector<TableSpec> evaluationTables(const RunResult& run) {
    return ofBothModels<TableSpec>(run, [&run](const Assessment& assessment, const Metrics& metrics) {
        std::vector<TableSpec> tables{metricsTable(metrics, *run.schema)};
        if (assessment.importance && !run.schema->image)
            tables.push_back(importanceTable(*assessment.importance, *run.schema));
        return tables;
    });
}

} // namespace hebb
