#pragma once

#include "core/data/splits.h"
#include "core/data/targets.h"
#include "core/model/model.h"
#include "core/study/cells.h"
#include "core/study/importance.h"

#include <memory>

namespace hebb {

struct Dependences;

/// Outputs for rows that the model giving them was not trained on.
struct Predictions {
    Rows rows;
    MatrixD outputs; ///< rows x outputs.
    Targets truth;
    std::vector<int> periodStarts; ///< In time order: where each split's rows begin among these. Otherwise empty.

    // Each of these is empty unless the models are calibrated, and the task is the one that it belongs to.
    MatrixD probabilities;    ///< rows x classes.
    std::vector<int> decided; ///< Per row: see decidedClasses.
    MatrixD halfWidths;       ///< rows x targets: of the intervals at `level`.
    MatrixD coveringLevels;   ///< rows x targets: the intervals above this level hold the truth.
    double level = 0.9;

    /// The class that the row at this place was taken for.
    [[nodiscard]] int classAt(Index place) const {
        return decided.empty() ? predictedClass(outputs, place) : decided[place];
    }
    std::vector<double> times; ///< Of forecasts: the time that each is for.
    std::vector<int> series;   ///< Of forecasts of several series: an index into `seriesNames` for each.
    std::vector<std::string> seriesNames;
};

/// Rows of the data's test split that copy a training row or share its group.
struct Overlap {
    int rows = 0;
    std::vector<double> scoresWithout; ///< Per split, on the other test rows. Empty if there are none.
};

/// How well one way of training does on rows that it has not seen.
struct Assessment {
    std::vector<double> scores;            ///< Per split: accuracy, or RMSE. Empty without a target.
    std::vector<double> baselines;         ///< Per split: see baselineScore. Empty in the runs of earlier releases.
    std::vector<int> nodes;                ///< Per split: the size of the model that was scored. Empty in those too.
    std::vector<double> seasonalBaselines; ///< Per split of forecasts with a season: the score of its last round.
    Overlap overlap;
    Predictions predictions; ///< Of the first repeat's splits, together. Of very many rows, a sample.
    Seconds seconds;
    std::shared_ptr<const Model> firstModel;        ///< That of the first split.
    std::shared_ptr<const Model> keptModel;         ///< If asked for: trained on all rows but the test split's.
    std::optional<Importance> importance;           ///< If asked for: of the first split's model, on its test rows.
    std::shared_ptr<const Dependences> dependences; ///< If asked for: of model().

    [[nodiscard]] const std::shared_ptr<const Model>& model() const { return keptModel ? keptModel : firstModel; }
};

/// Makes a model from a split's training rows. `first` marks the one worth watching, which runs alone, before the rest.
using Trainer = std::function<std::shared_ptr<const Model>(const Split& split, const Control& control, bool first)>;

[[nodiscard]] Assessment assess(const Dataset& data, const std::vector<PackedSplit>& splits, const Trainer& trainer,
                                const Control& control = {}, bool watched = false, double level = 0.9);

/// The share of the first repeat's scored rows whose predictions are kept: all, up to a million rows or 64 MB.
[[nodiscard]] double keptShare(const Dataset& data, const std::vector<PackedSplit>& splits);

/// The baselineScore of each split.
[[nodiscard]] std::vector<double> baselinesOf(const Dataset& data, const std::vector<PackedSplit>& splits);

/// "accuracy" or "rmse".
[[nodiscard]] std::string scoreName(Task task);

} // namespace hebb
