// A Hopfield network stores patterns by Hebb's rule, and recalls one a neuron at a time.
#include "core/math/products.h"
#include "ui/lessons/kinds/common.h"

#include <cmath>
#include <cstdlib>

namespace hebb {
namespace memory_lesson {

constexpr int side = 10;
constexpr int neurons = side * side;
constexpr int drawnPatterns = 4;
constexpr int mostPatterns = 40;
constexpr int sweeps = 5;
// The pad holds the drawn patterns two by two, with a line of cells between them.
constexpr int padSide = 2 * side + 1;
constexpr double cellSide = 2 * pointReach / padSide;

enum Colour { OverlapColour, NeuronColour, EnergyColour };

/// H, T, X and L, a row of cells to each number, from the top.
constexpr std::array<std::array<unsigned, side>, drawnPatterns> letters{
    {{0, 0x186, 0x186, 0x186, 0x1fe, 0x1fe, 0x186, 0x186, 0x186, 0},
     {0x3ff, 0x3ff, 0x30, 0x30, 0x30, 0x30, 0x30, 0x30, 0x30, 0x78},
     {0x303, 0x387, 0x1ce, 0xfc, 0x78, 0x78, 0xfc, 0x1ce, 0x387, 0x303},
     {0x380, 0x380, 0x380, 0x380, 0x380, 0x380, 0x380, 0x3ff, 0x3ff, 0x3ff}}};

/// The column and the row of the pad, from its top left, that hold a neuron of a drawn pattern.
QPoint cellOf(int pattern, int neuron) {
    return QPoint(pattern % 2, pattern / 2) * (side + 1) + QPoint(neuron % side, neuron / side);
}

QPoint cellAt(double x, double y) {
    return {int(std::floor((pointReach + x) / cellSide)), int(std::floor((pointReach - y) / cellSide))};
}

Point centreOf(QPoint cell) {
    return {(cell.x() + 0.5) * cellSide - pointReach, pointReach - (cell.y() + 0.5) * cellSide};
}

MatrixF randomPatterns(Random random) {
    MatrixF patterns(mostPatterns, neurons);
    for (float& value : patterns.reshaped<Eigen::RowMajor>())
        value = random.below(2) == 0 ? -1 : 1;
    return patterns;
}

/// Hebb's rule, times the number of neurons: whole numbers, so that a tie is exact. No neuron feeds itself.
MatrixF weightsOf(const ViewF& patterns) {
    MatrixF weights = transposedTimes(patterns, patterns);
    weights.diagonal().setZero();
    return weights;
}

/// A recall: the cue, and the order in which neurons look at their inputs.
struct Recall {
    VectorF state;
    Rows order;

    Recall(VectorF pattern, double noise, Random random) : state(std::move(pattern)) {
        Rows shuffled = rowRange(0, neurons);
        random.shuffle(shuffled);
        for (int flip = 0; flip < std::lround(noise * neurons / 100); ++flip)
            state[shuffled[flip]] *= -1;
        for (int sweep = 0; sweep < sweeps; ++sweep) {
            random.shuffle(shuffled);
            order.insert(order.end(), shuffled.begin(), shuffled.end());
        }
    }

    /// A neuron takes the sign of its input. Returns the change in energy.
    double update(const MatrixF& weights, int neuron) {
        const float input = weights.row(neuron).dot(state);
        if (input * state[neuron] >= 0)
            return 0;
        state[neuron] *= -1;
        return -2.0 * std::abs(input) / neurons;
    }
};

struct Knobs {
    int stored = drawnPatterns;
    int cue = 1;
    int noise = 20;

    static BoundKnobs<Knobs> declare() {
        return {sliderKnob(&Knobs::stored,
                           {"stored", "Patterns stored", "The first four are the drawn ones, and the rest are random."},
                           1, mostPatterns, {.restarts = true}),
                sliderKnob(&Knobs::cue, {"cue", "Cue from pattern", "Which drawn pattern is spoiled to make the cue."},
                           1, drawnPatterns, {.restarts = true}),
                sliderKnob(&Knobs::noise, {"noise", "Cells flipped", "How many of the 100 cells are wrong in the cue."},
                           0, 100, {.restarts = true})};
    }
};

class MemoryLesson : public LessonOf<MemoryLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        return {tr("Update"), tr("Sweep"), neurons, easedPace(position(), 60), sweeps * neurons, true};
    }

