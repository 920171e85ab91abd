#include "core/study/assessment.h"

#include "core/base/stopwatch.h"
#include "core/data/timeline.h"
#include "core/model/confidence.h"
#include "core/study/forecasts.h"
#include "core/study/probability_metrics.h"

#include <algorithm>

namespace hebb {
namespace {

/// Counts the test rows that overlap the training rows. If there are any, returns the others. Folds never overlap, and
/// the data's own test split is the same in every repeat, so the first split tells all.
Rows findOverlap(const Dataset& data, const std::vector<PackedSplit>& splits, Overlap& overlap) {
    const Split first = splits.front().unpacked();
    if (first.test.empty() || first.test.front() < data.rows() - data.testRows)
        return {};
    // With a limit on the training rows, each repeat may draw any of them.
    Rows independent = independentTestRows(data, {rowRange(0, data.rows() - data.testRows), first.test});
    overlap.rows = int(first.test.size() - independent.size());
    if (overlap.rows == 0 || independent.empty())
        return {};
    overlap.scoresWithout.resize(splits.size());
    return independent;
}

/// Adds to the score those of the rows that are wanted. `wanted` is in ascending order.
void addScoreOf(const Rows& wanted, const Dataset& data, RowSpan rows, const MatrixD& outputs, Score& score) {
    Rows found;
    std::vector<Index> places;
    for (Index place = 0; place < std::ssize(rows); ++place)
        if (std::ranges::binary_search(wanted, rows[place])) {
            found.push_back(rows[place]);
            places.push_back(place);
        }
    if (!found.empty())
        score.add(Targets::of(data, found), MatrixD(outputs(places, Eigen::indexing::all)));
}

/// Copies a part into the rows from `first` on. The first part, which comes alone, says what there is to keep.
void insert(const Predictions& part, Index first, bool opening, Predictions& all) {
    for (const auto field :
         {&Predictions::outputs, &Predictions::probabilities, &Predictions::halfWidths, &Predictions::coveringLevels}) {
        if (opening && (part.*field).cols() > 0)
            (all.*field).setZero(std::ssize(all.rows), (part.*field).cols());
        if ((part.*field).size() > 0 && (all.*field).size() > 0)
            (all.*field).middleRows(first, (part.*field).rows()) = part.*field;
    }
    if (opening && part.probabilities.cols() > 0)
        all.decided.resize(all.rows.size());
    if (!all.decided.empty())
        std::ranges::copy(part.decided, all.decided.begin() + first);
}

} // namespace

double keptShare(const Dataset& data, const std::vector<PackedSplit>& splits) {
    double rows = 0;
    for (const PackedSplit& packed : splits) {
        const Split split = packed.unpacked();
        if (split.repeat > 0)
            break;
        rows += double(split.test.size());
    }
    const double outputs = std::max(1.0, double(data.schema.outputs()));
    const double most = std::min(std::clamp(8e6 / outputs, 5e4, 1e6), 2e7 / outputs);
    return most / std::max(most, rows);
}

Assessment assess(const Dataset& data, const std::vector<PackedSplit>& splits, const Trainer& trainer,
                  const Control& control, bool watched, double level) {
    Assessment result;
    result.predictions.level = level;
    const double share = keptShare(data, splits);
    const auto kept = [share](int row) { return Random(row).uniform() < share; };
    std::vector<Index> nextOutputRow;
    for (const PackedSplit& packed : splits) {
        const Split split = packed.unpacked();
        if (split.repeat > 0)
            break;
        nextOutputRow.push_back(Index(result.predictions.rows.size()));
        if (split.timeOrder)
            result.predictions.periodStarts.push_back(int(nextOutputRow.back()));
        std::ranges::copy_if(split.test, std::back_inserter(result.predictions.rows), kept);
    }
    result.predictions.outputs.resize(Index(result.predictions.rows.size()), data.schema.outputs());
    result.predictions.truth = Targets::of(data, result.predictions.rows);
    result.scores.resize(data.schema.task == Task::None ? 0 : splits.size());
    result.nodes.resize(result.scores.size());
    result.baselines = baselinesOf(data, splits);
    const Rows independent = findOverlap(data, splits, result.overlap);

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
        Score independentScore;
        predictInParts(*model, model->readout, data, split.test, own.part(0.95, 1),
                       [&](RowSpan rows, const MatrixD& outputs) {
                           const MatrixD given = answers(*model, outputs);
                           score.add(Targets::of(data, rows), given);
                           addScoreOf(independent, data, rows, given, independentScore);
                           if (split.repeat > 0)
                               return;
                           Rows some;
                           std::vector<Index> places;
                           for (Index place = 0; place < outputs.rows(); ++place)
                               if (kept(rows[place])) {
                                   some.push_back(rows[place]);
                                   places.push_back(place);
                               }
                           insert(predictionsOf(*model, data, some, outputs(places, Eigen::indexing::all), level),
                                  nextOutputRow[index], index == 0 && nextOutputRow[0] == 0, result.predictions);
                           nextOutputRow[index] += std::ssize(places);
                       });
        result.scores[index] = score.value();
        result.nodes[index] = model->layers.empty() ? 0 : int(model->nodes());
        if (!independent.empty())
            result.overlap.scoresWithout[index] = independentScore.value();
        return {fitSeconds, watch.seconds()};
    };
    const double weight = watched ? 8 : 2; // The first split runs alone, and a watcher may slow it down.
    const double firstShare = weight / (weight + double(splits.size() - 1));
    const Seconds first = run(0, control.part(0, firstShare));
    const Seconds rest =
        runCells(Index(splits.size()) - 1, "Scoring the other folds", data, control.part(firstShare, 1),
                 [&run](Index cell, const Control& own) { return run(cell + 1, own); });
    result.seconds = {first.fit + rest.fit, first.predict + rest.predict};
    placeInTime(result.predictions, data);
    for (size_t index = 0; index < splits.size() && data.timeline && data.schema.forecast->season > 0; ++index)
        result.seasonalBaselines.push_back(
            naiveScore(data, data.timeline->seasonalValues, splits[index].unpacked().test));
    return result;
}

std::vector<double> baselinesOf(const Dataset& data, const std::vector<PackedSplit>& splits) {
    std::vector<double> baselines(data.schema.task == Task::None ? 0 : splits.size());
    for (size_t index = 0; index < baselines.size(); ++index) {
        const Split split = splits[index].unpacked();
        baselines[index] = baselineScore(data, split.train, split.test);
    }
    return baselines;
}

std::string scoreName(Task task) {
    return task == Task::Regression ? "rmse" : "accuracy";
}

} // namespace hebb
