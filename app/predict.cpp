#include "app/console.h"
#include "app/model_input.h"
#include "core/base/error.h"
#include "core/data/timeline.h"
#include "core/io/export/prediction_table.h"
#include "core/io/files/atomic_file.h"
#include "core/model/confidence.h"
#include "core/study/settings.h"

#include <cstdio>

namespace hebb {
namespace {

void printBytes(QByteArrayView bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != size_t(bytes.size()) || std::fflush(stdout) != 0)
        throw InputError("The predictions could not be written to standard output.");
}

/// A model does not hold its training targets, so the baseline is that of the scored rows themselves.
void printScore(const Dataset& data, const Score& score) {
    Rows rows = rowRange(0, data.rows());
    std::erase_if(rows, [&data](int row) { return !data.hasTarget(row); });
    const bool classes = data.schema.task == Task::Classification;
    const VectorD counts = classCounts(data, rows);
    printMessage(concat(classes ? "Accuracy " : "RMSE ", roundedNumber(score.value()), " on the ",
                        counted(score.rows(), "row"), " with a target. ",
                        areUnequal(counts) ? concat("Balanced accuracy ",
                                                    roundedNumber(balancedAccuracy(score.correct(), counts)), ". ")
                                           : "",
                        "Baseline, ",
                        data.timeline ? "the last known value"
                        : classes     ? "their commonest class"
                                      : "their mean",
                        ": ", roundedNumber(baselineScore(data, rows, rows)), "."));
}

void requireCalibrated(const Model& model, Task task) {
    const std::string reason = whyUncalibrated(model, task);
    if (model.schema.task != task)
        throw UsageError(reason);
    if (!reason.empty())
        throw InputError(reason);
}

struct Prediction {
    ModelInput input;
    std::string path;
    bool scores = false;
    bool probabilities = false;
    bool next = false;
    std::string interval;

    void run() const {
        checkOutputs({{"output", path}});
        const double level = interval.empty() ? 0 : findOption(evaluationOptionTable(), "interval").number(interval);
        const Model model = loadModel(input.modelPath);
        if (probabilities)
            requireCalibrated(model, Task::Classification);
        if (!interval.empty())
            requireCalibrated(model, Task::Regression);
        if (scores && model.schema.task != Task::Classification)
            throw UsageError("--scores needs a model that tells classes apart.");
        if (next && !model.schema.forecast)
            throw UsageError("--next needs a model that forecasts.");
        const Dataset data = input.dataFor(model);
        if (next && data.timeline->futureRows == 0)
            throw InputError(data.name + ": has no row to continue the series with.");
        checkOutputs({{"output", path}});
        Score score;
        const auto produce = [&](const ByteSink& write) {
            score = PredictionTable::write(
                model, data, scores, ProgressBar().control(),
                [&write](std::string_view bytes) { write(QByteArrayView(bytes)); }, probabilities || !interval.empty(),
                level, next ? data.rows() - data.timeline->futureRows : 0);
        };
        if (path.empty())
            produce(printBytes);
        else
            writeFileInParts(QString::fromStdString(path), produce);
        if (score.rows() > 0)
            printScore(data, score);
    }
};

} // namespace

Command predictCommand() {
    const auto prediction = std::make_shared<Prediction>();
    Command command{"predict", "Apply a saved model to a table or to images, and write a row of CSV for each."};
    prediction->input.addFlags(command);
    command.addOutput("Write to this file, in place of standard output.", prediction->path);
    command.add("probabilities", "Add each class's calibrated probability.", prediction->probabilities);
    command.add("interval", "Add the ends of an interval that holds the target for this share of rows, such as 0.9.",
                prediction->interval);
    command.add("scores", "Add each class's raw score, as the readout gives it.", prediction->scores);
    command.add("next", "Of a forecast, write only the steps past the last known value.", prediction->next);
    command.run = [prediction] { prediction->run(); };
    return command;
}

} // namespace hebb
