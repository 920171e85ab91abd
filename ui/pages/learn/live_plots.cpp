#include "ui/pages/learn/live_plots.h"

#include "ui/pages/learn/feature_map_dialog.h"
#include "ui/pages/learn/network_picture.h"
#include "ui/results/filter_chart.h"
#include "ui/results/node_chart.h"
#include "ui/results/plasticity_chart.h"
#include "ui/results/pruning_chart.h"
#include "ui/results/run_charts.h"
#include "ui/results/sweep_chart.h"
#include "ui/theme/parts.h"
#include "ui/widgets/chart_card.h"
#include "ui/widgets/node_inspector.h"

#include <QComboBox>
#include <QEvent>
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

void windToEnd(QSlider& timeline) {
    const QSignalBlocker blocker(timeline);
    timeline.setValue(timeline.maximum());
}

} // namespace

LivePlots::LivePlots(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_filters(new ChartCard(document, "filtersCard")),
      m_plasticity(new ChartCard(document, "plasticityCard")), m_sweep(new ChartCard(document, "sweepCard")),
      m_pruning(new ChartCard(document, "pruningCard")),
      m_layer(control<QComboBox>("layer", tr("The layer whose filters and histograms are shown"))),
      m_timeline(control<QSlider>("timeline", tr("Go back through the filters' history"))),
      m_moment(makeLabel(TextRole::Note)),
      m_node(control<QSpinBox>("node", tr("The node whose histogram is shown large"))),
      m_plasticityTimeline(control<QSlider>("plasticityTimeline", tr("Move between before and after plasticity"))),
      m_sizeStage(control<QComboBox>("sizeStage", tr("Show how the nodes were grown, or how they were pruned"))),
      m_featureMaps(control<QToolButton>(
          "featureMaps", tr("Show an image's feature maps, and the regions that spoke for its class"))) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(cardGap);
    const QList<ChartCard*> cards{m_filters, m_plasticity, m_sweep, m_pruning};
    for (ChartCard* card : cards) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored); // Whatever their controls would like.
        card->offerEnlarging();
        card->placeButtonsByTitle();
        connect(card, &ChartCard::enlarged, this, [this, cards, card](bool large) {
            for (ChartCard* other : cards)
                other->setVisible(other == card || !large);
            setColumns(m_columns);
            emit enlargedChanged();
        });
    }
    setColumns(m_columns);
    addControls();
    connectCharts();
    m_filters->view().installEventFilter(this);
    connect(&document, &Document::shownChanged, this, &LivePlots::showRun);
    showRun();
}

void LivePlots::addControls() {
    for (QSlider* timeline : {m_timeline, m_plasticityTimeline})
        timeline->setOrientation(Qt::Horizontal);
    m_plasticityTimeline->setMaximum(plasticitySteps);
    m_node->setPrefix(tr("Node "));
    m_node->setRange(1, 1);
    m_featureMaps->setText(tr("Feature maps…"));
    m_node->setFixedHeight(fontMetrics().height() + 8); // The plots need the height more.
    m_moment->setMinimumWidth(m_moment->fontMetrics().horizontalAdvance(tr("epoch %1").arg("00.00")));
    m_filters->addControl(m_layer);
    m_filters->addControl(m_featureMaps);
    m_filters->addControl(m_timeline, 1);
    m_filters->addControl(m_moment);
    m_sizeStage->addItems({tr("Growth"), tr("Pruning")});
    m_sizeStage->setCurrentIndex(1);
    m_pruning->addControl(m_sizeStage);
    connect(m_sizeStage, &QComboBox::activated, this, &LivePlots::showPruning);
    m_plasticity->addControl(m_node);
    m_plasticity->addControl(m_plasticityTimeline, 1);

    connect(m_featureMaps, &QToolButton::clicked, this, [this] {
        auto* dialog = new FeatureMapDialog(m_document, m_run, this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->show();
    });
    connect(m_layer, &QComboBox::activated, this, &LivePlots::showLayer);
    connect(m_timeline, &QSlider::valueChanged, this, &LivePlots::showFilters);
    connect(m_plasticityTimeline, &QSlider::valueChanged, this, &LivePlots::showPlasticity);
    connect(m_node, &QSpinBox::valueChanged, this, [this] {
        showFilters();
        showPlasticity();
    });
}

void LivePlots::connectCharts() {
    connect(&m_filters->view(), &ChartView::tileClicked, this, [this](int, int tile) { chooseNode(tile); });
    connect(&m_filters->view(), &ChartView::cellClicked, this, [this](int, int, int column) { chooseNode(column); });
    connect(&m_plasticity->view(), &ChartView::pointClicked, this,
            [this](int panel) { chooseNode(nodeOfPanel(panel, m_node->value() - 1)); });
    const auto sizeChosen = [this](int panel, double x, bool take) {
        if (m_document.live() || !m_run || !m_run->result.trajectory || !m_run->result.trajectory->chosen ||
            m_pruning->view().spec().id != "pruning")
            return;
        const int nodes = nodesAt(*m_run->result.trajectory, panel, x);
        if (take)
            m_document.pruneShownTo(nodes);
        dragSize(take && !m_document.live() ? std::nullopt : std::optional(nodes));
    };
    connect(&m_pruning->view(), &ChartView::pointClicked, this,
            [sizeChosen](int panel, QPointF position) { sizeChosen(panel, position.x(), true); });
    connect(&m_pruning->view(), &ChartView::guideDragged, this,
            [sizeChosen](int panel, int, double x, bool finished) { sizeChosen(panel, x, finished); });
}

bool LivePlots::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Resize) // How much the chart of filters shows depends on its room.
        showFilters();
    return QWidget::eventFilter(watched, event);
}

