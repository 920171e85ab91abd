// One neuron's slope and bias: set by hand, fitted in one batch, and learned online.
#include "ui/lessons/kinds/common.h"
#include "ui/lessons/material/online_plasticity.h"
#include "ui/results/plasticity_chart.h"

namespace hebb {
namespace plasticity_lesson {

constexpr int inputCount = 1000;
constexpr double inputReach = 4;
constexpr int binCount = 32;
constexpr Bins inputBins{-inputReach, 2 * inputReach / binCount, binCount};
constexpr double steepest = 6;
constexpr double widestBias = 8;

VectorD percentagesOf(const Bins& bins, const VectorD& values) {
    return bins.percentages(std::span(values.data(), values.size()));
}

Series histogramOf(const Bins& bins, const VectorD& values, int colour) {
    return {.mark = Mark::Histogram, .points = histogramPoints(bins, percentagesOf(bins, values)), .colour = colour};
}

/// In bits, with outputs told apart to 1 / binCount.
double entropyOf(const VectorD& outputs) {
    const double least = std::floor(outputs.minCoeff());
    double bits = 0;
    for (const double height :
         percentagesOf({least, 1.0 / binCount, 1 + int((outputs.maxCoeff() - least) * binCount)}, outputs))
        bits -= height > 0 ? height / 100 * std::log2(height / 100) : 0;
    return bits;
}

/// The most that entropyOf can be for non-negative outputs with the same mean: that of the geometric distribution,
/// which is the exponential in bins.
double mostEntropy(const VectorD& outputs) {
    const double mean = (outputs * binCount).array().floor().mean() + 1e-9;
    return std::log2(1 + mean) + mean * std::log2(1 + 1 / mean);
}

enum class Fit { None, Batch, Online };
enum class Inputs { Bell, TwoPeaks, Skewed };

struct Knobs {
    double slope = 4;
    double bias = 1;
    double shape = 1;
    Activation activation = Activation::Sigmoid;
    Fit fit = Fit::None;
    double rate = 0.01;
    Inputs inputs = Inputs::Bell;

    static BoundKnobs<Knobs> declare() {
        return {sliderKnob(&Knobs::slope,
                           {"slope", "Slope a", "The steepness of your curve. The online rule starts from it."}, 0.02,
                           steepest, {.log = true, .restarts = true}),
                sliderKnob(&Knobs::bias, {"bias", "Bias b", "Slides your curve sideways. You can also drag the curve."},
                           -widestBias, widestBias, {.restarts = true}),
                shapeKnob(&Knobs::shape, false),
                activationKnob(&Knobs::activation),
                listKnob(&Knobs::fit,
                         {"fit", "Compare with",
                          "The paper's batch fit, and Triesch's online rule, whose neuron is always a sigmoid."},
                         {{"nothing", Fit::None}, {"batch", Fit::Batch}, {"online too", Fit::Online}},
                         {.folded = true, .restarts = true}),
                sliderKnob(&Knobs::rate, {"rate", "Rate η", "The size of each step of the online rule."}, 0.001, 2,
                           {.log = true, .folded = true, .onlyWith = {"fit", "online too"}}),
                listKnob(&Knobs::inputs, {"inputs", "Inputs", "How the neuron's inputs are distributed."},
                         {{"bell", Inputs::Bell}, {"two peaks", Inputs::TwoPeaks}, {"skewed", Inputs::Skewed}},
                         {.folded = true})};
    }
};

class PlasticityLesson : public LessonOf<PlasticityLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        return {tr("Sample"), tr("Epoch"), inputCount, online() ? easedPace(position(), 300) : 1.5,
                online() ? 3 * inputCount : 60};
    }

