// One BCM neuron that sees lines at eight orientations through two eyes.
#include "core/layers/typed_learner.h"
#include "ui/lessons/kinds/common.h"

#include <cmath>
#include <numbers>

namespace hebb {
namespace bcm_lesson {

constexpr int orientations = 8;
constexpr int closingTime = 6000;
constexpr double closedNoise = 0.3;
constexpr double largestResponse = 100;

enum Colour { LeftColour, RightColour, ThresholdColour, InputColour, ChangeColour };
enum class Rearing { Normal, CloseLeft, CloseBoth };
/// What the history holds: the threshold, each eye's largest response, and both eyes' response to each orientation.
enum Measure { Threshold, LeftPeak, RightPeak, Responses };

/// A row for each orientation: the rates of one eye's input cells, each of which prefers one orientation.
const MatrixD& stimuli() {
    static const MatrixD rates = MatrixD::NullaryExpr(orientations, orientations, [](Index line, Index cell) {
        return std::exp(5 * (std::cos(2 * std::numbers::pi * double(line - cell) / orientations) - 1));
    });
    return rates;
}

struct Knobs {
    bool sliding = true;
    double theta = 0.5;
    double tau = 80;
    double rate = 0.003;
    Rearing rearing = Rearing::Normal;

    static BoundKnobs<Knobs> declare() {
        using enum Rearing;
        return {listKnob(&Knobs::sliding, {"threshold", "Threshold", "Whether θ follows the mean of y², or stays put."},
                         {{"sliding", true}, {"fixed", false}}, {.restarts = true}),
                sliderKnob(&Knobs::theta, {"theta", "θ", "The output above which active synapses grow."}, 0.1, 4,
                           {.log = true, .restarts = true, .onlyWith = {"threshold", "fixed"}}),
                sliderKnob(&Knobs::tau, {"tau", "Time constant τ", "Over about how many samples θ averages."}, 10, 2000,
                           {.log = true, .onlyWith = {"threshold", "sliding"}}),
                listKnob(&Knobs::rearing,
                         {"rearing", "Eyes", "What happens after 6000 samples. A closed eye sends only noise."},
                         {{"both open", Normal}, {"close the left", CloseLeft}, {"close both", CloseBoth}}),
                sliderKnob(&Knobs::rate, {"rate", "Rate η", "The size of each step."}, 0.0003, 0.03,
                           {.log = true, .folded = true})};
    }
};

class BcmLesson : public LessonOf<BcmLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        const int length = settings().rearing != Rearing::Normal ? 2 * closingTime
                           : settings().sliding                  ? closingTime
                                                                 : closingTime / 2;
        return {tr("Sample"), tr("Many samples"), 1000, easedPace(position(), length / 12.0), length};
    }

    [[nodiscard]] Scene scene() const override {
        const double y = m_learner->weights().row(0).dot(sampleAt(position()));
        const QString theta = coloured(ThresholdColour, R"(\theta)");
        const QString output = coloured(InputColour, "y");
        const QString change = coloured(ChangeColour, R"(y(y - \theta))");
        QStringList formula{QString(R"($\Delta\mathbf{w} = \eta\,%1\,\mathbf{x}$)").arg(change),
                            QString(R"($%1 = \mathbf{w} \cdot \mathbf{x}$)").arg(output)};
        if (settings().sliding)
            formula.append(QString(R"($\Delta %1 = (y^2 - %1)/\tau$)").arg(theta));
        return {{{{.id = "bcm-tuning", .title = tr("Tuning curves"), .panels = {{tuningPlot()}}}, {0, 0, 0.55, 0.5}},
                 {{.id = "bcm-step", .title = tr("The next step"), .panels = {{stepPlot(y)}}}, {0.55, 0, 0.45, 0.5}},
                 {{.id = "bcm-history", .title = tr("Responses over time"), .panels = {{historyPlot()}}},
                  {0, 0.5, 1, 0.5}}},
                spaced(formula),
                spaced({tr("A line at %1°:").arg(degreesOf(orientationAt(position()))), equals(output, fixed(y)),
                        equals(theta, fixed(threshold())), equals(change, fixed(y * (y - threshold()))),
                        y < 0             ? tr("A negative output is drawn back to 0.")
                        : y > threshold() ? tr("Active synapses grow.")
                                          : tr("Active synapses shrink.")}),
                warning()};
    }

private:
    void configure(const Control& /*control*/) override {
        if (m_learner)
            setParameters();
    }

    void setParameters() {
        m_learner->set("eta", settings().rate);
        m_learner->set("tau", settings().sliding ? settings().tau : INFINITY);
    }

    void restart(const Control& /*control*/) override {
        Random random(state().seed);
        MatrixF weights(1, 2 * orientations);
        for (float& weight : weights.reshaped())
            weight = float(random.uniform(0.1, 0.6));
        m_learner.emplace(parseRule("bcm"), weights);
        m_learner->set("theta", settings().sliding ? 1 : settings().theta);
        setParameters();
        m_history = History();
        measure(0);
    }

    int learn(int steps, const Control& /*control*/) override {
        for (int step = 0; step < steps; ++step) {
            const int seen = position() + step + 1;
            if (m_learner->valueOf("w").maxCoeff() > largestResponse || !m_learner->learn(sampleAt(seen - 1))) {
                measure(seen - 1);
                return step;
            }
            if (m_history.due(seen) || step + 1 == steps)
                measure(seen);
        }
        return steps;
    }

    void measure(int seen) {
        std::vector<double> values{threshold(), tuningOf(0).maxCoeff(), tuningOf(1).maxCoeff()};
        const VectorD both = tuningOf(0) + tuningOf(1);
        values.insert(values.end(), both.begin(), both.end());
        m_history.add(seen, std::move(values));
    }

