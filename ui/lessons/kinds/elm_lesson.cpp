// An ELM on points in the plane. It has no iterations, so playing feeds it the training points one by one.
#include "ui/lessons/kinds/plane.h"
#include "ui/results/node_chart.h"

namespace hebb {
namespace elm_lesson {

constexpr int mostNodes = 100;
constexpr int firstRows = 8;
constexpr double leastC = 1e-4;
constexpr double mostC = 1e8;

struct Errors {
    int nodes = 0;
    double training = 0;
    double test = 0;
};

struct Knobs {
    Pattern data = Pattern::Moons;
    int nodes = 24;
    double C = 10;
    Method method = Method::Elm;
    int brush = 0; ///< The class to paint, or -1 to erase.
    Activation activation = Activation::Relu;
    double noise = 0.15;
    bool againstC = false;

    static BoundKnobs<Knobs> declare() {
        return {
            patternKnob(&Knobs::data),
            sliderKnob(&Knobs::nodes, {"nodes", "Nodes", "The width of the hidden layer."}, 1, mostNodes,
                       {.log = true}),
            sliderKnob(&Knobs::C,
                       {"C", "C", "1/C is the ridge penalty on the output weights. A small C smooths the fit."}, leastC,
                       mostC, {.log = true}),
            listKnob(
                &Knobs::method,
                {"method", "Method",
                 "Where the hidden weights come from. ELM: drawn at random. IPLELM: random, then plasticity. CELM: "
                 "from pairs of points. PSLELM: Hebbian, then plasticity."},
                {{"ELM", Method::Elm}, {"IPLELM", Method::Iplelm}, {"CELM", Method::Celm}, {"PSLELM", Method::Pslelm}}),
            listKnob(&Knobs::brush,
                     {"brush", "Dragging will", "What a drag on the fit does. The right button always erases."},
                     {{"paint blue", 0}, {"paint orange", 1}, {"erase", -1}}, {.folded = true}),
            listKnob(&Knobs::againstC, {"against", "Error against", "What varies along the plot of errors."},
                     {{"nodes", false}, {"C", true}}, {.folded = true}),
            activationKnob(&Knobs::activation, {.folded = true}),
            sliderKnob(&Knobs::noise, {"noise", "Noise", "The scatter of the generated points."}, 0, 0.6,
                       {.folded = true, .makesData = true})};
    }
};

class ElmLesson : public LessonOf<ElmLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        const int rows = int(m_split.train.size());
        return {
            tr("Point"), tr("All points"), std::max(1, rows), easedPace(position(), 30), std::max(1, rows - firstRows),
            true,        firstRows};
    }

    [[nodiscard]] Scene scene() const override {
        Split split = m_split;
        split.train.resize(std::min<size_t>(split.train.size(), firstRows + position()));
        Scene scene{
            .views = {{{.id = "elm-fit", .title = tr("The fit")}, {0, 0, 0.54, 1}, true},
                      {{.id = "elm-nodes", .title = tr("The first hidden nodes")}, {0.54, 0, 0.46, 0.5}},
                      {{.id = "elm-errors",
                        .title = settings().againstC ? tr("Error against C, at this width")
                                                     : tr("Error against nodes, at this C")},
                       {0.54, 0.5, 0.46, 0.5}}},
            .formula =
                tr(R"($\beta = (I/C + H^\top H)^{-1} H^\top Y$ minimises $%1 + \|\beta\|^2/C$, where $H = f(XW + b)$ is fixed)")
                    .arg(coloured(2, R"(\|H\beta - Y\|^2)")),
            .warning = tooFewPoints(*m_data, m_split.train),
            .nodesView = "elm-nodes"};
        std::optional<Model> model;
        if (!tooFewPoints(*m_data, split.train))
            model = fit(*m_data, split, options());
        scene.views[0].chart.panels = {{fitPlot(model ? &*model : nullptr, *m_data, split)}};
        if (!model)
            return scene;

        const Errors errors = errorsOf(*model, split);
        scene.views[1].chart.panels = {nodePanel(*model)};
        scene.views[2].chart.panels = {{errorPlot(errors, split)}};
        scene.numbers = spaced({tr("$H$ is %1 × %2").arg(split.train.size()).arg(errors.nodes),
                                equals("C", QString::number(settings().C, 'g', 3)),
                                equals(R"(\|\beta\|)", fixed(model->readout.weights.norm())),
                                tr("training error %1").arg(errorText(task(), errors.training)),
                                tr("test error %1").arg(errorText(task(), errors.test))});
        scene.nodes = [data = m_data, split, asked = options()] {
            FitTrace trace;
            const auto traced =
                std::make_shared<Model>(fit(*data, split, asked, {}, [&trace](const FitTrace& now) { trace = now; }));
            return NodeSubject{traced, data, split.train, 0, trace.front().responses};
        };
        if (ended())
            scene.warning = fitWarning(errors);
        return scene;
    }

