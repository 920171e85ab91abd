// Pruning by sensitivity: a step removes a node.
#include "core/model/prune_model.h"
#include "ui/lessons/kinds/plane.h"

namespace hebb {
namespace {

constexpr int mostNodes = 60;

struct Pruning {
    Model model;
    Trajectory trajectory;
    std::vector<VectorD> sensitivities; ///< At each point of the trajectory.
};

class PruningLesson : public Lesson {
public:
    using Lesson::Lesson;

    [[nodiscard]] Tempo tempo() const override {
        return {tr("Node"), tr("Ten nodes"), 10, 3, std::max(0, count("nodes") - count("keep")), true};
    }

    [[nodiscard]] Scene scene() const override {
        Scene scene{
            .views = {{{.id = "pruning-network", .title = tr("The network")}, {0, 0, 0.44, 1}},
                      {{.id = "pruning-fit", .title = tr("The fit")}, {0.44, 0, 0.56, 0.56}, true},
                      {{.id = "pruning-errors", .title = tr("Error as nodes go")}, {0.44, 0.56, 0.56, 0.44}}},
            .formula = tr(
                "Sen = exp(−α / d), &nbsp; where d = |β| |h| is a node's output weight times the size of its outputs"),
            .trouble = unfitRows(*m_data, m_split.train)};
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
        scene.numbers = tr("%1 of %2 nodes &nbsp; held-back error %3")
                            .arg(now.nodes)
                            .arg(count("nodes"))
                            .arg(errorText(task(), now.validationError));
        if (const PrunePoint* next = nextPoint())
            scene.numbers += tr(" &nbsp; next to go: Sen = exp(−%1 / %2) = %3")
                                 .arg(fixed(path.alpha), fixed(-path.alpha / std::log(next->sensitivity), 3),
                                      fixed(next->sensitivity, 3));
        const PrunePoint& sound = path.points[count("nodes") - *path.chosen];
        if (now.nodes < sound.nodes && now.validationError > 1.3 * sound.validationError + 0.03)
            scene.trouble = {tr("Pruned too far. The nodes that are left can no longer stand in for those that went."),
                             tr("Keep %1, as the held-back error advises").arg(sound.nodes),
                             {{"keep", concat(sound.nodes)}}};
        return scene;
    }

    /// New points take the class of the nearest.
    void touch(const Touch& touch, LessonState& edited) const override {
        const auto nearest = std::ranges::min_element(points(), {}, [&touch](const Point& point) {
            return std::hypot(point.x - touch.to.x(), point.y - touch.to.y());
        });
        touchPlane(paintedPoints(edited), touch, nearest == points().end() ? 0 : nearest->label);
    }

    [[nodiscard]] std::shared_ptr<const Dataset> dataset() const override { return m_data; }

private:
    [[nodiscard]] Task task() const { return taskOf(patternOf(choice("data"))); }
    [[nodiscard]] PointList generate() const override {
        return generatePoints(patternOf(choice("data")), 250, 0.15, dataStream());
    }

    void configure(const Control& control) override {
        if (!changed({"points", "nodes", "criterion", "activation", "seed"}))
            return;
        m_data = std::make_shared<Dataset>(datasetOf(points(), task()));
        m_split = {rowRange(0, m_data->rows())};
        m_pruning.reset();
        if (unfitRows(*m_data, m_split.train))
            return;
        const ModelOptions options{.method = Method::Elm,
                                   .nodes = count("nodes"),
                                   .activation = Activation(choice("activation")),
                                   .seed = state().seed};
        Pruning pruning;
        pruning.model = fit(*m_data, m_split, options, control);
        pruning.sensitivities.resize(options.nodes);
        // Of so few nodes, the sink sees every removal.
        pruning.trajectory = pruningTrajectory(
            pruning.model, *m_data, m_split, {.criterion = Criterion(choice("criterion"))}, control,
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
        Series heldBack{.name = tr("Held back"), .colour = 3};
        for (const PrunePoint& point : std::span(path).first(position() + 1)) {
            training.points.append({double(point.nodes), errorScale(task()) * point.trainingError});
            heldBack.points.append({double(point.nodes), errorScale(task()) * point.validationError});
        }
        const double worst = std::ranges::max(path, {}, &PrunePoint::validationError).validationError;
        return {
            .x = {.title = tr("Nodes left"), .reversed = true, .integer = true, .least = 0, .most = number("nodes")},
            .y = {.title = errorTitle(task()),
                  .least = 0,
                  .most = errorScale(task()) * std::min(1.1 * worst + 0.01, 3 * path.front().validationError + 0.3)},
            .series = {training, heldBack}};
    }

    std::shared_ptr<const Dataset> m_data;
    Split m_split;
    std::shared_ptr<const Pruning> m_pruning; ///< Null if the points cannot be fitted.
};

} // namespace

LessonKind pruningLesson() {
    Knob activation = activationKnob("ReLU");
    activation.folded = true;
    return {"pruning",
            {patternKnob("wave"),
             {.name = "nodes",
              .label = "Nodes at first",
              .help = "The width of the hidden layer before pruning.",
              .initial = "40",
              .least = 5,
              .most = mostNodes,
              .whole = true},
             {.name = "keep",
              .label = "Nodes to keep",
              .help = "Where pruning stops.",
              .initial = "12",
              .least = 1,
              .most = mostNodes,
              .whole = true,
              .log = true},
             {.name = "criterion",
              .label = "Criterion",
              .help = findOption(pruneOptionTable(), "criterion").help,
              .initial = "ips",
              .choices = findOption(pruneOptionTable(), "criterion").choices},
             activation},
            &Lesson::make<PruningLesson>};
}

} // namespace hebb
