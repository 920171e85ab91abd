#include "ui/pages/learn/network_picture.h"

#include "core/base/error.h"
#include "core/data/timeline.h"
#include "core/model/confidence.h"
#include "core/model/layer_kind.h"

#include <QCoreApplication>

#include <algorithm>

namespace hebb {
namespace {

constexpr Index shownFilters = 3;
constexpr Index shownNodes = 8;
constexpr Index leastSurvivors = 3;
constexpr size_t shownOutputs = 10;
constexpr Index mostInspected = 2000; // A trace has no nodes beyond these.

using Node = NetworkPicture::Node;

/// The first few, which are the filters themselves, and then others at even steps.
Rows spreadOver(Index count) {
    const Index reach = std::min(count, mostInspected);
    Rows places = rowRange(0, int(std::min(reach, shownNodes)));
    for (Index place = shownFilters; place < std::ssize(places); ++place)
        places[place] =
            int(shownFilters + (place - shownFilters) * (reach - shownFilters) / (std::ssize(places) - shownFilters));
    return places;
}

/// Where the nodes of a first layer have several outputs each, those of the filters on show are taken.
Rows outputsToShow(const Layer& layer, bool first) {
    Rows wired;
    for (Index output = 0; first && layer.wiring->patch() && output < layer.outputs(); ++output)
        if (layer.wiring->nodeOf(layer, output) < shownFilters)
            wired.push_back(int(output));
    Rows places = spreadOver(wired.empty() ? layer.outputs() : std::ssize(wired));
    for (int& place : places)
        place = wired.empty() ? place : wired[place];
    return places;
}

MatrixF scaledToOne(const MatrixF& values) {
    const float largest = values.size() > 0 ? values.cwiseAbs().maxCoeff() : 0;
    return largest > 0 && std::isfinite(largest) ? MatrixF(values / largest)
                                                 : MatrixF(MatrixF::Zero(values.rows(), values.cols()));
}

class PictureMaker {
    Q_DECLARE_TR_FUNCTIONS(PictureMaker)
    using Column = NetworkPicture::Column;

public:
    explicit PictureMaker(const NetworkSubject& subject)
        : m_subject(subject), m_run(subject.run), m_schema(subject.sample->schema), m_model(unprunedModel(m_run)) {
        // A stored run that only pruned has no other model, and its trajectory does not number that one's nodes.
        m_trajectory = m_model ? m_run.trajectory.get() : nullptr;
        if (!m_model && m_run.pruned)
            m_model = m_run.pruned->firstModel;
        if (m_model && m_model->schema.inputs.size() != m_schema.inputs.size())
            m_model.reset();
        if (m_model || subject.untrained)
            m_signals.push_back(
                (m_model ? m_model->preprocessor : subject.untrained->preprocessor).apply(*subject.sample, m_row));
        for (size_t index = 0; m_model && index < m_model->layers.size(); ++index) {
            const Layer& layer = m_model->layers[index];
            m_signals.push_back(
                layer.wiring->apply(layer, {std::span(m_model->layers).first(index), m_signals}, Arithmetic::Plain));
        }
    }

    NetworkPicture make() {
        const Recipe recipe = layers();
        if (recipe.empty())
            addInputs();
        else
            addFilters(recipe.front());
        for (size_t index = 0; index < recipe.size(); ++index)
            addLayer(recipe, index);

        if (m_schema.task != Task::None)
            addOutputs(!recipe.empty());
        return std::move(m_picture);
    }

private:
    [[nodiscard]] Recipe layers() const {
        if (m_model)
            return m_model->recipe;
        Recipe recipe;
        try {
            ModelOptions options = m_run.settings.model;
            if (options.method == Method::Auto && (m_schema.image || m_schema.task == Task::None))
                options.method = Method::Pslelm; // One layer, whose kind the trace will tell.
            recipe = recipeOf(options);
        } catch (const UsageError&) {
            return {}; // A run will say what is wrong.
        }
        recipe.resize(std::max(recipe.size(), m_run.trace.size()));
        for (size_t index = 0; index < m_run.trace.size(); ++index)
            recipe[index] = m_run.trace[index].recipe;
        return recipe;
    }

