#include "ui/pages/learn/learn_page.h"

#include "ui/pages/learn/feature_map_dialog.h"
#include "ui/results/filter_chart.h"
#include "ui/results/node_chart.h"
#include "ui/results/plasticity_chart.h"
#include "ui/results/pruning_chart.h"
#include "ui/results/run_charts.h"
#include "ui/results/score_text.h"
#include "ui/results/sweep_chart.h"
#include "ui/widgets/chart_card.h"
#include "ui/widgets/node_inspector.h"

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>

namespace hebb {
namespace {

template <class Control>
Control* control(const QString& name, const QString& tip) {
    auto* made = new Control;
    made->setObjectName(name);
    made->setToolTip(tip);
    made->setAccessibleName(tip);
    return made;
}

QString scoreOf(const RunResult& result, const std::shared_ptr<const Assessment>& assessment) {
    if (!assessment || assessment->scores.empty())
        return {};
    const Model& model = *assessment->model();
    return QString::fromStdString(concat(
               infoOf(model.options.method).title,
               model.layers.empty() ? "" : concat(", ", scoredNodes(*assessment).toStdString(), " nodes"), ": ")) +
           scoreWithBaseline(result.schema->task, *assessment);
}

} // namespace

LearnPage::LearnPage(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_filters(new ChartCard(document, "filtersCard")),
      m_plasticity(new ChartCard(document, "plasticityCard")), m_sweep(new ChartCard(document, "sweepCard")),
      m_pruning(new ChartCard(document, "pruningCard")),
      m_layer(control<QComboBox>("layer", tr("The layer whose filters and histograms are shown"))),
      m_filter(control<QSpinBox>("filter", tr("The filter whose weights are shown"))),
      m_timeline(control<QSlider>("timeline", tr("Go back through the filters' history"))), m_moment(new QLabel),
      m_node(control<QSpinBox>("node", tr("The node whose histogram is shown large"))),
      m_score(control<QLabel>("score", tr("The chosen model's score on rows that it has not seen"))),
      m_prunedScore(
          control<QLabel>("prunedScore", tr("Click a point of the trajectory to take the model of that size"))) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(4, 4, 4, 4);
    grid->setSpacing(4);
    const QList<ChartCard*> cards{m_filters, m_plasticity, m_sweep, m_pruning};
    for (int index = 0; ChartCard * card : cards) {
        grid->addWidget(card, index / 2, index % 2);
        ++index;
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored); // Equal quarters, whatever their controls.
        card->offerEnlarging();
        connect(card, &ChartCard::enlarged, this, [cards, card](bool large) {
            for (ChartCard* other : cards)
                other->setVisible(other == card || !large);
        });
    }
    addControls();
    connectCharts();
    connect(&document, &Document::shownChanged, this, &LearnPage::showRun);
    showRun();
}

