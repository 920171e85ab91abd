// Földiák's bars, learned by Triesch's neuron: one typed rule, with its intrinsic plasticity and without.
#include "core/layers/hebbian.h"
#include "core/layers/typed_learner.h"
#include "core/math/histogram.h"
#include "core/math/products.h"
#include "ui/lessons/kinds/common.h"
#include "ui/results/plasticity_chart.h"

#include <cmath>

namespace hebb {
namespace bars_lesson {

constexpr int side = 10;
constexpr int neurons = 12;
constexpr int imageCount = 5000;
constexpr int probeRows = 1000;
constexpr int lessonLength = 15000;
constexpr double singleBar = 0.9; ///< The correlation from which a filter counts as one bar.
constexpr int inputColour = 3;

enum Group { Plastic, Fixed };

struct Knobs {
    double mean = 0.1;
    double rate = 0.05;
    double plasticity = 0.01;
    double share = 0.1;
    bool centring = true;

    static BoundKnobs<Knobs> declare() {
        return {sliderKnob(&Knobs::mean, {"mean", "Target mean μ", "The mean firing rate that plasticity aims at."},
                           0.02, 1, {.log = true}),
                sliderKnob(&Knobs::rate, {"rate", "Hebbian rate η", "The size of each step of the synapses."}, 0.001, 1,
                           {.log = true}),
                sliderKnob(&Knobs::plasticity,
                           {"plasticity", "Plasticity rate ρ", "The size of each step of the slope and the bias."},
                           0.0001, 0.1, {.log = true}),
                sliderKnob(&Knobs::share, {"share", "Chance of a bar", "How likely each of the 20 bars is to be on."},
                           0.02, 0.6, {.folded = true, .restarts = true}),
                centringKnob(&Knobs::centring, {.folded = true, .restarts = true})};
    }
};

class BarsLesson : public LessonOf<BarsLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        return {tr("Image"), tr("Many images"), imageCount, easedPace(position(), 1200), lessonLength};
    }

    [[nodiscard]] Scene scene() const override {
        const VectorF x = m_images->row(rowAt(position()));
        TypedLearner next = m_groups[Plastic];
        next.learn(x);
        const auto filters = [this](Group group) {
            return Panel{tilesOf({}, m_groups[group].weights(), {side, side}, ColourScale::Diverging)};
        };
        const auto now = [this](const char* name) { return fixed(m_groups[Plastic].valueOf(name)(0, 0)); };
        const QString input = coloured(inputColour, R"(\mathbf{x})");
        return {
            {{{.id = "bars-image", .title = tr("Images x"), .panels = {{comingImages()}}}, {0, 0, 0.2, 0.52}},
             {{.id = "bars-plastic", .title = tr("Hebb with plasticity"), .panels = {filters(Plastic)}},
              {0.2, 0, 0.4, 0.52}},
             {{.id = "bars-fixed", .title = tr("Hebb alone"), .panels = {filters(Fixed)}}, {0.6, 0, 0.4, 0.52}},
             {{.id = "bars-curve", .title = tr("Neuron 1: curves, and sums in grey"), .panels = {{curvePlot(x)}}},
              {0, 0.52, 0.5, 0.48}},
             {{.id = "bars-history", .title = tr("Neurons that have found a single bar"), .panels = {{historyPlot()}}},
              {0.5, 0.52, 0.5, 0.48}}},
            spaced({QString(R"($\Delta\mathbf{w} = \eta\,y\,%1$)").arg(input),
                    QString(R"($y = \text{sigmoid}(%1\,s + %2)$)").arg(coloured(Plastic, "a"), coloured(Plastic, "b")),
                    QString("$%1$").arg(coloured(Plastic, R"(\Delta b = \rho\,(1 - 2y - y(1 - y)/\mu))")),
                    QString("$%1$").arg(coloured(Plastic, R"(\Delta a = \rho/a + s\,\Delta b)"))}),
            spaced({tr("Neuron 1:"), equals(R"(s = \mathbf{w} \cdot )" + input, fixed(next.valueOf("s")(0, 0))),
                    equals(coloured(Plastic, "a"), now("a")), equals(coloured(Plastic, "b"), now("b")),
                    equals("y", fixed(next.valueOf("y")(0, 0))),
                    tr("Single bars: %1 with plasticity, %2 without")
                        .arg(m_history.latest(Plastic))
                        .arg(m_history.latest(Fixed))}),
            warning()};
    }

private:
    void configure(const Control& /*control*/) override {
        if (changed(&Knobs::share, &Knobs::centring)) {
            MatrixF images = randomBars(side, settings().share, imageCount, dataStream());
            for (Index row = 0; row < images.rows(); ++row)
                images.row(row).normalize();
            m_images = std::make_shared<MatrixF>(settings().centring ? contrastsOf(std::move(images)) : images);
        }
        setParameters();
    }

