#include "core/base/error.h"
#include "core/layers/plasticity.h"
#include "core/layers/principal_axes.h"
#include "core/math/parallel.h"
#include "core/math/products.h"
#include "core/model/committee.h"
#include "core/model/layer_kind.h"
#include "core/model/recorder.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

// Nodes whose weights are drawn along the directions in which the target changes, after the recursive feature machines
// of Radhakrishnan, Beaglehole, Pandit and Belkin.
namespace hebb {
namespace {

constexpr Index mostDirections = 96;
constexpr int fewestRelevantEach = 100;
constexpr size_t mostRounds = 8;
constexpr double relevantShape = 0.4; // Steep, as spread bends need.

// A larger probe finds no better directions.
constexpr Index probeRows = 2000;
constexpr Index probeNodes = 200;
constexpr Index gradientRows = 1024;
constexpr Index widestScatter = 256; // With more inputs, so many gradients keep the decomposition quick.

/// The weights of a node are drawn with the covariance D'D + diag(rest^2).
struct Relevance {
    MatrixF directions; ///< D, the strongest first.
    VectorF rest;
};

/// Every input counts the same, but one with heavy tails is seen through its logarithm, which follows it.
Relevance evenRelevance(const Training& training) {
    const std::vector<Feature>& features = training.preprocessor.features();
    Relevance even{MatrixF(0, features.size()), VectorF::Ones(std::ssize(features))};
    for (Index index = 1; index < even.rest.size(); ++index)
        if (features[index].unit > 0)
            even.rest[index - 1] = 0.1F;
    return even;
}

/// Two in five see only one to three inputs, which is how a product of two among many is ever found.
MatrixF drawWeights(const Relevance& relevance, Index nodes, Random random) {
    using std::numbers::sqrt3;
    const Index inputs = relevance.rest.size();
    const auto normal = [&random] { return float(random.normal()); };
    MatrixF weights = times(MatrixF::NullaryExpr(nodes, relevance.directions.rows(), normal), relevance.directions);
    const VectorF sizes = (relevance.directions.colwise().squaredNorm() + relevance.rest.cwiseAbs2()).cwiseSqrt();
    std::vector<double> cumulative(inputs);
    std::partial_sum(sizes.begin(), sizes.end(), cumulative.begin());
    for (Index node = 0; node < nodes; ++node) {
        if (node % 5 < 3) {
            for (Index input = 0; input < inputs; ++input)
                weights(node, input) += relevance.rest[input] * float(random.uniform(-sqrt3, sqrt3));
            continue;
        }
        weights.row(node).setZero();
        for (int left = 1 + random.below(3); left > 0; --left) {
            const auto found = std::ranges::lower_bound(cumulative, random.uniform() * cumulative.back());
            weights(node, found - cumulative.begin()) = normal();
        }
    }
    return weights;
}

/// Fits a small network and measures its gradients. The readout is closed-form, and so are they.
class Probe {
public:
    Probe(const Training& training, const Folds& folds, int member)
        : m_training(training), m_random(training.layerStream(0).stream("probe", member)) {
        const Rows order = folds.order(member);
        const Index fitted = folds.fitted(member);
        m_fitted = std::min<Index>(fitted, probeRows);
        Rows rows(order.begin(), order.begin() + m_fitted);
        rows.insert(rows.end(), order.begin() + fitted,
                    order.begin() + std::min(fitted + probeRows, std::ssize(order)));
        m_inputs = folds.inputs()(rows, Eigen::indexing::all);
        const Loss loss(training.targets, rows);
        m_wanted.resize(std::ssize(rows), loss.outputs());
        for (Index place = 0; const int row : rows)
            m_wanted.row(place++) = (training.targets.block(row, 1) - loss.origin()).cwiseQuotient(loss.unit());
        m_weights = VectorD::NullaryExpr(m_fitted, [&](Index place) { return training.targets.weight(rows[place]); });
        m_weights = (m_weights / std::max(1e-300, m_weights.mean())).cwiseMax(1e-6);
        m_steps.push_back(evenRelevance(training));
    }

