#include "core/readout/leave_one_out.h"

#include "core/math/decompositions.h"
#include "core/math/parallel.h"
#include "core/math/products.h"

#include <limits>

namespace hebb {
namespace {

/// H and Y about their weighted means, each row times the root of its weight.
template <class Scalar>
struct WeightedRowsOf {
    Matrix<Scalar> h;
    MatrixD y;
    VectorD hMean;
    VectorD yMean;
    VectorD interceptLeverage;

    WeightedRowsOf(const ViewF& hidden, const Targets& targets, bool intercept)
        : h(hidden.rows(), hidden.cols()), y(targets.block(0, hidden.rows())), interceptLeverage(hidden.rows()) {
        for (Index row = 0; row < h.rows(); ++row)
            interceptLeverage[row] = targets.weight(row);
        interceptLeverage *= intercept ? 1 / interceptLeverage.sum() : 0;
        hMean.setZero(h.cols());
        for (Index row = 0; row < h.rows(); ++row)
            hMean += interceptLeverage[row] * hidden.row(row).cast<double>();
        yMean = times(interceptLeverage, y);
        parallelBlocks(h.rows(), 256, [&](Index first, Index count) {
            for (Index row = first; row < first + count; ++row) {
                h.row(row) = ((hidden.row(row).cast<double>() - hMean) * std::sqrt(targets.weight(row))).cast<Scalar>();
                y.row(row) = (y.row(row) - yMean) * std::sqrt(targets.weight(row));
            }
        });
    }

    [[nodiscard]] RidgeFit fitOf(MatrixD beta, double c, PenaltyChoice choice, double error) const {
        VectorD intercept = yMean - times(hMean, beta);
        return {{std::move(beta), std::move(intercept), c, choice}, error};
    }
};
using WeightedRows = WeightedRowsOf<double>;

/// With H = U S V': T = U S, whose columns are orthogonal with squared lengths e, and Q = T'Y.
struct SpectralForm {
    VectorD e;
    MatrixD vectors; ///< V' in primal form, U' in dual.
    MatrixD t;
    MatrixD q;

    SpectralForm(const WeightedRows& rows, MatrixD gram, bool dual) {
        const Spectrum spectrum = eigenDecomposition(std::move(gram));
        const Index rank = (spectrum.values.array() > std::max(1e-14 * spectrum.values[0], 0.0)).count();
        e = spectrum.values.head(rank);
        vectors = spectrum.vectors.topRows(rank);
        t = dual ? MatrixD(vectors.transpose() * e.cwiseSqrt().asDiagonal()) : timesTransposed(rows.h, vectors);
        q = transposedTimes(t, rows.y);
    }

