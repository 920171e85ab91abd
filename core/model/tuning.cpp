#include "core/model/tuning.h"

#include "core/layers/plasticity.h"
#include "core/layers/subspace.h"
#include "core/math/parallel.h"
#include "core/math/products.h"
#include "core/model/layer_kind.h"
#include "core/model/layer_stack.h"

#include <algorithm>

namespace hebb {
namespace {

// A search of this size takes about a fifth of the time of a fit of 1000 nodes on MNIST.
constexpr Index searchRows = 5000;
constexpr int searchNodes = 250;
constexpr Index fewestSearchRows = 8;
constexpr Index linearSide = 1500; // The eigenvectors of a larger matrix take seconds.

constexpr double denseShape = 2;   // Few outputs lie near zero.
constexpr double steepShape = 0.3; // With spread bends, steep enough for sharp steps.
constexpr int fewInputs = 8;       // Where there is no search, bends are spread on up to so many.

/// The shape that suits random and mixed nodes on many rows. With ReLU it leaves most outputs zero.
double usualShape(Activation activation) {
    return activation == Activation::Relu ? 0.5 : 1;
}

/// The shape that leaves a node nearly linear, which suits unmixed components, and few rows. At 3.5 the target is
/// symmetric, and lies in the straight middle of a sigmoid.
double linearShape(Activation activation) {
    return activation == Activation::Relu ? denseShape : 3.5;
}

/// The best rank grows as this power of the width. Both were measured on MNIST from 250 to 1000 nodes.
double rankGrowth(Activation activation) {
    return activation == Activation::Relu ? 0.5 : 0.3;
}

bool hasFewRows(const Training& training) {
    return training.inputs.rows < training.inputs.columns;
}

/// Whether a twentieth of the rows have a category that at most three rows share. The trailing components are then
/// those categories and not noise, and leave-one-out cannot see what dropping them loses.
bool hasRareCategories(const Training& training) {
    double share = 0;
    for (const Feature& feature : training.preprocessor.features())
        if (feature.category >= 0 && feature.mean * double(training.inputs.rows) < 3.5)
            share += feature.mean;
    return share > 0.05;
}

/// Fewer where a row has very many inputs or classes.
Index searchRowsOf(const Training& training) {
    return std::clamp<Index>(16'000'000 / std::max(training.inputs.columns, 4 * training.targets.outputs()), 1000,
                             searchRows);
}

/// Scores first layers by the estimated error of a readout on a sample of the training rows.
class Search {
public:
    Search(const Training& training, const LayerRecipe& asked, bool lone, const Control& control)
        : m_training(training), m_asked(asked), m_lone(lone), m_control(control),
          m_activation(activationOf(training.options, asked)), m_targets(training.targets.head(searchRowsOf(training))),
          m_fitted(m_targets.rows()) {
        const RowSource& inputs = training.inputs;
        // Components of fewer rows than inputs fit those very rows, and leave-one-out on the readout alone misleads.
        if (hasFewRows(training) && asked.kind->learnsWeights())
            m_fitted -= m_fitted / 4;
        const MatrixF weights =
            asked.kind->directions(training, asked, holdsBack() ? inputs.head(m_fitted) : inputs, control);
        m_projected = gather(mapped(inputs.head(m_targets.rows()), weights.rows(),
                                    [&weights](const MatrixF& block) { return timesTransposed(block, weights); }),
                             control);
    }

