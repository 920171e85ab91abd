#pragma once

#include "core/model/model.h"

// How sure a model is. `outputs` are what predict() gives.
namespace hebb {

struct RidgeFit;

/// A calibration gains little from more held-out rows than this.
inline constexpr Index calibrationRows = 4000;

/// Learns a Model::calibration from outputs for training rows that were held out of the fit which gave them. Class
/// scores may be on any scale, so long as more is likelier and the model's own are on the same. Of many rows the first
/// are used, and later ones of rare classes, so they should come in random order.
[[nodiscard]] std::shared_ptr<const Calibration> calibrate(const Model& model, const Dataset& data, RowSpan rows,
                                                           const MatrixD& heldOut);

/// The same for a readout on the first nodes of the model's layers, which was fitted on these rows and targets with
/// RidgeOptions::heldOut. If it was fitted on others too, `counts` are the classes' among all.
[[nodiscard]] std::shared_ptr<const Calibration> calibrate(const Model& model, const Dataset& data, RowSpan rows,
                                                           const Targets& targets, const RidgeFit& fit,
                                                           const Control& control, VectorD counts = {});

/// Whether the likeliest class can differ from the one with the highest score. It can where classes are unequal in
/// size or weight, since least squares draws the scores of a rare class towards zero.
[[nodiscard]] bool calibrationMovesDecisions(const ModelOptions& options, const VectorD& counts);

/// Why the model has no probabilities (for Task::Classification) or no intervals, as a message. Empty if it has.
[[nodiscard]] std::string whyUncalibrated(const Model& model, Task task);

/// rows x classes. Throws InputError, saying why, if the model has none to give.
[[nodiscard]] MatrixD probabilities(const Model& model, const MatrixD& outputs);

/// How probabilities become a class: the one whose probability times its cost is greatest. A class with a threshold is
/// chosen when its probability reaches that, and only then.
struct Decision {
    VectorD costs;  ///< Of missing a row of each class.
    int label = -1; ///< The class that has a threshold.
    double threshold = 0;

    [[nodiscard]] std::vector<int> classesOf(const MatrixD& probabilities) const;
};

/// Reads the options' threshold and costs. Without costs, `classWeights` stand for them. Throws UsageError.
[[nodiscard]] Decision decisionOf(const Schema& schema, const ModelOptions& options, const VectorD& classWeights = {});
[[nodiscard]] Decision decisionOf(const Model& model);

/// Per row, the likeliest class, or the one that the model's threshold, costs or class weights call for. Without a
/// calibration, the one with the highest score.
[[nodiscard]] std::vector<int> decidedClasses(const Model& model, const MatrixD& outputs);

/// The model's answers as Targets and Score take them: 1 for the decided class and 0 for the others, or the numbers.
[[nodiscard]] MatrixD answers(const Model& model, const MatrixD& outputs);

/// Each is rows x targets.
struct Intervals {
    MatrixD lower;
    MatrixD upper;
};

/// Conformal intervals that hold the truth for the share `level` of new rows. Throws InputError, saying why, if the
/// model has none to give.
[[nodiscard]] Intervals intervals(const Model& model, const Dataset& data, RowSpan rows, const MatrixD& outputs,
                                  double level);

/// rows x targets: the intervals above this level hold the row's truth.
[[nodiscard]] MatrixD coveringLevels(const Model& model, const Dataset& data, RowSpan rows, const MatrixD& outputs);

} // namespace hebb