    [[nodiscard]] double threshold() const { return m_learner->valueOf("theta")(0, 0); }
    [[nodiscard]] static double degreesOf(Index orientation) { return 180.0 * double(orientation) / orientations; }
    [[nodiscard]] int orientationAt(int step) const {
        return Random(state().seed).stream("line", step).below(orientations);
    }

    /// The response to each orientation through one eye alone; 0 is the left.
    [[nodiscard]] VectorD tuningOf(Index eye) const {
        return m_learner->valueOf("w").row(0).segment(eye * orientations, orientations).lazyProduct(stimuli());
    }

    [[nodiscard]] bool closed(int eye, int step) const {
        return step >= closingTime &&
               (settings().rearing == Rearing::CloseBoth || (settings().rearing == Rearing::CloseLeft && eye == 0));
    }

    [[nodiscard]] VectorF sampleAt(int step) const {
        Random noise = Random(state().seed).stream("noise", step);
        const int line = orientationAt(step);
        VectorF x(2 * orientations);
        for (int input = 0; input < x.size(); ++input)
            x[input] = float(closed(input / orientations, step) ? closedNoise * noise.normal()
                                                                : stimuli()(line, input % orientations));
        return x;
    }

    [[nodiscard]] static QString eyeName(int eye) { return eye == 0 ? tr("Left eye") : tr("Right eye"); }

    [[nodiscard]] Plot tuningPlot() const {
        Plot plot{.x = {.title = tr("Orientation of the line"), .least = -5, .most = 165, .unit = "°"},
                  .y = {.title = tr("Response"), .least = -1, .most = 6},
                  .guides = {{Qt::Vertical, degreesOf(orientationAt(position())), {}, InputColour}}};
        for (const int eye : {0, 1}) {
            Series curve{.name = closed(eye, position()) ? tr("Closed") : eyeName(eye),
                         .mark = Mark::LinePoints,
                         .colour = eye,
                         .weight = eye == 0 ? 1.6 : 1};
            const VectorD responses = tuningOf(eye);
            for (const double response : responses)
                curve.points.append({degreesOf(curve.points.size()), response});
            if (responses.maxCoeff() > *plot.y.most)
                plot.y.most = 6 * std::ceil(responses.maxCoeff() / 6);
            plot.series.push_back(curve);
        }
        return plot;
    }

    /// The change against the output. Its axes move in doublings, so that the threshold is seen to slide.
    [[nodiscard]] Plot stepPlot(double y) const {
        const double theta = threshold();
        const double reach = 3.5 * std::exp2(std::ceil(std::log2(std::max({1.0, theta / 2.6, y / 3.4}))));
        Series curve{.colour = ChangeColour, .weight = 1.4};
        for (int step = -4; step <= 60; ++step)
            curve.points.append({step * reach / 60, step * reach / 60 * (step * reach / 60 - theta)});
        return {.x = {.title = tr("Output y"), .least = -reach / 15, .most = reach},
                .y = {.title = "y (y − θ)", .least = -reach * reach / 6, .most = reach * reach / 4},
                .series = {curve,
                           {.mark = Mark::Arrows,
                            .points = {{y, 0}, {y, y * (y - theta)}},
                            .colour = ChangeColour,
                            .weight = 1.6},
                           {.mark = Mark::Points, .points = {{y, 0}}, .colour = InputColour, .weight = 1.8}},
                .guides = {{.value = 0, .colour = mutedColour}, {Qt::Vertical, theta, "θ", ThresholdColour}}};
    }

    [[nodiscard]] Plot historyPlot() const {
        Plot plot{.x = m_history.timeAxis(tr("Samples"), timing().length),
                  .y = {.title = tr("Response")},
                  .series = {m_history.line(Threshold,
                                            {.name = tr("Threshold θ"), .colour = ThresholdColour, .weight = 0.6})}};
        if (settings().rearing == Rearing::Normal) {
            for (int line = 0; line < orientations; ++line)
                plot.series.push_back(m_history.line(
                    Responses + line, {.name = tr("Each orientation"), .colour = inkColour, .weight = 0.8}));
            return plot;
        }
        for (const int eye : {0, 1})
            plot.series.push_back(m_history.line(LeftPeak + eye, {.name = eyeName(eye), .colour = eye, .weight = 1.4}));
        plot.guides = {{Qt::Vertical, closingTime, tr("closed"), mutedColour}};
        return plot;
    }

    [[nodiscard]] std::optional<Warning> warning() const {
        if (!settings().sliding && halted())
            return Warning{tr("The weights ran away. Above a fixed threshold, growth raises the output, which speeds "
                              "the growth."),
                           tr("Let the threshold slide"), defaultsOf(&Knobs::sliding)};
        if (!settings().sliding && m_history.latest(LeftPeak) + m_history.latest(RightPeak) < 0.3)
            return Warning{tr("The neuron has fallen silent. Every response lay below the fixed threshold, so every "
                              "synapse shrank."),
                           tr("Let the threshold slide"), defaultsOf(&Knobs::sliding)};
        if (settings().sliding && (halted() || settings().rate * settings().tau > 0.8))
            return Warning{tr("The threshold lags too far behind the weights, so they overshoot: they swing up and "
                              "down, or run away."),
                           tr("Use a quicker threshold"), defaultsOf(&Knobs::tau, &Knobs::rate)};
        return std::nullopt;
    }

    std::optional<TypedLearner> m_learner;
    History m_history;
};

} // namespace bcm_lesson

LessonKind bcmLesson() {
    return bcm_lesson::BcmLesson::kind("bcm");
}

} // namespace hebb