    /// Returns the held-out squared error of nodes drawn by the latest relevance, and finds the next from them.
    double step() {
        const Index nodes = std::clamp<Index>(m_fitted / 2, 20, probeNodes);
        Layer layer =
            layerOf(drawWeights(m_steps.back(), nodes, m_random.stream("step", m_steps.size())), Activation::Sigmoid);
        MatrixF hidden = responses(layer, m_inputs);
        const MatrixF sorted = sortedResponses(hidden.topRows(std::min<Index>(m_fitted, 512)));
        fitPlasticity(layer, sorted, 0.5);
        spreadBends(layer, sorted, 0, m_random.stream("bends", m_steps.size()));
        activate(layer, hidden);
        const Targets targets{.values = m_wanted.topRows(m_fitted), .rowWeights = m_weights};
        const Readout readout = solveFromMoments(momentsOf(sourceOf(hidden.topRows(m_fitted)), targets, false),
                                                 rowRange(0, int(nodes)), m_training.targets.classes(), {})
                                    .readout;
        const Index heldOut = hidden.rows() - m_fitted;
        const double error =
            (outputsOf(readout, hidden.bottomRows(heldOut)) - m_wanted.bottomRows(heldOut)).squaredNorm();

        // Each row gives the gradient of one output, in turn.
        const Index rows = std::min<Index>(m_fitted, gradientRows);
        const MatrixF beta = readout.weights.transpose().cast<float>() * layer.slope.asDiagonal();
        const Index turns = std::clamp<Index>(gradientRows / rows, 1, beta.rows());
        MatrixF slopes(rows * turns, nodes);
        for (Index place = 0; place < slopes.rows(); ++place) {
            const auto h = hidden.row(place / turns).array();
            slopes.row(place) = h * (1 - h) * beta.row(place % beta.rows()).array();
        }
        m_steps.push_back(relevanceOf(times(slopes, layer.weights)));
        return error;
    }

    /// That of always answering the mean.
    [[nodiscard]] double plainError() const {
        return (m_wanted.bottomRows(m_wanted.rows() - m_fitted).rowwise() - m_wanted.topRows(m_fitted).colwise().mean())
            .squaredNorm();
    }

    [[nodiscard]] const Relevance& at(size_t step) const { return m_steps[step]; }

private:
    /// The mean outer product of the gradients, as its leading directions and the diagonal of what they leave.
    [[nodiscard]] Relevance relevanceOf(const MatrixF& gradients) const {
        const Index rows =
            gradients.cols() > widestScatter ? std::min(widestScatter, gradients.rows()) : gradients.rows();
        const MatrixF unit = gradients.topRows(rows).normalized();
        if (!unit.allFinite() || unit.isZero(0))
            return m_steps.back();
        const PrincipalAxes found = principalAxes(sourceOf(unit), mostDirections);
        const VectorD shares = found.variances / found.totalVariance;
        const MatrixF exact = shares.cwiseSqrt().cast<float>().asDiagonal() * found.axes;
        const VectorF diagonal = unit.colwise().squaredNorm();
        // A little of each input's own share keeps a weak direction from being lost for good.
        return {exact, ((diagonal - exact.colwise().squaredNorm()).cwiseMax(0) + 0.02F * diagonal).cwiseSqrt()};
    }

