#pragma once

#include "core/study/run.h"

// Which settings go together. The window, the commands, studies and reports all follow these rules.
namespace hebb {

/// Makes the other settings give way to an option that was just set: folds and hold-out exclude each other, and layers
/// are those of a stack. An option that is among `given` stays.
void giveWayTo(std::string_view option, Settings& settings, const OptionValues& given = {});

/// Why the option has no effect on these stages, as a message; empty if it has one. `task` is the data's, if known.
[[nodiscard]] std::string whyUnused(const std::string& option, const Settings& settings, Stages stages,
                                    std::optional<Task> task = {});

/// What a stage starts from when it is run alone. Pruning has the second paper's plain ELM.
[[nodiscard]] Settings defaultsOf(Stages stage);

/// Completes the settings of a stage that is run alone, in which a user has set the options in `given`. Throws
/// UsageError for any of those that would have no effect.
void completeSettings(Settings& settings, Stages stage, const OptionValues& given, std::optional<Task> task = {});

/// One stage of a run, and the options with which it gives the same numbers alone.
struct StageOptions {
    std::string stage; ///< "train", "sweep" or "prune".
    std::vector<std::pair<const OptionInfo*, std::string>> options;
};

/// The inverse of completeSettings, for each stage of the run.
[[nodiscard]] std::vector<StageOptions> optionsToRepeat(const RunResult& run);

} // namespace hebb
