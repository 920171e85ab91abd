#include "ui/results/compare_charts.h"

#include "core/study/significance.h"
#include "core/study/sweep_plan.h"
#include "ui/results/chart_words.h"
#include "ui/results/sweep_chart.h"

#include <cmath>
#include <numeric>

namespace hebb {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

QString differenceTitle(const Sweep& sweep) {
    return metricOf(sweep).percent ? "Difference (points)" : sweep.metric.empty() ? "Difference in RMSE" : "Difference";
}

QString titleOf(const Sweep& sweep) {
    return QString::fromStdString(metricOf(sweep).title());
}

Axis categoryAxis(const SweepAxis& axis) {
    Axis made{.title = QString::fromStdString(findOption(modelOptionTable(), axis.option).label)};
    for (const std::string& value : axis.values)
        made.categories.append(QString::fromStdString(value));
    return made;
}

Index placeOn(const SweepAxis& axis, const ModelOptions& model) {
    return std::ranges::find(axis.values, findOption(modelOptionTable(), axis.option).get(model)) - axis.values.begin();
}

Plot emptyHeatMap(const QString& title, const SweepAxis& across, const SweepAxis& upwards, const Sweep& sweep) {
    const auto cells = qsizetype(across.values.size()) * qsizetype(upwards.values.size());
    return {.title = title,
            .x = categoryAxis(across),
            .y = categoryAxis(upwards),
            .heatMap = HeatMap{.rows = int(upwards.values.size()),
                               .columns = int(across.values.size()),
                               .values = std::vector(cells, missing),
                               .barTitle = titleOf(sweep),
                               .cellTexts = QStringList(cells)}};
}

} // namespace

ChartSpec heatMapChart(const Sweep& sweep) {
    std::vector<SweepAxis> axes = axesOf(sweep.variants);
    if (axes.empty())
        return {};
    const bool panelPerSize = axes.size() > 1 && sweep.sizes.size() > 1;
    SweepAxis& nodes = axes.emplace_back(SweepAxis{"nodes"});
    for (const int size : sweep.sizes)
        nodes.values.push_back(std::to_string(size));

    std::vector<Plot> plots;
    std::optional<double> least;
    std::optional<double> most;
    for (size_t index = 0; index < sweep.variants.size(); ++index) {
        const Variant& variant = sweep.variants[index];
        if (!isVaried(variant, sweep.variants))
            continue;
        for (size_t size = 0; size < sweep.sizes.size(); ++size) {
            ModelOptions model = variant.model;
            model.nodes = sweep.sizes[size];
            const QString title = QString::fromStdString(familyTitle(variant) +
                                                         (panelPerSize ? concat(", ", model.width(), " nodes") : ""));
            auto plot = std::ranges::find(plots, title, &Plot::title);
            if (plot == plots.end())
                plot = plots.insert(plot, emptyHeatMap(title, axes[0], axes[1], sweep));
            const Spread spread = sweep.spread(index, size);
            if (spread.count == 0)
                continue;
            HeatMap& map = *plot->heatMap;
            const Index cell = placeOn(axes[1], model) * map.columns + placeOn(axes[0], model);
            const double score = map.values[cell] = metricOf(sweep).scale() * spread.mean;
            map.cellTexts[cell] =
                metricOf(sweep).percent ? QString::number(score, 'f', 1) : QString::number(score, 'g', 3);
            least = std::min(least.value_or(score), score);
            most = std::max(most.value_or(score), score);
        }
    }
    ChartSpec chart{.id = "heat-map",
                    .title = QString("%1 by %2 and %3")
                                 .arg(titleOf(sweep), QString::fromStdString(axes[0].option),
                                      QString::fromStdString(axes[1].option))};
    chart.caption =
        chart.title + ": means over the test rows. The best cell was picked by those rows, so its score is optimistic.";
    for (Plot& plot : plots) {
        plot.heatMap->least = least;
        plot.heatMap->most = most;
        chart.panels.push_back({std::move(plot)});
    }
    return chart;
}

