#include "core/explore/neighbour_embedding.h"

#include "core/data/dataset.h"
#include "core/math/parallel.h"
#include "core/math/random.h"

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

// The usual perplexity and exaggeration. From principal components, fewer steps do than from noise.
constexpr double usualPerplexity = 30;
constexpr float exaggeration = 12;
constexpr int exaggeratedSteps = 120;
constexpr int allSteps = 500;

/// exp(-precision * distance), summing to 1, with the precision at which their perplexity is the one asked for.
Eigen::ArrayXd affinities(Eigen::ArrayXd distances, double perplexity) {
    distances -= distances.minCoeff();
    distances /= std::max(distances.mean(), 1e-30);
    Eigen::ArrayXd shares;
    double low = -12;
    double high = 20;
    for (int halving = 0; halving < 20; ++halving) {
        const double precision = std::exp((low + high) / 2);
        shares = (-precision * distances).exp();
        const double sum = shares.sum();
        shares /= sum;
        const double entropy = std::log(sum) + precision * (shares * distances).sum();
        (entropy > std::log(perplexity) ? low : high) = (low + high) / 2;
    }
    return shares;
}

} // namespace

NeighbourEmbedding::NeighbourEmbedding(const MatrixF& points, const Control& control)
    : m_places(Eigen::ArrayX2f::Zero(points.rows(), 2)), m_velocity(m_places), m_gains(m_places + 1) {
    const Index count = points.rows();
    const double perplexity = std::clamp(double(count - 1) / 3, 1.0, usualPerplexity);
    const Index neighbours = std::min(count - 1, Index(3 * perplexity));
    m_links.resize(count * neighbours);
    parallelFor(neighbours > 0 ? count : 0, [&](Index point) {
        control.poll();
        Eigen::VectorXf distances = (points.rowwise() - points.row(point)).rowwise().squaredNorm();
        distances[point] = INFINITY;
        Rows nearest = rowRange(0, int(count));
        std::ranges::nth_element(nearest, nearest.begin() + neighbours, {},
                                 [&](int other) { return distances[other]; });
        nearest.resize(neighbours);
        const Eigen::ArrayXd shares = affinities(distances(nearest).cast<double>(), perplexity);
        for (Index k = 0; k < neighbours; ++k)
            m_links[point * neighbours + k] = {int(point), nearest[k], float(shares[k] / double(2 * count))};
    });

    const Index given = std::min<Index>(2, points.cols());
    m_places.leftCols(given) = points.leftCols(given);
    m_places *= 1e-2F / std::max(1e-30F, m_places.abs().maxCoeff());
    Random random(1); // Points that start together would never part.
    for (float& coordinate : m_places.reshaped())
        coordinate += float(1e-5 * random.normal());
}

bool NeighbourEmbedding::settled() const {
    return m_steps >= allSteps || m_links.empty();
}

// With w = 1 / (1 + |y_i - y_j|^2) and Z the sum of w over all pairs, the gradient of the Kullback-Leibler divergence
// at y_i is 4 sum_j (p_ij - w / Z) w (y_i - y_j). Only neighbours have a p_ij, and so attract; all points repel.
void NeighbourEmbedding::step() {
    const Index count = m_places.rows();
    const bool early = m_steps++ < exaggeratedSteps;
    Eigen::ArrayX2f gradient(count, 2);
    Eigen::ArrayXd totals(count);
    parallelBlocks(count, 256, [&](Index first, Index size) {
        Eigen::ArrayXf weights(count);
        for (Index point = first; point < first + size; ++point) {
            const auto across = m_places(point, 0) - m_places.col(0);
            const auto down = m_places(point, 1) - m_places.col(1);
            weights = (1 + across.square() + down.square()).inverse();
            weights[point] = 0;
            totals[point] = weights.sum();
            gradient.row(point) << (weights.square() * across).sum(), (weights.square() * down).sum();
        }
    });
    gradient /= -float(totals.sum());
    for (const Link& link : m_links) {
        const Eigen::Array<float, 1, 2> apart = m_places.row(link.from) - m_places.row(link.to);
        const float pull = (early ? exaggeration : 1) * link.strength / (1 + apart.square().sum());
        gradient.row(link.from) += pull * apart;
        gradient.row(link.to) -= pull * apart;
    }

    // A step of n over the exaggeration is the longest at which the attraction is stable. The gain of a coordinate
    // grows while it keeps its direction.
    const float rate = float(count) / (early ? exaggeration : 2);
    m_gains = (gradient * m_velocity < 0).select(m_gains + 0.2F, m_gains * 0.8F).max(0.01F);
    m_velocity = (early ? 0.5F : 0.8F) * m_velocity - rate * m_gains * gradient;
    m_places += m_velocity;
    const Eigen::Array<float, 1, 2> middle = m_places.colwise().mean();
    m_places.rowwise() -= middle;
    // Exaggeration can shrink points without clusters until floats no longer tell them apart.
    if (const float size = m_places.abs().maxCoeff(); size > 0 && size < 1e-3F)
        m_places *= 1e-3F / size;
}

} // namespace hebb
