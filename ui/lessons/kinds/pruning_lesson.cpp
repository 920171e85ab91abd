// Pruning by sensitivity: a step removes a node.
#include "core/model/prune_model.h"
#include "ui/lessons/kinds/plane.h"

namespace hebb {
namespace pruning_lesson {

constexpr int mostNodes = 60;

struct Pruning {
    Model model;
    Trajectory trajectory;
    std::vector<VectorD> sensitivities; ///< At each point of the trajectory.
};

struct Knobs {
    Pattern data = Pattern::Wave;
    int nodes = 40;
    int keep = 12;
    Criterion criterion = Criterion::Ips;
    Activation activation = Activation::Relu;

    static BoundKnobs<Knobs> declare() {
        return {
            patternKnob(&Knobs::data),
            sliderKnob(&Knobs::nodes, {"nodes", "Nodes at first", "The width of the hidden layer before pruning."}, 5,
                       mostNodes),
            sliderKnob(&Knobs::keep, {"keep", "Nodes to keep", "Where pruning stops."}, 1, mostNodes, {.log = true}),
            {option(&Knobs::criterion, findOption(pruneOptionTable(), "criterion")), {}},
            activationKnob(&Knobs::activation, {.folded = true})};
    }
};

class PruningLesson : public LessonOf<PruningLesson, Knobs> {
public:
    using LessonOf::LessonOf;

    [[nodiscard]] Timing timing() const override {
        return {tr("Node"),
                tr("Ten nodes"),
                10,
                easedPace(position(), 2.5),
                std::max(0, settings().nodes - settings().keep),
                true};
    }

    [[nodiscard]] Scene scene() const override {
        Scene scene{
            .views = {{{.id = "pruning-network", .title = tr("The network")}, {0, 0, 0.44, 1}},
                      {{.id = "pruning-fit", .title = tr("The fit")}, {0.44, 0, 0.56, 0.5}, true},
                      {{.id = "pruning-errors", .title = tr("Error as nodes go")}, {0.44, 0.5, 0.56, 0.5}}},
            .formula =
                tr(R"($%1 = \exp(-\alpha / d)$, where $d = \|\beta\|\,\|h\|$ is a node's output weight times the size of its outputs)")
                    .arg(coloured(1, R"(\text{Sen})")),
            .warning = tooFewPoints(*m_data, m_split.train)};
        if (!m_pruning) {
            scene.views[1].chart.panels = {{fitPlot(nullptr, *m_data, m_split)}};
            return scene;
        }
        const Trajectory& path = m_pruning->trajectory;
        const PrunePoint& now = path.points[position()];
        const Model pruned = prunedModel(m_pruning->model, *m_data, m_split, path, now.nodes);
        scene.views[0].chart.panels = {{networkPlot()}};
        scene.views[1].chart.panels = {{fitPlot(&pruned, *m_data, m_split)}};
        scene.views[2].chart.panels = {{errorPlot()}};
        scene.numbers = spaced({tr("%1 of %2 nodes").arg(now.nodes).arg(settings().nodes),
                                tr("validation error %1").arg(errorText(task(), now.validationError))});
        if (const PrunePoint* next = nextPoint())
            scene.numbers = spaced({scene.numbers, tr(R"(next to go: $%1 = \exp(-%2 / %3)$ = %4)")
                                                       .arg(coloured(1, R"(\text{Sen})"), fixed(path.alpha),
                                                            fixed(-path.alpha / std::log(next->sensitivity), 3),
                                                            fixed(next->sensitivity, 3))});
        const PrunePoint& reference = path.points[settings().nodes - *path.chosen];
        if (now.nodes < reference.nodes && now.validationError > 1.3 * reference.validationError + 0.03)
            scene.warning = {tr("Pruned too far. The nodes that are left can no longer stand in for those that went."),
                             tr("Keep %1, at the dashed line").arg(reference.nodes),
                             with(&Knobs::keep, reference.nodes)};
        return scene;
    }

    /// New points take the class of the nearest.
    void drag(const Stroke& stroke, LessonState& edited) const override {
        const auto nearest = std::ranges::min_element(points(), {}, [&stroke](const Point& point) {
            return std::hypot(point.x - stroke.to.x(), point.y - stroke.to.y());
        });
        paintOrErase(paintedPoints(edited), stroke, nearest == points().end() ? 0 : nearest->label);
    }

    [[nodiscard]] std::shared_ptr<const Dataset> dataset() const override { return m_data; }

private:
    [[nodiscard]] Task task() const { return taskOf(settings().data); }
    [[nodiscard]] PointList generate() const override {
        return generatePoints(settings().data, 250, 0.15, dataStream());
    }