void LivePlots::setColumns(int columns) {
    m_columns = columns;
    auto* grid = static_cast<QGridLayout*>(layout());
    for (int index = 0; ChartCard * card : {m_filters, m_plasticity, m_sweep, m_pruning}) {
        grid->removeWidget(card);
        grid->addWidget(card, index / columns, index % columns);
        const bool used = index * columns < 4 && !isEnlarged();
        grid->setRowStretch(index, !used ? 0 : index * columns < 2 ? 9 : 8); // The first two also hold timelines.
        ++index;
    }
}

bool LivePlots::isEnlarged() const {
    return m_filters->isHidden() || m_pruning->isHidden();
}

void LivePlots::inspect(int layer, int node) {
    if (layer >= m_layer->count())
        return;
    m_layer->setCurrentIndex(layer);
    showLayer();
    chooseNode(node);
}

void LivePlots::chooseNode(int node) {
    m_node->setValue(node + 1);
    const LayerTrace* layer = layerOf(m_run);
    if (layer == nullptr || !layer->responses || !m_run->data || !unprunedModel(m_run->result))
        return;
    const Rows rows = rowRange(0, m_run->data->rows() - m_run->data->testRows);
    NodeInspector::openBeside(this,
                              {unprunedModel(m_run->result), m_run->data, rows,
                               size_t(layer - m_run->result.trace.data()), layer->responses,
                               m_run->result.settings.pruning},
                              m_node->value() - 1);
}

void LivePlots::dragSize(std::optional<int> nodes) {
    if (std::exchange(m_draggedSize, nodes) == nodes)
        return;
    showPruning();
    emit sizeDragged(nodes);
}

const LayerTrace* LivePlots::layerOf(const RunPointer& run) const {
    const int index = std::max(0, m_layer->currentIndex());
    return run && index < int(run->result.trace.size()) ? &run->result.trace[index] : nullptr;
}

QString LivePlots::reasonFor(bool asked, bool needsLayer, bool needsTarget, const QString& waiting) const {
    if (!m_run)
        return waiting;
    const RunResult& result = m_run->result;
    if (needsTarget && result.schema && result.schema->task == Task::None)
        return tr("This data has no target.");
    if (needsLayer && !hasHiddenLayer(result.settings.model.method))
        return tr("This method has no hidden nodes.");
    if (!asked)
        return tr("Not part of this run.");
    return m_document.runner().state() == JobRunner::State::Idle ? tr("The run ended before this.") : waiting;
}

ChartSpec LivePlots::withCompared(ChartSpec chart, const std::optional<ChartSpec>& other) const {
    return other ? overlaid(std::move(chart), tr("run %1").arg(m_run->number), *other,
                            tr("run %1").arg(m_compared->number))
                 : chart;
}

void LivePlots::showRun() {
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
    if (!m_document.live() || !m_run || !m_run->result.trajectory)
        dragSize({});

    const auto filterFrames = [this](const RunPointer& run) {
        return layerOf(run) != nullptr ? layerOf(run)->frames.size() : 0;
    };
    const auto plasticityStep = [this](const RunPointer& run) {
        return layerOf(run) != nullptr && layerOf(run)->responses ? layerOf(run)->plasticityStep : -1;
    };
    if (!same || before->result.trace.size() != m_run->result.trace.size()) {
        showLayer();
    } else {
        if (filterFrames(before) != filterFrames(m_run))
            showFilters();
        if (plasticityStep(before) != plasticityStep(m_run)) {
            windToEnd(*m_plasticityTimeline);
            showPlasticity();
        }
    }
    if (!same || before->result.sweep != m_run->result.sweep)
        showSweep();
    const auto rounds = [](const FitTrace& trace) { return trace.empty() ? 0 : trace.back().growth.size(); };
    if (!same || before->result.trajectory != m_run->result.trajectory ||
        rounds(before->result.trace) != rounds(m_run->result.trace))
        showPruning();
}

void LivePlots::showLayer() {
    windToEnd(*m_timeline);
    windToEnd(*m_plasticityTimeline);
    showFilters();
    showPlasticity();
}

