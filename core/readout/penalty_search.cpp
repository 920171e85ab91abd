#include "core/readout/penalty_search.h"

#include <algorithm>
#include <limits>

namespace hebb {

namespace {

/// A smaller penalty must lower the error by this share. Where the error is flat, a tiny one gains nothing on rows like
/// the training rows, and gives wild answers on others.
constexpr double leastGain = 1e-3;

} // namespace

double noiseFloor(double meanEigenvalue, bool precise) {
    return std::max(meanEigenvalue, 1e-30) * (precise ? 1e-12 : 1e-5);
}

Penalty searchPenalty(const std::vector<double>& gridOfC, double meanEigenvalue, bool precise,
                      const PenaltyErrors& errors) {
    const double least = 0.999 * noiseFloor(meanEigenvalue, precise);
    // One eigenvalue can be the mean times the number of nodes, and on noise the penalty must outweigh even that.
    const double most = 1e6 * std::max(meanEigenvalue, 1e-30);
    Penalty best{.lambda = most, .error = std::numeric_limits<double>::infinity()};
    const auto consider = [&](const std::vector<double>& lambdas) {
        const std::vector<double> found = errors(lambdas);
        for (size_t index = 0; index < lambdas.size(); ++index)
            if (found[index] < best.error * (lambdas[index] < best.lambda && gridOfC.empty() ? 1 - leastGain : 1))
                best = {lambdas[index], found[index]};
    };

    std::vector<double> lambdas;
    if (!gridOfC.empty()) {
        for (const double c : gridOfC)
            lambdas.push_back(1 / c);
        std::ranges::sort(lambdas, std::greater());
        best.lambda = lambdas.front();
        consider(lambdas);
        return best;
    }
    for (int decade = 0; most * std::pow(10, -decade) >= least; ++decade)
        lambdas.push_back(most * std::pow(10, -decade));
    consider(lambdas);
    lambdas.clear();
    for (const double decades : {0.5, 0.25, -0.25, -0.5})
        if (const double lambda = best.lambda * std::pow(10, decades); lambda >= least && lambda <= most)
            lambdas.push_back(lambda);
    consider(lambdas);
    return best;
}

VectorD outputWeights(const VectorD& yy, bool classes) {
    const VectorD totals = classes ? VectorD::Constant(yy.size(), yy.sum()) : VectorD(yy * yy.size());
    return (totals.array() > 0).select(totals.cwiseInverse(), 0);
}

} // namespace hebb
