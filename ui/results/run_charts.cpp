#include "ui/results/run_charts.h"

#include "core/study/sweep_metrics.h"
#include "core/study/sweep_plan.h"
#include "ui/results/compare_charts.h"
#include "ui/results/evaluation.h"
#include "ui/results/filter_chart.h"
#include "ui/results/plasticity_chart.h"
#include "ui/results/pruning_chart.h"

namespace hebb {

ChartSpec ofLayer(ChartSpec chart, size_t layer, size_t layers) {
    if (layers > 1) {
        chart.id += QString("-layer-%1").arg(layer + 1);
        chart.title += QString(", layer %1").arg(layer + 1);
    }
    return chart;
}

std::vector<ChartSpec> runCharts(const RunResult& run) {
    std::vector<ChartSpec> charts;
    for (size_t index = 0; index < run.trace.size(); ++index) {
        const LayerTrace& layer = run.trace[index];
        if (!layer.frames.empty())
            charts.push_back(ofLayer(filterChart(layer), index, run.trace.size()));
        if (layer.responses)
            charts.push_back(ofLayer(plasticityChart(layer), index, run.trace.size()));
    }
    if (std::optional<ChartSpec> growth = growthChart(run))
        charts.push_back(*std::move(growth));
    if (run.sweep)
        std::ranges::move(sweepCharts(measuredSweep(run), referenceOf(run.sweep->variants, run.settings.sweep.against)),
                          std::back_inserter(charts));
    if (run.trajectory)
        charts.push_back(pruningChart(*run.trajectory, run.schema->task));
    std::ranges::move(evaluationCharts(run), std::back_inserter(charts));
    return charts;
}

ChartSpec overlaid(ChartSpec first, const QString& firstName, const ChartSpec& second, const QString& secondName) {
    const auto isCurve = [](const Series& series) {
        return !series.name.isEmpty() && (series.mark == Mark::Line || series.mark == Mark::LinePoints);
    };
    for (size_t panel = 0; panel < std::min(first.panels.size(), second.panels.size()); ++panel) {
        auto* plot = std::get_if<Plot>(&first.panels[panel].content);
        const auto* other = std::get_if<Plot>(&second.panels[panel].content);
        // Scores of different kinds share no axis.
        if (plot == nullptr || other == nullptr || plot->x.title != other->x.title || plot->y.title != other->y.title)
            continue;
        for (Series& series : plot->series)
            if (isCurve(series))
                series.name += ", " + firstName;
        for (Series series : other->series)
            if (isCurve(series)) {
                series.name += ", " + secondName;
                series.dashed = true;
                plot->series.push_back(std::move(series));
                plot->x.most = plot->x.most && other->x.most ? std::max(plot->x.most, other->x.most) : std::nullopt;
            }
    }
    return first;
}

} // namespace hebb