    void drag(const Stroke& stroke, LessonState& edited) const override {
        paintOrErase(paintedPoints(edited), stroke, settings().brush);
    }

    [[nodiscard]] std::shared_ptr<const Dataset> dataset() const override { return m_data; }

private:
    [[nodiscard]] Task task() const { return taskOf(settings().data); }

    [[nodiscard]] PointList generate() const override {
        return generatePoints(settings().data, task() == Task::Regression ? 60 : 300, settings().noise, dataStream());
    }

    void configure(const Control& /*control*/) override {
        m_data = std::make_shared<Dataset>(datasetOf(points(), task()));
        m_split = {};
        for (int row = 0; row < m_data->rows(); ++row)
            (row % 3 == 2 ? m_split.test : m_split.train).push_back(row);
    }

    [[nodiscard]] ModelOptions options() const {
        return {.method = settings().method,
                .nodes = settings().nodes,
                .activation = settings().activation,
                .C = settings().C,
                .rank = 2,
                .shape = 0.5,
                .epochs = 10,
                .seed = state().seed};
    }

    [[nodiscard]] Errors errorsOf(const Model& model, const Split& split) const {
        const auto errorOn = [&](const Rows& rows) {
            const Targets targets = Targets::of(*m_data, rows);
            return targets.errorOf(
                targets.losses(outputsOf(model.readout, gather(hiddenOutputs(model, *m_data, rows)))).mean());
        };
        return {int(model.nodes()), errorOn(split.train), errorOn(split.test)};
    }

    [[nodiscard]] std::map<double, Errors> errorsBySize(const Split& split) const {
        std::map<double, Errors> curve;
        fitSizes(*m_data, split, options(), {1, 2, 4, 8, 15, 30, 55, mostNodes}, {}, [&](Family family) {
            // The widest is first, so each is part of the one before.
            for (size_t index = 0; index < family.sizes.size(); ++index) {
                family.widest.layers.back() =
                    keepOutputs(family.widest.layers.back(), rowRange(0, family.sizes[index]));
                family.widest.readout = family.readouts[index];
                curve[family.sizes[index]] = errorsOf(family.widest, split);
            }
        });
        return curve;
    }

    [[nodiscard]] std::map<double, Errors> errorsByC(const Split& split) const {
        std::map<double, Errors> curve;
        ModelOptions varied = options();
        for (const double c : {leastC, 1e-2, 0.1, 1.0, 10.0, 1e2, 1e4, 1e6, mostC}) {
            varied.C = c;
            curve[c] = errorsOf(fit(*m_data, split, varied), split);
        }
        return curve;
    }

    [[nodiscard]] Plot errorPlot(const Errors& current, const Split& split) const {
        const bool againstC = settings().againstC;
        const double here = againstC ? settings().C : current.nodes;
        std::map<double, Errors> curve = againstC ? errorsByC(split) : errorsBySize(split);
        curve[here] = current;
        Series training{.name = tr("Training"), .colour = 2};
        Series test{.name = tr("Test"), .colour = 3};
        for (const auto& [place, errors] : curve) {
            training.points.append({place, errorScale(task()) * errors.training});
            test.points.append({place, errorScale(task()) * errors.test});
        }
        return {.x = {.title = againstC ? "C" : tr("Hidden nodes"), .log = true, .integer = !againstC},
                .y = {.title = errorTitle(task()), .least = 0, .most = task() == Task::Regression ? 1.5 : 60},
                .series = {training, test},
                .guides = {{Qt::Vertical, here, {}, inkColour}}};
    }

    /// Judged against the widest model, with C chosen by leave-one-out on the training points.
    [[nodiscard]] std::optional<Warning> fitWarning(const Errors& errors) const {
        const double margin = task() == Task::Regression ? 0.03 : 0.04;
        if (errors.test < 2 * margin)
            return std::nullopt;
        ModelOptions wide = options();
        wide.nodes = mostNodes;
        wide.C.reset();
        const Model model = fit(*m_data, m_split, wide);
        const Errors reference = errorsOf(model, m_split);
        if (errors.test < 1.25 * reference.test + margin)
            return std::nullopt;
        Knobs better = settings();
        better.nodes = mostNodes;
        better.C = std::clamp(model.readout.C, leastC, mostC);
        if (errors.training < reference.training || errors.training < errors.test / 2)
            return Warning{tr("Overfitting. The model bends to the noise in its training points, and does worse on "
                              "points that it has not seen."),
                           tr("Let the data choose C"), changesTo(better)};
        return Warning{tr("Underfitting. The model misses even its training points: it has too few nodes, or too small "
                          "a C holds its weights down."),
                       tr("Add nodes and choose C"), changesTo(better)};
    }

    std::shared_ptr<const Dataset> m_data;
    Split m_split;
};

} // namespace elm_lesson

LessonKind elmLesson() {
    return elm_lesson::ElmLesson::kind("elm");
}

} // namespace hebb
