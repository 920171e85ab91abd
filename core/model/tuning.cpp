#include "core/model/tuning.h"

#include "core/layers/plasticity.h"
#include "core/layers/subspace.h"
#include "core/math/parallel.h"
#include "core/math/products.h"
#include "core/model/layer_kind.h"

#include <algorithm>
#include <array>

namespace hebb {
namespace {

constexpr Index searchRows = 5000;
constexpr int searchNodes = 250;
constexpr double sparseShape = 0.5; // Most outputs zero: suits random and mixed nodes on many rows.
constexpr double denseShape = 2;    // Few outputs zero: suits unmixed components, and few rows.

/// Scores first layers by the leave-one-out error of a readout on a sample of the training rows.
class Search {
public:
    Search(const Training& training, const LayerRecipe& asked, const Control& control)
        : m_training(training), m_asked(asked), m_control(control), m_targets(training.targets.head(searchRows)) {
        const RowSource& inputs = training.inputs;
        const MatrixF weights = asked.kind->directions(training, asked, control);
        m_projected = gather(mapped(inputs.head(searchRows), weights.rows(),
                                    [&weights](const MatrixF& block) { return timesTransposed(block, weights); }),
                             control);
    }

    /// Ranks at the sparse shape, then shapes at the best rank, and the full rank at the dense shape.
    LayerRecipe run() {
        const int full = int(m_projected.cols());
        const bool openRank = m_asked.kind->takes("rank") && !m_asked.rank;
        std::vector<Candidate> round;
        for (const int rank : {16, 24, 32, 48, 64, 128})
            if (openRank && rank < full)
                round.push_back({rank, m_asked.shape.value_or(sparseShape)});
        round.push_back({full, m_asked.shape.value_or(sparseShape)});
        consider(round);
        if (!m_asked.shape) {
            round = {{m_best.rank, 0.3}, {m_best.rank, 1}, {m_best.rank, denseShape}};
            if (m_best.rank != full)
                round.push_back({full, denseShape});
            consider(round);
        }
        LayerRecipe found = m_asked;
        found.shape = m_best.shape;
        if (openRank)
            found.rank = m_best.rank == full ? *m_asked.nodes : m_best.rank;
        return found;
    }

private:
    struct Candidate {
        int rank = 0;
        double shape = 0;
        double error = std::numeric_limits<double>::infinity();
    };

    [[nodiscard]] double errorOf(const Candidate& candidate) const {
        const int nodes = *m_asked.nodes;
        Layer layer =
            layerOf(mixingWeights(nodes, candidate.rank, m_training.layerStream(0)), m_training.options.activation);
        MatrixF hidden = candidate.rank == nodes ? m_projected : responses(layer, m_projected.leftCols(candidate.rank));
        fitPlasticity(layer, sortedResponses(hidden.topRows(std::min(plasticityRows, hidden.rows())), m_control),
                      candidate.shape);
        activate(layer, hidden);

        const RowSource source = sourceOf(std::move(hidden));
        RidgeOptions ridge = ridgeOptionsOf(m_training.options, source.rows, m_training.inputs.columns);
        ridge.C.reset();
        return RidgeProblem(source, m_targets, std::array{nodes}, ridge, m_control).solve(nodes, m_control).error;
    }

    void consider(std::vector<Candidate>& round) {
        parallelFor(Index(round.size()), [&](Index index) { round[index].error = errorOf(round[index]); });
        for (const Candidate& candidate : round)
            if (m_best.rank == 0 || candidate.error < m_best.error)
                m_best = candidate;
    }

    const Training& m_training;
    const LayerRecipe& m_asked;
    Control m_control;
    Targets m_targets;
    MatrixF m_projected; ///< The sample's responses to the components, or to the random weights.
    Candidate m_best;
};

void closeByRule(LayerRecipe& layer, int rank, double shape) {
    if (layer.kind->takes("rank"))
        layer.rank = std::min(layer.rank.value_or(rank), *layer.nodes);
    if (layer.plastic())
        layer.shape = layer.shape.value_or(shape);
}

} // namespace

Recipe Tuner::settle(Recipe recipe, const Control& control) {
    if (recipe.empty())
        return recipe;
    const Index rows = m_training.inputs.rows;
    // With fewer rows than inputs the layer fits those very rows, and leave-one-out on the readout alone misleads.
    const bool fewRows = rows < m_training.inputs.columns;
    // Past a few hundred, the components of so few rows are mostly their noise.
    const int highRank = int(std::max<Index>(rows / 3, 400));

    LayerRecipe& first = recipe.front();
    const bool open = first.plastic() && (!first.shape || (first.kind->takes("rank") && !first.rank));
    if (m_training.targets.outputs() == 0) {
        closeByRule(first, 64, 1);
    } else if (fewRows) {
        closeByRule(first, highRank, denseShape);
    } else if (open) {
        LayerRecipe asked = first;
        asked.nodes = std::min(*first.nodes, searchNodes);
        if (asked.rank)
            asked.rank = std::min(asked.rank, asked.nodes);
        auto known = std::ranges::find(m_searched, asked, &std::pair<LayerRecipe, LayerRecipe>::first);
        if (known == m_searched.end()) {
            control.report("Choosing rank and shape", 0);
            known = m_searched.emplace(m_searched.end(), asked, Search(m_training, asked, control.quiet()).run());
        }
        const LayerRecipe& found = known->second;
        const int rank =
            found.rank == found.nodes
                ? *first.nodes
                : int(std::lround(found.rank.value_or(0) * std::sqrt(double(*first.nodes) / *asked.nodes)));
        closeByRule(first, rank, *found.shape);
    }

    for (size_t index = 1; index < recipe.size(); ++index) {
        LayerRecipe& layer = recipe[index];
        closeByRule(layer, fewRows ? highRank : *layer.nodes,
                    fewRows || layer.kind->takes("rank") ? denseShape : sparseShape);
    }
    return recipe;
}

} // namespace hebb
