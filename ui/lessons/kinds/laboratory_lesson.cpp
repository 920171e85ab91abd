// Two typed rules side by side, from the same weights and on the same samples.
#include "core/layers/hebbian.h"
#include "core/layers/patches.h"
#include "core/layers/principal_axes.h"
#include "core/layers/typed_learner.h"
#include "core/math/products.h"
#include "ui/lessons/kinds/common.h"
#include "ui/lessons/text/rule_maths.h"

#include <cmath>

namespace hebb {
namespace laboratory_lesson {

constexpr int sampleCount = 8000;
constexpr int patchSide = 8;
constexpr int barsSide = 10;
constexpr int mostColumnsNamed = 16;
constexpr int inputColour = 3;
constexpr int stepColour = 4;

enum class Inputs { Oval, FarOval, Stimuli, Patches, Whitened, Bars, Table };
/// What the history holds of the first neuron.
enum Measure { Length, Angle, Head };

struct Samples {
    MatrixF rows;
    MatrixF firstAxis; ///< The first principal component, if they vary at all.
    std::optional<ImageShape> shape;
    QStringList columns; ///< Of a table.
};

struct Knobs {
    std::string rule = "oja";
    std::string beside = "hebb";
    Inputs inputs = Inputs::Oval;
    int nodes = 1;

    static BoundKnobs<Knobs> declare() {
        using enum Inputs;
        return {listKnob(&Knobs::inputs,
                         {"inputs", "Inputs",
                          "A cloud that you can paint on, patches of a photograph, images of bars, or your own table."},
                         {{"oval", Oval},
                          {"far oval", FarOval},
                          {"two stimuli", Stimuli},
                          {"patches", Patches},
                          {"whitened patches", Whitened},
                          {"bars", Bars},
                          {"your table", Table}},
                         {.restarts = true, .makesData = true}),
                sliderKnob(&Knobs::nodes, {"nodes", "Neurons", "How many neurons learn under each rule."}, 1, 16,
                           {.restarts = true}),
                ruleKnob(&Knobs::rule, {"rule", "Rule A", "A learning rule, or the name of a preset."}, false),
                ruleKnob(&Knobs::beside, {"beside", "Rule B", "A rule to compare it with, if any."}, true)};
    }
};

class LaboratoryLesson : public LessonOf<LaboratoryLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        // A long rule on many synapses plays slowly, and so keeps its frames short.
        constexpr double workPerSecond = 4e8;
        double work = 1;
        for (const Side& side : m_sides)
            work += double(side.learner.rule().text.size() * settings().nodes * m_samples->rows.cols());
        const int length = inPlane() ? 1500 : settings().inputs == Inputs::Bars ? 30000 : 10000;
        return {tr("Sample"), tr("Many samples"), length / 5,
                easedPace(position(), std::min(length / 10.0, workPerSecond / work)), length};
    }

    [[nodiscard]] Scene scene() const override {
        Scene scene{.formula = formula(), .warning = warning()};
        const double width = 0.68 / double(m_sides.size());
        QStringList numbers;
        for (int index = 0; const Side& side : m_sides) {
            scene.views.push_back({{.id = index == 0 ? "laboratory-a" : "laboratory-b",
                                    .title = nameOf(index) + (side.failed() ? tr(", blown up") : ""),
                                    .panels = {inPlane() ? Panel{cloudPlot(index)} : weightPanel(side)}},
                                   {index * width, 0, width, 1},
                                   inPlane()});
            numbers.append(numbersOf(index++));
        }
        scene.views.push_back(
            {{.id = "laboratory-history", .title = tr("Neuron 1 over time"), .panels = historyPanels(), .columns = 1},
             {0.68, 0, 0.32, 1}});
        scene.numbers = spaced(numbers);
        return scene;
    }

    void drag(const Stroke& stroke, LessonState& edited) const override {
        if (inPlane())
            paintOrErase(paintedPoints(edited), stroke, 0);
    }

    [[nodiscard]] std::shared_ptr<const Dataset> dataset() const override {
        return inPlane() ? std::make_shared<Dataset>(datasetOf(points(), Task::None)) : nullptr;
    }

private:
    struct Side {
        TypedLearner learner;
        History history;

