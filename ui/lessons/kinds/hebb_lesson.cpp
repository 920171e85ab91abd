// Hebb's, Oja's and Sanger's rules on a cloud in the plane, a sample at a time.
#include "core/layers/hebbian.h"
#include "core/layers/principal_axes.h"
#include "ui/lessons/kinds/common.h"

#include <QRegularExpression>

#include <complex>
#include <deque>
#include <numbers>

namespace hebb {
namespace {

constexpr int snapshotEvery = 4;
constexpr size_t mostSnapshots = 400;
constexpr size_t trailLength = 120;
constexpr float overflow = 1e4;
constexpr size_t fewestPoints = 3;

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
        return {tr("Sample"), tr("Epoch"), std::max(1, int(points().size())), 120, 1200};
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
    struct Snapshot {
        int samples = 0;
        MatrixF weights;
    };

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
        m_history = {{0, m_weights}};
    }

    int learn(int steps, const Control& /*control*/) override {
        if (points().size() < fewestPoints)
            return steps;
        for (int step = 0; step < steps; ++step) {
            const MatrixF next = weightsAfter(position() + step);
            if (!(next.rowwise().norm().array() < overflow).all())
                return step;
            m_weights = next;
            if (const int seen = position() + step + 1; seen % snapshotEvery == 0)
                m_history.push_back({seen, m_weights});
            if (m_history.size() > mostSnapshots)
                m_history.pop_front();
        }
        return steps;
    }

    [[nodiscard]] QPointF origin() const { return settings().centring ? QPointF(m_mean[0], m_mean[1]) : QPointF(); }

    [[nodiscard]] QPointF sampleAt(int step) const {
        const Point& point = points()[Random(state().seed).stream("sample", step).below(Index(points().size()))];
        return QPointF(point.x, point.y) - origin();
    }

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
        Series cloud{.mark = Mark::Points, .colour = mutedColour, .opacity = 0.6};
        for (const Point& point : points())
            cloud.points.append({point.x, point.y});
        Series axes{
            .name = tr("Principal axes"), .mark = Mark::Segments, .colour = inkColour, .dashed = true, .weight = 0.6};
        for (Index axis = 0; axis < m_axes.axes.rows(); ++axis)
            for (const float reach : {-8.0F, 8.0F})
                axes.points.append(
                    {m_mean[0] + reach * m_axes.axes(axis, 0), m_mean[1] + reach * m_axes.axes(axis, 1)});
        Series circle{.name = tr("Length 1"), .colour = mutedColour, .weight = 0.5};
        for (int degrees = 0; degrees <= 360; degrees += 6)
            circle.points.append(origin() + QLineF::fromPolar(1, degrees).p2());

        Plot plot = planePlot();
        plot.series = {cloud, axes, circle};
        for (Index node = 0; node < m_weights.rows(); ++node) {
            Series trail{.colour = int(node), .weight = 0.7, .opacity = 0.6};
            for (size_t at = m_history.size() - std::min(m_history.size(), trailLength); at < m_history.size(); ++at)
                trail.points.append(origin() + QPointF(m_history[at].weights(node, 0), m_history[at].weights(node, 1)));
            const QPointF head = origin() + QPointF(m_weights(node, 0), m_weights(node, 1));
            trail.points.append(head);
            plot.series.push_back(trail);
            plot.series.push_back({.name = nameOf(node),
                                   .mark = Mark::Arrows,
                                   .points = {origin(), head},
                                   .colour = int(node),
                                   .weight = thicknessOf(node)});
        }
        if (!points().empty())
            plot.series.push_back({.name = tr("Next point"),
                                   .mark = Mark::Points,
                                   .points = {origin() + sampleAt(position())},
                                   .colour = 3,
                                   .weight = 2.2});
        return plot;
    }

    [[nodiscard]] std::vector<Panel> historyPanels() const {
        const double first = m_history.front().samples;
        const Axis time{
            .title = tr("Samples"), .integer = true, .least = first, .most = first + mostSnapshots * snapshotEvery};
        Plot lengths{.x = time, .y = {.title = tr("Length of w")}, .guides = {{.value = 1, .colour = mutedColour}}};
        Plot angles{.x = time, .y = {.title = tr("Angle to long axis (°)"), .least = 0, .most = 90}};
        double longest = 0;
        for (Index node = 0; node < m_weights.rows(); ++node) {
            Series length{.name = nameOf(node), .colour = int(node), .weight = thicknessOf(node) / 1.6};
            Series angle = length;
            const auto add = [&](const Snapshot& snapshot) {
                length.points.append({double(snapshot.samples), snapshot.weights.row(node).norm()});
                longest = std::max(longest, length.points.last().y());
                for (const float degrees : anglesToAxes(snapshot.weights.row(node), m_axes.axes))
                    angle.points.append({double(snapshot.samples), degrees});
            };
            std::ranges::for_each(m_history, add);
            add({position(), m_weights});
            lengths.series.push_back(length);
            angles.series.push_back(angle);
        }
        lengths.y.least = 0;
        lengths.y.most = std::max(1.5, 1.05 * longest);
        return {{lengths}, {angles}};
    }

    [[nodiscard]] QString formula() const {
        static const QRegularExpression subscript("_(.)");
        return tr("%1, &nbsp; where y = w · x and x is %2")
            .arg(QString::fromStdString(ruleOf(settings().rule).formula).replace(subscript, "<sub>\\1</sub>"),
                 settings().centring ? tr("the point less the mean (a covariance rule)") : tr("the point"));
    }

    /// The step that the last node is about to take.
    [[nodiscard]] QString numbers() const {
        if (points().size() < fewestPoints)
            return {};
        const auto pair = [](const VectorF& v, int decimals) {
            return QString("(%1, %2)").arg(fixed(v[0], decimals), fixed(v[1], decimals));
        };
        const QPointF sample = sampleAt(position());
        const VectorF x{{float(sample.x()), float(sample.y())}};
        const Index node = m_weights.rows() - 1;
        const VectorF w = m_weights.row(node);
        const QString difference =
            settings().centring ? QString("%1 − %2 = ").arg(pair(x + m_mean, 2), pair(m_mean, 2)) : "";
        return tr("%1: &nbsp; x = %2 &nbsp; w = %3 &nbsp; y = %4 &nbsp; Δw = %5")
            .arg(nameOf(node), difference + pair(x, 2), pair(w, 2), fixed(w.dot(x)),
                 pair(weightsAfter(position()).row(node) - w, 4));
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
    std::deque<Snapshot> m_history;
};

} // namespace

LessonKind hebbLesson() {
    return HebbLesson::kind("hebb");
}

} // namespace hebb