    const Training& m_training;
    Random m_random;
    Index m_fitted = 0; ///< The rows after these are held out.
    MatrixF m_inputs;
    MatrixD m_wanted;
    VectorD m_weights; ///< Of the fitted rows.
    std::vector<Relevance> m_steps;
};

/// Runs the probes side by side while their held-out error falls.
size_t bestRound(std::vector<Probe>& probes, const LayerTask& task) {
    if (task.recorder != nullptr)
        task.recorder->beginRelevance(task.layer(), task.seen.rows);
    double plain = 1e-300;
    for (const Probe& probe : probes)
        plain += probe.plainError();
    size_t best = 0;
    double least = INFINITY;
    for (size_t round = 0; round < mostRounds && round <= best + 2; ++round) {
        task.control.report("Finding what is relevant", double(round) / mostRounds);
        VectorD errors(probes.size());
        parallelFor(errors.size(), [&](Index member) { errors[member] = probes[member].step(); });
        if (errors.sum() < 0.997 * least) {
            least = errors.sum();
            best = round;
        }
        if (const Relevance& now = probes.front().at(round); task.recorder != nullptr)
            task.recorder->addRelevance(now.directions.size() > 0 ? now.directions : drawWeights(now, 12, Random(0)),
                                        std::max(0.0, 1 - errors.sum() / plain));
    }
    if (task.recorder != nullptr)
        task.recorder->keepRounds(best + 1);
    return best;
}

std::string remarkOn(const Relevance& relevance, const LayerTask& task) {
    const std::string nodes = counted(*task.layer().nodes, "relevant node");
    if (relevance.directions.size() == 0)
        return concat("No direction stood out, so its ", nodes, " weigh all inputs alike.");
    const std::vector<Column>& inputs = task.training.schema.inputs;
    const VectorF squares = relevance.directions.colwise().squaredNorm();
    std::vector<double> shares(inputs.size());
    for (Index index = 0; const Feature& feature : task.training.preprocessor.features())
        shares[feature.column] += squares[index++] / squares.sum();
    std::vector<std::string> names;
    for (double told = 0; told < 0.8 && names.size() < 3;) {
        const auto largest = std::ranges::max_element(shares);
        names.push_back(inputs[largest - shares.begin()].name);
        told += std::exchange(*largest, 0);
    }
    return concat("Its ", nodes, " look mostly along ", joinList(names), ", where the target changes most.");
}

class RelevantKind final : public LayerKind {
public:
    RelevantKind()
        : LayerKind("relevant", "weights along the directions in which the target changes, and plasticity",
                    {"shape", "spread", "direct"}) {}

    [[nodiscard]] bool learnsWeights() const override { return true; }
    [[nodiscard]] bool followsTargets() const override { return true; }
    [[nodiscard]] std::string title() const override { return "Relevance"; }
    [[nodiscard]] int fittedDirections(const LayerRecipe&) const override { return mostDirections; }
    [[nodiscard]] bool nests(const LayerRecipe&, const LayerRecipe&, const ModelOptions&) const override {
        return false;
    }

    void takeOptions(Recipe& recipe, size_t index, const ModelOptions&) const override {
        if (index > 0)
            throw UsageError(concat(mention("layers"), ": a relevant layer must come first."));
        recipe[index].shape = recipe[index].shape.value_or(relevantShape);
        recipe[index].spread = recipe[index].spread.value_or(true);
    }

    [[nodiscard]] double memory(const Recipe& recipe, size_t index, const Training& training,
                                double inputs) const override {
        return (12 * double(Folds::rowsOf(training)) + 4 * inputs) * *recipe[index].nodes;
    }

    Layer learn(LayerTask& task) const override {
        const Folds& folds = *task.folds;
        const int width = *task.layer().nodes;
        const int members =
            std::min(Folds::membersFor(task.training, Folds::judgingRows), std::max(1, width / fewestRelevantEach));
        std::vector<Probe> probes;
        probes.reserve(members);
        for (int member = 0; member < members; ++member)
            probes.emplace_back(task.training, folds, member);
        const size_t best = bestRound(probes, task);
        MatrixF weights(width, task.seen.columns);
        Committee& committee =
            task.committees.emplace_back(Committee{"relevant nodes", {}, remarkOn(probes.front().at(best), task)});
        for (int member = 0; member < members; ++member) {
            const int first = member * width / members;
            const int end = (member + 1) * width / members;
            weights.middleRows(first, end - first) = drawWeights(probes[member].at(best), end - first,
                                                                 task.training.layerStream(0).stream("member", member));
            committee.members.push_back({rowRange(first, end)});
        }
        return layerOf(std::move(weights), task.activation());
    }

    [[nodiscard]] std::string describe(const Recipe&, size_t, const ModelOptions&) const override {
        return "with weights drawn along the directions in which a small network found the target to change";
    }
};

} // namespace

const LayerKind& relevantKind() {
    static const RelevantKind kind;
    return kind;
}

} // namespace hebb
