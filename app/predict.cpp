#include "app/console.h"
#include "app/model_input.h"
#include "core/base/error.h"
#include "core/io/atomic_file.h"
#include "core/io/names.h"
#include "core/io/prediction_table.h"

#include <cstdio>

namespace hebb {
namespace {

struct Prediction {
    ModelInput input;
    std::string path;
    bool scores = false;

    void run() const {
        requireWritable(path);
        input.requireNotReplaced(path, false);
        const Model model = loadModel(input.modelPath);
        if (scores && model.schema.task != Task::Classification)
            throw UsageError("--scores needs a model that tells classes apart.");
        const PredictionTable table(model, input.dataFor(model), ProgressBar().control());
        const std::string csv = table.csv(scores);
        if (!path.empty())
            writeFileAtomically(QString::fromStdString(path), csv);
        else if (std::fwrite(csv.data(), 1, csv.size(), stdout) != csv.size() || std::fflush(stdout) != 0)
            throw InputError("The predictions could not be written to standard output.");
        if (table.score())
            printMessage(concat(model.schema.task == Task::Classification ? "Accuracy " : "RMSE ",
                                roundedNumber(*table.score()), " on the ",
                                counted(std::ssize(table.scoredRows()), "row"), " with a target."));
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