    [[nodiscard]] QString numbered(const QString& stage) { return QString("%1 %2").arg(++m_stages).arg(stage); }

    [[nodiscard]] bool growsBeside() const {
        return !m_run.trace.empty() && m_run.trace.back().responses && !m_run.trace.back().growth.empty();
    }

    /// Whether the fit that is being watched has come to this layer, and no further.
    [[nodiscard]] bool isLearning(size_t layer) const {
        return m_subject.running && !m_model && (m_run.stages.fit || m_run.stages.prune) &&
               layer + 1 == std::max<size_t>(1, m_run.trace.size()) + size_t(growsBeside());
    }

    static void light(Column& column, const MatrixF& outputs) {
        const MatrixF levels = scaledToOne(outputs);
        for (Index place = 0; place < levels.size(); ++place)
            column.nodes[place].level = std::abs(levels(0, place));
    }

    [[nodiscard]] static QString shownOf(size_t shown, Index all) { return tr("%1 of %2").arg(shown).arg(all); }

    void addInputs() {
        const Index inputs = m_signals.empty() ? std::ssize(m_schema.inputs) : m_signals.front().cols();
        m_places = rowRange(0, int(std::min(inputs, shownNodes)));
        for (int& place : m_places)
            place = int((2 * place + 1) * inputs / (2 * std::ssize(m_places)));
        Column column{
            .part = Column::Inputs, .title = tr("Scaled inputs"), .caption = shownOf(m_places.size(), inputs)};
        for (const int place : m_places)
            column.nodes.push_back({.index = place});
        if (!m_signals.empty())
            light(column, m_signals.front()(Eigen::indexing::all, m_places));
        m_picture.columns.push_back(std::move(column));
    }

    void addFilters(const LayerRecipe& first) {
        const bool traced = !m_run.trace.empty() && !m_run.trace.front().frames.empty();
        const LayerTrace* trace = traced                                              ? &m_run.trace.front()
                                  : m_subject.untrained && m_subject.untrained->layer ? &*m_subject.untrained->layer
                                                                                      : nullptr;
        Column column{.part = Column::Filters,
                      .title = numbered(QString::fromStdString(first.kind->title())),
                      .running = isLearning(0) && !(traced && trace->responses)};
        if (trace != nullptr) {
            const auto& filters = trace->frames.back()->filters;
            m_leading = filters.topRows(std::min(shownNodes, filters.rows())).cast<float>();
            m_picture.filters = m_leading.topRows(std::min(shownFilters, m_leading.rows()));
            m_picture.filterShape = trace->image;
            const Index inModel = m_model ? m_model->layers.front().nodes() : filters.rows();
            const Index all = !trace->framesOf.empty() ? filters.cols()
                              : first.rank             ? std::min<Index>(*first.rank, filters.cols())
                                                       : inModel;
            column.caption = traced && (first.rank || m_model) ? shownOf(m_picture.filters.rows(), all)
                             : traced                          ? QString()
                                                               : tr("untrained");
        }
        for (int filter = 0; filter < m_picture.filters.rows(); ++filter)
            column.nodes.push_back({.index = filter});
        m_picture.columns.push_back(std::move(column));
    }

    /// Until there is a model, the first nodes are known by their filters, if those see all the inputs.
    void lightByFilters(Column& column) const {
        if (m_run.trace.empty() || m_run.trace.front().recipe.kind->followsTargets() || m_signals.empty() ||
            m_leading.cols() != m_signals.front().cols())
            return;
        const LayerTrace& trace = m_run.trace.front();
        const Activation activation = activationOf(m_run.settings.model, trace.recipe);
        const Index known = std::min({m_leading.rows(), std::ssize(column.nodes),
                                      trace.responses ? trace.responses->quantiles.rows() : shownNodes});
        MatrixF outputs = m_signals.front() * m_leading.topRows(known).transpose();
        for (Index node = 0; node < known; ++node) {
            const auto [slope, bias] =
                trace.responses ? trace.responses->slopeAndBias(node, double(trace.plasticityStep) / plasticitySteps)
                                : std::pair(1.0, 0.0);
            outputs(0, node) = float(activationOf(activation, slope * outputs(0, node) + bias));
        }
        if (activation != Activation::Rbf) // Its response is a distance, not a product.
            light(column, outputs);
    }