        [[nodiscard]] bool failed() const { return !learner.fault().empty(); }
    };

    /// The oval stands in for the user's table until there is one.
    [[nodiscard]] bool inPlane() const {
        return settings().inputs < Inputs::Patches || (settings().inputs == Inputs::Table && !state().table);
    }

    [[nodiscard]] PointList generate() const override {
        const Pattern pattern = settings().inputs == Inputs::FarOval   ? Pattern::FarOval
                                : settings().inputs == Inputs::Stimuli ? Pattern::Stimuli
                                                                       : Pattern::CentredOval;
        return generatePoints(pattern, 300, 0, dataStream());
    }

    [[nodiscard]] Samples makeSamples(const Control& control) const {
        if (inPlane()) // A cloud that was all erased is one point at the origin.
            return {points().empty() ? MatrixF(MatrixF::Zero(1, 2))
                                     : MatrixF(std::get<MatrixD>(dataset()->values).cast<float>())};
        if (settings().inputs == Inputs::Bars)
            return {contrastsOf(randomBars(barsSide, 0.1, sampleCount, dataStream())), {}, {{barsSide, barsSide}}};
        Samples samples;
        if (settings().inputs == Inputs::Table) {
            const LessonTable& table = *state().table;
            const Index columns = std::ssize(table.columns);
            samples.rows = Eigen::Map<const MatrixF>(table.values.data(), std::ssize(table.values) / columns, columns);
            std::ranges::transform(table.columns, std::back_inserter(samples.columns), &QString::fromStdString);
        } else {
            MatrixF image = photograph(Images::Own, state());
            const ImageShape shape{int(image.cols()), int(image.rows())};
            image.resize(1, image.size());
            image /= std::sqrt((image.array() - image.mean()).square().mean() + 1e-6F);
            samples.rows =
                samplePatches({shape, patchSide}, sourceOf(std::move(image)), sampleCount, dataStream(), control);
            if (settings().inputs == Inputs::Whitened)
                samples.rows = times(samples.rows, whiteningOf(samples.rows));
            samples.shape = {patchSide, patchSide};
        }
        samples.rows *= unitScaleOf(samples.rows);
        return samples;
    }

    [[nodiscard]] std::vector<TypedRule> rules() const {
        std::vector<TypedRule> both{parseRule(settings().rule)};
        if (!settings().beside.empty())
            both.push_back(parseRule(settings().beside));
        return both;
    }

    void configure(const Control& control) override {
        if (changes().points || changes().picture || changes().table) {
            Samples samples = makeSamples(control);
            const VectorF mean = columnMeans(samples.rows).cast<float>();
            if (samples.rows.rows() > 2)
                samples.firstAxis = principalAxes(sourceOf(samples.rows.rowwise() - mean), 1, control).axes;
            m_samples = std::make_shared<Samples>(std::move(samples));
        }
        if (!changed(&Knobs::rule, &Knobs::beside))
            return;
        // Learning goes on under new parameters, but not under new lines.
        const std::vector<TypedRule> wanted = rules();
        if (!std::ranges::equal(wanted, m_sides, [](const TypedRule& rule, const Side& side) {
                return rule.statements == side.learner.rule().statements && !side.failed();
            }))
            return rewind(control);
        for (size_t index = 0; index < wanted.size(); ++index)
            for (const TypedRule::Parameter& parameter : wanted[index].parameters)
                m_sides[index].learner.set(parameter.name, parameter.value);
    }

    void restart(const Control& /*control*/) override {
        Random random(state().seed);
        MatrixF weights = unitRows(settings().nodes, m_samples->rows.cols(), random);
        // Short and well off both axes of the oval. The first has two excitatory synapses.
        for (Index node = 0; node < weights.rows() && inPlane(); ++node) {
            const double angle = random.uniform(1.2, 1.45) + 2.4 * double(node);
            weights.row(node) << float(0.6 * std::cos(angle)), float(0.6 * std::sin(angle));
        }
        m_sides.clear();
        for (TypedRule& rule : rules())
            measure(m_sides.emplace_back(Side{{std::move(rule), weights}, History()}));
    }

