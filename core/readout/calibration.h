#pragma once

#include "core/math/matrix.h"

#include <vector>

namespace hebb {

/// What held-out predictions showed of a model's outputs. Output k with the value s has the link
///     biases[k] + slopes.row(k) . pieces(s, knots.row(k)),
/// a broken line. For a class it is the logit of its probability. For a number it is the logarithm of the scale of its
/// error, together with the inputs' share.
struct Calibration {
    static constexpr int knotCount = 4;

    MatrixD knots;  ///< outputs x knotCount, ascending.
    MatrixD slopes; ///< outputs x (knotCount + 1).
    VectorD biases;
    int rows = 0; ///< How many it was learned from.

    VectorD classWeights; ///< Those of the fit. Decisions follow them, and probabilities do not.

    MatrixD inputSlopes;   ///< 0 or 2 features x targets: see scaleTerms.
    MatrixD logScaleRange; ///< 2 x targets.
    MatrixD errors;        ///< rows x targets: each held-out error over its scale, in ascending order.

    /// rows x outputs.
    [[nodiscard]] MatrixD links(const ViewD& outputs) const;
};

/// Each row's exponentials over their sum.
[[nodiscard]] MatrixD softmax(MatrixD logits);

/// Held-out scores of classes.
struct ClassSample {
    MatrixD scores;
    std::vector<int> labels;
    VectorD rowWeights;   ///< Empty if all count the same.
    VectorD classWeights; ///< Those that the scores were fitted with.
    VectorD rates;        ///< Per class: the share of its training rows that the sample holds.
};

/// The links of greatest posterior probability. They rise with the score, and without `biased` they are the same for
/// all classes but for their weights, so that the decision is still the class with the highest score.
[[nodiscard]] Calibration calibrateClasses(const ClassSample& sample, bool biased);

/// The same calibration with further classes, of which nothing is known: all get one link.
[[nodiscard]] Calibration withClassesAdded(Calibration calibration, const VectorD& classWeights);

/// [z, |z|] of a network's inputs z, clamped.
[[nodiscard]] MatrixD scaleTerms(const ViewF& features);

/// Normalised conformal prediction (Papadopoulos, 2008). `terms` may have no columns.
[[nodiscard]] Calibration calibrateNumbers(const MatrixD& predicted, const MatrixD& actual, const MatrixD& terms);

} // namespace hebb
