#include "ui/results/report/figures.h"

#include "ui/charts/export/chart_export.h"
#include "ui/charts/spec/chart_edits.h"
#include "ui/results/compare_charts.h"
#include "ui/results/report/report.h"

#include <algorithm>

namespace hebb {

ChartsByRun chartsByRun(const std::vector<RunPointer>& runs, const Control& control) {
    ChartsByRun all;
    for (const RunPointer& run : runs) {
        control.poll();
        std::vector<ChartSpec>& charts = all[run->number] = editedCharts(*run);
        if (const std::optional<Ranking> ranking = rankMethods(comparisonsLike(*run, runs)))
            charts.push_back(applyEdits(rankChart(*ranking), editsFromText(run->chartEdits)["ranks"]));
        std::erase_if(charts, [](const ChartSpec& chart) { return chart.panels.empty(); });
    }
    return all;
}

ChartSpec composeFigure(const Figure& figure, const std::vector<RunPointer>& runs, const ChartsByRun& charts) {
    std::vector<ChartSpec> parts;
    std::vector<const Run*> origins;
    QStringList titles;
    for (const Figure::Part& part : figure.parts) {
        const auto run = std::ranges::find(runs, part.run, &Run::number);
        if (run == runs.end())
            continue;
        for (const ChartSpec& chart : charts.at(part.run))
            if (chart.id.toStdString() == part.chart) {
                parts.push_back(chart);
                origins.push_back(run->get());
                titles.append(chart.title);
            }
    }
    for (size_t index = 0; index < parts.size(); ++index) {
        const Run& run = *origins[index];
        const bool sharesData = std::ranges::any_of(origins, [&run](const Run* other) {
            return other != &run && other->result.dataName == run.result.dataName;
        });
        const std::string origin = !run.name.empty() ? run.name
                                   : sharesData      ? concat("run ", run.number)
                                                     : run.result.dataName;
        if (QString& title = parts[index].title; !title.isEmpty() && titles.count(title) > 1)
            title += ", " + QString::fromStdString(origin);
    }
    ChartSpec chart = combineCharts(parts);
    chart.id = QString::fromStdString(figure.name);
    return chart;
}

std::vector<ChartSpec> savedFigures(const Project& project, const Control& control) {
    if (project.report.figures.empty())
        return {};
    const ChartsByRun charts = chartsByRun(project.runs, control);
    std::vector<ChartSpec> figures;
    for (const Figure& figure : project.report.figures)
        if (ChartSpec chart = composeFigure(figure, project.runs, charts); !chart.panels.empty())
            figures.push_back(applyEdits(std::move(chart), withOptions(chartEditOptionTable(), figure.edits)));
    return figures;
}

} // namespace hebb