    [[nodiscard]] VectorD shrinkage(double lambda) const { return (e.array() + lambda).inverse(); }
};

/// PRESS: the sum over rows of |(y - fit) / (1 - leverage)|^2.
std::vector<double> leaveOneOutErrors(const WeightedRows& rows, const SpectralForm& form, const VectorD& weights,
                                      const std::vector<double>& lambdas, const Control& control) {
    const Index outputs = rows.y.cols();
    const auto count = Index(lambdas.size());
    MatrixD shrinkages(count, form.e.size());
    MatrixD coefficients(form.e.size(), count * outputs);
    for (Index index = 0; index < count; ++index) {
        shrinkages.row(index) = form.shrinkage(lambdas[index]);
        coefficients.middleCols(index * outputs, outputs) = shrinkages.row(index).asDiagonal() * form.q;
    }
    VectorD errors = VectorD::Zero(count);
    parallelReduce(rows.h.rows(), 256, [&](Index first, Index size) -> MergeStep {
        control.poll();
        const MatrixD leverages = timesTransposed(MatrixD(form.t.middleRows(first, size).cwiseAbs2()), shrinkages);
        const MatrixD fits = times(form.t.middleRows(first, size), coefficients);
        VectorD part = VectorD::Zero(count);
        for (Index row = 0; row < size; ++row)
            for (Index index = 0; index < count; ++index) {
                const double free = 1 - leverages(row, index) - rows.interceptLeverage[first + row];
                const double squares = (rows.y.row(first + row) - fits.row(row).segment(index * outputs, outputs))
                                           .cwiseAbs2()
                                           .dot(weights);
                part[index] += free > 1e-9 ? squares / (free * free) : std::numeric_limits<double>::infinity();
            }
        return [&errors, part] { errors += part; };
    });
    return {errors.begin(), errors.end()};
}

/// Y less these residuals of weighted rows.
MatrixD outputsFrom(MatrixD residuals, const Targets& targets) {
    for (Index row = 0; row < residuals.rows(); ++row)
        residuals.row(row) /= std::sqrt(targets.weight(row));
    return targets.block(0, residuals.rows()) - residuals;
}

/// Leaving a row out divides its residual by 1 - leverage.
MatrixD leftOutOutputs(const Targets& targets, MatrixD residuals, const VectorD& free) {
    residuals.array().colwise() /= free.cwiseMax(1e-14).transpose().array();
    return outputsFrom(std::move(residuals), targets);
}

/// beta = H' (H H' + I/C)^-1 Y for the given C, unless 1/C is too small for this precision.
template <class Scalar>
std::optional<RidgeFit> solveDual(const ViewF& hidden, const Targets& targets, const RidgeOptions& options) {
    const WeightedRowsOf<Scalar> rows(hidden, targets, options.intercept);
    const double lambda = 1 / *options.C;
    constexpr bool precise = std::is_same_v<Scalar, double>;
    if (lambda <= (precise ? 1e3 : 1e2) * noiseFloor(rows.h.squaredNorm() / double(hidden.rows()), precise))
        return std::nullopt;
    Matrix<Scalar> gram = lowerRowGram<Scalar>(rows.h);
    gram.diagonal().array() += Scalar(lambda);
    const auto factor = CholeskyOf<Scalar>::of(std::move(gram));
    if (!factor)
        return std::nullopt;
    const Matrix<Scalar> alpha = factor->solve(rows.y.template cast<Scalar>());
    RidgeFit fit =
        rows.fitOf(transposedTimes(rows.h, alpha).template cast<double>(), *options.C, PenaltyChoice::Unrecorded, 0);
    if (options.heldOut) // I - hat = (H H' + I/C)^-1 / C.
        fit.heldOut = leftOutOutputs(targets, lambda * alpha.template cast<double>(),
                                     lambda * factor->inverseDiagonal() - rows.interceptLeverage);
    return fit;
}

Targets rowsOf(const Targets& targets, const Rows& rows) {
    Targets some{.classWeights = targets.classWeights};
    if (targets.classes())
        std::ranges::transform(rows, std::back_inserter(some.labels),
                               [&targets](int row) { return targets.labels[row]; });
    else
        some.values = targets.values(rows, Eigen::indexing::all);
    if (targets.rowWeights.size() > 0)
        some.rowWeights = targets.rowWeights(rows);
    return some;
}

/// The rows of one fold, as a readout that was fitted on the others sees them: their fit is T (Q / (e + lambda)).
struct HeldOutFold {
    VectorD e;
    MatrixD q;
    MatrixD t;
    MatrixD y;
    double meanEigenvalue = 0;
    Rows held;

    HeldOutFold() = default;

    HeldOutFold(const ViewF& hidden, const Targets& targets, const RidgeOptions& options, int fold) {
        Rows kept;
        for (int row = 0; row < hidden.rows(); ++row)
            (options.folds[row] == fold ? held : kept).push_back(row);
        if (held.empty() || kept.empty())
            return;
        const WeightedRows rows(MatrixF(hidden(kept, Eigen::indexing::all)), rowsOf(targets, kept), options.intercept);
        const bool dual = rows.h.cols() > rows.h.rows();
        const SpectralForm form(rows, dual ? rowGram(rows.h) : rowGram(MatrixD(rows.h.transpose())), dual);
        e = form.e;
        q = form.q;
        meanEigenvalue = e.sum() / double(hidden.cols());

        const Targets truth = rowsOf(targets, held);
        MatrixD h = hidden(held, Eigen::indexing::all).cast<double>().rowwise() - rows.hMean;
        y = truth.block(0, truth.rows()).rowwise() - rows.yMean;
        for (Index row = 0; row < h.rows(); ++row) {
            h.row(row) *= std::sqrt(truth.weight(row));
            y.row(row) *= std::sqrt(truth.weight(row));
        }
        t = timesTransposed(dual ? timesTransposed(h, rows.h) : h, form.vectors);
        if (dual)
            t.array().rowwise() *= e.array().rsqrt();
    }