    [[nodiscard]] Scene scene() const override {
        const std::vector<Neuron> shown = neurons();
        ChartSpec outputs{.id = "neuron-outputs",
                          .title = settings().activation == Activation::Tanh
                                       ? tr("Outputs y")
                                       : tr("Outputs y (entropy in % of the maximum for their mean)"),
                          .columns = int(shown.size())};
        for (const Neuron& neuron : shown)
            outputs.panels.push_back({outputPlot(neuron)});
        const Neuron& last = shown.back();
        const QString step =
            tr(R"(%1: $%8 = \text{%2}(%3 \times %4 %5 %6)$ = %7)")
                .arg(last.name, online() ? "sigmoid" : QString::fromStdString(state().settings.at("activation")),
                     fixed(last.slope), fixed(inputAt(position())), QChar(last.bias < 0 ? u'−' : u'+'),
                     fixed(std::abs(last.bias)), fixed(last(inputAt(position()))), coloured(last.colour, "y"));
        const SigmoidNode next = trieschStep(m_online, inputAt(position()), target(), settings().rate);
        const QString slopeStep = coloured(3, R"(\Delta a)");
        const QString biasStep = coloured(6, R"(\Delta b)");
        const std::array formulas{
            QString("$%1 = f(a s + b)$").arg(coloured(0, "y")),
            tr(R"($a$ and $b$ minimise $\sum_i (%1 - f^{-1}(%2))^2$, with inputs $s$ and targets $t$ both sorted)")
                .arg(coloured(2, "a s_i + b"), coloured(1, "t_i")),
            spaced({QString(R"($%1 = \eta\,(1 - 2y + (1 - y)\,%2)$)").arg(biasStep, coloured(1, "(k - 1 - k (y/m)^k)")),
                    QString(R"($%1 = \eta/a + s\,%2$)").arg(slopeStep, biasStep)})};
        std::vector<LessonView> views{
            {{.id = "neuron-inputs", .title = tr("Inputs"), .panels = {{inputPlot()}}},
             {0, 0, online() ? 0.25 : 0.4, 0.48}},
            {{.id = "neuron-curve", .title = tr("Activation curve"), .panels = {{curvePlot(shown)}}},
             online() ? QRectF(0.25, 0, 0.45, 0.48) : QRectF(0.4, 0, 0.6, 0.48),
             true},
            {outputs, {0, 0.48, 1, 0.52}}};
        if (online())
            views.push_back({{.id = "neuron-history", .title = tr("Learning online"), .panels = {{historyPlot()}}},
                             {0.7, 0, 0.3, 0.48}});
        return {views, formulas[size_t(settings().fit)],
                online() ? spaced({step, equals(slopeStep, fixed(next.slope - m_online.slope, 4)),
                                   equals(biasStep, fixed(next.bias - m_online.bias, 4))})
                         : step,
                warning(shown.front())};
    }

    /// Slides the curve through the pointer.
    void drag(const Stroke& stroke, LessonState& edited) const override {
        const double wanted = inverseActivation(settings().activation, std::clamp(stroke.to.y(), 0.01, 0.99));
        const double bias = std::clamp(wanted - settings().slope * stroke.to.x(), -widestBias, widestBias);
        edited.settings["bias"] = roundedNumber(bias, 3);
    }

private:
    struct Neuron {
        QString name;
        int colour = 0;
        Activation activation = Activation::Sigmoid;
        double slope = 1;
        double bias = 0;

        double operator()(double input) const { return activationOf(activation, slope * input + bias); }
    };

    void configure(const Control& /*control*/) override {
        if (!changed(&Knobs::inputs))
            return;
        Random random = dataStream();
        MatrixF inputs(inputCount, 1);
        for (Index row = 0; row < inputCount; ++row) {
            const double z = random.normal();
            const std::array shapes{z, 0.5 * z + (row % 2 == 0 ? -1.3 : 1.3), 1.6 * std::exp(0.45 * z) - 2.5};
            inputs(row, 0) = float(std::clamp(shapes[size_t(settings().inputs)], -inputReach, inputReach));
        }
        m_sorted = sortedResponses(inputs);
    }

    void restart(const Control& /*control*/) override {
        m_online = {settings().slope, settings().bias};
        m_history = History();
        m_history.add(0, {m_online.slope, m_online.bias});
    }

    int learn(int steps, const Control& /*control*/) override {
        const WeberTarget wanted = target();
        const double rate = settings().rate;
        for (int step = 0; step < steps && online(); ++step) {
            const SigmoidNode next = trieschStep(m_online, inputAt(position() + step), wanted, rate);
            if (!std::isfinite(next.slope) || next.slope <= 0 || next.slope > 10 * steepest)
                return step;
            m_online = next;
            m_history.add(position() + step + 1, {next.slope, next.bias});
        }
        return steps;
    }

    [[nodiscard]] bool online() const { return settings().fit == Fit::Online; }

    [[nodiscard]] WeberTarget target() const { return {settings().shape, inputCount}; }
    [[nodiscard]] double inputAt(int step) const {
        return m_sorted(0, Random(state().seed).stream("sample", step).below(inputCount));
    }

    [[nodiscard]] Neuron batchFit() const {
        Layer layer = layerOf(MatrixF::Ones(1, 1), settings().activation);
        fitPlasticity(layer, m_sorted, settings().shape);
        return {tr("Batch fit"), 2, settings().activation, layer.slope[0], layer.bias[0]};
    }

    [[nodiscard]] std::vector<Neuron> neurons() const {
        std::vector<Neuron> result{{tr("By hand"), 0, settings().activation, settings().slope, settings().bias}};
        if (settings().fit != Fit::None)
            result.push_back(batchFit());
        if (online())
            result.push_back({tr("Online rule"), 3, Activation::Sigmoid, m_online.slope, m_online.bias});
        return result;
    }

