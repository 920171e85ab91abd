// Kohonen's self-organising map: a sheet or a chain of neurons on points in the plane.
#include "ui/lessons/kinds/common.h"

#include <cmath>
#include <cstdlib>

namespace hebb {
namespace maps_lesson {

constexpr int sheetSide = 8;
constexpr int neurons = sheetSide * sheetSide;
constexpr int lessonLength = 4000;
// Over the lesson, the reach and the rate shrink geometrically to these.
constexpr double finalReach = 0.6;
constexpr double finalRate = 0.03;
constexpr size_t probePoints = 200;

enum Colour { MapColour, WinnerColour, InputColour = 3, StepColour };
enum Measure { Distance, Disorder };

struct Knobs {
    Pattern data = Pattern::Square;
    int columns = sheetSide;
    double reach = 4;
    double rate = 0.4;

    static BoundKnobs<Knobs> declare() {
        return {listKnob(&Knobs::data, {"data", "Inputs", "Where the stimuli fall. Paint to add more."},
                         {{"square", Pattern::Square}, {"ring", Pattern::Ring}, {"crowded corner", Pattern::Crowded}},
                         {.makesData = true}),
                listKnob(&Knobs::columns, {"layout", "Neurons", "Which neurons are neighbours."},
                         {{"sheet", sheetSide}, {"chain", neurons}}, {.restarts = true}),
                sliderKnob(&Knobs::reach,
                           {"reach", "First reach σ",
                            "How far from the winner, in neurons, others learn too. It shrinks as learning goes on."},
                           0, 16, {.restarts = true}),
                sliderKnob(&Knobs::rate, {"rate", "First rate η", "The share of the way to x that the winner moves."},
                           0.01, 1, {.log = true})};
    }
};

class MapsLesson : public LessonOf<MapsLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        return {tr("Sample"), tr("Many samples"), 500, easedPace(position(), 250), lessonLength};
    }

    [[nodiscard]] Scene scene() const override {
        const QPointF x = sampleAt(position());
        const int winner = nearestTwo(x).first;
        const QString input = coloured(InputColour, R"(\mathbf{x})");
        const QString best = coloured(WinnerColour, "c");
        Scene scene{
            {{{.id = "maps-plane",
               .title = tr("The neurons, drawn at their weights"),
               .panels = {{mapPlot(x, winner)}}},
              {0, 0, 0.56, 1},
              true},
             {{.id = "maps-sheet", .title = tr("Who learns from x"), .panels = {{neighbourhoodPlot(winner)}}},
              {0.56, 0, 0.44, 0.42}},
             {{.id = "maps-history", .title = tr("The map over time"), .panels = {{historyPlot()}}},
              {0.56, 0.42, 0.44, 0.58}}},
            spaced(
                {QString(R"($%1 = \eta\,h_j\,(%2 - %3)$)")
                     .arg(coloured(StepColour, R"(\Delta\mathbf{w}_j)"), input, coloured(MapColour, R"(\mathbf{w}_j)")),
                 tr(R"($h_j = \exp(-d_j^2 / 2\sigma^2)$, where $d_j$ is how far neuron $j$ sits from the winner $%1$)")
                     .arg(best)}),
            spaced({equals(input, pairText(x)), equals(best, QString::number(winner + 1)),
                    equals(R"(\sigma)", fixed(reachAt(position()))), equals(R"(\eta)", fixed(rateAt(position()))),
                    tr("quantisation error %1").arg(fixed(m_history.latest(Distance))),
                    tr("topographic error %1").arg(percent(m_history.latest(Disorder), 0))})};
        if (points().empty())
            scene.warning = {tr("There are no points left to learn from. Paint some, or bring them back."),
                             tr("Bring the points back")};
        else if (position() >= lessonLength && m_history.latest(Disorder) > 0.5)
            scene.warning = {tr("The map is tangled. Its neurons cover the inputs, but neighbours did not learn "
                                "together, so they answer to unrelated places."),
                             tr("Let neighbours learn"), defaultsOf(&Knobs::reach, &Knobs::rate)};
        return scene;
    }

    void drag(const Stroke& stroke, LessonState& edited) const override {
        paintOrErase(paintedPoints(edited), stroke, 0);
    }

    [[nodiscard]] std::shared_ptr<const Dataset> dataset() const override {
        return std::make_shared<Dataset>(datasetOf(points(), Task::None));
    }

private:
    [[nodiscard]] PointList generate() const override { return generatePoints(settings().data, 800, 0, dataStream()); }

    void restart(const Control& /*control*/) override {
        Random random(state().seed);
        for (QPointF& weight : m_weights)
            weight = {random.uniform(-1, 1), random.uniform(-1, 1)};
        m_history = History(lessonLength / 100);
        measure(0);
    }

    int learn(int steps, const Control& /*control*/) override {
        for (int step = position(); step < position() + steps; ++step) {
            const QPointF x = sampleAt(step);
            const int winner = nearestTwo(x).first;
            for (int neuron = 0; neuron < neurons; ++neuron)
                m_weights[neuron] += stepOf(neuron, winner, x, step);
            if (m_history.due(step + 1) || step + 1 == position() + steps)
                measure(step + 1);
        }
        return steps;
    }

