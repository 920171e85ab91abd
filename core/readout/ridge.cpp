#include "core/readout/ridge.h"

#include "core/math/decompositions.h"
#include "core/math/parallel.h"
#include "core/math/products.h"
#include "core/readout/leave_one_out.h"
#include "core/readout/penalty_search.h"
#include "core/readout/wide_gcv.h"

#include <algorithm>
#include <limits>

namespace hebb {
namespace {

constexpr Index wideNodes = 1536; // From here on an exact search for C costs seconds.
constexpr double widestLeaveOneOut = 4000;

bool leaveOneOutPays(double rows, double nodes) {
    return rows < (nodes > widestLeaveOneOut ? 1 : 3) * nodes || rows * nodes <= 4e5;
}

RidgeFit fitOf(const NormalEquations& equations, MatrixD beta, double c, double error = 0) {
    VectorD intercept = equations.yMean - times(equations.hMean, beta);
    return {{std::move(beta), std::move(intercept), c}, error};
}

/// Nothing if the penalty leaves the matrix within rounding of singular.
std::optional<RidgeFit> solveByCholesky(NormalEquations equations, double c, bool precise) {
    const double floor = noiseFloor(equations.hh.diagonal().mean(), precise) * (precise ? 1e3 : 1);
    equations.hh.diagonal().array() += 1 / c;
    const std::optional<Cholesky> factor = Cholesky::of(std::move(equations.hh));
    if (!factor || factor->leastPivot() < floor)
        return std::nullopt;
    return fitOf(equations, factor->solve(equations.hy), c);
}

RidgeFit solveByPseudoInverse(NormalEquations equations, double c, bool precise) {
    const double floor = noiseFloor(equations.hh.diagonal().mean(), precise);
    const Spectrum spectrum = eigenDecomposition(std::move(equations.hh));
    const VectorD shrinkage = (spectrum.values.array() > floor).select((spectrum.values.array() + 1 / c).inverse(), 0);
    const MatrixD rotated = shrinkage.asDiagonal() * times(spectrum.vectors, equations.hy);
    return fitOf(equations, transposedTimes(spectrum.vectors, rotated), c);
}

/// GCV = RSS / (1 - df / N)^2, with df = sum e / (e + lambda) and RSS = Y'Y - beta' H'Y - lambda beta' beta.
RidgeFit solveByGcv(NormalEquations equations, const Moments& moments, bool classes, const RidgeOptions& options,
                    const Control& control) {
    if (const Index nodes = equations.hh.rows();
        options.grid.empty() && nodes >= std::max(wideNodes, 20 * moments.outputs()))
        if (auto wide = solveWideByGcv(equations, moments, classes, options.intercept, control))
            return fitOf(equations, std::move(wide->beta), 1 / wide->penalty.lambda, wide->penalty.error);
    const double meanEigenvalue = equations.hh.diagonal().mean();
    const Tridiagonal form(std::move(equations.hh));
    const MatrixD right = form.rotate(equations.hy);
    const VectorD e = form.eigenvalues().cwiseMax(0);
    const VectorD weights = outputWeights(equations.yy, classes);
    const auto errorAt = [&](double lambda) {
        const std::optional<MatrixD> beta = form.solve(lambda, right);
        const double free = 1 - ((e.array() / (e.array() + lambda)).sum() + double(options.intercept)) / moments.weight;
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
    return fitOf(equations, form.unrotate(beta), 1 / penalty.lambda, penalty.error);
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
    if (!options.C)
        return solveByGcv(equations(), moments, classes, options, control);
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
    const auto firstNodes = [](const RowSource& source, Index nodes) {
        return nodes == source.columns
                   ? source
                   : mapped(source, nodes, [nodes](const MatrixF& h) -> MatrixF { return h.leftCols(nodes); });
    };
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
    return nodes > m_hidden.rows || (!m_options.C && leaveOneOutPays(double(m_hidden.rows), double(nodes)));
}

RidgeFit RidgeProblem::solve(Index nodes, const Control& control) const {
    control.poll();
    if (m_options.C == 0)
        return interceptAlone(m_targets, nodes);
    if (needsRows(nodes))
        return solveFromRows(m_rows.leftCols(nodes), m_targets, m_options, control);
    const Rows first = rowRange(0, int(nodes));
    if (!m_options.C || m_moments.precise)
        return solveFromMoments(m_moments, first, m_targets.classes(), m_options, control);
    if (std::optional<RidgeFit> fit =
            solveByCholesky(normalEquations(m_moments, first, m_options.intercept), *m_options.C, false))
        return *std::move(fit);
    // The C that was asked for reaches below what float resolves.
    return solveFromMoments(momentsOf(m_hidden, m_targets, true, control), first, m_targets.classes(), m_options);
}

double RidgeProblem::memoryNeeded(double rows, double nodes, double outputs) {
    const double side = std::min(rows, nodes);
    if (leaveOneOutPays(rows, nodes))
        return 12 * rows * nodes + 8 * rows * (side + outputs) + 32 * side * side + 160 * side * outputs;
    const double width = nodes + outputs;
    return width * width * (width > widestBlockGram ? 26 : 16 + 8 * threadCount());
}

} // namespace hebb
