#pragma once

#include "core/readout/moments.h"
#include "core/readout/readout.h"

#include <mutex>

// beta = (I/C + H'H)^-1 H'Y, with C given or chosen from the training rows.
namespace hebb {

struct RidgeOptions {
    std::optional<double> C;  ///< Infinity gives the pseudo-inverse, and 0 the intercept alone.
    std::vector<double> grid; ///< The values of C to choose from. Empty: 1/C spans the Gram matrix's own scale.
    bool intercept = true;
    bool precise = false; ///< Form H'H in double. Otherwise it is formed in float, unless that hides something.
    /// Empty, or a fold for each of the first rows. C is then chosen by leaving out whole folds, since a row that is
    /// left out alone would be predicted from its own relatives.
    std::vector<int> folds;
    bool heldOut = false; ///< Also give RidgeFit::heldOut, where that costs little.
};

struct RidgeFit {
    Readout readout;
    double error = 0; ///< When C was chosen: the estimated squared error on new rows, relative to the targets' own.
    bool unresolved = false; ///< H'H has eigenvalues that its rounding hides.
    /// If asked for: the outputs for the first rows, each from a fit without it or its fold. A fit from moments may
    /// leave it empty, and gives the mean leverage instead.
    MatrixD heldOut;
    double meanLeverage = 0; ///< The degrees of freedom over the rows' weight.
};

/// The readouts of the first L nodes of one layer for several L, from one pass over the rows.
class RidgeProblem {
public:
    /// The source and the targets must outlive this.
    RidgeProblem(const RowSource& hidden, const Targets& targets, std::span<const int> sizes, RidgeOptions options,
                 const Control& control = {});

    /// Dual form for more nodes than rows. C is chosen by exact leave-one-out (PRESS) unless rows far outnumber nodes,
    /// where generalised cross-validation comes to the same at no cost in rows.
    [[nodiscard]] RidgeFit solve(Index nodes, const Control& control = {}) const;

    /// Roughly the bytes that a problem of this size takes.
    [[nodiscard]] static double memoryNeeded(double rows, double nodes, double outputs, const RidgeOptions& options);

private:
    [[nodiscard]] bool needsRows(Index nodes) const;
    [[nodiscard]] RidgeFit solveWith(Index nodes, const RidgeOptions& options, const Control& control) const;
    [[nodiscard]] MatrixD leftOutSample(const Readout& readout, const Control& control) const;
    [[nodiscard]] bool floatHidesSignal(Index nodes, const Control& control) const;

    const RowSource& m_hidden;
    const Targets& m_targets;
    RidgeOptions m_options;
    MatrixF m_rows; ///< H itself, if a size needs it.
    Moments m_moments;
    mutable std::once_flag m_preciseOnce;
    mutable Moments m_precise; ///< The moments in double, once a size needs them.
};

/// The readout of some nodes from moments alone; an automatic C is chosen by generalised cross-validation.
[[nodiscard]] RidgeFit solveFromMoments(const Moments& moments, const std::vector<int>& nodes, bool classes,
                                        const RidgeOptions& options, const Control& control = {});

} // namespace hebb
