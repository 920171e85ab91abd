// Hebb's, Oja's and Sanger's rules on a cloud in the plane, a sample at a time.
#include "core/layers/hebbian.h"
#include "core/layers/principal_axes.h"
#include "ui/lessons/kinds/common.h"

#include <complex>
#include <numbers>

namespace hebb {
namespace hebb_lesson {

constexpr int lessonLength = 1200;
constexpr float overflow = 1e4;
constexpr size_t fewestPoints = 3;

enum Colour { InputColour = 3, GrowthColour, DecayColour = 6, OthersColour };
/// What the history holds of each neuron.
enum Measure { Head, Length = 2, Angle, Measures };

enum class Tool { Turn, Move, Paint, Erase };

struct Knobs {
    Solver rule = Solver::Oja;
    double rate = 0.03;
    int nodes = 1;
    Tool tool = Tool::Turn;
    bool centring = true;
    Pattern cloud = Pattern::Oval;

    static BoundKnobs<Knobs> declare() {
        std::vector<std::pair<std::string, Solver>> rules; // The simplest first.
        for (const HebbianRule& each : hebbianRules())
            if (each.online())
                rules.emplace(rules.begin(), each.title, each.solver);
        return {
            listKnob(&Knobs::rule, {"rule", "Rule", "How a sample changes the weights."}, rules, {.restarts = true}),
            sliderKnob(&Knobs::rate, {"rate", "Rate η", "The size of each step."}, 0.001, 3, {.log = true}),
            sliderKnob(&Knobs::nodes, {"nodes", "Neurons", "How many neurons learn from the same samples."}, 1, 3,
                       {.restarts = true}),
            listKnob(&Knobs::tool,
                     {"tool", "Dragging will", "What a drag on the cloud does. The right button always erases."},
                     {{"turn", Tool::Turn}, {"move", Tool::Move}, {"paint", Tool::Paint}, {"erase", Tool::Erase}}),
            centringKnob(&Knobs::centring, {.folded = true}),
            listKnob(&Knobs::cloud, {"cloud", "Cloud", "The points to start from."},
                     {{"centred oval", Pattern::CentredOval},
                      {"oval", Pattern::Oval},
                      {"far oval", Pattern::FarOval},
                      {"two clusters", Pattern::Clusters},
                      {"round", Pattern::Round}},
                     {.folded = true, .makesData = true})};
    }
};

class HebbLesson : public LessonOf<HebbLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        return {tr("Sample"), tr("Epoch"), std::max(1, int(points().size())), easedPace(position(), 120), lessonLength};
    }

    [[nodiscard]] Scene scene() const override {
        return {{{{.id = "hebb-cloud", .title = tr("The cloud and the weights"), .panels = {{cloudPlot()}}},
                  {0, 0, 0.56, 1},
                  true},
                 {{.id = "hebb-history", .title = tr("The weights over time"), .panels = historyPanels(), .columns = 1},
                  {0.56, 0, 0.44, 1}}},
                formula(),
                numbers(),
                warning()};
    }

    void drag(const Stroke& stroke, LessonState& edited) const override {
        PointList& cloud = paintedPoints(edited);
        const Tool tool = settings().tool;
        if (tool == Tool::Paint || tool == Tool::Erase || stroke.secondary)
            return paintOrErase(cloud, stroke, tool == Tool::Erase ? -1 : 0);
        using Place = std::complex<double>;
        const Place pivot(m_mean[0], m_mean[1]);
        const Place from = Place(stroke.from.x(), stroke.from.y()) - pivot;
        const Place to = Place(stroke.to.x(), stroke.to.y()) - pivot;
        const Place turn = std::polar(1.0, std::arg(to) - std::arg(from));
        for (Point& point : cloud) {
            const Place offset = Place(point.x, point.y) - pivot;
            const Place moved = pivot + (tool == Tool::Turn ? offset * turn : offset + to - from);
            point = {std::clamp(moved.real(), -pointReach, pointReach),
                     std::clamp(moved.imag(), -pointReach, pointReach)};
        }
    }

    [[nodiscard]] std::shared_ptr<const Dataset> dataset() const override {
        return std::make_shared<Dataset>(datasetOf(points(), Task::None));
    }

private:
    [[nodiscard]] PointList generate() const override { return generatePoints(settings().cloud, 300, 0, dataStream()); }

    void configure(const Control& control) override {
        if (!changes().points)
            return;
        m_axes = {};
        m_mean = VectorF::Zero(2);
        if (points().size() < fewestPoints)
            return;
        MatrixF cloud = std::get<MatrixD>(dataset()->values).cast<float>();
        m_mean = columnMeans(cloud).cast<float>();
        cloud.rowwise() -= m_mean;
        m_axes = principalAxes(sourceOf(cloud), 2, control);
    }