    /// In ascending order.
    [[nodiscard]] VectorD outputsOf(const Neuron& neuron) const { return m_sorted.cast<double>().unaryExpr(neuron); }

    [[nodiscard]] static Axis inputAxis() { return {.title = tr("Input s"), .least = -inputReach, .most = inputReach}; }

    [[nodiscard]] Plot inputPlot() const {
        return {.x = inputAxis(),
                .y = {.title = tr("Samples (%)"), .least = 0},
                .series = {histogramOf(inputBins, m_sorted.cast<double>(), mutedColour)},
                .guides = {{Qt::Vertical, inputAt(position()), {}, inkColour}}};
    }

    [[nodiscard]] Plot historyPlot() const {
        return {.x = m_history.timeAxis(tr("Samples"), timing().length),
                .series = {m_history.line(0, {.name = tr("Slope a"), .colour = 3}),
                           m_history.line(1, {.name = tr("Bias b"), .colour = 6})}};
    }

    [[nodiscard]] Plot curvePlot(const std::vector<Neuron>& shown) const {
        const double floor = settings().activation == Activation::Tanh ? -1.05 : -0.05;
        Plot plot{.x = inputAxis(), .y = {.title = tr("Output y"), .least = floor, .most = 1.05}};
        for (const Neuron& neuron : shown) {
            Series curve{.name = neuron.name, .colour = neuron.colour, .weight = 1.4};
            for (int step = -80; step <= 80; ++step)
                curve.points.append({step * inputReach / 80, neuron(step * inputReach / 80)});
            plot.series.push_back(curve);
        }
        const QPointF at(inputAt(position()), shown.back()(inputAt(position())));
        plot.series.push_back({.mark = Mark::Segments,
                               .points = {{at.x(), floor}, at, at, {-inputReach, at.y()}},
                               .colour = inkColour,
                               .dashed = true,
                               .weight = 0.6});
        plot.series.push_back({.mark = Mark::Points, .points = {at}, .colour = inkColour, .weight = 1.5});
        return plot;
    }

    [[nodiscard]] Plot outputPlot(const Neuron& neuron) const {
        const VectorD outputs = outputsOf(neuron);
        const WeberTarget wanted = target();
        const double least = neuron.activation == Activation::Tanh ? -1 : 0;
        const double most = std::max(1.0, std::ceil(2 * outputs.maxCoeff()) / 2);
        const Bins bins{least, (most - least) / binCount, binCount};
        const Series bars = histogramOf(bins, outputs, neuron.colour);
        const Series line{
            .name = tr("Target: Weber (Weibull), shape %1").arg(settings().shape),
            .points = histogramPoints(bins, bins.percentages(std::bind_front(&WeberTarget::cumulative, wanted))),
            .colour = 1};
        const auto tallest = [](const Series& series) { return std::ranges::max(series.points, {}, &QPointF::y).y(); };
        QString summary = tr("Mean %1").arg(fixed(outputs.mean()));
        if (least == 0)
            summary += tr(", entropy %1").arg(percent(entropyOf(outputs) / mostEntropy(outputs), 0));
        return {.title = tr("%1: distance %2").arg(neuron.name, fixed(wanted.distance({outputs.data(), inputCount}))),
                .x = {.title = summary, .least = least, .most = most},
                .y = {.title = tr("Samples (%)"),
                      .least = 0,
                      .most = std::min(100.0, std::max({25.0, 1.5 * tallest(line), 1.05 * tallest(bars)}))},
                .series = {bars, line}};
    }

    [[nodiscard]] std::optional<Warning> warning(const Neuron& byHand) const {
        if (online() && (halted() || settings().rate > 0.1))
            return Warning{
                halted() ? tr("One step threw the slope through zero or far out of range, so the online rule has "
                              "stopped. Its rate is too high for this target.")
                         : tr("At this rate each sample throws the curve about, and the online rule never settles."),
                tr("Lower the rate"), with(&Knobs::rate, settings().rate > 0.01 ? 0.01 : 0.001)};
        if (entropyOf(outputsOf(byHand)) > 0.7)
            return std::nullopt;
        const Neuron fitted = batchFit();
        Knobs better = settings();
        better.slope = std::clamp(fitted.slope, 0.02, steepest);
        better.bias = std::clamp(fitted.bias, -widestBias, widestBias);
        return Warning{
            tr("Your neuron gives nearly the same output for every input, so it tells the next layer almost nothing."),
            tr("Take the batch fit's slope and bias"), changesTo(better)};
    }

    MatrixF m_sorted; ///< One row: the inputs in ascending order.
    SigmoidNode m_online;
    History m_history; ///< Of its slope and bias.
};

} // namespace plasticity_lesson

LessonKind plasticityLesson() {
    return plasticity_lesson::PlasticityLesson::kind("plasticity");
}

} // namespace hebb
