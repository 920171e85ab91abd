#pragma once

#include "core/data/read_options.h"
#include "core/data/splits.h"
#include "core/model/model_options.h"
#include "core/readout/prune_options.h"

namespace hebb {

struct SweepOptions {
    std::vector<Method> methods; ///< Empty: the chosen method and the plain ELM.
    std::vector<int> sizes;      ///< Empty: about six, up to the chosen width.
    std::vector<Criterion> criteria;
    std::vector<std::string> vary; ///< "C=1", "10", "rank=4", "8": two options, with two values each.
    std::string against;
    std::string metric; ///< Empty: accuracy, or RMSE.
};

[[nodiscard]] const Options<SweepOptions>& sweepOptionTable();

struct EvaluationOptions {
    bool importance = false;
    double interval = 0.9;
    std::vector<std::string> dependence; ///< Inputs, or pairs of them as "A:B".
};

[[nodiscard]] const Options<EvaluationOptions>& evaluationOptionTable();

/// Everything that decides a run's numbers.
struct Settings {
    std::string source; ///< A file, a folder or "sample:NAME".
    ReadOptions read;
    ModelOptions model;
    Protocol protocol;
    SweepOptions sweep;
    PruneOptions pruning;
    EvaluationOptions evaluation;
};

/// The options of all its parts, as one table. The source is not among them.
[[nodiscard]] const Options<Settings>& settingsOptionTable();

} // namespace hebb
