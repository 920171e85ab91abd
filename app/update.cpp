#include "core/model/update.h"

#include "app/console.h"
#include "app/model_input.h"
#include "ui/results/addition_text.h"

namespace hebb {
namespace {

struct Update {
    ModelInput input;
    std::string path;

    void run() const {
        checkOutputs({{"output", path, "model"}});
        const Model before = loadModel(input.modelPath);
        const Dataset data = input.dataFor(before);
        checkOutputs({{"output", path, "model"}});
        const Model after = withRowsAdded(before, data, ProgressBar().control());
        saveModel(after, path);
        printResult(describeAddition(before.schema, data));
    }
};

} // namespace

Command updateCommand() {
    const auto update = std::make_shared<Update>();
    Command command{"update", "Add rows to a model that was saved with --keep-sums, without training it again."};
    update->input.addFlags(command);
    command.addOutput("Save the updated model. It may replace MODEL.", update->path).required = true;
    command.run = [update] { update->run(); };
    return command;
}

} // namespace hebb
