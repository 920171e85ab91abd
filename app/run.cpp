#include "app/console.h"
#include "app/experiment.h"
#include "app/sweep_output.h"
#include "core/base/error.h"
#include "core/io/store/project_data.h"
#include "ui/charts/export/chart_export.h"
#include "ui/results/project_edits.h"
#include "ui/results/report/figures.h"
#include "ui/results/report/report.h"
#include "ui/results/score_text.h"

#include <QJsonArray>

namespace hebb {
namespace {

struct RunArguments {
    std::string project;
    std::vector<std::string> locations;
    Experiment output;
};

/// With its finished runs and their data. If it has none, its settings are the one to make.
Project openToRun(const RunArguments& arguments) {
    Project project = loadProjectWithEdits(arguments.project);
    std::erase_if(project.runs, [](const RunPointer& run) { return !run->finished; });
    if (!project.runs.empty())
        project.settings.source.clear();
    std::vector<DataProblem> problems = findData(project, ProgressBar().control());
    for (const std::string& location : arguments.locations) {
        if (problems.empty())
            throw UsageError(concat("--locate ", location, " has no effect, since no data is missing or changed."));
        relocateData(project, std::ranges::min(problems, {}, &DataProblem::otherRelease).path, location);
        problems = findData(project, ProgressBar().control());
    }
    for (const DataProblem& problem : problems) {
        if (!problem.otherRelease)
            throw InputError(problem.message + " Say where it is now, as it was then, with --locate.");
        printMessage(problem.message + " It is taken as it reads now.");
    }
    changeDataLinks(project, [](const DataLink& link) {
        if (link.run != nullptr && !link.data)
            link.data = std::make_shared<const Dataset>(readWithNotes(link.settings));
    });
    if (project.runs.empty() && !project.data)
        throw InputError(arguments.project + ": has no data to run on.");
    if (project.runs.empty())
        project.runs = {std::make_shared<const Run>(Run{1, {project.settings, {true, true, true}}, project.data})};
    return project;
}

Run again(const Run& stored) {
    const RunResult& result = stored.result;
    const auto& assessment = result.fitted ? result.fitted : result.pruned;
    const RunRequest request{result.stages, !assessment || assessment->keptModel, [](const RunResult&, RunEvent) {}};
    return {.number = stored.number,
            .result = runStages(*stored.data, result.settings, request, ProgressBar().control()),
            .data = stored.data,
            .finished = true,
            .name = stored.name,
            .chartEdits = stored.chartEdits};
}

QJsonObject assessmentJson(const Assessment& assessment, Task task) {
    QJsonObject json{{"nodes", qint64(assessment.model()->layers.empty() ? 0 : assessment.model()->nodes())}};
    addScores(json, assessment, task);
    return json;
}

std::string verdictOf(const std::optional<Agreement>& agreement, const std::string& madeWith) {
    if (!agreement)
        return "The project holds no numbers to compare with.";
    if (agreement->identical)
        return "The numbers match the stored ones exactly.";
    const std::string gap =
        concat("mean scores differ by up to ", roundedNumber(100 * agreement->largestDifference, 2), "%.");
    if (madeWith != programVersion())
        return concat("The stored numbers are those of release ", madeWith, ", and release ", programVersion(),
                      " gives others: ", gap);
    return "The numbers do not match the stored ones: " + gap;
}

QJsonObject runJson(const Run& run, const std::optional<Agreement>& agreement, const std::string& madeWith) {
    const RunResult& result = run.result;
    QJsonObject json = result.fitted ? assessmentJson(*result.fitted, result.schema->task) : QJsonObject();
    json["run"] = run.number;
    json["data"] = QString::fromStdString(result.dataName);
    json["method"] = QString::fromStdString(infoOf(result.settings.model.method).name);
    json["protocol"] = QString::fromStdString(result.protocol);
    if (result.sweep)
        json["points"] = sweepJson(result).value("points");
    if (result.pruned)
        json["pruned"] = assessmentJson(*result.pruned, result.schema->task);
    if (agreement) {
        json["matches"] = agreement->identical;
        json["largest_difference"] = agreement->largestDifference;
        json["made_with"] = QString::fromStdString(madeWith);
        json["same_release"] = madeWith == programVersion();
    }
    return json;
}

std::string runText(const Run& run, const std::optional<Agreement>& agreement, const std::string& madeWith) {
    const RunResult& result = run.result;
    const auto score = [&result](const Assessment& assessment) {
        return scoreWithBaseline(result.schema->task, assessment).toStdString();
    };
    std::vector<std::string> parts;
    if (result.fitted)
        parts.push_back(result.fitted->scores.empty() ? "no target" : score(*result.fitted));
    if (result.sweep)
        parts.push_back(concat("a sweep of ", result.sweep->variants.size() * result.sweep->sizes.size(), " points"));
    if (result.pruned)
        parts.push_back(
            concat("pruned to ", scoredNodes(*result.pruned).toStdString(), " nodes, ", score(*result.pruned)));
    return concat("Run ", run.number,
                  result.fitted || result.pruned ? concat(", ", infoOf(result.settings.model.method).title) : "",
                  " on ", result.dataName, ": ", joinList(parts, "; "), ". ", verdictOf(agreement, madeWith));
}

void writeFigures(const Project& project, const Experiment& output) {
    startHeadlessGraphics();
    for (const RunPointer& run : project.runs) {
        std::vector<ChartSpec> charts = editedCharts(*run);
        for (ChartSpec& chart : charts)
            if (project.runs.size() > 1)
                chart.id.prepend(QString("run-%1-").arg(run->number));
        exportCharts(charts, QString::fromStdString(output.figuresFolder), output.figureOptions);
    }
    exportCharts(savedFigures(project), QString::fromStdString(output.figuresFolder), output.figureOptions);
}

void runProject(const RunArguments& arguments) {
    const Experiment& output = arguments.output;
    output.checkFigureFlags();
    output.checkFiles();
    Project project = openToRun(arguments);
    output.checkFiles();
    QJsonArray runs;
    bool identical = true;
    bool reproduced = true;
    for (RunPointer& run : project.runs) {
        const RunPointer stored = std::exchange(run, std::make_shared<const Run>(again(*run)));
        std::optional<Agreement> agreement;
        if (stored->finished) {
            agreement = agreementOf(stored->result, run->result);
            identical = identical && agreement->identical;
            reproduced = reproduced && (agreement->close() || stored->version != programVersion());
        }
        runs.append(runJson(*run, agreement, stored->version));
        if (!output.json)
            printResult(runText(*run, agreement, stored->version));
    }
    if (!output.figuresFolder.empty())
        writeFigures(project, output);
    output.writeReportOf(project);
    if (output.json)
        printJson({{"runs", runs}, {"matches", identical}});
    if (!reproduced)
        throw InputError(arguments.project + ": the stored scores were not reproduced, not even to within 1%.");
}

} // namespace

Command runCommand() {
    const auto arguments = std::make_shared<RunArguments>();
    Command command{"run", "Make a project's runs again, and compare their numbers with the stored ones."};
    command.addPositional("PROJECT", "A project file.", arguments->project);
    static const Options<RunArguments> own{
        option(&RunArguments::locations,
               {.name = "locate",
                .help = "Where missing or changed data is now: a path for each, in the order in which they are named.",
                .group = "Data"})};
    command.addOptions(own, *arguments);
    arguments->output.addOutputFlags(command);
    command.run = [arguments] { runProject(*arguments); };
    return command;
}

} // namespace hebb
