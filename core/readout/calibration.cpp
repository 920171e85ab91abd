#include "core/readout/calibration.h"

#include "core/math/decompositions.h"
#include "core/math/parallel.h"
#include "core/math/products.h"
#include "core/readout/leave_one_out.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hebb {
namespace {

constexpr int pieceCount = Calibration::knotCount + 1;
using Pieces = Eigen::Matrix<double, 1, pieceCount>;

/// How far the value has come through each stretch between the knots. They add up to value - knots[0].
Pieces pieces(double value, const double* knots) {
    Pieces result;
    result[0] = std::min(value - knots[0], 0.0);
    for (int piece = 1; piece < pieceCount; ++piece)
        result[piece] =
            std::max(0.0, (piece + 1 < pieceCount ? std::min(value, knots[piece]) : value) - knots[piece - 1]);
    return result;
}

double quantile(std::vector<double> values, double share) {
    if (values.empty())
        return 0;
    const auto place = values.begin() + std::lround(share * double(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

double quantile(const MatrixD& column, double share) {
    return quantile(std::vector(column.data(), column.data() + column.size()), share);
}

/// The negative log posterior of x = [logarithms of the slopes, biases], with its gradient and Fisher's matrix.
class LinkPosterior {
public:
    struct Point {
        VectorD x;
        double cost = 0;
        VectorD gradient;
        MatrixD curvature;
    };

    /// Two biased classes use the second's score alone. A link that both shared would be symmetric about the tie, and
    /// that of a rare class is not.
    LinkPosterior(const ClassSample& sample, bool biased)
        : m_sample(sample), m_classes(sample.scores.cols()), m_biases(biased ? m_classes : 0),
          m_oneScore(biased && m_classes == 2), m_pieces(sample.scores.size()) {
        placeKnots();
        m_origin = m_oneScore ? pieces(sample.scores.mean(), m_knots.data()) : Pieces::Zero();
        for (size_t index = 0; index < m_pieces.size(); ++index)
            m_pieces[index] = m_oneScore && index % 2 == 0
                                  ? Pieces::Zero()
                                  : Pieces(pieces(sample.scores.data()[index], m_knots.data()) - m_origin);
        // Sampling a class at some rate adds the rate's logarithm to its logit, and so does weighing it.
        m_offsets = (sample.rates.array() / sample.classWeights.array()).log();
    }

    [[nodiscard]] VectorD start() const {
        VectorD x = VectorD::Zero(pieceCount + m_biases);
        x.head(pieceCount).setConstant(m_usualLogSlope);
        return x;
    }

    [[nodiscard]] Point at(const VectorD& x) const {
        Point point{x, 0, VectorD::Zero(x.size()), MatrixD::Zero(x.size(), x.size())};
        addLikelihood(point);
        // The exponential adds the gradient to the slopes' curvature.
        for (int piece = 0; piece < pieceCount; ++piece)
            point.curvature(piece, piece) += std::max(0.0, point.gradient[piece]);
        addPrior(point);
        return point;
    }

    [[nodiscard]] Calibration calibrationAt(const VectorD& x) const {
        const Pieces slopes = x.head(pieceCount).array().exp();
        Calibration result{.knots = m_knots.replicate(m_classes, 1),
                           .slopes = slopes.replicate(m_classes, 1),
                           .biases = -m_sample.classWeights.array().log(),
                           .rows = int(m_sample.scores.rows()),
                           .classWeights = m_sample.classWeights};
        result.biases.head(m_biases) += x.tail(m_biases);
        if (m_oneScore) {
            result.slopes.row(0).setZero();
            result.biases[1] -= slopes.dot(m_origin);
        }
        return result;
    }

private:
    /// Evenly, from the low scores of wrong classes to the high scores of right ones.
    void placeKnots() {
        std::vector<double> right;
        std::vector<double> wrong;
        for (Index row = 0; const int label : m_sample.labels) {
            VectorD scores = m_sample.scores.row(row++);
            if (m_oneScore) {
                (label == 1 ? right : wrong).push_back(scores[1]);
            } else {
                right.push_back(std::exchange(scores[label], scores.minCoeff()));
                wrong.push_back(scores.maxCoeff());
            }
        }
        const double least = std::min(quantile(right, 0.1), quantile(wrong, 0.1));
        const double found = std::max(quantile(right, 0.9), quantile(wrong, 0.9)) - least;
        const double span = found > 1e-9 * std::abs(least) ? found : 1;
        m_knots = least + span / pieceCount * VectorD::LinSpaced(pieceCount - 1, 1, pieceCount - 1).array();
        m_usualLogSlope = std::log((m_oneScore ? 8 : 5) / span);
    }

    void addLikelihood(Point& point) const {
        const Index rows = m_sample.scores.rows();
        const Pieces slopes = point.x.head(pieceCount).array().exp();
        VectorD shifts = m_offsets;
        shifts.head(m_biases) += point.x.tail(m_biases);
        MatrixD logits(rows, m_classes);
        for (Index index = 0; index < logits.size(); ++index)
            logits.data()[index] = slopes.dot(m_pieces[index]) + shifts[index % m_classes];
        const MatrixD chances = softmax(logits);
        // One mistake in all is supposed, as Platt (1999) does, so that rows without any do not make the model certain.
        const double doubt = 1 / double(rows + 2);

        Eigen::Matrix<double, pieceCount, pieceCount> squares = decltype(squares)::Zero();
        MatrixD means = MatrixD::Zero(rows, point.x.size());
        for (Index row = 0; row < rows; ++row) {
            const double weight = m_sample.rowWeights.size() > 0 ? m_sample.rowWeights[row] : 1;
            Index best = 0;
            const double top = logits.row(row).maxCoeff(&best);
            point.cost += weight * (top - std::log(chances(row, best)));
            Pieces mean = Pieces::Zero();
            for (Index label = 0; label < m_classes; ++label) {
                const Pieces term = slopes.cwiseProduct(m_pieces[row * m_classes + label]);
                const double chance = chances(row, label);
                const double wanted = doubt / double(m_classes) + (label == m_sample.labels[row] ? 1 - doubt : 0);
                point.cost -= weight * wanted * logits(row, label);
                point.gradient.head<pieceCount>() += weight * (chance - wanted) * term;
                squares.noalias() += term.transpose() * (weight * chance * term);
                mean += chance * term;
                if (const Index bias = pieceCount + label; m_biases > 0) {
                    point.gradient[bias] += weight * (chance - wanted);
                    point.curvature.row(bias).head<pieceCount>() += weight * chance * term;
                    point.curvature(bias, bias) += weight * chance;
                    means(row, bias) = std::sqrt(weight) * chance;
                }
            }
            means.row(row).head<pieceCount>() = std::sqrt(weight) * mean;
        }
        point.curvature.topLeftCorner<pieceCount, pieceCount>() = squares;
        mirrorLower(point.curvature);
        subtractTransposedTimes(point.curvature, means, means);
    }

    /// Normal, and wide enough that a few dozen rows outweigh it. Without rows it gives one straight link.
    void addPrior(Point& point) const {
        constexpr double slopeVariance = 10;
        constexpr double bendVariance = 0.4;
        constexpr double biasVariance = 1;
        MatrixD precision = MatrixD::Zero(point.x.size(), point.x.size());
        for (Index index = 0; index < precision.rows(); ++index)
            precision(index, index) = 1 / (index < pieceCount ? slopeVariance : biasVariance);
        for (int piece = 0; piece + 1 < pieceCount; ++piece)
            precision.block<2, 2>(piece, piece) += Eigen::Matrix2d{{1, -1}, {-1, 1}} / bendVariance;
        const VectorD distance = point.x - start();
        const VectorD pull = times(distance, precision);
        point.cost += pull.dot(distance) / 2;
        point.gradient += pull;
        point.curvature += precision;
    }

    const ClassSample& m_sample;
    Index m_classes;
    Index m_biases;
    bool m_oneScore;
    std::vector<Pieces> m_pieces; ///< Of each score.
    VectorD m_knots;
    Pieces m_origin; ///< Of a lone score: its pieces where the two classes tie.
    VectorD m_offsets;
    double m_usualLogSlope = 0;
};

/// The terms that go with the values beyond doubt, the closest first. Chance alone seldom passes one, so the choice
/// does not flatter the rows that it was made on.
std::vector<int> tellingTerms(const MatrixD& terms, const MatrixD& values) {
    constexpr size_t most = 16;
    if (terms.cols() == 0)
        return {};
    const MatrixD centred = values.array() - values.mean();
    const auto rows = double(terms.rows());
    const VectorD spreads = terms.colwise().squaredNorm() - terms.colwise().sum().cwiseAbs2() / rows;
    const VectorD products = transposedTimes(centred, terms);
    const double limit = std::pow(1 + std::sqrt(2 * std::log(double(terms.cols()))), 2) * centred.squaredNorm() / rows;
    const auto explained = [&](int term) {
        return spreads[term] > 1e-6 ? std::pow(products[term], 2) / spreads[term] : 0;
    };
    std::vector<int> found = rowRange(0, int(terms.cols()));
    std::erase_if(found, [&](int term) { return explained(term) <= limit; });
    std::ranges::stable_sort(found, std::greater(), explained);
    found.resize(std::min(found.size(), most));
    return found;
}

/// The floor and the penalty flatten a fitted scale. This is the power of it whose 90% intervals have the least pinball
/// loss, which rewards both holding the errors and being narrow.
double bestPower(const MatrixD& logScales, const MatrixD& errors) {
    constexpr double level = 0.9;
    std::pair<double, double> best(INFINITY, 1);
    for (const double power : {0.5, 1.0, 1.3, 1.6, 2.0}) {
        const MatrixD scales = (power * (logScales.array() - logScales.mean())).exp();
        const MatrixD excess = errors - quantile(MatrixD(errors.cwiseQuotient(scales)), level) * scales;
        best = std::min(best, {(level * excess).cwiseMax((level - 1) * excess).sum(), power});
    }
    return best.second;
}

/// Fits one target's link to the logarithms of its errors, by ridge regression. Returns each row's value of it when
/// that row is left out.
MatrixD fitLogScale(Calibration& calibration, Index target, const MatrixD& predicted, const MatrixD& errors,
                    const MatrixD& terms) {
    for (int knot = 0; knot < Calibration::knotCount; ++knot)
        calibration.knots(target, knot) = quantile(predicted, 0.1 + 0.8 * knot / (Calibration::knotCount - 1));
    // Without a floor, a few errors near zero would rule the fit.
    const double floor = std::max(0.2 * quantile(errors, 0.75), 1e-6 * errors.maxCoeff());
    const MatrixD logErrors = (errors.array() + floor).log();
    const std::vector<int> chosen = tellingTerms(terms, logErrors);
    // A left-out prediction leans away from its own row by 1/N. In this unit, and with C at most 1, that is too slight
    // to learn from even where the model predicts nothing else.
    const double unit = (predicted.array() - predicted.mean()).abs().mean() + errors.mean();
    MatrixF design(predicted.rows(), pieceCount + std::ssize(chosen));
    for (Index row = 0; row < design.rows(); ++row) {
        design.row(row).head<pieceCount>() =
            (pieces(predicted(row, 0), &calibration.knots(target, 0)) / unit).cast<float>();
        for (Index place = pieceCount; const int term : chosen)
            design(row, place++) = float(terms(row, term));
    }
    const RidgeFit fit =
        solveFromRows(design, {.values = logErrors}, {.grid = {1e-5, 1e-3, 0.01, 0.1, 1}, .heldOut = true});
    const double least = quantile(fit.heldOut, 0.01);
    const double most = quantile(fit.heldOut, 0.995);
    const MatrixD logScales = fit.heldOut.cwiseMax(least).cwiseMin(most);
    const double power = bestPower(logScales, errors);
    const double centre = logScales.mean();
    calibration.logScaleRange.col(target) << power * (least - centre), power * (most - centre);
    calibration.biases[target] = power * (fit.readout.intercept[0] - centre);
    calibration.slopes.row(target) = power / unit * fit.readout.weights.topRows(pieceCount).transpose();
    for (Index place = pieceCount; const int term : chosen)
        calibration.inputSlopes(term, target) = power * fit.readout.weights(place++, 0);
    return power * (logScales.array() - centre);
}

} // namespace

MatrixD Calibration::links(const ViewD& outputs) const {
    MatrixD result(outputs.rows(), outputs.cols());
    parallelBlocks(outputs.rows(), 1024, [&](Index first, Index count) {
        for (Index row = first; row < first + count; ++row)
            for (Index k = 0; k < outputs.cols(); ++k)
                result(row, k) = biases[k] + Pieces(slopes.row(k)).dot(pieces(outputs(row, k), knots.row(k).data()));
    });
    return result;
}

MatrixD softmax(MatrixD logits) {
    // One value at a time, so that a row has the same bits wherever it stands.
    for (auto row : logits.rowwise()) {
        const double top = row.maxCoeff();
        double sum = 0;
        for (double& value : row) {
            value = std::exp(value - top);
            sum += value;
        }
        row /= sum;
    }
    return logits;
}

Calibration calibrateClasses(const ClassSample& sample, bool biased) {
    const LinkPosterior posterior(sample, biased);
    LinkPosterior::Point point = posterior.at(posterior.start());
    // Newton's method, with steps that are halved until they help.
    double length = 1;
    for (int trial = 0; trial < 40; ++trial) {
        const std::optional<Cholesky> factor = Cholesky::of(point.curvature);
        if (!factor)
            break;
        const VectorD step = factor->solve(point.gradient.transpose()).transpose();
        if (step.dot(point.gradient) < 0.01)
            break;
        LinkPosterior::Point next =
            posterior.at(point.x - length / std::max(1.0, step.head(pieceCount).lpNorm<Eigen::Infinity>()) * step);
        length = next.cost < point.cost ? 1 : length / 2;
        if (next.cost < point.cost)
            point = std::move(next);
    }
    return posterior.calibrationAt(point.x);
}

Calibration withClassesAdded(Calibration calibration, const VectorD& classWeights) {
    const Index classes = classWeights.size();
    calibration.knots = VectorD(calibration.knots.row(0)).replicate(classes, 1);
    calibration.slopes = VectorD(calibration.slopes.colwise().mean()).replicate(classes, 1);
    calibration.biases = -classWeights.array().log();
    calibration.classWeights = classWeights;
    return calibration;
}

MatrixD scaleTerms(const ViewF& features) {
    constexpr double farthest = 4;
    MatrixD terms(features.rows(), 2 * features.cols());
    terms.leftCols(features.cols()) = features.cast<double>().cwiseMax(-farthest).cwiseMin(farthest);
    terms.rightCols(features.cols()) = terms.leftCols(features.cols()).cwiseAbs();
    return terms;
}

Calibration calibrateNumbers(const MatrixD& predicted, const MatrixD& actual, const MatrixD& terms) {
    constexpr Index fewestRowsForScale = 50;
    const Index targets = actual.cols();
    Calibration result{.knots = MatrixD::Zero(targets, Calibration::knotCount),
                       .slopes = MatrixD::Zero(targets, pieceCount),
                       .biases = VectorD::Zero(targets),
                       .rows = int(actual.rows()),
                       .inputSlopes = MatrixD::Zero(terms.cols(), targets),
                       .logScaleRange = MatrixD::Zero(2, targets),
                       .errors = (actual - predicted).cwiseAbs()};
    for (Index target = 0; target < targets; ++target) {
        MatrixD errors = result.errors.col(target);
        if (errors.rows() >= fewestRowsForScale && errors.maxCoeff() > 1e-150)
            errors.array() /= fitLogScale(result, target, predicted.col(target), errors, terms).array().exp();
        std::sort(errors.data(), errors.data() + errors.size());
        result.errors.col(target) = errors;
    }
    if (result.inputSlopes.isZero(0))
        result.inputSlopes.resize(0, targets);
    return result;
}

} // namespace hebb