    [[nodiscard]] QPointF sampleAt(int step) const {
        return points().empty() ? QPointF() : pointAt(points(), state().seed, step);
    }

    [[nodiscard]] static double shrunk(double first, double last, int step) {
        return first <= last ? first : first * std::pow(last / first, std::min(1.0, double(step) / lessonLength));
    }
    [[nodiscard]] double reachAt(int step) const { return shrunk(settings().reach, finalReach, step); }
    [[nodiscard]] double rateAt(int step) const { return shrunk(settings().rate, finalRate, step); }

    /// On the sheet or along the chain, whatever their weights.
    [[nodiscard]] double distanceBetween(int one, int other) const {
        const std::div_t from = std::div(one, settings().columns);
        const std::div_t to = std::div(other, settings().columns);
        return std::hypot(from.quot - to.quot, from.rem - to.rem);
    }

    [[nodiscard]] double neighbourhood(int neuron, int winner, int step) const {
        const double reaches = distanceBetween(neuron, winner) / std::max(1e-3, reachAt(step));
        return std::exp(-reaches * reaches / 2);
    }

    [[nodiscard]] QPointF stepOf(int neuron, int winner, QPointF x, int step) const {
        return rateAt(step) * neighbourhood(neuron, winner, step) * (x - m_weights[neuron]);
    }

    /// The winner, and the runner-up.
    [[nodiscard]] std::pair<int, int> nearestTwo(QPointF x) const {
        std::array<double, neurons> squares{};
        std::ranges::transform(m_weights, squares.begin(),
                               [x](QPointF w) { return QPointF::dotProduct(x - w, x - w); });
        const auto takeNearest = [&squares] {
            const auto nearest = int(std::ranges::min_element(squares) - squares.begin());
            squares[nearest] = INFINITY;
            return nearest;
        };
        return {takeNearest(), takeNearest()};
    }

    /// The mean distance to the winner, and how often the runner-up is not beside it.
    void measure(int seen) {
        const size_t count = std::min(probePoints, points().size());
        std::vector<double> values(2);
        for (size_t index = 0; index < count; ++index) {
            const Point& point = points()[index * (points().size() - 1) / count];
            const auto [winner, second] = nearestTwo({point.x, point.y});
            values[Distance] += QLineF({point.x, point.y}, m_weights[winner]).length() / double(count);
            values[Disorder] += double(distanceBetween(winner, second) > 1.5) / double(count);
        }
        m_history.add(seen, std::move(values));
    }

    [[nodiscard]] Plot mapPlot(QPointF x, int winner) const {
        Series links{.mark = Mark::Segments, .colour = MapColour, .weight = 0.7};
        Series steps{.name = tr("Next step"), .mark = Mark::Arrows, .colour = StepColour};
        for (int neuron = 0; neuron < neurons; ++neuron) {
            for (const int next : {neuron + 1, neuron + settings().columns})
                if (next < neurons && distanceBetween(neuron, next) == 1)
                    links.points << m_weights[neuron] << m_weights[next];
            if (const QPointF step = stepOf(neuron, winner, x, position()); step.manhattanLength() > 0.03)
                steps.points << m_weights[neuron] << m_weights[neuron] + step;
        }
        Plot plot = planePlot();
        plot.series = {
            dotsOf(points()),
            links,
            {.name = tr("Neurons"),
             .mark = Mark::Points,
             .points = {m_weights.begin(), m_weights.end()},
             .colour = MapColour,
             .weight = 1.2},
            steps,
            {.name = tr("Winner c"),
             .mark = Mark::Points,
             .points = {m_weights[winner]},
             .colour = WinnerColour,
             .weight = 2},
            {.name = tr("Next x"), .mark = Mark::Points, .points = {x}, .colour = InputColour, .weight = 2.2}};
        return plot;
    }

    [[nodiscard]] Plot neighbourhoodPlot(int winner) const {
        const int columns = settings().columns;
        HeatMap shares{.rows = neurons / columns, .columns = columns, .barTitle = "h", .least = 0, .most = 1};
        shares.values.reserve(neurons);
        for (int neuron = 0; neuron < neurons; ++neuron)
            shares.values.push_back(neighbourhood(neuron, winner, position()));
        const std::div_t place = std::div(winner, columns);
        return {.x = {.hidden = true},
                .y = {.hidden = true},
                .series = {{.mark = Mark::Points,
                            .points = {QPointF(place.rem, place.quot)},
                            .colour = WinnerColour,
                            .weight = 1.6}},
                .heatMap = shares,
                .equalAspect = columns == sheetSide};
    }

    [[nodiscard]] Plot historyPlot() const {
        return {.x = m_history.timeAxis(tr("Samples"), lessonLength),
                .y = {.title = tr("Error"), .least = 0, .most = 1.5},
                .series = {m_history.line(Distance, {.name = tr("Quantisation"), .colour = 2, .weight = 1.4}),
                           m_history.line(Disorder, {.name = tr("Topographic"), .colour = 6, .weight = 1.4})}};
    }

    std::array<QPointF, neurons> m_weights;
    History m_history;
};

} // namespace maps_lesson

LessonKind mapsLesson() {
    return maps_lesson::MapsLesson::kind("maps");
}

} // namespace hebb