    /// How much of each filter is in the nodes of a first layer, or the weights on the nodes shown of the layer before.
    [[nodiscard]] MatrixF weightsInto(size_t index, const Column& column, const Rows& before) const {
        const Layer& layer = m_model->layers[index];
        const bool seesAll = !layer.wiring->patch();
        MatrixF weights = MatrixF::Zero(std::ssize(column.nodes), std::ssize(m_picture.columns.back().nodes));
        for (Index place = 0; place < weights.rows(); ++place) {
            const int node = column.nodes[place].index;
            if (node >= layer.nodes()) // This output only passes on one of an earlier layer.
                continue;
            const MatrixF own = nodeWeights(layer, node, 1);
            if (index == 0 && seesAll && own.cols() == m_picture.filters.cols())
                weights.row(place) = own.normalized() * m_picture.filters.rowwise().normalized().transpose();
            else if (index == 0 && node < weights.cols())
                weights(place, node) = 1;
            else if (index > 0 && seesAll && !layer.weights.row(node).isZero(0) &&
                     own.cols() == m_signals[index].cols())
                weights.row(place) = own(Eigen::indexing::all, before);
            else if (index > 0)
                return {};
        }
        return scaledToOne(weights);
    }

    /// Pruning may take all the nodes on show, or none. Some then make way, so that both fates can be seen.
    void showPruning() {
        m_left = m_trajectory->nodesLeft(
            m_subject.kept.value_or(m_trajectory->chosen.value_or(m_trajectory->points.back().nodes)));
        if (std::ssize(m_left) < m_trajectory->points.front().nodes &&
            std::ranges::none_of(m_places, [this](int place) { return isPruned(place); }))
            m_places[m_places.size() / 2] = m_trajectory->points[1].removed;
        for (const int survivor : m_left) {
            const auto gone =
                std::find_if(m_places.rbegin(), m_places.rend(), [this](int place) { return isPruned(place); });
            const auto shown = std::ranges::count_if(m_places, [this](int place) { return !isPruned(place); });
            if (gone == m_places.rend() || shown >= leastSurvivors)
                return;
            if (std::ranges::count(m_places, survivor) == 0)
                *gone = survivor;
        }
    }

    [[nodiscard]] bool isPruned(int output) const {
        return !m_left.empty() && !std::ranges::binary_search(m_left, output);
    }

    void addLayer(const Recipe& recipe, size_t index) {
        const Layer* layer = m_model ? &m_model->layers[index] : nullptr;
        const Index width = layer != nullptr ? layer->outputs() : recipe[index].nodes.value_or(1);
        const Rows before = std::exchange(m_places, layer != nullptr ? outputsToShow(*layer, index == 0)
                                                                     : rowRange(0, int(std::min(width, shownNodes))));
        if (m_trajectory != nullptr && index + 1 == recipe.size() && m_trajectory->points.front().nodes == width)
            showPruning();
        const bool open =
            layer == nullptr && m_run.settings.model.method == Method::Auto && index >= m_run.trace.size();
        Column column{.layer = int(index),
                      .title = index > 0 && recipe[index].kind->followsTargets() ? numbered(tr("Growth"))
                               : index > 0               ? numbered(tr("Layer %1").arg(index + 1))
                               : recipe[index].plastic() ? numbered(tr("Plasticity"))
                                                         : tr("Hidden nodes"),
                      .caption = open             ? tr("width open")
                                 : m_left.empty() ? (recipe.size() > 1 ? tr("%1 of %2").arg(m_places.size()).arg(width)
                                                                       : shownOf(m_places.size(), width))
                                                  : tr("%1 of %2 kept").arg(m_left.size()).arg(width),
                      .running = isLearning(index) && (index > 0 || !m_picture.columns.front().running)};
        for (const int place : m_places)
            column.nodes.push_back({.index = layer != nullptr ? int(layer->wiring->nodeOf(*layer, place)) : place,
                                    .pruned = isPruned(place)});
        if (layer != nullptr) {
            light(column, m_signals[index + 1](Eigen::indexing::all, m_places));
            column.weights = weightsInto(index, column, before);
        } else if (index == 0) {
            lightByFilters(column);
        }
        m_picture.columns.push_back(std::move(column));
    }

