#include "core/readout/wide_gcv.h"

#include "core/math/decompositions.h"
#include "core/math/parallel.h"
#include "core/math/products.h"
#include "core/math/random.h"

#include <algorithm>
#include <limits>
#include <span>

// With G = H'H, its eigenvalues e, and b a column of H'Y, generalised cross-validation needs
//     RSS(lambda) = y'y - b' f(G) b,  f(e) = (e + 2 lambda) / (e + lambda)^2,
//     df(lambda)  = trace g(G),       g(e) = e / (e + lambda).
// For a vector z of random signs, z' g(G) z has the mean trace g(G) (Hutchinson, 1989). So both are forms v' f(G) v,
// which are sums of f over the eigenvalues, weighted by the squares of v's coordinates.
//
// k Lanczos steps on a symmetric A, started from v, give a tridiagonal k x k matrix. Its eigenvalues, and the squared
// first entries of its eigenvectors, are the points and weights of the Gauss rule for that sum, which is exact for
// polynomials in A up to degree 2k - 1 (Golub and Meurant, 1994). We take A = shift (G + shift I)^-1, at one Cholesky
// factor for all the steps. Its eigenvalues t = shift / (e + shift) lie in (0, 1], and f and g are smooth in t while
// lambda is near the shift. So one rule serves every such lambda, and the shift moves only if the best lies at its
// edge.
namespace hebb {
namespace {

constexpr Index probes = 14; // The trace then has a standard error of under sqrt(df / 7), which is little beside df.
constexpr Index steps = 16;
constexpr double reach = 32;  // A rule of 16 points is good to 1e-5 for lambda within this factor of the shift.
constexpr int mostShifts = 9; // Steps of `reach` then cross the whole range of penalties.

/// b' f(H'H) b = sum weights f(eigenvalues).
struct GaussRule {
    Eigen::ArrayXd eigenvalues;
    Eigen::ArrayXd weights;
};

/// B -> (H'H + shift I)^-1 B.
using Solver = std::function<MatrixD(const MatrixD&)>;

/// Null if the matrix is not positive definite. Only the lower triangle is ever touched, so the rest takes no memory.
template <class Scalar>
Solver solverOf(const Moments& moments, const std::vector<int>& nodes, double shift) {
    Matrix<Scalar> lower(nodes.size(), nodes.size());
    parallelFor(lower.rows(), [&](Index row) {
        for (Index column = 0; column <= row; ++column)
            lower(row, column) = Scalar(moments.scatter(nodes[row], nodes[column]) / shift + double(column == row));
    });
    std::optional<CholeskyOf<Scalar>> factor = CholeskyOf<Scalar>::of(std::move(lower));
    if (!factor)
        return {};
    return [shift, kept = *std::move(factor)](const MatrixD& right) -> MatrixD {
        const VectorD units = right.cwiseAbs().colwise().maxCoeff().cwiseMax(1e-300);
        return kept.solve((right * units.cwiseInverse().asDiagonal()).template cast<Scalar>()).template cast<double>() *
               (units / shift).asDiagonal();
    };
}

/// beta, with one round of refinement in double.
MatrixD solveRefined(const Solver& solve, const Moments& moments, const std::vector<int>& nodes, double shift,
                     const MatrixD& right) {
    const MatrixD beta = solve(right);
    MatrixD spread = MatrixD::Zero(moments.scatter.rows(), beta.cols());
    spread(nodes, Eigen::indexing::all) = beta;
    return beta + solve(right - shift * beta - times(moments.scatter, spread)(nodes, Eigen::indexing::all));
}

std::vector<GaussRule> gaussRules(const Solver& solve, double shift, MatrixD current, const Control& control) {
    const auto normalise = [](MatrixD& columns, double least) {
        VectorD lengths = columns.colwise().norm();
        columns.array().rowwise() *= (lengths.array() > least).select(lengths.array().inverse(), 0);
        return lengths;
    };
    const VectorD lengths = normalise(current, 0);
    MatrixD alpha(steps, current.cols());
    MatrixD beta(steps, current.cols());
    MatrixD behind = MatrixD::Zero(current.rows(), current.cols());
    for (Index step = 0; step < steps; ++step) {
        control.poll();
        MatrixD next = shift * solve(current) - behind;
        alpha.row(step) = next.cwiseProduct(current).colwise().sum();
        next -= current * alpha.row(step).asDiagonal();
        beta.row(step) = normalise(next, 1e-7);
        behind = current * beta.row(step).asDiagonal();
        current = std::move(next);
    }
    std::vector<GaussRule> rules;
    for (Index column = 0; column < current.cols(); ++column) {
        MatrixD jacobi = MatrixD::Zero(steps, steps);
        jacobi.diagonal() = alpha.col(column);
        jacobi.diagonal(1) = jacobi.diagonal(-1) = beta.col(column).head(steps - 1);
        const Spectrum spectrum = eigenDecomposition(std::move(jacobi));
        rules.push_back({shift * (spectrum.values.transpose().array().max(1e-30).min(1).inverse() - 1),
                         (lengths[column] * spectrum.vectors.col(0)).array().square()});
    }
    return rules;
}

} // namespace

std::optional<WideSolution> solveWideByGcv(const NormalEquations& equations, const Moments& moments,
                                           const std::vector<int>& nodes, bool classes, const Control& control) {
    const Index outputs = equations.hy.cols();
    MatrixD starts(equations.hy.rows(), outputs + probes);
    Random random(1);
    std::generate_n(starts.data(), starts.size(), [&random] { return 2.0 * random.below(2) - 1; });
    starts.leftCols(outputs) = equations.hy;
    const VectorD weights = outputWeights(equations.yy, classes);
    const double meanEigenvalue = std::max(moments.scatter.diagonal()(nodes).mean(), 1e-30);

    const auto freedomAt = [outputs](const std::vector<GaussRule>& rules, double lambda) {
        double freedom = 0;
        for (const auto& [e, w] : std::span(rules).subspan(outputs))
            freedom += (w * e / (e + lambda)).sum() / probes;
        return freedom;
    };
    const auto errorAt = [&](const std::vector<GaussRule>& rules, double lambda) {
        double residual = 0;
        for (Index column = 0; column < outputs; ++column) {
            const auto& [e, w] = rules[column];
            residual += weights[column] *
                        std::max(0.0, equations.yy[column] - (w * (e + 2 * lambda) / (e + lambda).square()).sum());
        }
        const double free = 1 - (freedomAt(rules, lambda) + 1) / moments.weight;
        return free < 1e-3 ? std::numeric_limits<double>::infinity() : residual / (free * free);
    };

    std::optional<WideSolution> solution;
    Penalty penalty{.lambda = meanEigenvalue / 10};
    for (int round = 0, settled = 0; round < mostShifts; ++round) {
        control.report("Solving the readout", 1 - 1 / (1.0 + round));
        const double shift = penalty.lambda;
        // Sums that were formed in float gain nothing from a factor in double, at twice the time and memory.
        const Solver solve = (moments.precise ? solverOf<double> : solverOf<float>)(moments, nodes, shift);
        if (!solve)
            break;
        solution = {solveRefined(solve, moments, nodes, shift, equations.hy), penalty,
                    solution ? solution->freedom : 0};
        if (settled != 0)
            break;
        const std::vector<GaussRule> rules = gaussRules(solve, shift, starts, control);
        const auto distance = [shift](double lambda) { return std::max(lambda / shift, shift / lambda); };
        penalty = searchPenalty({}, meanEigenvalue, moments.precise, [&](std::vector<double> lambdas) {
            for (double& lambda : lambdas)
                lambda = distance(lambda) < reach ? errorAt(rules, lambda) : std::numeric_limits<double>::infinity();
            return lambdas;
        });
        solution->penalty.error = errorAt(rules, shift);
        solution->freedom = freedomAt(rules, penalty.lambda);
        if (distance(penalty.lambda) < 1.01)
            break;
        settled = int(distance(penalty.lambda) < 0.7 * reach);
    }
    return solution;
}

} // namespace hebb
