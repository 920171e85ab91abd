#include "app/model_input.h"

#include "app/console.h"
#include "core/io/read_dataset.h"
#include "core/model/unusual_rows.h"

namespace hebb {

void ModelInput::addFlags(Command& command) {
    command.addPositional("MODEL", "A model that train, prune or update saved.", modelPath);
    command.addPositional("DATA", "A file, a folder or sample:NAME.", source);
    command.addOptions(readOptionTable(), options,
                       {"target", "task", "ignore", "group", "group-copies", "test", "numeric", "categorical",
                        "horizon", "time", "lags", "known-ahead", "date-parts"});
    command.addSteps(options.steps);
    command.addMachineFlags();
}

Dataset ModelInput::dataFor(const Model& model) const {
    Dataset data = readDatasetFor(model.schema, source, options, ProgressBar().control());
    for (const std::string& note : data.notes)
        printMessage(note);
    for (const Finding& finding : data.findings)
        printMessage(finding.message);
    for (const std::string& sentence : describeUnusualRows(model, data))
        printMessage(sentence);
    return data;
}

} // namespace hebb
