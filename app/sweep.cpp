#include "app/console.h"
#include "app/experiment.h"
#include "app/sweep_output.h"
#include "core/base/error.h"
#include "core/io/export/held_out.h"
#include "core/io/store/cell_store.h"
#include "core/io/store/project_file.h"
#include "core/model/choice_names.h"
#include "core/study/sweep_metrics.h"
#include "core/study/sweep_plan.h"
#include "ui/results/compare_charts.h"
#include "ui/results/run_tables.h"
#include "ui/results/study_report.h"
#include "ui/results/table_options.h"

#include <QJsonArray>

namespace hebb {
namespace {

struct SweepCommand : Experiment {
    std::vector<std::string> sources;
    std::string storePath;
    std::string foldsPath;
    std::string heldOutPath;
    TableOptions tableOptions;

    void execute() {
        if (storePath.empty() && cells.shards > 1)
            throw UsageError("--shard needs --store, the folder to keep its cells in.");
        for (const OptionInfo& each : tableOptionTable())
            if (tablePath.empty())
                refuseFlag(*given, each.name, "needs --table, the file to write");
        cells.open = (storePath.empty() ? temporaryCellFolder() : cellFolder(storePath)).open;
        otherOutputs = {{"save-folds", foldsPath}, {"save-predictions", heldOutPath}};
        (void)planSweep(settings, true);
        if (sources.size() > 1)
            sweepAll();
        else
            sweepOne();
    }

    void sweepOne() {
        settings.source = sources.front();
        const Dataset data = load();
        if (!foldsPath.empty())
            saveFolds(data, settings, foldsPath, ProgressBar().control());
        RunResult result;
        const auto sweep = [&](const CellStorage& storage) {
            cells = storage;
            result = run(data, settings.sweep.vary.empty() ? "sweep" : "heat-map");
        };
        if (heldOutPath.empty())
            sweep(cells);
        else
            saveHeldOut(data, settings, heldOutPath, sweep, cells);
        printRemarks(result);
        const std::vector<TableSpec> tables = runTables(result);
        const Seconds& seconds = result.sweep->seconds;
        if (json) {
            QJsonObject object = sweepJson(result);
            object["seconds"] = secondsJson(seconds);
            printJson(object);
        } else {
            printTables(tables);
            printResult(concat("On ", result.protocol, ", preset ", nameOf(settings.model.preset), ", in ",
                               roundedNumber(seconds.fit + seconds.predict, 3), " s."));
        }
        writeTable(*std::ranges::find(tables, "comparison", &TableSpec::id));
    }

    /// A data set that fails is named and left out, so that the work on the others is not lost.
    void sweepAll() {
        for (const char* flag : {"test", "labels", "save-folds", "save-predictions"})
            refuseFlag(*given, flag, "is for one data set");
        if (const std::vector<Variant> curves = planSweep(settings, true).variants;
            std::ranges::count_if(curves, [](const Variant& curve) { return !curve.pruning; }) < 2)
            throw UsageError("To rank methods over several data sets, name at least two with --methods.");
        checkFiles();
        Project project;
        std::vector<std::string> failed;
        for (const std::string& source : sources) {
            settings.source = source;
            try {
                printMessage(concat(source, ", ", project.runs.size() + failed.size() + 1, " of ", sources.size()));
                auto data = std::make_shared<const Dataset>(load());
                const RunResult result =
                    runStages(*data, settings, {.stages = stages, .cells = cells}, ProgressBar().control());
                printRemarks(result);
                if (projectPath.empty() && reportPath.empty())
                    data.reset();
                project.runs.push_back(
                    std::make_shared<const Run>(Run{int(project.runs.size()) + 1, result, data, true}));
            } catch (const InputError& error) {
                printMessage(concat(source, " failed: ", error.what()));
                failed.push_back(source);
            }
        }
        if (!project.runs.empty())
            reportAll(std::move(project));
        if (!failed.empty())
            throw InputError(concat("Left out: ", joinList(failed), "."));
    }

    void reportAll(Project project) const {
        const Run& last = *project.runs.back();
        const std::vector<PartResult> parts = comparisonsLike(last, project.runs);
        const Study study{.name = "sweeps", .title = "Methods on each data set"};
        const std::optional<Ranking> ranking = rankMethods(parts);
        const TableSpec table = ranking ? rankTable(*ranking) : studyTable(study, parts);
        if (json) {
            QJsonArray all;
            for (const auto& [part, run] : parts) {
                QJsonObject object = sweepJson(run);
                object["name"] = QString::fromStdString(part.name);
                object["source"] = QString::fromStdString(run.settings.source);
                all.append(object);
            }
            printJson({{"parts", all}, {"ranking", ranking ? rankingJson(*ranking) : QJsonValue()}});
        } else {
            printTables({table});
            for (const auto& [part, run] : parts)
                printResult(concat(part.name, ": ", run.protocol, "."));
        }
        project.settings = last.result.settings;
        project.data = last.data;
        if (!projectPath.empty())
            saveProject(project, projectPath);
        writeFigures(studyCharts(study, parts), "sweeps-ranks");
        writeReportOf(project);
        writeTable(table);
    }

    void printRemarks(const RunResult& result) const {
        printCellCounts(*result.sweep);
        const std::string& shown = metricOf(measuredSweep(result)).name;
        if (!settings.sweep.metric.empty() && shown != settings.sweep.metric)
            printMessage(
                concat("No split's test rows define ", settings.sweep.metric, ", so the scores are ", shown, "."));
    }

    void writeTable(const TableSpec& table) const {
        if (!tablePath.empty())
            exportTable(withTableOptions(table, tableOptions), QString::fromStdString(tablePath));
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
    Flag& data = command.flag("DATA");
    data.repeats = true;
    data.info.help += " With several, the methods are ranked across them.";
    data.set = [&sources = sweep->sources](std::string_view source) { sources.emplace_back(source); };
    static const Options<PruneOptions> norm{findOption(pruneOptionTable(), "q")};
    command.addOptions(norm, sweep->settings.pruning);
    command.add("table", "Write the table of scores, tests and times to this .csv, .md, .tex or .html file.",
                sweep->tablePath);
    command.addOptions(tableOptionTable(), sweep->tableOptions);
    command.add("save-folds", "Write the training and test rows of each split to this CSV file.", sweep->foldsPath);
    command.add("save-predictions", "Write every curve's predictions for the test rows to this CSV file.",
                sweep->heldOutPath);
    command.add("store",
                "Keep each finished cell in this folder, and take those that it has. Without it, an interrupted sweep "
                "resumes from the user's cache.",
                sweep->storePath);
    addShardFlag(command, sweep->cells);
    command.run = [sweep] { sweep->execute(); };
    return command;
}

} // namespace hebb
