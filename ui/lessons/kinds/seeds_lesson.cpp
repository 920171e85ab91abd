// Random and Hebbian layers under one seed after another, and what the subspace rank does for a wide layer.
#include "core/layers/plasticity.h"
#include "core/layers/random_layer.h"
#include "core/layers/subspace.h"
#include "core/math/products.h"
#include "core/readout/ridge.h"
#include "core/study/statistics.h"
#include "ui/lessons/kinds/common.h"

namespace hebb {
namespace seeds_lesson {

constexpr int seedCount = 10;
constexpr int mostNodes = 150;
constexpr int trainingRows = 1000;
constexpr int testRows = 1000;
constexpr ImageShape smallDigit{14, 14};

enum Variant { Drawn, AllComponents, Mixed };
constexpr int variants = 3;

/// Digits at half size, standardised as the workbench does it: the training rows, then the test rows.
struct SmallDigits {
    MatrixF rows{trainingRows + testRows, smallDigit.values()};
    Targets training = Targets::of(digits(), rowRange(0, trainingRows));
    Targets test = Targets::of(digits(), rowRange(trainingRows, trainingRows + testRows));

    SmallDigits() {
        const MatrixF large = digitRows(0, rows.rows());
        for (Index row = 0; row < rows.rows(); ++row)
            rows.row(row) =
                cutIntoPatches(large.row(row).reshaped<Eigen::RowMajor>(2 * smallDigit.height, 2 * smallDigit.width), 2)
                    .rowwise()
                    .mean()
                    .transpose();
        rows.rowwise() -= columnMeans(rows.topRows(trainingRows)).cast<float>();
        rows /= std::sqrt(rows.topRows(trainingRows).array().square().mean());
    }
};

const SmallDigits& smallDigits() {
    static const SmallDigits data;
    return data;
}

/// What one seed gives. Layers nest, so the weights serve every width and rank.
struct Trial {
    Layer drawn;
    MatrixF components;
    MatrixF drawnResponses;
    MatrixF componentResponses;
};

/// The test accuracy of a layer that responds so, after plasticity if a shape is given.
double accuracyOf(Layer layer, MatrixF hidden, std::optional<double> shape) {
    if (shape)
        fitPlasticity(layer, sortedResponses(hidden.topRows(trainingRows)), *shape);
    activate(layer, hidden);
    const Moments moments = momentsOf(sourceOf(hidden.topRows(trainingRows)), smallDigits().training, false);
    const Readout readout = solveFromMoments(moments, rowRange(0, int(hidden.cols())), true, {}).readout;
    return smallDigits().test.score(outputsOf(readout, hidden.bottomRows(testRows)));
}

struct Knobs {
    int nodes = 12;
    int rank = 24;
    int node = 1;
    double shape = 1;

    static BoundKnobs<Knobs> declare() {
        constexpr KnobTraits size{.log = true, .restarts = true};
        return {
            sliderKnob(&Knobs::nodes, {"nodes", "Hidden nodes", "The width of all three layers."}, 2, mostNodes, size),
            sliderKnob(&Knobs::rank,
                       {"rank", "Rank",
                        "With a rank below the width, a third layer learns only so many components, and its other "
                        "nodes are random mixtures of them."},
                       2, mostNodes, size),
            sliderKnob(&Knobs::node, {"node", "Node shown", "Whose weights are set side by side."}, 1, mostNodes,
                       {.log = true}),
            shapeKnob(&Knobs::shape, true)};
    }
};

class SeedsLesson : public LessonOf<SeedsLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        return {tr("Seed"), tr("All seeds"), seedCount, 1.5, seedCount - 1, true, 1};
    }

    [[nodiscard]] Scene scene() const override {
        const std::array names{tr("Random"), tr("Hebbian"), tr("Rank %1").arg(rank())};
        const int distinct = rank() < settings().nodes ? variants : variants - 1;
        Plot scores{.x = {.least = -0.5, .most = distinct - 0.5}, .y = {.title = tr("Test accuracy (%)")}};
        QStringList summaries;
        for (int variant = 0; variant < distinct; ++variant) {
            const Spread spread = spreadOf(m_scores[variant]);
            Series dots{.mark = Mark::Points, .colour = std::array{0, 3, 2}[variant], .weight = 1.5};
            for (const double score : m_scores[variant])
                dots.points.append({variant + 0.5 * (double(dots.points.size()) / (seedCount - 1) - 0.5), 100 * score});
            scores.series.push_back(
                {.mark = Mark::Segments,
                 .points = {{variant - 0.33, 100 * spread.mean}, {variant + 0.33, 100 * spread.mean}},
                 .colour = mutedColour});
            scores.series.push_back(dots);
            scores.x.categories.append(names[variant]);
            summaries.append(
                QString("%1: %2 ± %3").arg(names[variant], fixed(100 * spread.mean, 1), percent(spread.deviation)));
        }
        return {{{weightsChart(), {0, 0, 0.48, 0.6}},
                 {{.id = "seeds-spectrum", .title = tr("The principal components"), .panels = {{spectrumPlot()}}},
                  {0, 0.6, 0.48, 0.4}},
                 {{.id = "seeds-scores",
                   .title = tr("A dot for each seed, with %1 nodes").arg(settings().nodes),
                   .panels = {{scores}}},
                  {0.48, 0, 0.52, 1}}},
                formula(),
                spaced(summaries),
                warning()};
    }

private:
    [[nodiscard]] int rank() const { return std::min(settings().rank, settings().nodes); }