ChartSpec differenceChart(const Sweep& sweep, size_t reference) {
    Plot plot{.x = nodesAxis(sweep), .y = {.title = differenceTitle(sweep)}, .guides = {{.value = 0}}};
    for (size_t variant = 0; variant < sweep.variants.size(); ++variant)
        plot.series.push_back(emptyCurve(sweep, variant));
    const double scale = metricOf(sweep).scale();
    for (size_t size = 0; size < sweep.sizes.size(); ++size)
        for (size_t variant = 0; const std::optional<PairedTest>& test : testsAgainst(sweep, reference, size)) {
            Series& curve = plot.series[variant];
            // The majority's distance would flatten every other curve.
            if (test && (sweep.variants[variant].model.method != Method::Majority || sweep.variants.size() == 2)) {
                curve.points.append({double(sweep.sizes[size]), scale * test->difference});
                curve.spread.push_back(scale * test->margin);
            }
            ++variant;
        }
    std::erase_if(plot.series, [](const Series& curve) { return curve.points.isEmpty(); });
    ChartSpec chart{.id = "differences",
                    .title = QString::fromStdString("Against " + sweep.variants[reference].title +
                                                    (hasCurves(sweep) ? ", with 95% bands" : ", with 95% intervals")),
                    .caption =
                        "Paired differences and their 95% confidence intervals, by the corrected resampled t-test."};
    if (!hasCurves(sweep)) {
        std::vector<Dot> dots;
        dots.reserve(plot.series.size());
        for (const Series& curve : plot.series)
            dots.push_back({curve.name, curve.colour, curve.points.front().y(), curve.spread.front()});
        plot = dotPlot(dots, differenceTitle(sweep));
        plot.guides = {{.orientation = Qt::Vertical}};
    }
    if (!plot.series.empty())
        chart.panels.push_back({std::move(plot)});
    return chart;
}

std::vector<ChartSpec> sweepCharts(const Sweep& sweep, size_t reference) {
    std::vector<ChartSpec> charts{heatMapChart(sweep)};
    if (charts.front().panels.empty() || (sweep.sizes.size() > 1 && axesOf(sweep.variants).size() == 1))
        charts.insert(charts.end(), {sweepChart(sweep), differenceChart(sweep, reference)});
    std::erase_if(charts, [](const ChartSpec& chart) { return chart.panels.empty(); });
    return charts;
}

TableSpec comparisonTable(const Sweep& sweep, size_t reference, std::optional<size_t> onlySize) {
    const bool tested = sweep.testToTrain > 0 && sweep.variants.size() > 1;
    const std::string baseline =
        sweep.baselines.empty()
            ? ""
            : concat("Baseline: ", scoreText(sweep.task, {spreadOf(sweep.baselines).mean}).toStdString(), ". ");
    const bool balanced =
        std::ranges::any_of(sweep.cells, [](const Cell& cell) { return !cell.balancedTerms.empty(); });
    TableSpec table{.id = "comparison",
                    .title = QString::fromStdString(
                        concat("Methods compared. ", baseline, describeTests(sweep, reference),
                               balanced && sweep.splits() > 1 ? " Balanced accuracy pools the first repeat." : "",
                               " Times are per split, for all sizes together.")),
                    .header = {"Method", "Nodes", titleOf(sweep), differenceTitle(sweep)}};
    if (balanced)
        table.header.insert(3, "Balanced (%)");
    if (tested)
        table.header << "95% margin" << "p" << "Holm's p";
    table.header << "Fit, all sizes (s)" << "Predict (s)";
    const double scale = metricOf(sweep).scale();
    for (size_t size = 0; size < sweep.sizes.size(); ++size) {
        if (onlySize.value_or(size) != size)
            continue;
        const std::vector<std::optional<PairedTest>> tests = testsAgainst(sweep, reference, size);
        const Spread theirs = sweep.spread(reference, size);
        for (size_t variant = 0; variant < sweep.variants.size(); ++variant) {
            const Spread ours = sweep.spread(variant, size);
            std::vector<TableCell> row{QString::fromStdString(sweep.variants[variant].title),
                                       sweep.variants[variant].sized() ? TableCell(sweep.sizes[size]) : TableCell(),
                                       scoreCell(scale, ours)};
            if (balanced)
                row.emplace_back(scale * sweep.balancedAccuracy(variant, size).value_or(missing));
            if (const std::optional<PairedTest>& test = tests[variant])
                row.insert(row.end(), {scale * test->difference, scale * test->margin, test->p, test->holmP});
            else if (variant != reference && ours.count > 0 && ours.count == theirs.count)
                row.emplace_back(scale * (ours.mean - theirs.mean));
            row.resize(table.header.size() - 2);
            if (const std::optional<Seconds> seconds = sweep.secondsPerSplit(variant))
                row.insert(row.end(), {seconds->fit, seconds->predict});
            table.rows.push_back(std::move(row));
        }
        std::vector<TableCell*> scores;
        scores.reserve(sweep.variants.size());
        for (std::vector<TableCell>& row : std::span(table.rows).last(sweep.variants.size()))
            scores.push_back(&row[2]);
        markBest(scores, metricOf(sweep).lowerIsBetter);
    }
    if (!table.isNumeric(1)) {
        table.header.removeAt(1);
        for (std::vector<TableCell>& row : table.rows)
            row.erase(row.begin() + 1);
    }
    return table;
}

