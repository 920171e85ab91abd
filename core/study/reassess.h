#pragma once

#include "core/study/run.h"

// Changes to a finished run that need no new training.
namespace hebb {

/// With the partial dependences that the options name.
[[nodiscard]] std::shared_ptr<const Assessment> withDependences(Assessment assessment, const Dataset& data,
                                                                const EvaluationOptions& options,
                                                                const Control& control = {});
/// The run as if one more had been named.
[[nodiscard]] RunResult withDependence(const Dataset& data, RunResult run, const std::string& names,
                                       const Control& control = {});

/// Throws UsageError if the threshold or the costs are wrong, and InputError if the model has no probabilities.
[[nodiscard]] std::shared_ptr<const Model> withDecision(const Model& model, const std::string& threshold,
                                                        const std::string& costs);
/// The run as if it had been made with this threshold and these costs. The kept probabilities give its new scores at
/// once, unless they lack some scored rows or other figures hang on them: then it is fitted again.
[[nodiscard]] RunResult withDecision(const Dataset& data, RunResult run, const std::string& threshold,
                                     const std::string& costs, const Control& control = {});

} // namespace hebb
