#include "app/experiment.h"

namespace hebb {

Command pruneCommand() {
    const auto experiment = std::make_shared<Experiment>();
    Command command{"prune", "Train a model, remove its least sensitive nodes, and score what is left."};
    experiment->addFlags(command, {.prune = true}, "Write the pruning trajectory");
    command.addOptions(pruneOptionTable(), experiment->settings.pruning);
    experiment->addEvaluationFlags(command);
    experiment->addModelOutput(command, "Save the pruned model, trained on all rows but the test split's.");
    command.flag("activation").defaultValue = "sigmoid for elm, else relu";
    command.run = [experiment] {
        const RunResult result = experiment->run(experiment->load(), "pruning");
        experiment->print(result, *result.pruned, {{"nodes_before", result.trajectory->points.front().nodes}});
    };
    return command;
}

} // namespace hebb
