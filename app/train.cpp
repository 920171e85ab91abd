#include "app/experiment.h"

namespace hebb {

Command trainCommand() {
    const auto experiment = std::make_shared<Experiment>();
    Command command{"train", "Train a model and score it on rows that it has not seen."};
    experiment->addFlags(command, {.fit = true}, "Write the chart of the filters");
    experiment->addEvaluationFlags(command);
    experiment->addModelOutput(command, "Save the model, trained on all rows but the test split's.");
    command.run = [experiment] {
        const RunResult result = experiment->run(experiment->load(), "filters");
        experiment->print(result, *result.fitted);
    };
    return command;
}

} // namespace hebb
