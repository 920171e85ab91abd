#pragma once

#include "app/command.h"
#include "core/data/read_options.h"
#include "core/io/model_file.h"

namespace hebb {

/// What predict and update have in common: a saved model, and new data for it.
struct ModelInput {
    std::string modelPath;
    std::string source;
    ReadOptions options;

    /// MODEL, DATA, and the read options that the model's schema leaves open.
    void addFlags(Command& command);
    /// Reads with a progress bar, and prints the data's notes as messages.
    [[nodiscard]] Dataset dataFor(const Model& model) const;
};

} // namespace hebb