    /// Ranks at the usual shape, then shapes and spread bends at the best rank. The winner must clearly beat the
    /// plainest layer, which has the full rank and is nearly linear.
    LayerRecipe run() {
        const int full = int(m_projected.cols());
        const bool openRank = m_asked.kind->takes("rank") && !m_asked.rank;
        const double usual = m_asked.shape.value_or(usualShape(m_activation));
        const bool spread = m_asked.spread.value_or(false);
        std::vector<Candidate> round{{full, m_asked.shape.value_or(linearShape(m_activation)), spread}};
        for (const int rank : holdsBack() ? std::vector{20, 48} : std::vector{16, 24, 32, 48, 64, 128})
            if (openRank && rank < full && !hasRareCategories(m_training))
                round.push_back({rank, usual, spread});
        if (!m_asked.shape && !holdsBack())
            round.push_back({full, usual, spread});
        consider(round);
        const Candidate plainest = round.front();

        round.clear();
        if (!m_asked.shape && (m_best.rank != full || plainest.shape != denseShape) && !holdsBack())
            round.push_back({m_best.rank, denseShape, spread});
        if (!m_asked.shape && m_activation == Activation::Relu)
            round.insert(round.end(), {{m_best.rank, steepShape, spread}, {m_best.rank, 1, spread}});
        if (!m_asked.spread && !m_training.image) {
            round.push_back({m_best.rank, usual, true});
            if (!m_asked.shape)
                round.push_back({m_best.rank, steepShape, true});
        }
        consider(round);

        const Candidate& winner = clearlyUnder(m_best.error, plainest.error) ? m_best : plainest;
        LayerRecipe found = m_asked;
        found.shape = winner.shape;
        found.spread = winner.spread;
        if (openRank)
            found.rank = winner.rank == full ? *m_asked.nodes : winner.rank;
        // A narrow layer is asked for to be small, or to be studied, and so stays as the papers have it.
        if (m_lone && *m_asked.nodes == searchNodes && !m_training.image && m_asked.kind->takes("direct"))
            found.direct = found.direct || clearlyUnder(linearError(), winner.error);
        return found;
    }

private:
    struct Candidate {
        int rank = 0;
        double shape = 0;
        bool spread = false;
        double error = std::numeric_limits<double>::infinity();
    };

    [[nodiscard]] bool holdsBack() const { return m_fitted < m_targets.rows(); }

    /// A mean of n squared errors has a relative standard error of about sqrt(2 / n). Holding rows back favours low
    /// ranks, which need fewer, so there the lead must be twice that.
    [[nodiscard]] bool clearlyUnder(double error, double other) const {
        const double margin =
            holdsBack() ? 2 * std::sqrt(2 / double(m_targets.rows() - m_fitted)) : std::sqrt(2 / double(m_fitted));
        return error * (1 + margin) < other;
    }

    /// That of a readout on the inputs themselves.
    [[nodiscard]] double linearError() const {
        const RowSource& inputs = m_training.inputs;
        return errorOf(inputs.head(m_targets.rows()),
                       inputs.columns > linearSide ? std::min(m_fitted, linearSide) : m_fitted);
    }

    [[nodiscard]] double errorOf(const Candidate& candidate) const {
        const int nodes = *m_asked.nodes;
        const Random random = m_training.layerStream(0);
        Layer layer = layerOf(mixingWeights(nodes, candidate.rank, random), m_activation);
        MatrixF hidden = candidate.rank == nodes ? m_projected : responses(layer, m_projected.leftCols(candidate.rank));
        LayerRecipe tried{.kind = m_asked.kind, .shape = candidate.shape, .spread = candidate.spread};
        if (m_asked.kind->takes("rank"))
            tried.rank = candidate.rank;
        makePlastic(layer, sortedResponses(hidden.topRows(std::min(plasticityRows, m_fitted)), m_control), tried,
                    random);
        activate(layer, hidden);
        return errorOf(sourceOf(std::move(hidden)), m_fitted);
    }

    /// That of a readout on the first rows of these outputs.
    [[nodiscard]] double errorOf(const RowSource& hidden, Index rows) const {
        const RowSource source = hidden.head(rows);
        const Targets fitted = m_targets.head(rows);
        RidgeOptions ridge = m_training.ridge;
        ridge.C.reset();
        const RidgeFit fit = RidgeProblem(source, fitted, std::array{int(hidden.columns)}, ridge, m_control)
                                 .solve(hidden.columns, m_control);
        if (!holdsBack())
            return fit.error;
        return heldBackError(outputsOf(fit.readout, hidden.read(m_fitted, hidden.rows - m_fitted)));
    }

