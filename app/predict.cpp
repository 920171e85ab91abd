#include "app/console.h"
#include "app/model_input.h"
#include "core/base/error.h"
#include "core/io/export/prediction_table.h"
#include "core/io/files/atomic_file.h"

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
                        "Baseline, their ", classes ? "commonest class" : "mean", ": ",
                        roundedNumber(baselineScore(data, rows, rows)), "."));
}

struct Prediction {
    ModelInput input;
    std::string path;
    bool scores = false;

    void run() const {
        checkOutputs({{"output", path}});
        const Model model = loadModel(input.modelPath);
        if (scores && model.schema.task != Task::Classification)
            throw UsageError("--scores needs a model that tells classes apart.");
        const Dataset data = input.dataFor(model);
        checkOutputs({{"output", path}});
        Score score;
        const auto produce = [&](const ByteSink& write) {
            score = PredictionTable::write(model, data, scores, ProgressBar().control(),
                                           [&write](std::string_view bytes) { write(QByteArrayView(bytes)); });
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
    command.add("scores", "Add each class's score. Scores are not probabilities.", prediction->scores);
    command.run = [prediction] { prediction->run(); };
    return command;
}

} // namespace hebb
