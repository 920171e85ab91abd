#include "core/readout/ridge.h"

#include "core/math/decompositions.h"
#include "core/math/parallel.h"
#include "core/math/products.h"
#include "core/math/random.h"
#include "core/readout/leave_one_out.h"
#include "core/readout/penalty_search.h"
#include "core/readout/wide_gcv.h"

#include <algorithm>
#include <limits>

namespace hebb {
namespace {

constexpr Index wideNodes = 900; // From here on an exact search for C takes twice as long, and more.
constexpr Index widestLeverages = 1536;
constexpr double widestLeaveOneOut = 4000;
// A choice that is made on a sample takes at least so many rows, and more while H has no more than so many values.
constexpr Index fewestSampleRows = 2000;
constexpr Index sampleValues = 4'000'000;

bool leaveOneOutPays(double rows, double nodes) {
    return rows < (nodes > widestLeaveOneOut ? 1 : 3) * nodes || rows * nodes <= 4e5;
}

bool solvesWide(const RidgeOptions& options, Index nodes, Index outputs) {
    return !options.C && options.grid.empty() && options.intercept && nodes >= std::max(wideNodes, 20 * outputs);
}

/// `freedom` is the sum of e / (e + 1/C) over the eigenvalues e of H'H.
RidgeFit fitOf(const NormalEquations& equations, MatrixD beta, double c, double freedom) {
    VectorD intercept = equations.yMean - times(equations.hMean, beta);
    return {.readout = {std::move(beta), std::move(intercept), c}, .meanLeverage = (freedom + 1) / equations.weight};
}

RidgeFit gcvFitOf(const NormalEquations& equations, MatrixD beta, const Penalty& penalty, double freedom,
                  bool unresolved) {
    RidgeFit fit = fitOf(equations, std::move(beta), 1 / penalty.lambda, freedom);
    fit.readout.choice = PenaltyChoice::Gcv;
    fit.error = penalty.error;
    fit.unresolved = unresolved;
    return fit;
}

RowSource firstNodes(const RowSource& source, Index nodes) {
    return nodes == source.columns
               ? source
               : mapped(source, nodes, [nodes](const MatrixF& h) -> MatrixF { return h.leftCols(nodes); });
}

/// Nothing if the penalty leaves the matrix within rounding of singular.
std::optional<RidgeFit> solveByCholesky(NormalEquations equations, double c, bool precise) {
    const double floor = noiseFloor(equations.hh.diagonal().mean(), precise) * (precise ? 1e3 : 1);
    equations.hh.diagonal().array() += 1 / c;
    const std::optional<Cholesky> factor = Cholesky::of(std::move(equations.hh));
    if (!factor || factor->leastPivot() < floor)
        return std::nullopt;
    // The trace of the inverse is the mean of z' inverse z over vectors of random signs.
    MatrixD signs(equations.hy.rows(), 8);
    Random random(1);
    std::generate_n(signs.data(), signs.size(), [&random] { return 2.0 * random.below(2) - 1; });
    const double trace = factor->forwardSolve(signs).squaredNorm() / double(signs.cols());
    return fitOf(equations, factor->solve(equations.hy), c, std::max(0.0, double(signs.rows()) - trace / c));
}

RidgeFit solveByPseudoInverse(NormalEquations equations, double c, bool precise) {
    const double floor = noiseFloor(equations.hh.diagonal().mean(), precise);
    const Spectrum spectrum = eigenDecomposition(std::move(equations.hh));
    const VectorD shrinkage = (spectrum.values.array() > floor).select((spectrum.values.array() + 1 / c).inverse(), 0);
    const MatrixD rotated = shrinkage.asDiagonal() * times(spectrum.vectors, equations.hy);
    return fitOf(equations, transposedTimes(spectrum.vectors, rotated), c, shrinkage.dot(spectrum.values));
}

/// GCV = RSS / (1 - df / N)^2, with df = sum e / (e + lambda) and RSS = Y'Y - beta' H'Y - lambda beta' beta.
RidgeFit solveByGcv(NormalEquations equations, const Moments& moments, bool classes, const RidgeOptions& options) {
    const double meanEigenvalue = equations.hh.diagonal().mean();
    const double floor = noiseFloor(meanEigenvalue, moments.precise);
    const Tridiagonal form(std::move(equations.hh));
    const MatrixD right = form.rotate(equations.hy);
    const VectorD e = form.eigenvalues().cwiseMax(0);
    const VectorD weights = outputWeights(equations.yy, classes);
    const auto freedomAt = [&e](double lambda) { return (e.array() / (e.array() + lambda)).sum(); };
    const auto errorAt = [&](double lambda) {
        const std::optional<MatrixD> beta = form.solve(lambda, right);
        const double free = 1 - (freedomAt(lambda) + double(options.intercept)) / moments.weight;
        if (!beta || free < 1e-6)
            return std::numeric_limits<double>::infinity();
        const VectorD explained = beta->cwiseProduct(right + lambda * *beta).colwise().sum();
        return (equations.yy - explained).cwiseMax(0).dot(weights) / (free * free);
    };
    const Penalty penalty =
        searchPenalty(options.grid, meanEigenvalue, moments.precise, [&](std::vector<double> lambdas) {
            std::ranges::transform(lambdas, lambdas.begin(), errorAt);
            return lambdas;
        });
    const MatrixD beta = form.solve(penalty.lambda, right).value_or(MatrixD::Zero(right.rows(), right.cols()));
    return gcvFitOf(equations, form.unrotate(beta), penalty, freedomAt(penalty.lambda), e.minCoeff() < floor);
}

RidgeFit interceptAlone(const Targets& targets, Index nodes) {
    VectorD sum = VectorD::Zero(targets.outputs());
    double weight = 0;
    for (Index row = 0; row < targets.rows(); ++row) {
        sum += targets.weight(row) * targets.block(row, 1);
        weight += targets.weight(row);
    }
    return {{MatrixD::Zero(nodes, targets.outputs()), sum / weight, 0}};
}

} // namespace

RidgeFit solveFromMoments(const Moments& moments, const std::vector<int>& nodes, bool classes,
                          const RidgeOptions& options, const Control& control) {
    const auto equations = [&] { return normalEquations(moments, nodes, options.intercept); };
    if (solvesWide(options, std::ssize(nodes), moments.outputs())) {
        const NormalEquations right = rightSides(moments, nodes);
        const double floor = noiseFloor(moments.scatter.diagonal()(nodes).mean(), moments.precise);
        if (auto wide = solveWideByGcv(right, moments, nodes, classes, control))
            return gcvFitOf(right, std::move(wide->beta), wide->penalty, wide->freedom,
                            wide->penalty.lambda < 2 * floor);
    }
    if (!options.C)
        return solveByGcv(equations(), moments, classes, options);
    if (std::optional<RidgeFit> fit = solveByCholesky(equations(), *options.C, moments.precise))
        return *std::move(fit);
    return solveByPseudoInverse(equations(), *options.C, moments.precise);
}

RidgeProblem::RidgeProblem(const RowSource& hidden, const Targets& targets, std::span<const int> sizes,
                           RidgeOptions options, const Control& control)
    : m_hidden(hidden), m_targets(targets), m_options(std::move(options)) {
    if (m_options.C == 0)
        return;
    Index widestByRows = 0;
    Index widestByMoments = 0;
    for (const int size : sizes) {
        Index& widest = needsRows(size) ? widestByRows : widestByMoments;
        widest = std::max<Index>(widest, size);
    }
    if (widestByRows > 0)
        m_rows = gather(firstNodes(hidden, widestByRows), control);
    const RowSource held{m_rows.rows(), m_rows.cols(), [this](Index first, Index count, Arithmetic) -> MatrixF {
                             return m_rows.middleRows(first, count);
                         }};
    if (widestByMoments > 0)
        m_moments = momentsOf(firstNodes(widestByMoments <= widestByRows ? held : hidden, widestByMoments), targets,
                              m_options.precise, control);
}

bool RidgeProblem::needsRows(Index nodes) const {
    return nodes > m_hidden.rows ||
           (!m_options.C && m_options.folds.empty() && leaveOneOutPays(double(m_hidden.rows), double(nodes)));
}

RidgeFit RidgeProblem::solve(Index nodes, const Control& control) const {
    control.poll();
    if (m_options.C == 0)
        return interceptAlone(m_targets, nodes);
    if (m_options.folds.empty() || (m_options.C && !m_options.heldOut)) {
        RidgeFit fit = solveWith(nodes, m_options, control);
        // The ends of intervals are set by outlying rows, whose leverage is far above the mean.
        if (m_options.heldOut && !needsRows(nodes) && !m_targets.classes() && nodes < widestLeverages)
            fit.heldOut = leftOutSample(fit.readout, control);
        return fit;
    }
    const Index rows =
        std::min({std::ssize(m_options.folds), m_hidden.rows, std::max(fewestSampleRows, sampleValues / nodes)});
    RidgeOptions options = m_options;
    if (options.C)
        options.grid = {*options.C};
    FoldedFit folded = fitByFolds(gather(firstNodes(m_hidden, nodes).head(rows), control), m_targets, options, control);
    options.heldOut = false;
    // More rows of the same groups add to H'H, and little to what is known, so the penalty must keep up with them.
    if (!options.C)
        options.C = (options.grid.empty() ? double(rows) / double(m_hidden.rows) : 1) / folded.penalty.lambda;
    RidgeFit fit = solveWith(nodes, options, control);
    if (!m_options.C) {
        fit.readout.choice = PenaltyChoice::Folds;
        fit.error = folded.penalty.error;
    }
    fit.heldOut = std::move(folded.outputs);
    return fit;
}

RidgeFit RidgeProblem::solveWith(Index nodes, const RidgeOptions& options, const Control& control) const {
    if (needsRows(nodes))
        return solveFromRows(m_rows.leftCols(nodes), m_targets, options, control);
    const Rows first = rowRange(0, int(nodes));
    if (!options.C || m_moments.precise) {
        RidgeFit fit = solveFromMoments(m_moments, first, m_targets.classes(), options, control);
        if (m_moments.precise || !fit.unresolved || !floatHidesSignal(nodes, control))
            return fit;
    } else if (auto fit = solveByCholesky(normalEquations(m_moments, first, options.intercept), *options.C, false)) {
        return *std::move(fit);
    }
    // The C that was asked for, or the best one, reaches below what float resolves.
    std::call_once(m_preciseOnce,
                   [&] { m_precise = momentsOf(firstNodes(m_hidden, m_moments.nodes), m_targets, true, control); });
    return solveFromMoments(m_precise, first, m_targets.classes(), options, control);
}

/// The first rows' outputs when each is left out, which divides its residual by 1 - leverage. Empty if H'H will not
/// factorise.
MatrixD RidgeProblem::leftOutSample(const Readout& readout, const Control& control) const {
    const Index nodes = readout.weights.rows();
    NormalEquations equations = normalEquations(m_moments, rowRange(0, int(nodes)), m_options.intercept);
    equations.hh.diagonal().array() +=
        std::max(1 / readout.C, noiseFloor(equations.hh.diagonal().mean(), m_moments.precise));
    const std::optional<Cholesky> factor = Cholesky::of(std::move(equations.hh));
    if (!factor)
        return {};
    const RowSource sample =
        firstNodes(m_hidden, nodes).head(std::clamp(m_hidden.rows / 25, fewestSampleRows, 2 * fewestSampleRows));
    MatrixD outputs(sample.rows, m_targets.outputs());
    parallelBlocks(sample.rows, 250, [&](Index first, Index count) {
        control.poll();
        const MatrixF h = sample.read(first, count);
        const MatrixD y = m_targets.block(first, count);
        const MatrixD residuals = y - outputsOf(readout, h);
        const VectorD distances =
            factor->forwardSolve((h.cast<double>().rowwise() - equations.hMean).transpose()).colwise().squaredNorm();
        for (Index row = 0; row < count; ++row) {
            const double leverage =
                m_targets.weight(first + row) * (distances[row] + double(m_options.intercept) / equations.weight);
            // Rounding could take a leverage past 1.
            outputs.row(first + row) = y.row(row) - residuals.row(row) / std::max(1 - leverage, 0.01);
        }
    });
    return outputs;
}

/// Whether, on a sample in double, the best penalty lies below float's rounding.
bool RidgeProblem::floatHidesSignal(Index nodes, const Control& control) const {
    const RowSource sample = firstNodes(m_hidden, nodes).head(std::max(fewestSampleRows, 4 * nodes));
    const Moments moments = momentsOf(sample, m_targets, true, control);
    const RidgeFit fit = solveFromMoments(moments, rowRange(0, int(nodes)), m_targets.classes(), m_options, control);
    return 1 / fit.readout.C < noiseFloor(moments.scatter.diagonal().head(nodes).mean(), false);
}

double RidgeProblem::memoryNeeded(double rows, double nodes, double outputs, const RidgeOptions& options) {
    const double side = std::min(rows, nodes);
    if (leaveOneOutPays(rows, nodes))
        return 12 * rows * nodes + 8 * rows * (side + outputs) + 32 * side * side + 160 * side * outputs;
    const double width = nodes + outputs;
    return width * width *
           (width <= widestBlockGram ? 16 + 8 * threadCount()
            : !options.precise && options.folds.empty() && solvesWide(options, Index(nodes), Index(outputs)) ? 13
                                                                                                             : 26);
}

} // namespace hebb
