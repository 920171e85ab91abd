#include "app/model_input.h"

#include "app/console.h"
#include "core/base/error.h"
#include "core/io/read_dataset.h"

#include <filesystem>

namespace hebb {

void ModelInput::addFlags(Command& command) {
    command.addPositional("MODEL", "A model that train, prune or update saved.", modelPath);
    command.addPositional("DATA", "A file, a folder or sample:NAME.", source);
    command.addOptions(readOptionTable(), options,
                       {"target", "task", "ignore", "group", "test", "numeric", "categorical"});
    command.addMemoryCap();
}

void ModelInput::requireNotReplaced(const std::string& output, bool modelMayBe) const {
    std::error_code absent;
    if (std::filesystem::equivalent(output, source, absent) ||
        (!modelMayBe && std::filesystem::equivalent(output, modelPath, absent)))
        throw UsageError(concat(output, " is one of this command's inputs; give -o another name."));
}

Dataset ModelInput::dataFor(const Model& model) const {
    Dataset data = readDatasetFor(model.schema, source, options, ProgressBar().control());
    for (const std::string& note : data.notes)
        printMessage(note);
    return data;
}

} // namespace hebb
