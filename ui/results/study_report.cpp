#include "ui/results/study_report.h"

#include "core/io/store/cell_store.h"
#include "core/model/choice_names.h"
#include "core/study/metrics.h"
#include "ui/charts/export/chart_export.h"
#include "ui/results/chart_words.h"
#include "ui/results/compare_charts.h"
#include "ui/results/pruning_chart.h"
#include "ui/results/score_text.h"
#include "ui/results/sweep_chart.h"

#include <QDir>

namespace hebb {
namespace {

QString presetOf(const RunResult& run) {
    return QString::fromStdString(nameOf(run.settings.model.preset));
}

/// Pairs of a variant and a size. A listed row that the user's changes left out of the sweep is passed over.
std::vector<std::pair<size_t, size_t>> listedPoints(const StudyPart& part, const Sweep& sweep) {
    std::vector<std::pair<size_t, size_t>> points;
    for (const StudyRow& row : part.rows) {
        const auto variant = std::ranges::find(sweep.variants, row.curve, &Variant::name);
        const auto size = std::ranges::find(sweep.sizes, row.nodes);
        if (variant != sweep.variants.end() && size != sweep.sizes.end())
            points.emplace_back(variant - sweep.variants.begin(), size - sweep.sizes.begin());
    }
    if (points.empty())
        for (size_t variant = 0; variant < sweep.variants.size(); ++variant)
            for (size_t size = 0; size < (isRival(sweep.variants[variant].model.method) ? 1 : sweep.sizes.size());
                 ++size)
                points.emplace_back(variant, size);
    return points;
}

} // namespace

ChartSpec studyChart(const Study& study, const std::vector<PartResult>& results) {
    ChartSpec chart{.id = QString::fromStdString(study.name), .title = QString::fromStdString(study.title)};
    for (const auto& [part, run] : results) {
        ChartSpec own =
            run.sweep ? sweepCharts(measuredSweep(run), 0).front() : pruningChart(*run.trajectory, run.schema->task);
        for (Panel& panel : own.panels) {
            QString& title = std::get<Plot>(panel.content).title;
            title = QString::fromStdString(part.name) + (title.isEmpty() ? "" : ": " + title);
            if (results.size() > 1)
                panel.place.reset();
            chart.panels.push_back(std::move(panel));
        }
        chart.caption +=
            QString::fromStdString(concat(chart.caption.isEmpty() ? "" : " ", part.name, ": ", run.protocol, "."));
    }
    if (!results.empty())
        chart.title += " (" + presetOf(results.front().run) + ")";
    return chart;
}

TableSpec studyTable(const Study& study, const std::vector<PartResult>& results) {
    QStringList scores;
    for (const auto& [part, run] : results)
        scores.append(run.sweep ? QString::fromStdString(metricOf(measuredSweep(run)).title())
                                : scoreTitle(run.schema->task));
    scores.removeDuplicates();
    TableSpec table{.id = QString::fromStdString(study.name),
                    .title = QString::fromStdString(study.title),
                    .header = {"Data", "Preset", "Method", "Nodes", scores.join(" or "), "Splits", "Fit, all sizes (s)",
                               "Baseline"}};
    for (const auto& [part, run] : results) {
        const Sweep sweep = run.sweep ? measuredSweep(run) : Sweep{run.schema->task};
        const double scale = metricOf(sweep).scale();
        const Spread baseline = spreadOf(run.sweep ? sweep.baselines : run.pruned->baselines);
        const auto addRow = [&](const std::string& method, const TableCell& nodes, const Spread& score,
                                std::optional<double> balanced, std::optional<Seconds> seconds) {
            table.rows.push_back({QString::fromStdString(part.name), presetOf(run), QString::fromStdString(method),
                                  nodes, scoreCell(scale, score), score.count,
                                  seconds ? TableCell(seconds->fit) : TableCell(),
                                  baseline.count > 0 ? TableCell(scale * baseline.mean) : TableCell()});
            if (balanced)
                table.rows.back().emplace_back(scale * *balanced);
        };
        if (run.sweep) {
            for (const auto& [variant, size] : listedPoints(part, sweep))
                addRow(sweep.variants[variant].title,
                       isRival(sweep.variants[variant].model.method) ? TableCell() : sweep.sizes[size],
                       sweep.spread(variant, size), sweep.balancedAccuracy(variant, size),
                       sweep.secondsPerSplit(variant));
        } else {
            const Spread score = spreadOf(run.pruned->scores);
            addRow(infoOf(run.settings.model.method).title + ", pruned", scoredNodes(*run.pruned), score,
                   balancedAccuracyIfUnequal(run.pruned->predictions), Seconds{run.pruned->seconds.fit / score.count});
        }
    }
    if (std::ranges::any_of(table.rows, [&table](const auto& row) { return std::ssize(row) > table.header.size(); }))
        table.header << "Balanced (%)";
    return table;
}

std::optional<Ranking> studyRanking(const Study& study, const std::vector<PartResult>& results) {
    const bool ownRows = std::ranges::any_of(study.parts, [](const StudyPart& part) { return !part.rows.empty(); });
    return ownRows ? std::nullopt : rankMethods(results);
}

std::vector<ChartSpec> studyCharts(const Study& study, const std::vector<PartResult>& results) {
    std::vector<ChartSpec> charts{studyChart(study, results)};
    if (const std::optional<Ranking> ranking = studyRanking(study, results)) {
        charts.push_back(rankChart(*ranking));
        charts.back().id.prepend(charts.front().id + '-');
    }
    return charts;
}

std::vector<TableSpec> studyTables(const Study& study, const std::vector<PartResult>& results) {
    std::vector<TableSpec> tables{studyTable(study, results)};
    if (const std::optional<Ranking> ranking = studyRanking(study, results)) {
        tables.push_back(rankTable(*ranking));
        tables.back().id.prepend(tables.front().id + '-');
    }
    return tables;
}

CellStorage studyCells(const std::string& folder) {
    return cellFolder(folder + "/cells");
}

void writeStudyTables(const std::vector<TableSpec>& tables, const std::string& folder) {
    const QDir place(QString::fromStdString(folder));
    place.mkpath(".");
    for (const TableSpec& table : tables)
        exportTable(table, place.filePath(fileStem(table.id) + ".csv"));
}

} // namespace hebb