    [[nodiscard]] QString formula() const {
        if (rank() < settings().nodes)
            return tr(R"($H = f(a X %1^\top %2^\top + b)$, where $%1$ is %3 components and $%2$ mixes them into %4 nodes)")
                .arg(coloured(3, "P"), coloured(2, "R"))
                .arg(rank())
                .arg(settings().nodes);
        return tr(R"($H = f(a X %1^\top + b)$, where $%1$ is %2 components, one for each node%3)")
            .arg(coloured(3, "P"))
            .arg(rank())
            .arg(rank() < settings().rank ? tr(": the rank cannot exceed that") : QString());
    }

    void configure(const Control& /*control*/) override {
        if (changes().seed)
            m_trials.clear();
    }

    void restart(const Control& control) override {
        m_scores = {};
        scoreSeed(0, control);
    }

    int learn(int steps, const Control& control) override {
        for (int step = 1; step <= steps; ++step)
            scoreSeed(position() + step, control);
        return steps;
    }

    void scoreSeed(int index, const Control& control) {
        const Random random = Random(state().seed).stream("trial", index);
        const MatrixF& rows = smallDigits().rows;
        if (index == int(m_trials.size())) {
            Trial trial{
                randomLayer(mostNodes, rows.cols(), std::sqrt(3.0 / double(rows.cols())), Activation::Relu, random),
                learnSubspace(sourceOf(rows.topRows(trainingRows)), {.rank = mostNodes, .epochs = 16}, random,
                              control)};
            trial.drawnResponses = responses(trial.drawn, rows);
            trial.componentResponses = timesTransposed(rows, trial.components);
            m_trials.push_back(std::make_shared<Trial>(std::move(trial)));
        }
        const Trial& trial = *m_trials[index];
        const int nodes = settings().nodes;
        const auto hebbianAccuracy = [&](Index components) {
            components = std::min(components, trial.components.rows());
            const Layer mixing = layerOf(mixingWeights(nodes, components, random), Activation::Relu);
            return accuracyOf(mixing, responses(mixing, trial.componentResponses.leftCols(components)),
                              settings().shape);
        };
        m_scores[Drawn].push_back(
            accuracyOf(keepOutputs(trial.drawn, rowRange(0, nodes)), trial.drawnResponses.leftCols(nodes), {}));
        m_scores[AllComponents].push_back(hebbianAccuracy(nodes));
        m_scores[Mixed].push_back(rank() == nodes ? m_scores[AllComponents].back() : hebbianAccuracy(rank()));
    }

    [[nodiscard]] ChartSpec weightsChart() const {
        const int node = settings().node - 1;
        MatrixF drawn = MatrixF::Zero(seedCount, smallDigit.values());
        MatrixF learned = drawn;
        for (size_t index = 0; index < m_scores[Drawn].size(); ++index) {
            drawn.row(Index(index)) = m_trials[index]->drawn.weights.row(node);
            if (node < m_trials[index]->components.rows())
                learned.row(Index(index)) = m_trials[index]->components.row(node);
        }
        return {.id = "seeds-weights",
                .title = tr("Node %1 under %2 seeds").arg(node + 1).arg(seedCount),
                .panels = {{tilesOf(tr("Random"), drawn, smallDigit, ColourScale::Diverging)},
                           {tilesOf(tr("Hebbian"), learned, smallDigit, ColourScale::Diverging)}},
                .columns = 1};
    }

    [[nodiscard]] Plot spectrumPlot() const {
        const VectorF variances =
            m_trials.front()->componentResponses.topRows(trainingRows).colwise().squaredNorm() / trainingRows;
        Series line{.colour = 3, .weight = 1.4};
        for (const float variance : variances)
            line.points.append({double(line.points.size() + 1), variance});
        return {.x = {.title = tr("Component"), .integer = true, .least = 0, .most = mostNodes},
                .y = {.title = tr("Variance"), .least = 0},
                .series = {line},
                .guides = {{Qt::Vertical, double(rank()), tr("rank"), 2}}};
    }

    [[nodiscard]] std::optional<Warning> warning() const {
        if (spreadOf(m_scores[Mixed]).mean > spreadOf(m_scores[Drawn]).mean || !ended())
            return std::nullopt;
        if (settings().rank < 16)
            return Warning{tr("So few components leave out most of what tells digits apart, and mixing them cannot "
                              "bring it back."),
                           tr("Raise the rank"), defaultsOf(&Knobs::rank)};
        return Warning{tr("At this rank, learning does no better than random weights. Plasticity has scaled the late, "
                          "noise-sized components up to full size."),
                       tr("Lower the rank"), defaultsOf(&Knobs::rank, &Knobs::shape)};
    }

    std::vector<std::shared_ptr<const Trial>> m_trials;
    std::array<std::vector<double>, variants> m_scores;
};

} // namespace seeds_lesson

LessonKind seedsLesson() {
    return seeds_lesson::SeedsLesson::kind("seeds");
}

} // namespace hebb
