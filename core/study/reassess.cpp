#include "core/study/reassess.h"

#include "core/base/error.h"
#include "core/model/confidence.h"
#include "core/study/dependence.h"

#include <algorithm>

namespace hebb {
namespace {

/// The splits' test rows are the rows of the predictions, in order.
void rescore(Assessment& assessment, const std::vector<PackedSplit>& splits) {
    Predictions& predictions = assessment.predictions;
    predictions.decided = decisionOf(*assessment.firstModel).classesOf(predictions.probabilities);
    for (size_t index = 0, place = 0; index < splits.size(); ++index) {
        const size_t rows = splits[index].unpacked().test.size();
        double correct = 0;
        for (const size_t end = place + rows; place < end; ++place)
            correct += double(predictions.decided[place] == predictions.truth.labels[place]);
        assessment.scores[index] = correct / double(rows);
    }
}

} // namespace

std::shared_ptr<const Assessment> withDependences(Assessment assessment, const Dataset& data,
                                                  const EvaluationOptions& options, const Control& control) {
    if (!options.dependence.empty() && data.schema.task != Task::None) {
        const MatrixD rows = backgroundRows(data);
        Dependences found;
        for (const std::string& names : options.dependence)
            if (const std::vector<int> inputs = dependenceInputs(data.schema, names);
                std::ranges::count(found.each, inputs, &Dependence::inputs) == 0)
                found.each.push_back(partialDependence(*assessment.model(), rows, inputs,
                                                       dependenceGrids(data.schema, rows, inputs), control));
        assessment.dependences = std::make_shared<const Dependences>(std::move(found));
    }
    return std::make_shared<const Assessment>(std::move(assessment));
}

RunResult withDependence(const Dataset& data, RunResult run, const std::string& names, const Control& control) {
    run.settings.evaluation.dependence.push_back(names);
    for (auto* assessment : {&run.fitted, &run.pruned})
        if (*assessment)
            *assessment = withDependences(**assessment, data, run.settings.evaluation, control);
    return run;
}

std::shared_ptr<const Model> withDecision(const Model& model, const std::string& threshold, const std::string& costs) {
    if (const std::string reason = whyUncalibrated(model, Task::Classification); !reason.empty())
        throw InputError(reason);
    auto changed = std::make_shared<Model>(model);
    changed->options.threshold = threshold;
    changed->options.costs = costs;
    (void)decisionOf(*changed);
    return changed;
}

RunResult withDecision(const Dataset& data, RunResult run, const std::string& threshold, const std::string& costs,
                       const Control& control) {
    Settings& settings = run.settings;
    settings.model.threshold = threshold;
    settings.model.costs = costs;
    const std::vector<PackedSplit> splits = makeSplits(data, settings.protocol, settings.model.seed);
    Rows scored;
    for (const PackedSplit& split : splits)
        std::ranges::copy(split.unpacked().test, std::back_inserter(scored));
    for (auto* kept : {&run.fitted, &run.pruned}) {
        if (!*kept)
            continue;
        Assessment assessment = **kept;
        for (auto* model : {&assessment.firstModel, &assessment.keptModel})
            if (*model)
                *model = withDecision(**model, threshold, costs);
        // Balanced weights differ from fold to fold, and are not kept.
        if (assessment.predictions.rows != scored || assessment.predictions.decided.empty() ||
            assessment.overlap.rows > 0 || assessment.importance ||
            (costs.empty() && settings.model.classWeights != ModelOptions().classWeights)) {
            const RunResult again = runStages(
                data, settings,
                {.stages = {.fit = run.fitted != nullptr, .prune = run.pruned != nullptr}, .keepModel = true}, control);
            run.fitted = again.fitted;
            run.pruned = again.pruned;
            break;
        }
        rescore(assessment, splits);
        *kept = std::make_shared<const Assessment>(std::move(assessment));
    }
    return run;
}

} // namespace hebb
