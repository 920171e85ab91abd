#include "app/console.h"
#include "app/experiment.h"
#include "app/sweep_output.h"
#include "core/base/error.h"
#include "core/io/store/cell_store.h"
#include "core/model/choice_names.h"
#include "core/study/sweep_plan.h"
#include "ui/results/run_tables.h"

namespace hebb {
namespace {

struct SweepCommand : Experiment {
    std::string storePath;

    void execute() {
        if (storePath.empty() && cells.shards > 1)
            throw UsageError("--shard needs --store, the folder to keep its cells in.");
        cells.open = (storePath.empty() ? temporaryCellFolder() : cellFolder(storePath)).open;
        (void)planSweep(settings, true);
        const RunResult result = run(load(), settings.sweep.vary.empty() ? "sweep" : "heat-map");
        printCellCounts(*result.sweep);
        const std::vector<TableSpec> tables = runTables(result);
        const TableSpec& comparison = *std::ranges::find(tables, "comparison", &TableSpec::id);
        if (json) {
            QJsonObject object = sweepJson(result);
            object["seconds"] = secondsJson(result.sweep->seconds);
            printJson(object);
        } else {
            printTables(result, tables);
        }
        if (!tablePath.empty())
            exportTable(comparison, QString::fromStdString(tablePath));
    }

    void printTables(const RunResult& result, const std::vector<TableSpec>& tables) const {
        for (const TableSpec& table : tables)
            printResult((table.title + "\n\n" + tableMarkdown(table).trimmed() + '\n').toStdString());
        const Seconds& seconds = result.sweep->seconds;
        printResult(concat("On ", result.protocol, ", preset ", nameOf(settings.model.preset), ", in ",
                           roundedNumber(seconds.fit + seconds.predict, 3), " s."));
    }
};

} // namespace

Command sweepCommand() {
    const auto sweep = std::make_shared<SweepCommand>();
    Command command{"sweep",
                    "Compare methods, pruning criteria or options at several sizes, on the same folds and seeds."};
    command.addOptions(sweepOptionTable(), sweep->settings.sweep);
    command.flag("sizes").alias = "--nodes";
    sweep->addFlags(command, {.sweep = true}, "Write the curves, or with --vary the heat map,", {"nodes"});
    static const Options<PruneOptions> norm{findOption(pruneOptionTable(), "q")};
    command.addOptions(norm, sweep->settings.pruning);
    command.add("table", "Write the table of scores, tests and times to this .csv, .md, .tex or .html file.",
                sweep->tablePath);
    command.add("store",
                "Keep each finished cell in this folder, and take those that it has. Without it, an interrupted sweep "
                "resumes from the user's cache.",
                sweep->storePath);
    addShardFlag(command, sweep->cells);
    command.run = [sweep] { sweep->execute(); };
    return command;
}

} // namespace hebb