    void configure(const Control& control) override {
        if (!(changes().points || changes().seed || changed(&Knobs::nodes, &Knobs::criterion, &Knobs::activation)))
            return;
        m_data = std::make_shared<Dataset>(datasetOf(points(), task()));
        m_split = {rowRange(0, m_data->rows())};
        m_pruning.reset();
        if (tooFewPoints(*m_data, m_split.train))
            return;
        const ModelOptions options{.method = Method::Elm,
                                   .nodes = settings().nodes,
                                   .activation = settings().activation,
                                   .seed = state().seed};
        Pruning pruning;
        pruning.model = fit(*m_data, m_split, options, control);
        pruning.sensitivities.resize(options.width());
        // Of so few nodes, the sink sees every removal.
        pruning.trajectory = pruningTrajectory(
            pruning.model, *m_data, m_split, {.criterion = settings().criterion}, control,
            [&pruning](const Trajectory& path) { pruning.sensitivities[path.points.size() - 1] = path.sensitivities; });
        m_pruning = std::make_shared<Pruning>(std::move(pruning));
    }

    [[nodiscard]] const PrunePoint* nextPoint() const {
        const std::vector<PrunePoint>& path = m_pruning->trajectory.points;
        return position() + 1 < int(path.size()) ? &path[position() + 1] : nullptr;
    }

    [[nodiscard]] Plot networkPlot() const {
        const VectorD& sensitivities = m_pruning->sensitivities[position()];
        const auto nodes = double(sensitivities.size());
        const QPointF output(2, 0.5);
        const QList<QPointF> inputs =
            m_data->columns() == 1 ? QList<QPointF>{{0, 0.5}} : QList<QPointF>{{0, 0.4}, {0, 0.6}};
        Plot plot{.x = {.least = -0.25, .most = 2.25, .categories = {tr("Input"), tr("Hidden"), tr("Output")}},
                  .y = {.hidden = true, .least = 0, .most = 1}};
        std::vector<Series> dots{
            {.name = tr("Faint: less sensitive"), .mark = Mark::Points},
            {.name = tr("Next to go"), .mark = Mark::Points, .colour = 1},
            {.mark = Mark::Points, .colour = mutedColour, .weight = 0.4},
            {.mark = Mark::Points, .points = inputs + QList{output}, .colour = inkColour, .weight = 2.6}};
        for (Index node = 0; node < sensitivities.size(); ++node) {
            const QPointF at(1, 1 - (double(node) + 0.5) / nodes);
            const double sensitivity = sensitivities[node];
            if (std::isnan(sensitivity)) {
                dots[2].points.append(at);
                continue;
            }
            const bool next = nextPoint() != nullptr && nextPoint()->removed == node;
            Series wires{.mark = Mark::Segments,
                         .points = {at, output},
                         .colour = int(next),
                         .weight = 0.6,
                         .opacity = next ? 0.9 : 0.06 + 0.7 * sensitivity};
            for (const QPointF& input : inputs)
                wires.points << input << at;
            plot.series.push_back(wires);
            dots.push_back({.mark = Mark::Points,
                            .points = {at},
                            .colour = int(next),
                            .weight = std::min(2.2, 66 / nodes),
                            .opacity = next ? 1 : 0.12 + 0.88 * sensitivity});
        }
        plot.series.insert(plot.series.end(), dots.begin(), dots.end());
        return plot;
    }

    [[nodiscard]] Plot errorPlot() const {
        const std::vector<PrunePoint>& path = m_pruning->trajectory.points;
        Series training{.name = tr("Training"), .colour = 2};
        Series validation{.name = tr("Validation"), .colour = 3};
        for (const PrunePoint& point : std::span(path).first(position() + 1)) {
            training.points.append({double(point.nodes), errorScale(task()) * point.trainingError});
            validation.points.append({double(point.nodes), errorScale(task()) * point.validationError});
        }
        const double worst = std::ranges::max(path, {}, &PrunePoint::validationError).validationError;
        Plot plot{
            .x = {.title = tr("Nodes left"),
                  .reversed = true,
                  .integer = true,
                  .least = 0,
                  .most = double(settings().nodes)},
            .y = {.title = errorTitle(task()),
                  .least = 0,
                  .most = errorScale(task()) * std::min(1.1 * worst + 0.01, 3 * path.front().validationError + 0.3)},
            .series = {training, validation}};
        if (const int chosen = *m_pruning->trajectory.chosen; state().hints && path[position()].nodes <= chosen)
            plot.guides = {{Qt::Vertical, double(chosen), tr("advised: %1").arg(chosen)}};
        return plot;
    }

    std::shared_ptr<const Dataset> m_data;
    Split m_split;
    std::shared_ptr<const Pruning> m_pruning; ///< Null if the points cannot be fitted.
};

} // namespace pruning_lesson

LessonKind pruningLesson() {
    return pruning_lesson::PruningLesson::kind("pruning");
}

} // namespace hebb
