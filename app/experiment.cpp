#include "app/experiment.h"

#include "app/console.h"
#include "app/evaluation_output.h"
#include "core/base/error.h"
#include "core/data/check.h"
#include "core/data/steps.h"
#include "core/io/model_file.h"
#include "core/io/read_dataset.h"
#include "core/io/store/project_file.h"
#include "core/model/update.h"
#include "core/study/metrics.h"
#include "core/study/setting_rules.h"
#include "ui/charts/export/chart_export.h"
#include "ui/results/report/report.h"
#include "ui/results/run_charts.h"
#include "ui/results/score_text.h"

#include <QFileInfo>
#include <QJsonArray>

namespace hebb {
namespace {

QJsonObject settingsJson(const OptionValues& values) {
    QJsonObject object;
    for (const auto& [name, text] : values) {
        const std::optional<double> number = parseNumber(text);
        object[QString::fromStdString(name)] =
            number && std::isfinite(*number) ? QJsonValue(*number) : QString::fromStdString(text);
    }
    return object;
}

} // namespace

void addScores(QJsonObject& json, const Assessment& assessment, Task task) {
    if (task == Task::None)
        return;
    const Spread score = spreadOf(assessment.scores);
    QJsonArray scores;
    std::ranges::copy(assessment.scores, std::back_inserter(scores));
    json[QString::fromStdString(scoreName(task))] = score.mean;
    json["std"] = score.deviation;
    json["scores"] = scores;
    json["baseline"] = spreadOf(assessment.baselines).mean;
    if (!assessment.seasonalBaselines.empty())
        json["seasonal_baseline"] = spreadOf(assessment.seasonalBaselines).mean;
    if (const std::optional<double> balanced = balancedAccuracyIfUnequal(assessment.predictions))
        json["balanced_accuracy"] = *balanced;
    QJsonArray nodes;
    std::ranges::copy(assessment.nodes, std::back_inserter(nodes));
    json["nodes_per_split"] = nodes;
    if (const Overlap& overlap = assessment.overlap; overlap.rows > 0)
        json["overlap"] = QJsonObject{
            {"rows", overlap.rows},
            {"score_without", overlap.scoresWithout.empty() ? QJsonValue() : spreadOf(overlap.scoresWithout).mean}};
}

Dataset readWithNotes(const Settings& settings) {
    Dataset data = readDataset(settings.source, settings.read, ProgressBar().control());
    for (const std::string& step : describeSteps(settings.read, data))
        printMessage(step);
    for (const std::string& note : data.notes)
        printMessage(note);
    for (const Finding& finding : findingsUnder(data, settings.protocol))
        printMessage(finding.message);
    return data;
}

void Experiment::addFlags(Command& command, Stages stage, const std::string& chartHelp,
                          std::initializer_list<std::string_view> except) {
    stages = stage;
    settings = defaultsOf(stage);
    command.addPositional("DATA", "A file, a folder or sample:NAME.", settings.source);
    command.addOptions(modelOptionTable(), settings.model, except);
    command.addOptions(protocolOptionTable(), settings.protocol);
    command.add("chart", chartHelp + " to this .svg, .pdf, .png or .csv file.", chartPath);
    command.add("project", "Save the run as a project (.hbproj), for the window or the command run.", projectPath);
    command.addOptions(readOptionTable(), settings.read);
    command.addSteps(settings.read.steps);
    addOutputFlags(command);
    command.addOptions(chartEditOptionTable(), chartEdits);
}

void Experiment::addEvaluationFlags(Command& command) {
    command.addOptions(evaluationOptionTable(), settings.evaluation);
    command.add("per-class", "Also print precision, recall, F1 and ROC area for each class.", perClass);
}

void Experiment::addOutputFlags(Command& command) {
    given = command.given;
    command.addMachineFlags();
    command.add("json", "Print the result as one JSON object.", json);
    command.add("figures", "Write every figure of the run into this folder.", figuresFolder);
    command.add("report", "Write a report to this .pdf or .html file, or its references to this .bib file.",
                reportPath);
    command.addOptions(exportOptionTable(), figureOptions);
}

void Experiment::addModelOutput(Command& command, const std::string& help) {
    command.addOutput(help, modelPath);
    command.add("keep-sums", "Save with the model the sums that update needs to add rows to it.", keepSums);
}

Dataset Experiment::load() {
    if (keepSums && modelPath.empty())
        throw UsageError("--keep-sums needs -o, the model to keep them in.");
    completeSettings(settings, stages, *given);
    checkFigureFlags();
    checkFiles();
    const Stopwatch watch;
    Dataset data = readWithNotes(settings);
    loadSeconds = watch.seconds();
    completeSettings(settings, stages, *given, data.schema.task);
    if (data.schema.task == Task::None)
        refuseFlag(*given, "per-class", "has no effect, since the data has no target");
    checkFiles();
    return data;
}

RunResult Experiment::run(const Dataset& data, const QString& chartId) const {
    const bool asProject = !reportPath.empty() || !projectPath.empty();
    RunRequest request{.stages = stages, .keepModel = !modelPath.empty() || asProject, .cells = cells};
    if (asProject || !figuresFolder.empty() || (stages.fit && !chartPath.empty()))
        request.watch = [](const RunResult&, RunEvent) {};
    const RunResult result = runStages(data, settings, request, ProgressBar().control());
    if (!figuresFolder.empty())
        checkFiles(runCharts(result));
    if (!modelPath.empty()) {
        const Model& model = *(stages.prune ? result.pruned : result.fitted)->keptModel;
        const Rows rows = finalSplit(data, settings.protocol, settings.model.seed).train;
        saveModel(keepSums ? withSums(model, data, rows, ProgressBar().control()) : model, modelPath);
    }
    if (!chartPath.empty() || !figuresFolder.empty())
        writeFigures(runCharts(result), chartId);
    if (asProject) {
        const std::shared_ptr<const Dataset> borrowed(&data, [](const Dataset*) {});
        EditsById edits;
        for (const ChartSpec& chart : runCharts(result))
            edits[chart.id] = chartEdits;
        const Run run{
            .number = 1, .result = result, .data = borrowed, .finished = true, .chartEdits = editsToText(edits)};
        const Project project{.settings = settings, .data = borrowed, .runs = {std::make_shared<const Run>(run)}};
        if (!projectPath.empty())
            saveProject(project, projectPath);
        writeReportOf(project);
    }
    return result;
}

void Experiment::writeFigures(const std::vector<ChartSpec>& charts, const QString& chartId) const {
    if (chartPath.empty() && figuresFolder.empty())
        return;
    if (charts.empty())
        throw InputError("This run has no figure to draw.");
    startHeadlessGraphics();
    std::vector<ChartSpec> edited;
    edited.reserve(charts.size());
    for (const ChartSpec& chart : charts)
        edited.push_back(applyEdits(chart, chartEdits));
    if (!chartPath.empty()) {
        const auto named = std::ranges::find(edited, chartId, &ChartSpec::id);
        exportChart(named == edited.end() ? edited.front() : *named, QString::fromStdString(chartPath), figureOptions);
    }
    if (!figuresFolder.empty())
        exportCharts(edited, QString::fromStdString(figuresFolder), figureOptions);
}

void Experiment::checkFigureFlags() const {
    std::vector<FigureFormat> formats;
    if (!chartPath.empty())
        formats.push_back(figureFormatOf(QString::fromStdString(chartPath)));
    if (!figuresFolder.empty())
        formats.push_back(figureOptions.format);
    else
        refuseFlag(*given, "format", "is for the folder of --figures; a file's suffix gives its format");
    if (std::ranges::count(formats, FigureFormat::Png) == 0)
        refuseFlag(*given, "dpi", "has no effect, since no PNG is written");
    if (!json && formats.empty() && reportPath.empty() && projectPath.empty())
        refuseFlag(*given, "dependence", "has no effect without --figures, --report, --project or --json");
    const bool drawn = !reportPath.empty() || std::ranges::count(formats, FigureFormat::Csv) < std::ssize(formats);
    for (const OptionInfo& style : exportOptionTable())
        if (!drawn && style.name != "format")
            refuseFlag(*given, style.name, "has no effect, since no figure is drawn");
    for (const OptionInfo& edit : chartEditOptionTable())
        if (!drawn && formats.empty() && projectPath.empty())
            refuseFlag(*given, edit.name, "has no effect, since no figure is written");
}

void Experiment::checkFiles(const std::vector<ChartSpec>& charts) const {
    if (!reportPath.empty())
        requireReportSuffix(QString::fromStdString(reportPath));
    std::vector<Output> outputs{{"output", modelPath, "model"},
                                {"project", projectPath, "project"},
                                {"chart", chartPath},
                                {"report", reportPath},
                                {"table", tablePath}};
    outputs.insert(outputs.end(), otherOutputs.begin(), otherOutputs.end());
    const QFileInfo folder(QString::fromStdString(figuresFolder));
    if (folder.exists() && !folder.isDir())
        throw InputError(concat("Cannot write into ", figuresFolder, ": it is not a folder."));
    if (!folder.exists() && QFileInfo(folder.path()).isDir()) // It is to be made, so no file may take its name.
        outputs.push_back({"figures", figuresFolder});
    for (const ChartSpec& chart : charts)
        if (folder.isDir())
            outputs.push_back({"figures", concat(figuresFolder, "/", fileStem(chart.id).toStdString(), ".",
                                                 suffixOf(figureOptions.format).toStdString())});
    checkOutputs(outputs);
}

void Experiment::writeReportOf(const Project& project) const {
    if (reportPath.empty())
        return;
    startHeadlessGraphics();
    writeReport(project, QString::fromStdString(reportPath), figureOptions, ProgressBar().control());
}

QJsonObject Experiment::secondsJson(const Seconds& seconds) const {
    return {{"load", loadSeconds}, {"fit", seconds.fit}, {"predict", seconds.predict}};
}

void Experiment::print(const RunResult& result, const Assessment& assessment, QJsonObject more) const {
    const Model& model = *assessment.model();
    const Task task = result.schema->task;
    OptionValues resolved = resolvedSettings(model);
    if (result.pruned)
        for (const Option<PruneOptions>& each : pruneOptionTable())
            resolved[each.name] = each.get(settings.pruning);

    if (json) {
        addScores(more, assessment, task);
        if (task != Task::None)
            more["protocol"] = QString::fromStdString(result.protocol);
        addEvaluation(more, assessment, *result.schema, perClass);
        more["nodes"] = qint64(model.layers.empty() ? 0 : model.nodes());
        if (const auto& fit = model.plasticity)
            more["plasticity"] = QJsonObject{{"before", fit->before}, {"after", fit->after}};
        if (!model.reasons.empty())
            more["reasons"] = QString::fromStdString(joinList(model.reasons, " "));
        more["parameters"] = qint64(model.parameters());
        more["settings"] = settingsJson(resolved);
        more["seconds"] = secondsJson(assessment.seconds);
        return printJson(more);
    }
    printResult(concat(infoOf(model.options.method).title,
                       model.layers.empty() ? "" : concat(" with ", scoredNodes(assessment).toStdString(), " nodes"),
                       result.pruned ? concat(", pruned from ", result.trajectory->points.front().nodes, ",") : "",
                       " on ", result.dataName));
    printResult(task == Task::None
                    ? "No target: the layers were learned, and nothing was scored."
                    : concat(task == Task::Classification ? "Accuracy " : "",
                             scoreWithBaseline(task, assessment).toStdString(), " on ", result.protocol));
    for (const QString& remark : scoreRemarks(task, assessment))
        printResult(remark.toStdString());
    printEvaluation(assessment, *result.schema, perClass);
    for (const std::string& reason : model.reasons)
        printResult(reason);
    std::vector<std::string> pieces;
    for (const auto& [name, text] : resolved)
        if (text != "auto")
            pieces.push_back(concat(name, " ", name == "C" ? roundedNumber(model.readout.C) : text));
    printResult("Settings: " + joinList(pieces));
    printResult(concat("Seconds: load ", roundedNumber(loadSeconds, 3), ", fit ",
                       roundedNumber(assessment.seconds.fit, 3), ", predict ",
                       roundedNumber(assessment.seconds.predict, 3)));
}

} // namespace hebb