ChartSpec rankChart(const Ranking& ranking) {
    const Sweep curves{.variants = ranking.methods};
    std::vector<Dot> dots;
    for (size_t method = 0; method < ranking.methods.size(); ++method) {
        const Series curve = emptyCurve(curves, method);
        dots.push_back({curve.name, curve.colour, ranking.meanRanks[method], ranking.criticalDifference / 2});
    }
    std::ranges::stable_sort(dots, {}, &Dot::value);
    Plot plot = dotPlot(dots, "Mean rank (1 is the best)");
    plot.x.least = 0.5;
    plot.x.most = double(dots.size()) + 0.5;
    const QString reading = "Methods whose lines do not overlap differ at the 5% level.";
    return {.id = "ranks",
            .title = QString("Mean rank over %1 data sets").arg(ranking.dataSets.size()),
            .caption = QString::fromStdString(describeRanking(ranking)) + ' ' + reading,
            .panels = {{std::move(plot)}},
            .summary = reading};
}

TableSpec rankTable(const Ranking& ranking) {
    QStringList metrics;
    for (const Ranking::Entry& entry : ranking.dataSets)
        metrics.append(titleOf(entry.sweep));
    metrics.removeDuplicates();
    TableSpec table{.id = "ranks",
                    .title =
                        metrics.join(" or ") + " on each data set. " + QString::fromStdString(describeRanking(ranking)),
                    .header = {"Data"},
                    .scalePerRow = true};
    for (const Variant& method : ranking.methods)
        table.header.append(QString::fromStdString(method.title));
    const auto addRow = [&table](const QString& name, const std::vector<TableCell>& cells, bool lowerIsBetter) {
        std::vector<TableCell>& row = table.rows.emplace_back(1, name);
        row.insert(row.end(), cells.begin(), cells.end());
        std::vector<TableCell*> rivals(cells.size());
        std::iota(rivals.begin(), rivals.end(), &row[1]);
        markBest(rivals, lowerIsBetter);
    };
    for (const Ranking::Entry& entry : ranking.dataSets) {
        const SweepMetric& metric = metricOf(entry.sweep);
        std::vector<TableCell> cells;
        cells.reserve(entry.scores.size());
        for (const Spread& score : entry.scores)
            cells.push_back(scoreCell(metric.scale(), score));
        const bool namesMetric = metrics.size() > 1;
        addRow(QString::fromStdString(namesMetric ? concat(entry.name, ", ", metric.title()) : entry.name), cells,
               metric.lowerIsBetter);
    }
    addRow("Mean rank", {ranking.meanRanks.begin(), ranking.meanRanks.end()}, true);
    return table;
}

} // namespace hebb