    /// The pruned model, if it is the one whose nodes are on show.
    [[nodiscard]] const Model* answeringModel() const {
        const Model* pruned = m_trajectory != nullptr && m_run.pruned ? m_run.pruned->firstModel.get() : nullptr;
        const Model* model = pruned != nullptr && pruned->nodes() == std::ssize(m_left) ? pruned : m_model.get();
        return model != nullptr && model->readout.weights.size() > 0 ? model : nullptr;
    }

    [[nodiscard]] MatrixF readoutWeights(const Model& model, const Rows& outputs) const {
        MatrixF weights = MatrixF::Zero(std::ssize(outputs), std::ssize(m_places));
        for (Index place = 0; place < weights.cols(); ++place) {
            const Index row = &model == m_model.get()
                                  ? m_places[place]
                                  : std::ranges::lower_bound(m_left, m_places[place]) - m_left.begin();
            if (!isPruned(m_places[place]) && row < model.readout.weights.rows())
                weights.col(place) = model.readout.weights(row, outputs).transpose().cast<float>();
        }
        return scaledToOne(weights);
    }

    void addOutputs(bool prunable) {
        const bool classes = m_schema.task == Task::Classification;
        const Model* model = answeringModel();
        const Schema& schema = model != nullptr ? model->schema : m_schema;
        const std::vector<std::string>& names = classes ? schema.classes : schema.targets;
        VectorD answer = model != nullptr
                             ? VectorD(withAnchors(*m_subject.sample, m_row, predict(*model, *m_subject.sample, m_row)))
                             : VectorD();
        const int best = classes && model != nullptr ? decidedClasses(*model, answer).front() : 0;
        if (classes && model != nullptr && model->calibration)
            answer = probabilities(*model, answer);
        Rows outputs = rowRange(0, int(names.size()));
        if (classes && model != nullptr)
            std::ranges::stable_sort(outputs, std::greater(), [&answer](int output) { return answer[output]; });
        outputs.resize(std::min(outputs.size(), shownOutputs));
        std::ranges::sort(outputs);

        Column column{.part = Column::Outputs,
                      .title = numbered(tr("Readout")),
                      .caption = tr("no answer yet"),
                      .running = m_subject.running &&
                                 ((m_model && m_run.stages.fit && !m_run.fitted) || m_trajectory != nullptr)};
        if (prunable && !column.running)
            column.title += ", " + numbered(tr("pruning"));
        else if (prunable && m_trajectory != nullptr)
            column.title = numbered(tr("Pruning"));
        for (const int output : outputs) {
            Node node{.index = output, .name = QString::fromStdString(names[output])};
            if (model != nullptr && classes) {
                node.level = std::clamp(answer[output], 0.0, 1.0);
                node.chosen = output == best;
            } else if (model != nullptr) {
                node.name = QString::fromStdString(concat(names[output], " = ", roundedNumber(answer[output])));
                node.chosen = true;
            }
            column.nodes.push_back(std::move(node));
        }
        if (model != nullptr) {
            column.weights = readoutWeights(*model, outputs);
            column.caption = classes ? tr("reads it as %1").arg(QString::fromStdString(names[best]))
                                     : tr("predicts %1").arg(QString::fromStdString(roundedNumber(answer[0])));
        }
        m_picture.columns.push_back(std::move(column));
    }

    const NetworkSubject& m_subject;
    const RunResult& m_run;
    const Schema& m_schema;
    std::shared_ptr<const Model> m_model;
    const Trajectory* m_trajectory = nullptr;
    const Rows m_row{0};
    std::vector<MatrixF> m_signals; ///< The sample's inputs, then each layer's outputs, as far as they are known.
    MatrixF m_leading;              ///< The first filters.
    Rows m_places;                  ///< The outputs that the last column shows.
    Rows m_left;                    ///< The outputs of the last layer that pruning has left.
    int m_stages = 0;
    NetworkPicture m_picture;
};

} // namespace

NetworkPicture pictureOf(const NetworkSubject& subject) {
    return PictureMaker(subject).make();
}

std::shared_ptr<const Model> unprunedModel(const RunResult& run) {
    return run.fitted ? run.fitted->firstModel : run.tracedModel;
}

} // namespace hebb