void LearnPage::addControls() {
    m_timeline->setOrientation(Qt::Horizontal);
    m_filter->setPrefix(tr("Filter "));
    m_node->setPrefix(tr("Node "));
    for (QSpinBox* box : {m_filter, m_node})
        box->setRange(1, 1);
    for (QLabel* label : {m_score, m_prunedScore})
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_moment->setMinimumWidth(fontMetrics().horizontalAdvance(tr("epoch %1").arg("00.00")));
    m_filters->addControl(m_layer);
    m_filters->addControl(m_filter);
    m_filters->addControl(m_timeline, 1);
    m_filters->addControl(m_moment);
    m_plasticity->addControl(m_node);
    m_featureMaps = control<QToolButton>("featureMaps",
                                         tr("Show an image's feature maps, and the regions that spoke for its class"));
    m_featureMaps->setText(tr("Feature maps…"));
    m_plasticity->addControl(m_featureMaps);
    connect(m_featureMaps, &QToolButton::clicked, this, [this] {
        auto* dialog = new FeatureMapDialog(m_document, m_run, this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->show();
    });
    m_sweep->addControl(m_score, 1);
    m_pruning->addControl(m_prunedScore, 1);

    connect(m_layer, &QComboBox::activated, this, [this] {
        m_timeline->setValue(m_timeline->maximum());
        showFilters();
        showPlasticity();
    });
    connect(m_timeline, &QSlider::valueChanged, this, &LearnPage::showFilters);
    connect(m_filter, &QSpinBox::valueChanged, this, &LearnPage::showFilters);
    connect(m_node, &QSpinBox::valueChanged, this, &LearnPage::showPlasticity);
}

void LearnPage::connectCharts() {
    connect(&m_filters->view(), &ChartView::tileClicked, this, [this](int, int tile) { chooseNode(tile); });
    connect(&m_plasticity->view(), &ChartView::pointClicked, this,
            [this](int panel) { chooseNode(nodeOfPanel(panel, m_node->value() - 1)); });
    connect(&m_pruning->view(), &ChartView::pointClicked, this, [this](int panel, QPointF position) {
        if (const std::optional<int> nodes = nodesAt(*m_run->result.trajectory, panel, position))
            m_document.pruneShownTo(*nodes);
    });
}

void LearnPage::chooseNode(int node) {
    m_node->setValue(node + 1);
    if (node < m_filter->maximum())
        m_filter->setValue(node + 1);
    inspectNode();
}

void LearnPage::inspectNode() {
    const LayerTrace* layer = layerOf(m_run);
    if (layer == nullptr || !layer->responses || !m_run->data || !m_run->result.fitted)
        return;
    const Rows rows = rowRange(0, m_run->data->rows() - m_run->data->testRows);
    NodeInspector::openBeside(this,
                              {m_run->result.fitted->firstModel, m_run->data, rows,
                               size_t(layer - m_run->result.trace.data()), layer->responses,
                               m_run->result.settings.pruning},
                              m_node->value() - 1);
}

const LayerTrace* LearnPage::layerOf(const RunPointer& run) const {
    const int index = std::max(0, m_layer->currentIndex());
    return run && index < int(run->result.trace.size()) ? &run->result.trace[index] : nullptr;
}

QString LearnPage::reasonFor(bool asked, bool needsLayer, bool needsTarget, const QString& waiting) const {
    if (!m_run)
        return waiting + '\n' + tr("Press Run.");
    const RunResult& result = m_run->result;
    if (needsTarget && result.schema && result.schema->task == Task::None)
        return tr("This data has no target.");
    if (needsLayer && !hasHiddenLayer(result.settings.model.method))
        return tr("This method has no hidden nodes.");
    if (!asked)
        return tr("Not part of this run.");
    return m_document.runner().state() == JobRunner::State::Idle ? tr("The run ended before this.") : waiting;
}

ChartSpec LearnPage::withCompared(ChartSpec chart, const std::optional<ChartSpec>& other) const {
    return other ? overlaid(std::move(chart), tr("run %1").arg(m_run->number), *other,
                            tr("run %1").arg(m_compared->number))
                 : chart;
}

void LearnPage::showRun() {
    const RunPointer before = std::exchange(m_run, m_document.shown());
    const bool otherCompared = std::exchange(m_compared, m_document.compared()) != m_compared;
    // While a run goes on, only what it has changed is drawn again.
    const bool same = before && m_run && before->number == m_run->number && !otherCompared &&
                      before->result.schema == m_run->result.schema &&
                      m_document.runner().state() != JobRunner::State::Idle;
    const int layers = m_run ? int(m_run->result.trace.size()) : 0;
    if (layers != m_layer->count()) {
        m_layer->clear();
        for (int layer = 1; layer <= layers; ++layer)
            m_layer->addItem(tr("Layer %1").arg(layer));
        m_layer->setCurrentIndex(same ? layers - 1 : 0);
    }
    m_layer->setVisible(layers > 1);
    m_featureMaps->setVisible(FeatureMapDialog::suits(m_run));
    if (!same) {
        const QSignalBlocker blocker(m_timeline);
        m_timeline->setValue(m_timeline->maximum());
    }

    const auto progress = [this](const RunPointer& run) {
        const LayerTrace* layer = layerOf(run);
        return layer != nullptr ? std::tuple(layer->frames.size(), layer->nodesFitted, bool(layer->responses))
                                : std::tuple(size_t(0), Index(0), false);
    };
    if (!same || progress(before) != progress(m_run)) {
        showFilters();
        showPlasticity();
    }
    if (!same || before->result.sweep != m_run->result.sweep || before->result.fitted != m_run->result.fitted)
        showSweep();
    if (!same || before->result.trajectory != m_run->result.trajectory)
        showPruning();
}

void LearnPage::showFilters() {
    const LayerTrace* layer = layerOf(m_run);
    const int frames = layer != nullptr ? int(layer->frames.size()) : 0;
    const bool history = frames > 1 && layer->frames.front()->filters.size() > 0;
    const QSignalBlocker timelineBlocker(m_timeline);
    const QSignalBlocker filterBlocker(m_filter);
    const bool following = m_timeline->value() == m_timeline->maximum() || !history;
    m_timeline->setMaximum(std::max(0, frames - 1));
    if (following)
        m_timeline->setValue(m_timeline->maximum());
    m_timeline->setEnabled(history);
    m_filter->setVisible(frames > 0 && !layer->inputNames.empty());
    m_moment->clear();
    if (frames == 0)
        return m_filters->setPlaceholder(
            tr("Hebbian filters"), reasonFor(m_run && (m_run->result.stages.fit || m_run->result.stages.prune), true,
                                             false, tr("Weights will sharpen into principal components here.")));

    const FilterFrame& frame = *layer->frames[m_timeline->value()];
    m_filter->setMaximum(int(frame.filters.rows()));
    if (frames > 1)
        m_moment->setText(tr("epoch %1").arg(double(frame.samplesSeen) / double(layer->trainingRows), 0, 'f', 2));
    const int chosen = m_filter->value() - 1;
    const LayerTrace* other = layerOf(m_compared);
    m_filters->setSpec(withCompared(
        ofLayer(filterChart(*layer, m_timeline->value(), chosen), m_layer->currentIndex(), m_layer->count()),
        other != nullptr && !other->frames.empty()
            ? std::optional(filterChart(*other, other->frames.size() - 1, chosen))
            : std::nullopt));
    m_filters->offerAnimation(history ? frames : 0,
                              [run = m_run, layer, chosen](int index) { return filterChart(*layer, index, chosen); });
}

void LearnPage::showPlasticity() {
    const LayerTrace* layer = layerOf(m_run);
    m_node->setEnabled(layer != nullptr && layer->responses);
    if (!m_node->isEnabled())
        return m_plasticity->setPlaceholder(
            tr("Intrinsic plasticity"),
            reasonFor(m_run && (m_run->result.stages.fit || m_run->result.stages.prune), true, false,
                      tr("Each node's outputs will be fitted to a Weber distribution here.")));
    const QSignalBlocker blocker(m_node);
    m_node->setMaximum(int(layer->responses->quantiles.rows()));
    const int chosen = m_node->value() - 1;
    m_plasticity->setSpec(ofLayer(plasticityChart(*layer, chosen), m_layer->currentIndex(), m_layer->count()));
    m_plasticity->offerAnimation(
        layer->responses->shape ? plasticityFrames : 0,
        [run = m_run, layer, chosen](int index) { return plasticityFrame(*layer, index, chosen); });
}

void LearnPage::showSweep() {
    m_score->setText(m_run ? scoreOf(m_run->result, m_run->result.fitted) : QString());
    if (!m_run || !m_run->result.sweep)
        return m_sweep->setPlaceholder(tr("Accuracy versus hidden nodes"),
                                       reasonFor(m_run && m_run->result.stages.sweep, false, true,
                                                 tr("Methods will be scored at several sizes here.")));
    const bool other = m_compared && m_compared->result.sweep;
    m_sweep->setSpec(withCompared(sweepChart(*m_run->result.sweep),
                                  other ? std::optional(sweepChart(*m_compared->result.sweep)) : std::nullopt));
}

void LearnPage::showPruning() {
    m_prunedScore->setText(m_run ? scoreOf(m_run->result, m_run->result.pruned) : QString());
    if (!m_run || !m_run->result.trajectory)
        return m_pruning->setPlaceholder(tr("Pruning trajectory"),
                                         reasonFor(m_run && m_run->result.stages.prune, true, true,
                                                   tr("The least sensitive nodes will be removed here.")));
    const auto chartOf = [](const RunPointer& run, std::optional<size_t> points = {}) {
        return pruningChart(*run->result.trajectory, run->result.schema->task, points);
    };
    const bool other = m_compared && m_compared->result.trajectory;
    m_pruning->setSpec(withCompared(chartOf(m_run), other ? std::optional(chartOf(m_compared)) : std::nullopt));
    const size_t points = m_run->result.trajectory->points.size();
    const size_t frames = std::min<size_t>(points, 100);
    m_pruning->offerAnimation(int(frames), [run = m_run, chartOf, points, frames](int index) {
        return chartOf(run, points * (index + 1) / frames);
    });
}

} // namespace hebb
