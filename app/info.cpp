#include "app/command.h"
#include "app/console.h"
#include "app/experiment.h"
#include "core/data/steps.h"
#include "core/data/targets.h"
#include "core/io/read_dataset.h"
#include "ui/results/explore/overview_charts.h"

#include <QJsonArray>

#include <memory>

namespace hebb {
namespace {

constexpr size_t mostListed = 40;

struct Info {
    std::string source;
    ReadOptions options;
    bool json = false;
    Experiment output; ///< Only for its figures.
};

Index missingValues(const Dataset& data) {
    Index count = 0;
    data.forBlocks(0, data.rows() - data.testRows,
                   [&count](const auto& block) { count += block.array().isNaN().count(); });
    return count;
}

VectorD trainingClassCounts(const Dataset& data) {
    return classCounts(data, rowRange(0, data.rows() - data.testRows));
}

QJsonArray jsonList(const std::vector<std::string>& texts) {
    QJsonArray list;
    for (const std::string& text : texts)
        list.append(QString::fromStdString(text));
    return list;
}

QJsonObject findingJson(const Finding& finding) {
    QJsonObject undo;
    for (const auto& [name, value] : finding.undo)
        undo[QString::fromStdString(name)] = QString::fromStdString(value);
    return {{"kind", QString::fromStdString(findingKindNames().at(size_t(finding.kind)))},
            {"message", QString::fromStdString(withFlags(finding.message))},
            {"columns", jsonList(finding.columns)},
            {"rows", qint64(finding.rows.size())},
            {"undo", undo}};
}

void printAsJson(const Dataset& data) {
    const Schema& schema = data.schema;
    QJsonObject reading;
    for (const auto& [name, value] : data.reading.settings)
        reading[QString::fromStdString(name)] = QString::fromStdString(value);
    QJsonArray counts;
    std::ranges::copy(trainingClassCounts(data), std::back_inserter(counts));
    QJsonArray findings;
    std::ranges::transform(data.findings, std::back_inserter(findings), findingJson);
    QJsonObject object{
        {"rows", data.rows() - data.testRows},
        {"test_rows", data.testRows},
        {"columns", data.columns()},
        {"task", QString::fromStdString(taskNames()[size_t(schema.task)])},
        {"classes", int(schema.classes.size())},
        {"class_names", jsonList(schema.classes)},
        {"class_rows", counts},
        {"target", schema.targets.empty() ? QJsonValue() : QString::fromStdString(joinList(schema.targets, ","))},
        {"missing", qint64(missingValues(data))},
        {"format", QString::fromStdString(data.reading.format)},
        {"reading", reading},
        {"findings", findings},
        {"notes", jsonList(data.notes)}};
    if (schema.image)
        object["image"] = QJsonObject{
            {"width", schema.image->width}, {"height", schema.image->height}, {"channels", schema.image->channels}};
    printJson(object);
}

void printAsText(const Dataset& data) {
    const Schema& schema = data.schema;
    printResult(concat(data.name, " (", data.reading.format, ")"));
    printResult(concat("Rows:     ", data.rows() - data.testRows,
                       data.testRows > 0 ? concat(", and ", data.testRows, " for testing") : ""));
    std::vector<std::string> inputs;
    inputs.reserve(schema.inputs.size());
    for (const Column& column : schema.inputs)
        inputs.push_back(column.categorical() ? concat(column.name, " (", column.categories.size(), " categories)")
                                              : column.name);
    printResult(concat("Inputs:   ", data.columns(), inputs.empty() ? "" : ": ",
                       schema.image ? concat(schema.image->width, "x", schema.image->height,
                                             schema.image->channels > 1 ? " colour" : " grey", " images")
                                    : shortList(inputs, mostListed)));
    printResult(concat("Missing:  ", missingValues(data)));
    printResult(schema.task == Task::None
                    ? "Target:   none"
                    : concat("Target:   ", joinList(schema.targets), " (", taskNames()[size_t(schema.task)], ")"));
    std::vector<std::string> classes;
    for (const double count : trainingClassCounts(data))
        classes.push_back(concat(schema.classes[classes.size()], " (", int(count), ")"));
    if (!classes.empty())
        printResult(concat("Classes:  ", classes.size(), ": ", shortList(classes, mostListed)));
    std::vector<std::string> flags;
    for (const auto& [name, value] : data.reading.settings)
        if (!value.empty())
            flags.push_back(concat("--", name, " ", value));
    if (!flags.empty())
        printResult("Read as:  " + joinList(flags, "  "));
    for (const std::string& note : data.notes)
        printResult("Note:     " + note);
    for (const Finding& finding : data.findings)
        printResult("Finding:  " + withFlags(finding.message));
}

} // namespace

Command infoCommand() {
    const auto info = std::make_shared<Info>();
    Command command{"info", "Say what a data set holds, and how it was read."};
    command.addPositional("DATA", "A file, a folder or sample:NAME.", info->source);
    command.add("json", "Print one JSON object.", info->json);
    command.addOptions(readOptionTable(), info->options);
    command.addSteps(info->options.steps);
    command.addMachineFlags();
    Experiment& output = info->output;
    output.given = command.given;
    command.add("figures", "Write charts of the data into this folder.", output.figuresFolder);
    command.addOptions(exportOptionTable(), output.figureOptions);
    command.run = [info] {
        info->output.checkFigureFlags();
        info->output.checkFiles();
        const auto data = std::make_shared<Dataset>(readDataset(info->source, info->options, ProgressBar().control()));
        const std::vector<std::string> steps = describeSteps(info->options, *data);
        data->notes.insert(data->notes.begin(), steps.begin(), steps.end());
        if (!info->output.figuresFolder.empty()) {
            const std::vector<ChartSpec> charts = dataCharts(Survey(data), ProgressBar().control());
            info->output.checkFiles(charts);
            info->output.writeFigures(charts, {});
        }
        (info->json ? printAsJson : printAsText)(*data);
    };
    return command;
}

} // namespace hebb