    /// The class that wins does not depend on the scale of the scores, so for classes that is first set at its best.
    [[nodiscard]] double heldBackError(MatrixD outputs) const {
        const VectorD mean = m_targets.block(0, m_fitted).colwise().mean();
        const MatrixD wanted = m_targets.block(m_fitted, outputs.rows()).rowwise() - mean;
        outputs.rowwise() -= mean;
        if (const double energy = outputs.squaredNorm(); m_targets.classes() && energy > 0)
            outputs *= std::max(0.0, outputs.cwiseProduct(wanted).sum()) / energy;
        return (outputs - wanted).squaredNorm();
    }

    void consider(std::vector<Candidate>& round) {
        parallelFor(Index(round.size()), [&](Index index) { round[index].error = errorOf(round[index]); });
        for (const Candidate& candidate : round)
            if (m_best.rank == 0 || candidate.error < m_best.error)
                m_best = candidate;
    }

    const Training& m_training;
    const LayerRecipe& m_asked;
    bool m_lone; ///< No layer follows.
    Control m_control;
    Activation m_activation;
    Targets m_targets;
    Index m_fitted;      ///< The rows of the sample that layer and readout see. The others are held back.
    MatrixF m_projected; ///< The sample's responses to the components, or to the random weights.
    Candidate m_best;
};

/// Sets those of the choices that the layer has, and that are still open.
void close(LayerRecipe& layer, int rank, double shape, bool spread) {
    if (layer.kind->takes("rank"))
        layer.rank = std::min(layer.rank.value_or(rank), *layer.nodes);
    if (layer.plastic())
        layer.shape = layer.shape.value_or(shape);
    if (layer.kind->takes("spread") && spread && !layer.spread)
        layer.spread = true;
}

} // namespace

Recipe Tuner::settle(Recipe recipe, const Control& control) {
    if (recipe.empty())
        return recipe;
    const ModelOptions& options = m_training.options;
    const bool fewRows = hasFewRows(m_training);
    // Past a few hundred, the components of so few rows are mostly their noise.
    const int highRank = int(std::max<Index>(m_training.inputs.rows / 3, 400));

    LayerRecipe& first = recipe.front();
    const bool open = first.plastic() && (!first.shape || (first.kind->takes("rank") && !first.rank));
    if (m_training.targets.outputs() == 0) {
        close(first, 64, 1, false);
    } else if (!open || m_training.inputs.rows < fewestSearchRows) {
        close(first, highRank, denseShape, options.preset == Preset::Tuned && m_training.inputs.columns <= fewInputs);
    } else {
        LayerRecipe asked = first;
        asked.nodes = std::min(*first.nodes, searchNodes);
        if (asked.rank)
            asked.rank = std::min(asked.rank, asked.nodes);
        auto known = std::ranges::find(m_searched, asked, &std::pair<LayerRecipe, LayerRecipe>::first);
        if (known == m_searched.end()) {
            control.report("Choosing rank and shape", 0);
            known = m_searched.emplace(m_searched.end(), asked,
                                       Search(m_training, asked, recipe.size() == 1, control.quiet()).run());
        }
        const LayerRecipe& found = known->second;
        first.direct = found.direct;
        const double growth = std::pow(double(*first.nodes) / *asked.nodes, rankGrowth(activationOf(options, first)));
        const int full = fewRows ? highRank : *first.nodes;
        close(first, found.rank == found.nodes ? full : int(std::lround(found.rank.value_or(0) * growth)), *found.shape,
              *found.spread);
    }
    // Where a nearly linear first layer did best, bends in the later ones do harm too.
    const bool linear = fewRows || first.shape > denseShape;
    for (LayerRecipe& layer : std::span(recipe).subspan(1)) {
        const Activation activation = activationOf(options, layer);
        const double shape = layer.kind->takes("rank") ? denseShape : usualShape(activation);
        close(layer, fewRows ? highRank : *layer.nodes, linear ? linearShape(activation) : shape, false);
    }
    return recipe;
}

} // namespace hebb