    void setParameters() {
        for (int group = 0; TypedLearner & learner : m_groups) {
            learner.set("eta", settings().rate);
            learner.set("mu", settings().mean);
            learner.set("rho", group++ == Plastic ? settings().plasticity : 0);
        }
    }

    void restart(const Control& /*control*/) override {
        m_groups.assign(2, {parseRule("triesch"), unitRows(neurons, m_images->cols(), Random(state().seed))});
        setParameters();
        m_history = History(lessonLength / 100);
        measure(0);
    }

    int learn(int steps, const Control& control) override {
        for (int step = 0; step < steps; ++step) {
            control.poll();
            const VectorF image = m_images->row(rowAt(position() + step));
            for (TypedLearner& learner : m_groups)
                if (!learner.learn(image))
                    return step;
            if (const int seen = position() + step + 1; m_history.due(seen) || step + 1 == steps)
                measure(seen);
        }
        return steps;
    }

    [[nodiscard]] Index rowAt(int step) const { return Random(state().seed).stream("sample", step).below(imageCount); }

    void measure(int seen) {
        static const MatrixF bars = contrastsOf(singleBars(side));
        const auto found = [this](Group group) {
            const MatrixF correlations = timesTransposed(contrastsOf(m_groups[group].weights()), bars);
            return double((correlations.rowwise().maxCoeff().array() > singleBar).count());
        };
        m_history.add(seen, {found(Plastic), found(Fixed)});
    }

    [[nodiscard]] static QString nameOf(int group) {
        return group == Plastic ? tr("With plasticity") : tr("Hebb alone");
    }

    /// The next one is marked.
    [[nodiscard]] Tiles comingImages() const {
        MatrixF images(4, m_images->cols());
        for (int ahead = 0; ahead < images.rows(); ++ahead)
            images.row(ahead) = m_images->row(rowAt(position() + ahead));
        Tiles tiles = tilesOf({}, images, {side, side}, ColourScale::Sequential);
        tiles.selected = 0;
        return tiles;
    }

    [[nodiscard]] Plot curvePlot(const VectorF& next) const {
        constexpr Bins bins{-0.5, 0.05, 31};
        const VectorD sums =
            timesTransposed(m_groups[Plastic].weights().topRows(1), m_images->topRows(probeRows)).cast<double>();
        const VectorD shares = bins.percentages(std::span(sums.data(), sums.size()));
        Plot plot{.x = {.title = tr("Weighted sum s"), .least = -0.5, .most = 1.05},
                  .y = {.title = tr("Output y"), .least = 0, .most = 1},
                  .series = {{.mark = Mark::Histogram,
                              .points = histogramPoints(bins, VectorD(0.9 * shares / std::max(1.0, shares.maxCoeff()))),
                              .colour = mutedColour}}};
        Series marks{.mark = Mark::Points, .colour = inputColour, .weight = 1.8};
        for (int group = 0; const TypedLearner& learner : m_groups) {
            const auto at = [&learner](double sum) {
                return QPointF(sum, activationOf(Activation::Sigmoid,
                                                 learner.valueOf("a")(0, 0) * sum + learner.valueOf("b")(0, 0)));
            };
            Series curve{.colour = group, .weight = 1.4};
            for (int step = -25; step <= 53; ++step)
                curve.points.append(at(step / 50.0));
            marks.points.append(at(learner.weights().row(0).dot(next)));
            plot.series.push_back(curve);
            ++group;
        }
        plot.series.push_back(marks);
        return plot;
    }

    [[nodiscard]] Plot historyPlot() const {
        return {.x = m_history.timeAxis(tr("Images"), lessonLength),
                .y = {.title = tr("Of %1").arg(neurons), .integer = true, .least = -0.5, .most = neurons + 0.5},
                .series = {m_history.line(Plastic, {.name = nameOf(Plastic), .colour = Plastic, .weight = 1.6}),
                           m_history.line(Fixed, {.name = nameOf(Fixed), .colour = Fixed})}};
    }

    [[nodiscard]] std::optional<Warning> warning() const {
        if (!settings().centring)
            return Warning{tr("Without centring, every input is positive, so every synapse grows and the filters "
                              "become the mean image."),
                           tr("Centre the images"), defaultsOf(&Knobs::centring)};
        if (halted() || (position() >= lessonLength && m_history.latest(Plastic) == 0))
            return Warning{tr("No neuron has found a bar. That takes sparse firing, sparse bars, and steps that are "
                              "small but not too small."),
                           tr("Use the usual settings"), changesTo({})};
        return std::nullopt;
    }

    std::shared_ptr<const MatrixF> m_images;
    std::vector<TypedLearner> m_groups;
    History m_history; ///< How many of each group have a single bar.
};

} // namespace bars_lesson

LessonKind barsLesson() {
    return bars_lesson::BarsLesson::kind("bars");
}

} // namespace hebb
