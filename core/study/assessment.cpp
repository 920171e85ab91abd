#include "core/study/assessment.h"

#include "core/base/stopwatch.h"

namespace hebb {

Assessment assess(const Dataset& data, const std::vector<Split>& splits, const Trainer& trainer, const Control& control,
                  bool watched) {
    Assessment result;
    std::vector<Index> firstOutputRow;
    for (const Split& split : splits)
        if (split.repeat == 0) {
            firstOutputRow.push_back(Index(result.predictions.rows.size()));
            result.predictions.rows.insert(result.predictions.rows.end(), split.test.begin(), split.test.end());
        }
    result.predictions.outputs.resize(Index(result.predictions.rows.size()), data.schema.outputs());
    result.predictions.truth = Targets::of(data, result.predictions.rows);
    result.scores.resize(data.schema.task == Task::None ? 0 : splits.size());

    const auto run = [&](Index index, const Control& own) -> Seconds {
        const Split& split = splits[index];
        Stopwatch watch;
        const std::shared_ptr<const Model> model = trainer(split, own.part(0, 0.95), index == 0);
        const double fitSeconds = watch.lap();
        if (index == 0)
            result.firstModel = model;
        if (split.test.empty())
            return {fitSeconds};
        const MatrixD outputs = predict(*model, data, split.test, own.part(0.95, 1));
        result.scores[index] = Targets::of(data, split.test).score(outputs);
        if (split.repeat == 0)
            result.predictions.outputs.middleRows(firstOutputRow[index], outputs.rows()) = outputs;
        return {fitSeconds, watch.seconds()};
    };
    const double weight = watched ? 8 : 2; // The first has no other beside it, and may be slowed down to be seen.
    const double firstShare = weight / (weight + double(splits.size() - 1));
    const Seconds first = run(0, control.part(0, firstShare));
    const Seconds rest = runCells(Index(splits.size()) - 1, "Scoring the other folds", control.part(firstShare, 1),
                                  [&run](Index cell, const Control& own) { return run(cell + 1, own); });
    result.seconds = {first.fit + rest.fit, first.predict + rest.predict};
    return result;
}

std::string scoreName(Task task) {
    return task == Task::Regression ? "rmse" : "accuracy";
}

} // namespace hebb