void LivePlots::showFilters() {
    const LayerTrace* layer = layerOf(m_run);
    const int frames = layer != nullptr ? int(layer->frames.size()) : 0;
    const bool history = frames > 1 && layer->frames.front()->filters.size() > 0;
    const QSignalBlocker blocker(m_timeline);
    const bool following = m_timeline->value() == m_timeline->maximum() || !history;
    m_timeline->setMaximum(std::max(0, frames - 1));
    if (following)
        m_timeline->setValue(m_timeline->maximum());
    m_timeline->setVisible(history);
    m_moment->setVisible(frames > 1);
    if (frames == 0)
        return m_filters->setPlaceholder(
            tr("Hebbian filters"), reasonFor(m_run && (m_run->result.stages.fit || m_run->result.stages.prune), true,
                                             false, tr("Weights will sharpen into principal components here.")));

    const FilterFrame& frame = *layer->frames[m_timeline->value()];
    m_moment->setText(layer->framesOf.empty()
                          ? tr("epoch %1").arg(double(frame.samplesSeen) / double(layer->trainingRows), 0, 'f', 2)
                          : tr("round %1").arg(frame.samplesSeen));
    const FilterView view{.frame = m_timeline->value(),
                          .chosen = m_node->value() - 1,
                          .compact = m_filters->view().height() < 20 * fontMetrics().height()};
    const LayerTrace* other = layerOf(m_compared);
    m_filters->setSpec(withCompared(ofLayer(filterChart(*layer, view), m_layer->currentIndex(), m_layer->count()),
                                    other != nullptr && !other->frames.empty()
                                        ? std::optional(filterChart(*other, {{}, view.chosen, view.compact}))
                                        : std::nullopt));
    m_filters->offerAnimation(history ? frames : 0, [run = m_run, layer, chosen = view.chosen](int index) {
        return filterChart(*layer, {.frame = index, .chosen = chosen});
    });
}

void LivePlots::showPlasticity() {
    const LayerTrace* layer = layerOf(m_run);
    const bool traced = layer != nullptr && layer->responses;
    const bool plastic = traced && layer->responses->shape;
    m_node->setVisible(traced);
    m_plasticityTimeline->setVisible(plastic);
    // A stopped run has its slopes and biases all the same, so only a live one holds the timeline back.
    if (const QSignalBlocker blocker(m_plasticityTimeline); plastic && m_run == m_document.live())
        m_plasticityTimeline->setValue(std::min(m_plasticityTimeline->value(), layer->plasticityStep));
    if (!traced)
        return m_plasticity->setPlaceholder(
            tr("Intrinsic plasticity"),
            reasonFor(m_run && (m_run->result.stages.fit || m_run->result.stages.prune), true, false,
                      tr("Each node's outputs will move to a Weber distribution here.")));
    const QSignalBlocker blocker(m_node);
    m_node->setMaximum(int(layer->responses->quantiles.rows()));
    const int chosen = m_node->value() - 1;
    m_plasticity->setSpec(ofLayer(plasticityChart(*layer, chosen, m_plasticityTimeline->value()),
                                  m_layer->currentIndex(), m_layer->count()));
    m_plasticity->offerAnimation(plastic ? plasticitySteps + 1 : 0, [run = m_run, layer, chosen](int step) {
        return plasticityChart(*layer, chosen, step);
    });
}

void LivePlots::showSweep() {
    if (!m_run || !m_run->result.sweep)
        return m_sweep->setPlaceholder(tr("Accuracy versus hidden nodes"),
                                       reasonFor(m_run && m_run->result.stages.sweep, false, true,
                                                 tr("Methods will be scored at several sizes here.")));
    const bool other = m_compared && m_compared->result.sweep;
    m_sweep->setSpec(withCompared(sweepChart(*m_run->result.sweep),
                                  other ? std::optional(sweepChart(*m_compared->result.sweep)) : std::nullopt));
}

void LivePlots::showPruning() {
    const std::optional<ChartSpec> growth = m_run ? growthChart(m_run->result) : std::nullopt;
    m_sizeStage->setVisible(growth && m_run->result.trajectory);
    if (growth && (!m_run->result.trajectory || m_sizeStage->currentIndex() == 0)) {
        m_pruning->setSpec(*growth);
        return m_pruning->offerAnimation(0);
    }
    if (!m_run || !m_run->result.trajectory)
        return m_pruning->setPlaceholder(tr("Pruning trajectory"),
                                         reasonFor(m_run && m_run->result.stages.prune, true, true,
                                                   tr("The least sensitive nodes will be removed here.")));
    const auto chartOf = [](const RunPointer& run, const PruningView& view = {}) {
        return pruningChart(*run->result.trajectory, run->result.schema->task, view);
    };
    const bool other = m_compared && m_compared->result.trajectory;
    m_pruning->setSpec(withCompared(chartOf(m_run, {.kept = m_draggedSize, .draggable = true}),
                                    other ? std::optional(chartOf(m_compared)) : std::nullopt));
    const size_t points = m_run->result.trajectory->points.size();
    const size_t frames = std::min<size_t>(points, 100);
    m_pruning->offerAnimation(int(frames), [run = m_run, chartOf, points, frames](int index) {
        return chartOf(run, {.points = points * (index + 1) / frames});
    });
}

} // namespace hebb
