#include "app/command.h"
#include "app/console.h"
#include "core/io/model_export.h"
#include "core/io/model_file.h"

namespace hebb {

Command exportCommand() {
    struct Paths {
        std::string model;
        std::string output;
    };
    const auto paths = std::make_shared<Paths>();
    Command command{"export", "Write a saved model for other programs to run."};
    command.addPositional("MODEL", "A model that train, prune or update saved.", paths->model);
    command.addOutput("The file to write: .onnx, .proba.onnx (with probabilities), .npz or .h (C99).", paths->output)
        .required = true;
    command.run = [paths] {
        const Model model = loadModel(paths->model);
        checkOutputs({{"output", paths->output}});
        exportModel(model, paths->output);
        if (const std::string steps = stepsNotExported(model); !steps.empty())
            printMessage(steps);
    };
    return command;
}

} // namespace hebb
