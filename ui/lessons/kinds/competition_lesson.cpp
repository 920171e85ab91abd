// Sanger's rule beside competitive Hebbian learning, on patches of images and on a star in the plane.
#include "core/layers/competitive.h"
#include "core/layers/hebbian.h"
#include "core/layers/patches.h"
#include "core/math/products.h"
#include "ui/lessons/kinds/common.h"

#include <numbers>

namespace hebb {
namespace competition_lesson {

constexpr int epochBatches = 100;
constexpr int probeRows = 1000;
constexpr int measureEvery = 2;
constexpr int arms = 3;
constexpr int starPoints = 1200;

/// Normalised as a convolution layer takes them, and whitened if that is on. Both rules get the same.
struct Patches {
    RowSource learned;
    MatrixF probe; ///< Others like them, to measure on.
};

/// Equal arms at equal angles: the variance is the same in every direction, so there are no principal axes to find.
const MatrixF& star() {
    static const MatrixF points = [] {
        Random random = dataStream();
        MatrixF result(starPoints, 2);
        for (Index row = 0; row < starPoints; row += arms) {
            const double out = 2.2 * random.uniform();
            const double aside = 0.1 * random.normal();
            for (int arm = 0; arm < arms; ++arm) {
                const double angle = 1.2 + 2 * std::numbers::pi * arm / arms;
                result.row(row + arm) << float(out * std::cos(angle) - aside * std::sin(angle)),
                    float(out * std::sin(angle) + aside * std::cos(angle));
            }
        }
        return result;
    }();
    return points;
}

/// The two rules side by side, each in its mini-batch form.
struct Learners {
    BatchLearner sanger;
    CompetitiveLearner competition;

    void step(const Control& control) {
        sanger.step(1, control);
        competition.step(1, control);
    }
};

struct Knobs {
    Images images = Images::Flower;
    int nodes = 24;
    bool whitening = true;
    int patch = 8;

    static BoundKnobs<Knobs> declare() {
        return {imagesKnob(&Knobs::images),
                sliderKnob(&Knobs::nodes, {"nodes", "Filters", "How many neurons learn under each rule."}, 2, 35,
                           {.restarts = true}),
                listKnob(&Knobs::whitening,
                         {"whitening", "Whitening",
                          "Whether the patches are scaled to vary about equally in all directions."},
                         {{"on", true}, {"off", false}}, {.restarts = true}),
                listKnob(&Knobs::patch, {"patch", "Patch side", "In pixels."}, {{"6", 6}, {"8", 8}, {"12", 12}},
                         {.restarts = true})};
    }
};

class CompetitionLesson : public LessonOf<CompetitionLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        return {tr("Batch"), tr("Epoch"), epochBatches, easedPace(position(), 20), 2 * epochBatches};
    }

