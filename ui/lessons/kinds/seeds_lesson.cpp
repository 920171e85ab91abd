// Random and Hebbian layers under one seed after another, and what the subspace rank does for a wide layer.
#include "core/layers/plasticity.h"
#include "core/layers/random_layer.h"
#include "core/layers/subspace.h"
#include "core/math/products.h"
#include "core/readout/ridge.h"
#include "core/study/statistics.h"
#include "ui/lessons/kinds/material.h"

namespace hebb {
namespace {

constexpr int seedCount = 10;
constexpr int mostNodes = 150;
constexpr int trainingRows = 1000;
constexpr int testRows = 1000;
constexpr ImageShape smallDigit{14, 14};

enum Contender { Drawn, AllComponents, Mixed };
constexpr int contenders = 3;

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

class SeedsLesson : public Lesson {
public:
    using Lesson::Lesson;

    [[nodiscard]] Tempo tempo() const override {
        return {tr("Seed"), tr("All seeds"), seedCount, 4, seedCount - 1, true};
    }

    [[nodiscard]] Scene scene() const override {
        const std::array names{tr("Random"), tr("Hebbian"), tr("Rank %1").arg(rank())};
        const int distinct = rank() < count("nodes") ? contenders : contenders - 1;
        Plot scores{.x = {.least = -0.5, .most = distinct - 0.5}, .y = {.title = tr("Test accuracy (%)")}};
        QStringList summaries;
        for (int contender = 0; contender < distinct; ++contender) {
            const Spread spread = spreadOf(m_scores[contender]);
            Series dots{.mark = Mark::Points, .colour = std::array{0, 3, 2}[contender], .weight = 1.5};
            for (const double score : m_scores[contender])
                dots.points.append(
                    {contender + 0.5 * (double(dots.points.size()) / (seedCount - 1) - 0.5), 100 * score});
            scores.series.push_back(
                {.mark = Mark::Segments,
                 .points = {{contender - 0.33, 100 * spread.mean}, {contender + 0.33, 100 * spread.mean}},
                 .colour = mutedColour});
            scores.series.push_back(dots);
            scores.x.categories.append(names[contender]);
            summaries.append(
                QString("%1: %2 ± %3").arg(names[contender], fixed(100 * spread.mean, 1), percent(spread.deviation)));
        }
        return {{{weightsChart(), {0, 0, 0.48, 0.6}},
                 {{.id = "seeds-spectrum", .title = tr("How much each component varies"), .panels = {{spectrumPlot()}}},
                  {0, 0.6, 0.48, 0.4}},
                 {{.id = "seeds-scores",
                   .title = tr("A dot for each seed, with %1 nodes").arg(count("nodes")),
                   .panels = {{scores}}},
                  {0.48, 0, 0.52, 1}}},
                tr("H = f(a X P<sup>T</sup>R<sup>T</sup> + b), &nbsp; where P is %1 components and R mixes them into "
                   "%2 nodes")
                    .arg(rank())
                    .arg(count("nodes")),
                summaries.join(" &nbsp; &nbsp; "),
                trouble()};
    }

private:
    [[nodiscard]] int rank() const { return std::min(count("rank"), count("nodes")); }

    void configure(const Control& /*control*/) override {
        if (changed({"seed"}))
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
        const int nodes = count("nodes");
        const auto hebbianAccuracy = [&](Index components) {
            components = std::min(components, trial.components.rows());
            const Layer mixing = layerOf(mixingWeights(nodes, components, random), Activation::Relu);
            return accuracyOf(mixing, responses(mixing, trial.componentResponses.leftCols(components)),
                              number("shape"));
        };
        m_scores[Drawn].push_back(
            accuracyOf(keepOutputs(trial.drawn, rowRange(0, nodes)), trial.drawnResponses.leftCols(nodes), {}));
        m_scores[AllComponents].push_back(hebbianAccuracy(nodes));
        m_scores[Mixed].push_back(rank() == nodes ? m_scores[AllComponents].back() : hebbianAccuracy(rank()));
    }

    [[nodiscard]] ChartSpec weightsChart() const {
        const int node = count("node") - 1;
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
        const VectorF spreads = m_trials.front()->componentResponses.topRows(trainingRows).colwise().norm() /
                                std::sqrt(float(trainingRows));
        Series line{.colour = 3, .weight = 1.4};
        for (const float spread : spreads)
            line.points.append({double(line.points.size() + 1), spread});
        return {.x = {.title = tr("Component"), .integer = true, .least = 0, .most = mostNodes},
                .y = {.title = tr("Spread"), .least = 0},
                .series = {line},
                .guides = {{Qt::Vertical, double(rank()), tr("rank"), 2}}};
    }

    [[nodiscard]] std::optional<Trouble> trouble() const {
        if (spreadOf(m_scores[Mixed]).mean > spreadOf(m_scores[Drawn]).mean || !ended())
            return std::nullopt;
        if (count("rank") < 16)
            return Trouble{tr("So few components leave out most of what tells digits apart, and mixing them cannot "
                              "bring it back."),
                           tr("Raise the rank"), initial("rank")};
        return Trouble{tr("At this rank, learning does no better than chance weights. Plasticity has scaled the late, "
                          "noise-sized components up to full size."),
                       tr("Lower the rank"),
                       {*initial("rank").begin(), *initial("shape").begin()}};
    }

    std::vector<std::shared_ptr<const Trial>> m_trials;
    std::array<std::vector<double>, contenders> m_scores;
};

} // namespace

LessonKind seedsLesson() {
    Knob shape = shapeKnob("1");
    shape.restarts = true;
    return {"seeds",
            {{.name = "nodes",
              .label = "Hidden nodes",
              .help = "The width of all three layers.",
              .initial = "12",
              .least = 2,
              .most = mostNodes,
              .whole = true,
              .log = true,
              .restarts = true},
             {.name = "rank",
              .label = "Rank",
              .help = "With a rank below the width, a third layer learns only so many components, and its other nodes "
                      "are random mixtures of them.",
              .initial = "24",
              .least = 2,
              .most = mostNodes,
              .whole = true,
              .log = true,
              .restarts = true},
             {.name = "node",
              .label = "Node shown",
              .help = "Whose weights are set side by side.",
              .initial = "1",
              .least = 1,
              .most = mostNodes,
              .whole = true,
              .log = true},
             shape},
            &Lesson::make<SeedsLesson>};
}

} // namespace hebb