    [[nodiscard]] MatrixD residuals(double lambda) const {
        return y - times(t, MatrixD((e.array() + lambda).inverse().matrix().asDiagonal() * q));
    }
};

} // namespace

RidgeFit solveFromRows(const ViewF& hidden, const Targets& targets, const RidgeOptions& options,
                       const Control& control) {
    const bool dual = hidden.cols() > hidden.rows();
    if (options.C && dual) {
        constexpr Index fewRows = 200; // They cost too little for float to matter.
        std::optional<RidgeFit> fit =
            hidden.rows() > fewRows ? solveDual<float>(hidden, targets, options) : std::nullopt;
        if (!fit)
            fit = solveDual<double>(hidden, targets, options);
        if (fit)
            return std::move(*fit);
    }

    const WeightedRows rows(hidden, targets, options.intercept);
    MatrixD gram = dual ? rowGram(rows.h) : rowGram(MatrixD(rows.h.transpose()));
    const double meanEigenvalue = gram.trace() / double(hidden.cols());
    control.poll();
    const SpectralForm form(rows, std::move(gram), dual);
    const VectorD weights = outputWeights(rows.y.colwise().squaredNorm(), targets.classes());
    const Penalty penalty =
        options.C ? Penalty{1 / *options.C}
                  : searchPenalty(options.grid, meanEigenvalue, true, [&](const std::vector<double>& lambdas) {
                        return leaveOneOutErrors(rows, form, weights, lambdas, control);
                    });
    VectorD scales = form.shrinkage(penalty.lambda);
    if (dual) // V = H' U / S.
        scales.array() *= form.e.array().rsqrt();
    const MatrixD rotated = transposedTimes(form.vectors, MatrixD(scales.asDiagonal() * form.q));
    RidgeFit fit = rows.fitOf(dual ? transposedTimes(rows.h, rotated) : rotated, options.C.value_or(1 / penalty.lambda),
                              options.C ? PenaltyChoice::Unrecorded : PenaltyChoice::LeaveOneOut, penalty.error);
    if (options.heldOut) {
        // Without a penalty, both the residual and 1 - leverage of an interpolated row would be lost in rounding.
        const VectorD shrinkage = form.shrinkage(std::max(penalty.lambda, 1e3 * noiseFloor(meanEigenvalue, true)));
        fit.heldOut = leftOutOutputs(targets, rows.y - times(form.t, MatrixD(shrinkage.asDiagonal() * form.q)),
                                     (1 - rows.interceptLeverage.array()).matrix() -
                                         timesTransposed(shrinkage, MatrixD(form.t.cwiseAbs2())));
    }
    return fit;
}

FoldedFit fitByFolds(const ViewF& hidden, const Targets& targets, const RidgeOptions& options, const Control& control) {
    std::vector<HeldOutFold> folds(std::ranges::max(options.folds) + 1);
    parallelFor(std::ssize(folds), [&](Index fold) {
        control.poll();
        folds[fold] = HeldOutFold(hidden, targets, options, int(fold));
    });
    std::erase_if(folds, [](const HeldOutFold& fold) { return fold.y.size() == 0; });
    VectorD yy = VectorD::Zero(targets.outputs());
    double meanEigenvalue = 0;
    for (const HeldOutFold& fold : folds) {
        yy += fold.y.colwise().squaredNorm();
        meanEigenvalue = std::max(meanEigenvalue, fold.meanEigenvalue);
    }
    const VectorD weights = outputWeights(yy, targets.classes());
    FoldedFit fit{searchPenalty(options.grid, meanEigenvalue, true, [&](const std::vector<double>& lambdas) {
        std::vector<double> errors(lambdas.size(), 0);
        for (size_t index = 0; index < lambdas.size(); ++index)
            for (const HeldOutFold& fold : folds)
                errors[index] += fold.residuals(lambdas[index]).colwise().squaredNorm().dot(weights);
        return errors;
    })};
    if (options.heldOut && !folds.empty()) {
        MatrixD residuals(hidden.rows(), targets.outputs());
        for (const HeldOutFold& fold : folds)
            residuals(fold.held, Eigen::indexing::all) = fold.residuals(fit.penalty.lambda);
        fit.outputs = outputsFrom(std::move(residuals), targets);
    }
    return fit;
}

} // namespace hebb