    [[nodiscard]] Scene scene() const override {
        // It is replayed for each frame, so that a stroke on the pad shows its outcome at once.
        const VectorF pattern = m_patterns.row(settings().cue - 1);
        Recall recall(pattern, settings().noise, Random(state().seed).stream("cue"));
        double energy = -recall.state.dot(VectorF(timesTransposed(recall.state, m_weights))) / (2.0 * neurons);
        Series energies{.colour = EnergyColour, .weight = 1.4};
        Series matches{.colour = OverlapColour, .weight = 1.4};
        for (int step = 0; step <= position(); ++step) {
            if (step > 0)
                energy += recall.update(m_weights, recall.order[step - 1]);
            energies.points.append({double(step), energy});
            matches.points.append({double(step), (neurons + recall.state.dot(pattern)) / 2.0});
        }
        const int next = recall.order[position() % recall.order.size()];
        const Axis time{.title = tr("Updates"), .integer = true, .least = 0, .most = sweeps * neurons};
        const double input = m_weights.row(next).dot(recall.state) / double(neurons);
        const QString neuron = coloured(NeuronColour, "s_i");
        return {{{{.id = "memory-pad", .title = tr("The patterns: draw here"), .panels = {{padPlot()}}},
                  {0, 0, 0.36, 0.58},
                  true},
                 {{.id = "memory-state",
                   .title = tr("The neurons now"),
                   .panels = {{sheetPlot(recall.state, next, ColourScale::Grey)}}},
                  {0.36, 0, 0.3, 0.58}},
                 {{.id = "memory-weights",
                   .title = tr("The dot's synapses"),
                   .panels = {{sheetPlot(m_weights.row(next) / neurons, next, ColourScale::Diverging)}}},
                  {0.66, 0, 0.34, 0.58}},
                 {{.id = "memory-history",
                   .title = tr("The recall over time"),
                   .panels = {{Plot{.x = time,
                                    .y = {.title = tr("Cells right"), .least = 0, .most = 105},
                                    .series = {matches}}},
                              {Plot{.x = time, .y = {.title = tr("Energy E")}, .series = {energies}}}},
                   .columns = 2},
                  {0, 0.58, 0.66, 0.42}},
                 {{.id = "memory-capacity", .title = tr("Random patterns recalled"), .panels = {{capacityPlot()}}},
                  {0.66, 0.58, 0.34, 0.42}}},
                spaced({R"($w_{ij} = \sum_p x_i^p x_j^p / N$)",
                        QString(R"($%1 \leftarrow \sign(\sum_j w_{ij} s_j)$)").arg(neuron),
                        QString(R"($%1 = -\sum_{i<j} w_{ij} s_i s_j$)").arg(coloured(EnergyColour, "E"))}),
                spaced({tr("Neuron %1 is %2 and gets %3, so it %4.")
                            .arg(QString::number(next + 1), recall.state[next] > 0 ? "+1" : "−1", fixed(input),
                                 input * recall.state[next] < 0 ? tr("flips") : tr("stays")),
                        equals(coloured(EnergyColour, "E"), fixed(energy, 1)),
                        tr("Cells right: %1 of %2").arg(matches.points.last().y()).arg(neurons)}),
                warning(matches.points.last().y())};
    }

    void drag(const Stroke& stroke, LessonState& edited) const override {
        PointList& cells = paintedPoints(edited);
        const QLineF line(stroke.from, stroke.to);
        const int stops = 1 + int(2 * line.length() / cellSide);
        for (int stop = 1; stop <= stops; ++stop) {
            const QPointF at = line.pointAt(double(stop) / stops);
            const QPoint cell = cellAt(at.x(), at.y());
            std::erase_if(cells, [cell](const Point& point) { return cellAt(point.x, point.y) == cell; });
            if (!stroke.secondary && QRect(0, 0, padSide, padSide).contains(cell) && cells.size() < mostLessonPoints)
                cells.push_back(centreOf(cell));
        }
    }

private:
    /// A point for each cell that is on.
    [[nodiscard]] PointList generate() const override {
        PointList cells;
        for (int pattern = 0; pattern < drawnPatterns; ++pattern)
            for (int neuron = 0; neuron < neurons; ++neuron)
                if ((letters[pattern][neuron / side] >> (side - 1 - neuron % side) & 1) != 0)
                    cells.push_back(centreOf(cellOf(pattern, neuron)));
        return cells;
    }

    void configure(const Control& control) override {
        m_patterns = randomPatterns(Random(state().seed).stream("patterns"));
        MatrixF pad = MatrixF::Constant(padSide, padSide, -1);
        for (const Point& point : points())
            if (const QPoint cell = cellAt(point.x, point.y); QRect(0, 0, padSide, padSide).contains(cell))
                pad(cell.y(), cell.x()) = 1;
        for (int pattern = 0; pattern < drawnPatterns; ++pattern)
            for (int neuron = 0; neuron < neurons; ++neuron)
                m_patterns(pattern, neuron) = pad(cellOf(pattern, neuron).y(), cellOf(pattern, neuron).x());
        m_weights = weightsOf(m_patterns.topRows(settings().stored));
        if (m_capacity.isEmpty())
            measureCapacity(control);
    }

