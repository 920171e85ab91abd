#pragma once

#include "core/model/trace.h"
#include "core/readout/pruning.h"
#include "core/study/assessment.h"
#include "core/study/settings.h"
#include "core/study/sweep.h"

namespace hebb {

/// The stages of a run: the commands train, sweep and prune.
struct Stages {
    bool fit = false;
    bool sweep = false;
    bool prune = false;
};

/// What a run has found so far. It is cheap to copy, and its charts need nothing else.
struct RunResult {
    Settings settings;
    Stages stages; ///< Those that were asked for.
    std::string dataName;
    std::shared_ptr<const Schema> schema;
    std::string protocol; ///< In words.

    FitTrace trace;                           ///< Of the first split, if the run was watched.
    std::shared_ptr<const Model> tracedModel; ///< What the trace led to, before it is scored. It is not stored.
    std::shared_ptr<const Assessment> fitted;
    std::shared_ptr<const Sweep> sweep;
    std::shared_ptr<const Trajectory> trajectory; ///< Of the first split.
    std::shared_ptr<const Assessment> pruned;     ///< Each split's model pruned on its own training rows.
};

/// What has just changed in a run.
enum class RunEvent { Filters, Plasticity, Scores, Pruning };

struct RunRequest {
    Stages stages;
    bool keepModel = false; ///< Also train on all rows, for Assessment::keptModel.
    /// With this the run is traced. It is called on workers, one call at a time, and may block to slow the run down.
    std::function<void(const RunResult&, RunEvent)> watch;
    CellStorage cells; ///< For the sweep.
};

/// Runs the stages asked for, as far as the data and the method allow: without a target there is only the first, and
/// the baselines have nothing to prune. Asking for nothing that can be done throws.
[[nodiscard]] RunResult runStages(const Dataset& data, const Settings& settings, const RunRequest& request,
                                  const Control& control = {});

/// The same run with its model pruned to so many nodes: the point of the trajectory that a user picks.
[[nodiscard]] RunResult pruneTo(const Dataset& data, RunResult run, int nodes, const Control& control = {});

} // namespace hebb