    [[nodiscard]] Scene scene() const override {
        const MatrixF& weights = m_onPatches->competition.weights();
        const VectorF responses = timesTransposed(m_patches->probe.middleRows(position() % probeRows, 1), weights);
        Index winner = 0;
        const float largest = responses.maxCoeff(&winner);
        const ImageShape shape{settings().patch, settings().patch};
        Tiles competing = tilesOf({}, weights, shape, ColourScale::Diverging);
        competing.selected = int(winner);
        return {
            {{{.id = "sanger-filters",
               .title = tr("Sanger's rule: all neurons learn"),
               .panels = {{tilesOf({}, m_onPatches->sanger.weights(), shape, ColourScale::Diverging)}}},
              {0, 0, 0.5, 0.56}},
             {{.id = "competitive-filters", .title = tr("Competition: the winner learns"), .panels = {{competing}}},
              {0.5, 0, 0.5, 0.56}},
             {{.id = "competition-star",
               .title = tr("The same rules on a star"),
               .panels = {{starPlot(tr("Sanger"), m_onStar->sanger.weights(), 0)},
                          {starPlot(tr("Competition"), m_onStar->competition.weights(), 1)}},
               .columns = 2},
              {0, 0.56, 0.5, 0.44}},
             {{.id = "competition-share", .title = tr("What the best filter explains"), .panels = {{sharePlot()}}},
              {0.5, 0.56, 0.5, 0.44}}},
            tr(R"($%1 \leftarrow (%1 + \eta y \mathbf{x}) / \|%1 + \eta y \mathbf{x}\|$, for the one neuron with the largest $y = %1 \cdot \mathbf{x}$)")
                .arg(coloured(1, R"(\mathbf{w})")),
            spaced({tr("One patch: neuron %1 wins, with $y$ = %2.").arg(winner + 1).arg(fixed(largest)),
                    tr("Over many, the winner explains %1%, and Sanger's best filter %2%.")
                        .arg(fixed(m_shares.latest(1), 0), fixed(m_shares.latest(0), 0))}),
            missingPhotograph(settings().images, state())};
    }

private:
    void configure(const Control& control) override {
        if (!(changes().picture || changed(&Knobs::images, &Knobs::patch, &Knobs::whitening)))
            return;
        const bool ofDigits = settings().images == Images::Digits;
        MatrixF images = ofDigits ? digitRows(0, 1250) : photograph(settings().images, state());
        const ImageShape shape = ofDigits ? *digits().schema.image : ImageShape{int(images.cols()), int(images.rows())};
        images.resize(images.size() / shape.values(), shape.values());
        images /= std::sqrt((images.array() - images.mean()).square().mean() + 1e-6F);
        constexpr Index learned = epochBatches * CompetitiveLearner::batchRows;
        MatrixF patches = samplePatches({shape, settings().patch}, sourceOf(std::move(images)), learned + probeRows,
                                        dataStream(), control);
        if (settings().whitening)
            patches = times(patches, whiteningOf(patches));
        m_patches =
            std::make_shared<Patches>(Patches{sourceOf(patches.topRows(learned)), patches.bottomRows(probeRows)});
    }

    void restart(const Control& /*control*/) override {
        const Random random(state().seed);
        m_onPatches = {{m_patches->learned, settings().nodes, random}, {m_patches->learned, settings().nodes, random}};
        m_onStar = {{sourceOf(star()), 2, random}, {sourceOf(star()), arms, random}};
        m_shares = History(measureEvery);
        measure(0);
    }

    int learn(int steps, const Control& control) override {
        for (int batches = position() + 1; batches <= position() + steps; ++batches) {
            m_onPatches->step(control);
            m_onStar->step(control);
            if (m_shares.due(batches))
                measure(batches);
        }
        return steps;
    }

    /// On the same patches. A component's sign means nothing, so Sanger's filters count with both.
    void measure(int batches) {
        const MatrixF components = m_onPatches->sanger.weights().rowwise().normalized();
        MatrixF bothSigns(2 * components.rows(), components.cols());
        bothSigns << components, -components;
        m_shares.add(batches, {100 * winnersShare(bothSigns, m_patches->probe),
                               100 * winnersShare(m_onPatches->competition.weights(), m_patches->probe)});
    }

    [[nodiscard]] static Plot starPlot(const QString& title, const MatrixF& weights, int colour) {
        Plot plot = planePlot();
        plot.title = title;
        plot.x.hidden = plot.y.hidden = true;
        plot.series = {{.mark = Mark::Points, .colour = mutedColour, .opacity = 0.5},
                       {.mark = Mark::Arrows, .colour = colour, .weight = 1.6}};
        for (const auto& point : star().rowwise())
            plot.series[0].points.append({point[0], point[1]});
        for (const auto& weight : weights.rowwise()) // At twice their length, to reach along the arms.
            plot.series[1].points << QPointF() << 2 * QPointF(weight[0], weight[1]);
        return plot;
    }

    [[nodiscard]] Plot sharePlot() const {
        return {.x = m_shares.timeAxis(tr("Mini-batches"), timing().length),
                .y = {.title = tr("Share (%)"), .least = 0},
                .series = {m_shares.line(0, {.name = tr("Sanger"), .weight = 1.4}),
                           m_shares.line(1, {.name = tr("Competition"), .colour = 1, .weight = 1.4})}};
    }

    std::shared_ptr<const Patches> m_patches;
    std::optional<Learners> m_onPatches;
    std::optional<Learners> m_onStar;
    History m_shares; ///< In percent: of Sanger's rule, and of competition.
};

} // namespace competition_lesson

LessonKind competitionLesson() {
    return competition_lesson::CompetitionLesson::kind("competition", ownPhotograph());
}

} // namespace hebb