    /// For each load, the share of cues with 10 wrong cells that end with 3 at most.
    void measureCapacity(const Control& control) {
        constexpr int trials = 40;
        for (const int stored : {1, 5, 8, 11, 14, 17, 20, 24, 30, mostPatterns}) {
            int recalled = 0;
            for (int trial = 0; trial < trials; ++trial) {
                control.poll();
                const Random random = dataStream().stream("trial", trial);
                const MatrixF patterns = randomPatterns(random);
                const MatrixF weights = weightsOf(patterns.topRows(stored));
                Recall recall(patterns.row(0), 10, random.stream("cue"));
                for (const int neuron : recall.order)
                    recall.update(weights, neuron);
                recalled += int(recall.state.dot(patterns.row(0)) >= neurons - 2 * 3);
            }
            m_capacity.append({double(stored), 100.0 * recalled / trials});
        }
    }

    /// Cells that are on are dark. The patterns that are not stored are faint.
    [[nodiscard]] Plot padPlot() const {
        HeatMap cells{.rows = padSide,
                      .columns = padSide,
                      .values = std::vector<double>(size_t(padSide) * padSide, 0.4),
                      .extent = QRectF(-pointReach, -pointReach, 2 * pointReach, 2 * pointReach),
                      .scale = ColourScale::Grey,
                      .least = -1,
                      .most = 1.2};
        for (int pattern = 0; pattern < drawnPatterns; ++pattern)
            for (int neuron = 0; neuron < neurons; ++neuron) {
                const QPoint cell = cellOf(pattern, neuron);
                cells.values[(padSide - 1 - cell.y()) * padSide + cell.x()] = m_patterns(pattern, neuron) < 0 ? 1
                                                                              : pattern < settings().stored   ? -1
                                                                                                              : 0.6;
            }
        Plot plot = planePlot();
        plot.x.hidden = plot.y.hidden = true;
        plot.heatMap = std::move(cells);
        return plot;
    }

    [[nodiscard]] static Plot sheetPlot(const VectorF& values, int marked, ColourScale scale) {
        const bool grey = scale == ColourScale::Grey;
        const VectorF shades = values * (grey ? -1.0F : 1.0F);
        const std::div_t place = std::div(marked, side);
        return {.x = {.hidden = true},
                .y = {.reversed = true, .hidden = true},
                .series = {{.mark = Mark::Points,
                            .points = {QPointF(place.rem, place.quot)},
                            .colour = NeuronColour,
                            .weight = 2.2}},
                .heatMap = HeatMap{.rows = side,
                                   .columns = side,
                                   .values = {shades.begin(), shades.end()},
                                   .scale = scale,
                                   .barTitle = grey ? QString() : tr("Weight"),
                                   .least = grey ? std::optional(-1.0) : std::nullopt,
                                   .most = grey ? std::optional(1.2) : std::nullopt},
                .equalAspect = true};
    }

    [[nodiscard]] Plot capacityPlot() const {
        return {.x = {.title = tr("Patterns stored"), .integer = true, .least = 0, .most = mostPatterns + 1},
                .y = {.least = 0, .most = 105, .unit = "%"},
                .series = {{.mark = Mark::LinePoints,
                            .points = state().hints ? m_capacity : QList<QPointF>(),
                            .colour = inkColour}},
                .guides = {{Qt::Vertical, double(settings().stored), {}, mutedColour}}};
    }

    [[nodiscard]] std::optional<Warning> warning(double right) const {
        if (!ended() || right == neurons)
            return std::nullopt;
        if (settings().cue > settings().stored)
            return Warning{tr("This pattern was never stored, so the network falls into one that was."), tr("Store it"),
                           with(&Knobs::stored, settings().cue)};
        if (settings().stored > 2 * drawnPatterns)
            return Warning{tr("The memory is overloaded. All patterns share the same synapses, and the crosstalk from "
                              "the others now drowns this one."),
                           tr("Store fewer"), defaultsOf(&Knobs::stored)};
        if (settings().noise > 20)
            return Warning{tr("The cue lay nearer to another low point of the energy: another pattern, a negative of "
                              "one, or a mixture."),
                           tr("Flip fewer cells"), defaultsOf(&Knobs::noise)};
        return Warning{tr("The patterns are too much alike, so they blend. Hebb's rule keeps apart only patterns that "
                          "agree in about half of their cells."),
                       tr("Bring the letters back")};
    }

    MatrixF m_patterns; ///< A row of +1 and −1 for each, stored or not.
    MatrixF m_weights;
    QList<QPointF> m_capacity;
};

} // namespace memory_lesson

LessonKind memoryLesson() {
    return memory_lesson::MemoryLesson::kind("memory");
}

} // namespace hebb