    int learn(int steps, const Control& control) override {
        for (int step = 0; step < steps; ++step) {
            control.poll();
            const VectorF sample = sampleAt(position() + step);
            for (Side& side : m_sides)
                if (!side.failed() && (!side.learner.learn(sample) || step + 1 == steps ||
                                       side.history.due(int(side.learner.samplesSeen()))))
                    measure(side);
            if (std::ranges::all_of(m_sides, &Side::failed))
                return step;
        }
        return steps;
    }

    void measure(Side& side) const {
        const MatrixF weights = side.learner.valueOf("w").topRows(1).cast<float>();
        const VectorF angle = anglesToAxes(weights, m_samples->firstAxis);
        side.history.add(int(side.learner.samplesSeen()),
                         {weights.norm(), angle.size() > 0 ? angle[0] : NAN, weights(0, 0), weights(0, 1)});
    }

    [[nodiscard]] VectorF sampleAt(int step) const {
        return m_samples->rows.row(Random(state().seed).stream("sample", step).below(m_samples->rows.rows()));
    }

    [[nodiscard]] static QString letterOf(int index) { return index == 0 ? "A" : "B"; }
    [[nodiscard]] QString nameOf(int index) const {
        const RulePreset* preset = m_sides[index].learner.rule().preset();
        return tr("%1: %2").arg(letterOf(index),
                                preset != nullptr ? QString::fromStdString(preset->title) : tr("your own"));
    }

    /// Rule B's too, unless the line would have to shrink much.
    [[nodiscard]] QString formula() const {
        constexpr qsizetype mostStatements = 4;
        QStringList line;
        for (int index = 0; index < std::ssize(m_sides); ++index) {
            QStringList statements = mathsOf(m_sides[index].learner.rule(), {inputColour, index, stepColour});
            statements.first() = tr("%1: %2").arg(letterOf(index), statements.first());
            if (line.isEmpty() || line.size() + statements.size() <= mostStatements)
                line += statements;
        }
        return spaced(line);
    }

    /// The learner as it will be after the next sample.
    [[nodiscard]] TypedLearner ahead(int index) const {
        TypedLearner next = m_sides[index].learner;
        if (!m_sides[index].failed())
            next.learn(sampleAt(position()));
        return next;
    }

    [[nodiscard]] Plot cloudPlot(int index) const {
        constexpr int enlargement = 30;
        const Side& side = m_sides[index];
        const MatrixF weights = side.learner.weights();
        // The arrow is the equation's Δw, without what a constraint then takes back.
        const TypedLearner next = ahead(index);
        const bool hasStep =
            next.fault().empty() && std::ranges::any_of(next.rule().lines, [](const TypedRule::Line& line) {
                return line.addedTo == TypedRule::W;
            });
        const MatrixF steps = hasStep ? MatrixF(next.valueOf("dw").cast<float>()) : MatrixF(next.weights() - weights);
        const VectorF x = sampleAt(position());
        Series arrows{.name = "w", .mark = Mark::Arrows, .colour = index, .weight = 2.2};
        Series changes{
            .name = tr("Δw × %1").arg(enlargement), .mark = Mark::Arrows, .colour = stepColour, .weight = 1.3};
        for (Index node = 0; node < weights.rows(); ++node) {
            const QPointF head(weights(node, 0), weights(node, 1));
            arrows.points << QPointF() << head;
            changes.points << head << head + enlargement * QPointF(steps(node, 0), steps(node, 1));
        }
        Plot plot = planePlot();
        const double reach = settings().inputs == Inputs::Stimuli ? 2.8 : 2.2; // BCM's weights grow past 2 there.
        plot.x = plot.y = {.hidden = true, .least = -reach, .most = reach};
        plot.series = {
            dotsOf(points()),
            unitCircle(),
            side.history.path(Head, {.colour = index, .weight = 0.7, .opacity = 0.6}),
            arrows,
            changes,
            {.name = "x", .mark = Mark::Points, .points = {{x[0], x[1]}}, .colour = inputColour, .weight = 2}};
        return plot;
    }

