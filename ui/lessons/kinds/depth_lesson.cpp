// A digit followed through HFMELM's three layers, with a linear readout at each to show how far apart the classes are.
#include "core/model/fit.h"
#include "core/model/subspace_kind.h"
#include "core/readout/ridge.h"
#include "ui/lessons/kinds/common.h"

namespace hebb {
namespace depth_lesson {

constexpr int trainingRows = 2000;
constexpr int testRows = 500;
constexpr int hebbianNodes = 144;
constexpr int classCount = 10;

/// What one layer passes on, and what a linear readout makes of it.
struct Stage {
    Readout readout;
    MatrixD testScores;
    double accuracy = 0;
};

/// `outputs` has the training rows, then the test rows.
Stage stageOf(const MatrixF& outputs, const Control& control) {
    const Moments moments = momentsOf(sourceOf(outputs.topRows(trainingRows)),
                                      Targets::of(digits(), rowRange(0, trainingRows)), false, control);
    Stage stage{solveFromMoments(moments, rowRange(0, int(outputs.cols())), true, {}).readout};
    stage.testScores = outputsOf(stage.readout, outputs.bottomRows(testRows));
    stage.accuracy = Targets::of(digits(), rowRange(trainingRows, trainingRows + testRows)).score(stage.testScores);
    return stage;
}

/// The inputs, H1, H2 and H3.
std::vector<MatrixF> valuesOf(const Model& model, const Dataset& data, const Rows& rows) {
    std::vector<MatrixF> values{model.preprocessor.apply(data, rows)};
    for (const Layer& layer : model.layers)
        values.push_back(forward(std::span(&layer, 1), values.back()));
    return values;
}

/// Lambda bears only on the last sum, so the layers are learned without it.
struct Network {
    Model model;
    std::vector<MatrixF> values; ///< Of every row.
    std::array<Stage, 2> stages; ///< Of H1 and H2.
};

/// The ten classes stand round a circle, and a digit lies between them as the softmax of its scores says.
QPointF placeOf(const VectorD& scores) {
    constexpr double sharpness = 6;
    const VectorD pulls = (sharpness * (scores.array() - scores.maxCoeff())).exp();
    QPointF place;
    for (int digit = 0; digit < classCount; ++digit)
        place += pulls[digit] / pulls.sum() * QLineF::fromPolar(1, 360.0 * digit / classCount - 90).p2();
    return place;
}

struct Knobs {
    double lambda = 0.5;
    Merge merge = Merge::Add;
    int middle = 625;

    static BoundKnobs<Knobs> declare() {
        return {
            sliderKnob(&Knobs::lambda, {"lambda", "λ", "How much of the first layer is added to the last."}, 0, 5),
            listKnob(&Knobs::merge,
                     {"merge", "Merge", "Add the first layer to the last, node for node, or set the two side by side."},
                     {{"add", Merge::Add}, {"join", Merge::Join}}),
            listKnob(&Knobs::middle, {"middle", "Middle nodes", "The width of the random layer. The paper has 10000."},
                     {{"16", 16}, {"225", 225}, {"625", 625}, {"1600", 1600}})};
    }
};

class DepthLesson : public LessonOf<DepthLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        return {tr("Digit"), tr("Ten digits"), 10, points().empty() ? 0.7 : 0.0, 30};
    }

