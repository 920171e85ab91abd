#include "core/study/assessment.h"

#include "core/base/stopwatch.h"

#include <algorithm>

namespace hebb {

double keptShare(const Dataset& data, const std::vector<PackedSplit>& splits) {
    double rows = 0;
    for (const PackedSplit& packed : splits) {
        const Split split = packed.unpacked();
        if (split.repeat > 0)
            break;
        rows += double(split.test.size());
    }
    const double most = std::clamp(8e6 / std::max(1.0, double(data.schema.outputs())), 5e4, 1e6);
    return most / std::max(most, rows);
}

Assessment assess(const Dataset& data, const std::vector<PackedSplit>& splits, const Trainer& trainer,
                  const Control& control, bool watched) {
    Assessment result;
    const double share = keptShare(data, splits);
    const auto kept = [share](int row) { return Random(row).uniform() < share; };
    std::vector<Index> nextOutputRow;
    for (const PackedSplit& packed : splits) {
        const Split split = packed.unpacked();
        if (split.repeat > 0)
            break;
        nextOutputRow.push_back(Index(result.predictions.rows.size()));
        std::ranges::copy_if(split.test, std::back_inserter(result.predictions.rows), kept);
    }
    result.predictions.outputs.resize(Index(result.predictions.rows.size()), data.schema.outputs());
    result.predictions.truth = Targets::of(data, result.predictions.rows);
    result.scores.resize(data.schema.task == Task::None ? 0 : splits.size());

    const auto run = [&](Index index, const Control& own) -> Seconds {
        const Split split = splits[index].unpacked();
        Stopwatch watch;
        const std::shared_ptr<const Model> model = trainer(split, own.part(0, 0.95), index == 0);
        const double fitSeconds = watch.lap();
        if (index == 0)
            result.firstModel = model;
        if (split.test.empty())
            return {fitSeconds};
        Score score;
        predictInParts(*model, model->readout, data, split.test, own.part(0.95, 1),
                       [&](RowSpan rows, const MatrixD& outputs) {
                           score.add(Targets::of(data, rows), outputs);
                           for (Index k = 0; k < outputs.rows() && split.repeat == 0; ++k)
                               if (kept(rows[k]))
                                   result.predictions.outputs.row(nextOutputRow[index]++) = outputs.row(k);
                       });
        result.scores[index] = score.value();
        return {fitSeconds, watch.seconds()};
    };
    const double weight = watched ? 8 : 2; // The first has no other beside it, and may be slowed down to be seen.
    const double firstShare = weight / (weight + double(splits.size() - 1));
    const Seconds first = run(0, control.part(0, firstShare));
    const Seconds rest =
        runCells(Index(splits.size()) - 1, "Scoring the other folds", data, control.part(firstShare, 1),
                 [&run](Index cell, const Control& own) { return run(cell + 1, own); });
    result.seconds = {first.fit + rest.fit, first.predict + rest.predict};
    return result;
}

std::string scoreName(Task task) {
    return task == Task::Regression ? "rmse" : "accuracy";
}

} // namespace hebb
