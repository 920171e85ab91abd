#pragma once

#include "core/model/model.h"

// How sure a model is. `outputs` are what predict() gives.
namespace hebb {

/// A calibration gains little from more held-out rows than this.
inline constexpr Index calibrationRows = 4000;

/// Learns a Model::calibration from outputs for training rows that were held out of the fit which gave them. Class
/// scores may be on any scale, so long as more is likelier and the model's own are on the same.
[[nodiscard]] std::shared_ptr<const Calibration> calibrate(const Model& model, const Dataset& data, RowSpan rows,
                                                           const MatrixD& heldOut);

/// rows x classes. Throws InputError, saying why, if the model has none to give.
[[nodiscard]] MatrixD probabilities(const Model& model, const MatrixD& outputs);

/// Per row, the likeliest class, or the one that the model's threshold, costs or class weights call for. Without a
/// calibration, the one with the highest score.
[[nodiscard]] std::vector<int> decidedClasses(const Model& model, const MatrixD& outputs);

/// Each is rows x targets.
struct Intervals {
    MatrixD lower;
    MatrixD upper;
};

/// Conformal intervals that hold the truth for the share `level` of new rows. Throws InputError, saying why, if the
/// model has none to give.
[[nodiscard]] Intervals intervals(const Model& model, const Dataset& data, RowSpan rows, const MatrixD& outputs,
                                  double level);

} // namespace hebb
