#include "ui/pages/evaluate/decision_panel.h"

#include "ui/pages/evaluate/controls.h"
#include "ui/pages/evaluate/evaluation_result.h"
#include "ui/results/class_charts.h"
#include "ui/results/confidence_charts.h"
#include "ui/results/evaluation.h"
#include "ui/theme/parts.h"
#include "ui/widgets/chart_card.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include <algorithm>
#include <cmath>

namespace hebb {
namespace {

/// The least value of the box stands for no threshold.
constexpr double noThreshold = -0.001;

QString figuresText(const Metrics& metrics, int label) {
    const auto percent = [](std::optional<double> share) {
        return share ? QString::number(100 * *share, 'f', 1) + '%' : "–";
    };
    return QObject::tr("Precision %1, recall %2, accuracy %3")
        .arg(percent(metrics.classes[label].precision), percent(metrics.classes[label].recall),
             percent(1 - double(metrics.mistakes) / metrics.rows));
}

} // namespace

DecisionPanel::DecisionPanel(Document& document, QWidget* parent)
    : QWidget(parent), m_card(new ChartCard(document, "thresholdCard")),
      m_figures(makeParagraph(TextRole::Note, "decisionFigures")),
      m_class(chooser("decisionClass", tr("The class whose threshold or cost is set"), 5)),
      m_threshold(
          numberBox("decisionThreshold", tr("Choose this class when its probability reaches this"), noThreshold, 1, 3)),
      m_cost(numberBox("decisionCost", tr("What it costs to miss a row of this class"), 0.01, 9999, 2)),
      m_reset(namedControl<QToolButton>("resetDecision", tr("Drop the threshold and the costs"))) {
    m_card->setFrameShape(QFrame::NoFrame);
    m_card->setMinimumHeight(110); // On a small screen it gives way.
    m_figures->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_card->addControl(m_figures, 1);
    m_threshold->setSingleStep(0.05);
    m_threshold->setSpecialValueText(tr("None"));
    m_reset->setText(tr("Reset"));
    m_reset->setAutoRaise(true);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 6, 2, 0);
    row->setSpacing(6);
    row->addWidget(m_class, 1);
    row->addWidget(makeLabel(TextRole::Muted, tr("from")));
    row->addWidget(m_threshold);
    row->addWidget(makeLabel(TextRole::Muted, tr("or cost")));
    row->addWidget(m_cost);
    row->addWidget(m_reset);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(row);
    column->addWidget(m_card, 1);

    connect(m_class, &QComboBox::activated, this, &DecisionPanel::showClass);
    connect(m_threshold, &QDoubleSpinBox::valueChanged, this, &DecisionPanel::setThreshold);
    connect(m_cost, &QDoubleSpinBox::valueChanged, this, &DecisionPanel::setCost);
    connect(m_reset, &QToolButton::clicked, this, [this] { emit decided({}, {}); });
    connect(&m_card->view(), &ChartView::guideDragged, this, [this](int, int, double value, bool finished) {
        const double threshold = std::clamp(std::round(1000 * value) / 1000, 0.0, 1.0);
        finished ? setThreshold(threshold) : preview(threshold);
    });
    connect(
        &m_previewJobs, &JobRunner::finished, this,
        [this] {
            if (const std::optional<double> threshold = std::exchange(m_waiting, {}))
                preview(*threshold);
        },
        Qt::QueuedConnection);
}

void DecisionPanel::setResult(std::shared_ptr<const EvaluationResult> result) {
    m_waiting.reset();
    m_previewJobs.stop();
    m_chartJobs.stop();
    m_result = result && result->predictions.probabilities.size() > 0 ? std::move(result) : nullptr;
    if (!m_result)
        return m_card->setPlaceholder({}, {});
    const Model& model = m_result->input.model();
    m_decision = decisionOf(model);
    const QString before = m_class->currentText();
    m_class->clear();
    for (const std::string& name : model.schema.classes)
        m_class->addItem(QString::fromStdString(name));
    const int kept = m_class->findText(before);
    m_class->setCurrentIndex(m_decision.label >= 0 ? m_decision.label : kept >= 0 ? kept : int(m_class->count() == 2));
    m_reset->setEnabled(!model.options.threshold.empty() || !model.options.costs.empty());
    showClass();
}

void DecisionPanel::showClass() {
    if (!m_result)
        return;
    const int label = m_class->currentIndex();
    const QSignalBlocker thresholdBlocker(m_threshold);
    const QSignalBlocker costBlocker(m_cost);
    m_threshold->setValue(thresholdOf(m_decision, label).value_or(noThreshold));
    m_cost->setValue(m_decision.costs[label]);
    m_figures->setText(figuresText(m_result->metrics, label));
    m_chartJobs.start([this, label, result = m_result, decision = m_decision](const Job&) -> Delivery {
        const EvaluationInput& input = result->input;
        return [this, chart = ofPruned(thresholdChart(result->predictions, input.schema(), decision, label, true),
                                       input.pruned)] { m_card->setSpec(chart); };
    });
}

void DecisionPanel::preview(double threshold) {
    const QSignalBlocker blocker(m_threshold);
    m_threshold->setValue(threshold);
    if (!m_result || m_previewJobs.state() != JobRunner::State::Idle) {
        m_waiting = threshold;
        return;
    }
    m_previewJobs.start(
        [this, result = m_result,
         decision = Decision{m_decision.costs, m_class->currentIndex(), threshold}](const Job& job) -> Delivery {
            const Predictions& all = result->predictions;
            // Without scores there is nothing to sort.
            const Predictions classes{.rows = all.rows,
                                      .outputs = MatrixD(all.outputs.rows(), 0),
                                      .truth = all.truth,
                                      .decided = decision.classesOf(all.probabilities)};
            const Metrics metrics = metricsOf(classes, job.control);
            return [this, figures = figuresText(metrics, decision.label),
                    chart = ofPruned(confusionChart(classes, metrics, result->input.schema()), result->input.pruned)] {
                m_figures->setText(figures);
                emit previewed(chart);
            };
        });
}

void DecisionPanel::setThreshold(double threshold) {
    if (!m_result)
        return;
    const Model& model = m_result->input.model();
    emit decided(threshold < 0 ? "" : concat(model.schema.classes[m_class->currentIndex()], "=", threshold),
                 model.options.costs);
}

void DecisionPanel::setCost(double cost) {
    if (!m_result)
        return;
    std::vector<std::string> entries;
    for (int label = 0; label < m_class->count(); ++label)
        if (const bool chosen = label == m_class->currentIndex(); chosen || m_decision.costs[label] != 1)
            entries.push_back(
                concat(m_result->input.model().schema.classes[label], "=", chosen ? cost : m_decision.costs[label]));
    emit decided({}, joinList(entries, ","));
}

} // namespace hebb
