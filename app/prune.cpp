#include "app/experiment.h"

namespace hebb {

Command pruneCommand() {
    const auto experiment = std::make_shared<Experiment>();
    ModelOptions& model = experiment->settings.model;
    model.method = Method::Elm;
    Command command{"prune", "Train a model, remove its least sensitive nodes, and score what is left."};
    experiment->addFlags(command, "Write the pruning trajectory");
    command.addOptions(pruneOptionTable(), experiment->settings.pruning);
    experiment->addEvaluationFlags(command);
    experiment->addModelOutput(command, "Save the pruned model, trained on all rows but the test split's.");

    // The second paper's setting is the plain ELM with sigmoid nodes.
    const auto activationGiven = std::make_shared<bool>(false);
    Flag& activation = command.flag("activation");
    activation.defaultValue = "sigmoid for elm, else relu";
    activation.set = [set = activation.set, activationGiven](std::string_view text) {
        set(text);
        *activationGiven = true;
    };
    command.run = [experiment, &model, activationGiven] {
        const Dataset data = experiment->load();
        if (!*activationGiven && model.method == Method::Elm)
            model.activation = Activation::Sigmoid;
        const RunResult result = experiment->run(data, {.prune = true}, "pruning");
        experiment->print(result, *result.pruned, {{"nodes_before", result.trajectory->points.front().nodes}});
    };
    return command;
}

} // namespace hebb