    void restart(const Control& /*control*/) override {
        // Short, and well off the first axis, so that the rule is seen to set both length and direction.
        m_weights.resize(settings().nodes, 2);
        const double axis = m_axes.axes.rows() > 0 ? std::atan2(m_axes.axes(0, 1), m_axes.axes(0, 0)) : 0;
        Random random(state().seed);
        for (Index node = 0; node < m_weights.rows(); ++node) {
            const double turn = random.uniform(0.27, 0.4);
            const double angle = axis + std::numbers::pi * (random.below(2) + (node % 2 == 0 ? turn : -turn));
            m_weights.row(node) << float(0.5 * std::cos(angle)), float(0.5 * std::sin(angle));
        }
        m_history = History();
        measure(0);
    }

    int learn(int steps, const Control& /*control*/) override {
        if (points().size() < fewestPoints)
            return steps;
        for (int step = 0; step < steps; ++step) {
            const MatrixF next = weightsAfter(position() + step);
            if (!(next.rowwise().norm().array() < overflow).all())
                return step;
            m_weights = next;
            measure(position() + step + 1);
        }
        return steps;
    }

    void measure(int samples) {
        std::vector<double> values;
        for (Index node = 0; node < m_weights.rows(); ++node) {
            const VectorF angle = anglesToAxes(m_weights.row(node), m_axes.axes);
            values.insert(values.end(), {origin().x() + m_weights(node, 0), origin().y() + m_weights(node, 1),
                                         m_weights.row(node).norm(), angle.size() > 0 ? angle[0] : NAN});
        }
        m_history.add(samples, std::move(values));
    }

    [[nodiscard]] QPointF origin() const { return settings().centring ? QPointF(m_mean[0], m_mean[1]) : QPointF(); }

    [[nodiscard]] QPointF sampleAt(int step) const { return pointAt(points(), state().seed, step) - origin(); }
    [[nodiscard]] QPointF weightOf(Index node) const { return {m_weights(node, 0), m_weights(node, 1)}; }

    [[nodiscard]] MatrixF weightsAfter(int step) const {
        const QPointF x = sampleAt(step);
        MatrixF weights = m_weights;
        ruleOf(settings().rule).update(weights, MatrixF{{float(x.x()), float(x.y())}}, float(settings().rate));
        return weights;
    }

    [[nodiscard]] static QString nameOf(Index node) { return tr("Neuron %1").arg(node + 1); }

    /// Later nodes are drawn thinner, so that none hides another that it agrees with.
    [[nodiscard]] static double thicknessOf(Index node) { return 3.0 / double(node + 1); }

    [[nodiscard]] Plot cloudPlot() const {
        Series axes{
            .name = tr("Principal axes"), .mark = Mark::Segments, .colour = inkColour, .dashed = true, .weight = 0.6};
        for (Index axis = 0; axis < m_axes.axes.rows(); ++axis)
            for (const float reach : {-8.0F, 8.0F})
                axes.points.append(
                    {m_mean[0] + reach * m_axes.axes(axis, 0), m_mean[1] + reach * m_axes.axes(axis, 1)});

        Plot plot = planePlot();
        plot.series = {dotsOf(points()), unitCircle(origin())};
        if (state().hints)
            plot.series.push_back(axes);
        for (Index node = 0; node < m_weights.rows(); ++node) {
            plot.series.push_back(
                m_history.path(node * Measures + Head, {.colour = int(node), .weight = 0.7, .opacity = 0.6}));
            plot.series.push_back({.name = nameOf(node),
                                   .mark = Mark::Arrows,
                                   .points = {origin(), origin() + weightOf(node)},
                                   .colour = int(node),
                                   .weight = thicknessOf(node)});
        }
        if (!points().empty())
            drawStep(plot);
        return plot;
    }

    /// The next sample, and the terms of the last neuron's step on it, tail to head and without the factor η.
    void drawStep(Plot& plot) const {
        const QPointF x = sampleAt(position());
        plot.series.push_back(
            {.mark = Mark::Segments, .points = {origin(), origin() + x}, .colour = InputColour, .weight = 0.6});
        plot.series.push_back({.name = tr("Next x"),
                               .mark = Mark::Points,
                               .points = {origin() + x},
                               .colour = InputColour,
                               .weight = 2.2});
        const Index last = m_weights.rows() - 1;
        const double y = QPointF::dotProduct(weightOf(last), x);
        QPointF tail = origin() + weightOf(last);
        const auto addTerm = [&](const QString& name, int colour, QPointF term) {
            plot.series.push_back(
                {.name = name, .mark = Mark::Arrows, .points = {tail, tail + term}, .colour = colour, .weight = 1.3});
            tail += term;
        };
        addTerm(tr("Hebbian term"), GrowthColour, y * x);
        if (settings().rule != Solver::Hebb)
            addTerm(tr("Decay"), DecayColour, -y * y * weightOf(last));
        if (settings().rule == Solver::Sanger && last > 0) {
            QPointF explained;
            for (Index node = 0; node < last; ++node)
                explained += QPointF::dotProduct(weightOf(node), x) * weightOf(node);
            addTerm(tr("Earlier neurons"), OthersColour, -y * explained);
        }
    }

