#include "app/sweep_output.h"

#include "app/console.h"
#include "core/base/error.h"
#include "core/model/choice_names.h"
#include "core/study/significance.h"
#include "core/study/sweep_metrics.h"
#include "core/study/sweep_plan.h"

#include <QJsonArray>

namespace hebb {
namespace {

QJsonObject pointJson(const Sweep& sweep, size_t variant, size_t size, const std::optional<PairedTest>& test) {
    const Variant& curve = sweep.variants[variant];
    const Spread spread = sweep.spread(variant, size);
    QJsonArray scores;
    std::ranges::copy(sweep.scores(variant, size), std::back_inserter(scores));
    QJsonObject point{{"method", QString::fromStdString(infoOf(curve.model.method).name)},
                      {"curve", QString::fromStdString(curve.name)},
                      {"nodes", sweep.sizes[size]},
                      {"mean", spread.count > 0 ? spread.mean : QJsonValue()},
                      {"std", spread.count > 0 ? spread.deviation : QJsonValue()},
                      {"scores", scores}};
    if (const std::optional<double> balanced = sweep.balancedAccuracy(variant, size))
        point["balanced_accuracy"] = *balanced;
    if (test)
        point["test"] = QJsonObject{{"difference", test->difference},
                                    {"margin", test->margin},
                                    {"t", test->t},
                                    {"p", test->p},
                                    {"holm_p", test->holmP}};
    return point;
}

} // namespace

void addShardFlag(Command& command, CellStorage& cells) {
    const auto set = [&cells](std::string_view text) {
        const std::vector<std::string> pieces = splitList(text, '/');
        if (pieces.size() != 2)
            throw UsageError(concat("--shard takes I/N, such as 2/4; not \"", text, "\"."));
        OptionInfo info{.name = "shard", .least = 1, .kind = OptionKind::Integer};
        info.most = cells.shards = int(info.number(pieces[1]));
        cells.shard = int(info.number(pieces[0])) - 1;
    };
    command.flags.push_back({{.name = "shard",
                              .help = "I/N: run only the I-th of N shares of the cells. Gather the shares' cells in "
                                      "one folder, and run again without this.",
                              .group = "Output"},
                             set});
}

void printCellCounts(const Sweep& sweep) {
    if (sweep.restored > 0)
        printMessage(concat(sweep.restored, " of ", sweep.cells.size(), " cells were taken from an earlier run."));
    if (const size_t open = sweep.cells.size() - sweep.finishedCells(); open > 0)
        printMessage(
            concat("The result is not whole: ", open, " of ", sweep.cells.size(), " cells are still missing."));
}

QJsonObject sweepJson(const RunResult& result) {
    const Sweep sweep = measuredSweep(result);
    std::map<QString, Sweep> byMetric;
    for (const SweepMetric& metric : sweepMetrics())
        if (isMeasured(sweep, metric))
            byMetric[QString::fromStdString(metric.name)] = measuredBy(*result.sweep, metric.name);
    const size_t reference = referenceOf(sweep.variants, result.settings.sweep.against);
    std::vector<std::vector<std::optional<PairedTest>>> tests(sweep.sizes.size());
    for (size_t size = 0; size < tests.size(); ++size)
        tests[size] = testsAgainst(sweep, reference, size);
    QJsonArray points;
    QJsonObject seconds;
    for (size_t variant = 0; variant < sweep.variants.size(); ++variant) {
        for (size_t size = 0; size < tests.size(); ++size) {
            QJsonObject point = pointJson(sweep, variant, size, tests[size][variant]);
            QJsonObject means;
            for (const auto& [name, measured] : byMetric)
                if (const Spread spread = measured.spread(variant, size); spread.count > 0)
                    means[name] = spread.mean;
            point["metrics"] = means;
            points.append(point);
        }
        if (const std::optional<Seconds> own = sweep.secondsPerSplit(variant))
            seconds[QString::fromStdString(sweep.variants[variant].name)] =
                QJsonObject{{"fit", own->fit}, {"predict", own->predict}};
    }
    return {{"points", points},
            {"score", QString::fromStdString(metricOf(sweep).name)},
            {"baseline", sweep.baselines.empty() ? QJsonValue() : spreadOf(sweep.baselines).mean},
            {"protocol", QString::fromStdString(result.protocol)},
            {"preset", QString::fromStdString(nameOf(result.settings.model.preset))},
            {"against", QString::fromStdString(sweep.variants[reference].name)},
            {"significance", QString::fromStdString(describeTests(sweep, reference))},
            {"test_to_train", sweep.testToTrain},
            {"seconds_per_split", seconds}};
}

QJsonObject rankingJson(const Ranking& ranking) {
    QJsonObject ranks;
    for (size_t method = 0; method < ranking.methods.size(); ++method)
        ranks[QString::fromStdString(ranking.methods[method].name)] = ranking.meanRanks[method];
    return {
        {"mean_ranks", ranks}, {"friedman_p", ranking.friedmanP}, {"critical_difference", ranking.criticalDifference}};
}

void printTables(const std::vector<TableSpec>& tables) {
    for (const TableSpec& table : tables)
        printResult((table.title + "\n\n" + tableMarkdown(table).trimmed() + '\n').toStdString());
}

} // namespace hebb