    [[nodiscard]] Panel weightPanel(const Side& side) const {
        if (m_samples->shape)
            return {tilesOf({}, side.learner.weights(), *m_samples->shape, ColourScale::Diverging)};
        const MatrixD weights = side.learner.valueOf("w").transpose();
        Plot plot{.x = {.title = tr("Neuron")},
                  .y = {.reversed = true, .integer = true},
                  .heatMap = HeatMap{.rows = int(weights.rows()),
                                     .columns = int(weights.cols()),
                                     .values = {weights.data(), weights.data() + weights.size()},
                                     .scale = ColourScale::Diverging,
                                     .barTitle = tr("Weight")}};
        for (Index node = 0; node < weights.cols(); ++node)
            plot.x.categories.append(QString::number(node + 1));
        plot.y.categories = m_samples->columns;
        for (Index cell = 0; cell < weights.size() && weights.rows() <= mostColumnsNamed; ++cell)
            plot.heatMap->cellTexts.append(fixed(weights.data()[cell]));
        return {plot};
    }

    [[nodiscard]] std::vector<Panel> historyPanels() const {
        const Axis time = std::ranges::max(m_sides, {}, [](const Side& side) {
                              return side.learner.samplesSeen();
                          }).history.timeAxis(tr("Samples"), timing().length);
        Plot lengths{.x = time, .y = {.title = tr("Length of w"), .least = 0, .most = 1.5}};
        Plot angles{.x = time, .y = {.title = tr("Angle to PC 1"), .least = 0, .most = 90, .unit = "°"}};
        for (int index = 0; const Side& side : m_sides) {
            const Series style{.name = letterOf(index), .colour = index, .weight = index == 0 ? 1.6 : 1};
            lengths.series.push_back(side.history.line(Length, style));
            angles.series.push_back(side.history.line(Angle, style));
            lengths.y.most =
                std::max(*lengths.y.most, 1.05 * std::ranges::max(lengths.series.back().points, {}, &QPointF::y).y());
            ++index;
        }
        if (*lengths.y.most > 10) // One that blows up must not flatten the other.
            lengths.y = {.title = lengths.y.title, .log = true, .least = 0.1};
        return {{lengths}, {angles}};
    }

    /// Of the first neuron: its next output, its length, and what else the rule carries from sample to sample.
    [[nodiscard]] QString numbersOf(int index) const {
        constexpr qsizetype mostShown = 4;
        const Side& side = m_sides[index];
        const auto shown = [](double value) { return std::isfinite(value) ? fixed(value) : tr("no number"); };
        QStringList pieces{equals("y", shown(ahead(index).valueOf("y")(0, 0))),
                           equals(coloured(index, R"(\|\mathbf{w}\|)"), shown(side.history.latest(Length)))};
        for (const TypedRule::Variable& variable : side.learner.rule().variables)
            if (variable.changes && !variable.perSynapse && pieces.size() < mostShown)
                pieces.append(tr("%1 = %2").arg(literal(QString::fromStdString(variable.name)),
                                                shown(side.learner.valueOf(variable.name)(0, 0))));
        return tr("%1: %2").arg(letterOf(index), pieces.join(", "));
    }

    [[nodiscard]] std::optional<Warning> warning() const {
        if (settings().inputs == Inputs::Table && !state().table)
            return Warning{tr("You have not opened a table yet, so this is the oval. The Files menu takes one."),
                           tr("Stay with the oval"), defaultsOf(&Knobs::inputs)};
        if (inPlane() && points().empty())
            return Warning{tr("There is no cloud left to learn from. Paint one, or bring the first one back."),
                           tr("Bring the cloud back")};
        for (int index = 0; index < std::ssize(m_sides); ++index)
            if (const Side& side = m_sides[index]; side.failed())
                return Warning{tr("Rule %1. %2").arg(letterOf(index), QString::fromStdString(side.learner.fault())),
                               tr("Use Oja's rule there"), OptionValues{{index == 0 ? "rule" : "beside", "oja"}}};
        return std::nullopt;
    }

    std::shared_ptr<const Samples> m_samples;
    std::vector<Side> m_sides; ///< A, and B if there is one.
};

} // namespace laboratory_lesson

LessonKind laboratoryLesson() {
    return laboratory_lesson::LaboratoryLesson::kind("laboratory", {{"inputs", "patches"}}, {{"inputs", "your table"}});
}

} // namespace hebb