    [[nodiscard]] std::vector<Panel> historyPanels() const {
        const Axis time = m_history.timeAxis(tr("Samples"), lessonLength);
        Plot lengths{.x = time,
                     .y = {.title = tr("Length of w"), .least = 0, .most = 1.5},
                     .guides = {{.value = 1, .colour = mutedColour}}};
        Plot angles{.x = time, .y = {.title = tr("Angle to long axis"), .least = 0, .most = 90, .unit = "°"}};
        for (Index node = 0; node < m_weights.rows(); ++node) {
            const Series style{.name = nameOf(node), .colour = int(node), .weight = thicknessOf(node) / 1.6};
            lengths.series.push_back(m_history.line(node * Measures + Length, style));
            angles.series.push_back(m_history.line(node * Measures + Angle, style));
            lengths.y.most =
                std::max(*lengths.y.most, 1.05 * std::ranges::max(lengths.series.back().points, {}, &QPointF::y).y());
        }
        return {{lengths}, {angles}};
    }

    [[nodiscard]] QString formula() const {
        const QString w = coloured(int(m_weights.rows()) - 1, R"(\mathbf{w})");
        QString terms = coloured(GrowthColour, R"(y\mathbf{x})");
        if (settings().rule != Solver::Hebb)
            terms += " - " + coloured(DecayColour, R"(y^2\mathbf{w})");
        if (settings().rule == Solver::Sanger && m_weights.rows() > 1)
            terms += " - " + coloured(OthersColour, m_weights.rows() == 2 ? R"(y\,y_1\mathbf{w}_1)"
                                                                          : R"(y(y_1\mathbf{w}_1 + y_2\mathbf{w}_2))");
        return tr(R"($\Delta %1 = \eta\,%2$, where $y = %1 \cdot %3$ and $%3$ is %4)")
            .arg(w, settings().rule == Solver::Hebb ? terms : '(' + terms + ')', coloured(InputColour, R"(\mathbf{x})"),
                 settings().centring ? tr("the point less the mean (a covariance rule)") : tr("the point"));
    }

    /// The step that the last node is about to take.
    [[nodiscard]] QString numbers() const {
        if (points().size() < fewestPoints)
            return {};
        const QPointF x = sampleAt(position());
        const Index node = m_weights.rows() - 1;
        const VectorF step = weightsAfter(position()).row(node) - m_weights.row(node);
        const QString difference =
            settings().centring ? QString("%1 − %2 = ").arg(pairText(x + origin()), pairText(origin())) : "";
        return spaced({nameOf(node) + ':', equals(coloured(InputColour, R"(\mathbf{x})"), difference + pairText(x)),
                       equals(coloured(int(node), R"(\mathbf{w})"), pairText(weightOf(node))),
                       equals("y", fixed(QPointF::dotProduct(weightOf(node), x))),
                       equals(R"(\Delta\mathbf{w})", pairText({step[0], step[1]}, 4))});
    }

    [[nodiscard]] std::optional<Warning> warning() const {
        if (m_axes.axes.rows() == 0)
            return Warning{tr("There is no cloud left to learn from. Paint one, or bring the first one back."),
                           tr("Bring the cloud back")};
        if (settings().rule == Solver::Hebb && (halted() || m_weights.rowwise().norm().maxCoeff() > 4))
            return Warning{tr("The weight has left the picture. Every step of Hebb's rule makes w longer, and nothing "
                              "makes it shorter."),
                           tr("Use Oja's rule"), defaultsOf(&Knobs::rule, &Knobs::rate)};
        if (halted())
            return Warning{tr("The weights blew up. At this rate the term that should shorten w overshoots, and each "
                              "step is larger than the last."),
                           tr("Lower the rate"), defaultsOf(&Knobs::rate)};
        if (settings().rate * m_axes.variances[0] > 0.15)
            return Warning{tr("The rate is so high that the weights chase each sample and never settle."),
                           tr("Lower the rate"), defaultsOf(&Knobs::rate)};
        if (!settings().centring && m_mean.squaredNorm() > 0.3 * m_axes.variances[0])
            return Warning{tr("Without centring, the rule maximises the mean of y², not its variance. So w lies along "
                              "the line to the cloud."),
                           tr("Centre the data"), defaultsOf(&Knobs::centring)};
        if (settings().rule == Solver::Sanger && m_weights.rows() > 2)
            return Warning{tr("A plane has only two axes. The first two neurons explain all of x, so the third has "
                              "nothing to learn, and slowly decays."),
                           tr("Use two neurons"), with(&Knobs::nodes, 2)};
        return std::nullopt;
    }

    VectorF m_mean;
    PrincipalAxes m_axes;
    MatrixF m_weights;
    History m_history;
};

} // namespace hebb_lesson

LessonKind hebbLesson() {
    return hebb_lesson::HebbLesson::kind("hebb");
}

} // namespace hebb