    [[nodiscard]] Scene scene() const override {
        const Dataset sample = followed();
        const std::vector<Layer>& layers = m_network->model.layers;
        const std::vector<MatrixF> values = valuesOf(m_network->model, sample, Rows{0});
        const std::array outputs{values[1], values[2], merged(values)};
        const std::array stages{&m_network->stages[0], &m_network->stages[1], m_last.get()};
        const std::array names{tr("H1: Hebbian"), tr("H2: random"),
                               joined() ? tr("H: H3, then λ H1") : tr("H: H3 + λ H1")};

        ChartSpec activity{.id = "depth-layers", .title = tr("One digit through the layers"), .columns = 4};
        activity.panels.push_back({tilesOf(tr("Pixels"), std::get<MatrixU8>(sample.values).cast<float>(),
                                           *sample.schema.image, ColourScale::Grey)});
        ChartSpec classes{.id = "depth-classes",
                          .title = tr("%1 test digits, as a linear readout sees them").arg(testRows),
                          .columns = 3};
        VectorD scores;
        for (size_t stage = 0; stage < stages.size(); ++stage) {
            const int side = int(std::lround(std::sqrt(layers[stage].nodes())));
            activity.panels.push_back(
                {tilesOf(names[stage],
                         Eigen::Map<const MatrixF>(outputs[stage].data(), outputs[stage].size() / layers[stage].nodes(),
                                                   layers[stage].nodes()),
                         {side, side}, ColourScale::Sequential)});
            scores = outputsOf(stages[stage]->readout, outputs[stage]);
            classes.panels.push_back({classPlot(names[stage].section(':', 0, 0), *stages[stage], scores)});
        }
        const int answer = predictedClass(scores, 0);
        const QString sum = joined() ? R"($H = [H_3,\, %1\,H_1]$)" : R"($H = H_3 + %1\,H_1$)";
        const QString truth = points().empty() ? tr("It is a %1.").arg(sample.labels.front()) : tr("You drew it.");
        return {
            {{{.id = "depth-pad", .title = tr("Draw a digit here"), .panels = {{padPlot()}}}, {0, 0, 0.26, 0.4}, true},
             {activity, {0.26, 0, 0.74, 0.46}},
             {{.id = "depth-scores",
               .title = tr("The network says %1").arg(answer),
               .panels = {{scorePlot(scores, answer)}}},
              {0, 0.4, 0.26, 0.34}},
             {classes, {0.26, 0.46, 0.74, 0.54}},
             {{.id = "depth-history", .title = tr("Its last answers"), .panels = {{lastAnswers()}}},
              {0, 0.74, 0.26, 0.26}}},
            spaced({sum.arg(R"(\lambda)"), QString(R"($%1 = H\beta$)").arg(coloured(answer, tr(R"(\text{scores})")))}),
            spaced({sum.arg(fixed(settings().lambda)), tr("test accuracy %1").arg(percent(m_last->accuracy)),
                    tr("This digit scores %1 for %2. %3").arg(fixed(scores[answer]), QString::number(answer), truth)}),
            warning()};
    }

    void drag(const Stroke& stroke, LessonState& edited) const override {
        PointList& strokes = paintedPoints(edited);
        if (stroke.secondary)
            strokes.clear();
        else if (strokes.size() < mostLessonPoints)
            strokes.push_back({std::clamp(stroke.to.x(), -pointReach, pointReach),
                               std::clamp(stroke.to.y(), -pointReach, pointReach), int(stroke.first)});
    }

private:
    void configure(const Control& control) override {
        if (changes().seed || changed(&Knobs::middle))
            m_network = learnNetwork(control);
        if (changes().seed || changed(&Knobs::middle, &Knobs::lambda, &Knobs::merge))
            m_last = std::make_shared<Stage>(stageOf(merged(m_network->values), control));
    }

    [[nodiscard]] std::shared_ptr<const Network> learnNetwork(const Control& control) const {
        const ModelOptions options{.method = Method::Stack,
                                   .nodes = hebbianNodes,
                                   .activation = Activation::Relu,
                                   .epochs = 2,
                                   .layers = "psl:rank=32:shape=0.5,ipl:middle:shape=0.5,psl:rank=144:shape=2",
                                   .middleNodes = settings().middle,
                                   .lambda = 0,
                                   .seed = state().seed};
        Network network{.model = fit(digits(), {rowRange(0, trainingRows)}, options, control)};
        network.values = valuesOf(network.model, digits(), rowRange(0, trainingRows + testRows));
        network.stages = {stageOf(network.values[1], control), stageOf(network.values[2], control)};
        return std::make_shared<Network>(std::move(network));
    }

    [[nodiscard]] bool joined() const { return settings().merge == Merge::Join; }

    [[nodiscard]] MatrixF merged(const std::vector<MatrixF>& values) const {
        MatrixF last = values.back();
        addSkips(skipsInto(m_network->model.recipe, 2, {.lambda = settings().lambda, .merge = settings().merge}),
                 values, last);
        return last;
    }

    /// The test digit of a step, counted among the test rows.
    [[nodiscard]] int digitAt(int step) const { return Random(state().seed).stream("digit", step).below(testRows); }

    /// The latest test digits, each over what the network made of it.
    [[nodiscard]] Tiles lastAnswers() const {
        constexpr int mostShown = 4;
        MatrixF images(std::min(mostShown, position() + 1), digits().schema.image->values());
        QStringList answers;
        for (int tile = 0; tile < images.rows(); ++tile) {
            const int digit = digitAt(position() + 1 - int(images.rows()) + tile);
            const int answer = predictedClass(m_last->testScores, digit);
            images.row(tile) = digitRows(trainingRows + digit, 1);
            answers.append(QString::number(answer) + (answer == digits().labels[trainingRows + digit] ? " ✓" : " ✗"));
        }
        Tiles tiles = tilesOf({}, images, *digits().schema.image, ColourScale::Grey);
        tiles.captions = answers;
        return tiles;
    }

    /// One row: the drawing if there is one, and otherwise a test digit.
    [[nodiscard]] Dataset followed() const {
        const int row = trainingRows + digitAt(position());
        MatrixU8 pixels = std::get<MatrixU8>(digits().values).row(row);
        if (!points().empty())
            std::ranges::copy(drawnDigit(points()).pixels, pixels.data());
        return {.schema = digits().schema, .values = pixels, .labels = {digits().labels[row]}};
    }

    [[nodiscard]] Plot padPlot() const {
        Plot pad = planePlot();
        pad.x.hidden = pad.y.hidden = true;
        for (const Point& point : points()) {
            if (point.label != 0 || pad.series.empty())
                pad.series.push_back({.colour = inkColour, .weight = 5});
            pad.series.back().points.append({point.x, point.y});
        }
        return pad;
    }

    [[nodiscard]] static Plot scorePlot(const VectorD& scores, int answer) {
        Series bars{.mark = Mark::Bars, .colour = answer};
        Plot plot{.y = {.title = tr("Score"), .least = -0.3, .most = 1.3}};
        for (int digit = 0; digit < classCount; ++digit) {
            bars.points.append({double(digit), scores[digit]});
            plot.x.categories.append(QString::number(digit));
        }
        plot.series = {bars};
        return plot;
    }

    [[nodiscard]] static Plot classPlot(const QString& name, const Stage& stage, const VectorD& scores) {
        const Axis axis{.hidden = true, .least = -1.1, .most = 1.1};
        Plot plot{
            .title = tr("%1: %2 right").arg(name, percent(stage.accuracy)), .x = axis, .y = axis, .equalAspect = true};
        for (int digit = 0; digit < classCount; ++digit)
            plot.series.push_back(
                {.name = QString::number(digit), .mark = Mark::Points, .colour = digit, .opacity = 0.8});
        for (int row = 0; row < testRows; ++row)
            plot.series[digits().labels[trainingRows + row]].points.append(placeOf(stage.testScores.row(row)));
        plot.series.push_back(
            {.name = tr("This digit"), .mark = Mark::Arrows, .points = {{}, placeOf(scores)}, .colour = inkColour});
        return plot;
    }

    [[nodiscard]] std::optional<Warning> warning() const {
        if (const int found = *m_network->model.recipe.back().rank; found < hebbianNodes)
            return Warning{tr("The middle layer is a bottleneck. The last layer has %1 nodes, but can find only %2 "
                              "directions to learn in it.")
                               .arg(hebbianNodes)
                               .arg(found),
                           tr("Widen the middle layer"), defaultsOf(&Knobs::middle)};
        if (settings().lambda > 3 && !joined())
            return Warning{tr("So large a λ drowns the deep layer. The readout now sees little but the first layer, "
                              "and does about as well."),
                           tr("Lower λ"), defaultsOf(&Knobs::lambda)};
        return std::nullopt;
    }

    std::shared_ptr<const Network> m_network;
    std::shared_ptr<const Stage> m_last;
};

} // namespace depth_lesson

LessonKind depthLesson() {
    return depth_lesson::DepthLesson::kind("depth");
}

} // namespace hebb
