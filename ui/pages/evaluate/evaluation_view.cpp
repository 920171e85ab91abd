#include "ui/pages/evaluate/evaluation_view.h"

#include "ui/document/document.h"
#include "ui/document/row_selection.h"
#include "ui/pages/data/sample_browser.h"
#include "ui/pages/evaluate/controls.h"
#include "ui/pages/evaluate/decision_panel.h"
#include "ui/pages/evaluate/evaluation_result.h"
#include "ui/pages/evaluate/prediction_model.h"
#include "ui/results/class_charts.h"
#include "ui/results/evaluation.h"
#include "ui/results/explore/lit_scores.h"
#include "ui/results/forecast_chart.h"
#include "ui/results/importance_chart.h"
#include "ui/results/regression_charts.h"
#include "ui/theme/parts.h"
#include "ui/widgets/chart_card.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QShortcut>
#include <QTabWidget>
#include <QToolButton>

namespace hebb {
namespace {

enum Tab { FiguresTab, ConfusionsTab, SecondChartTab, DecisionTab, ImportanceTab, PredictionsTab, NextTab };

/// Longer tables of predictions are only saved, which is done in the background.
constexpr int mostCopiedPredictions = 20'000;

} // namespace

EvaluationView::EvaluationView(Document& document, ModelSession& models, QWidget* parent)
    : QSplitter(parent), m_main(new ChartCard(document, "mainCard")), m_second(new ChartCard(document, "secondCard")),
      m_importance(new ChartCard(document, "importanceCard")),
      m_curve(chooser("curveChoice", tr("The chart to show"), 12)), m_decision(new DecisionPanel(document)),
      m_level(levelBox("predictionLevel")), m_table(new TableView), m_confusions(new TableView), m_next(new TableView),
      m_predictionModel(new PredictionModel(this)), m_predictions(new QTableView), m_tabs(new QTabWidget),
      m_samples(new SampleBrowser), m_side(new QSplitter(Qt::Vertical)) {
    m_table->setObjectName("metricsTable");
    m_table->setToolTip(tr("A dash is a figure that these rows do not define. Right-click to copy or export"));
    m_confusions->setObjectName("confusionTable");
    m_confusions->setToolTip(tr("The commonest mistakes. Click one to see its samples"));
    m_predictions->setObjectName("predictionTable");
    m_predictions->setAccessibleName(tr("Predictions"));
    m_predictions->setToolTip(tr("Click a row to see its sample, or a heading to sort. Right-click to copy or save"));
    m_predictions->setModel(m_predictionModel);
    m_predictions->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_predictions->setSelectionMode(QAbstractItemView::SingleSelection);
    m_predictions->setTabKeyNavigation(false);
    m_predictions->setWordWrap(false);
    m_predictions->setShowGrid(false);
    m_predictions->setAlternatingRowColors(true);
    m_predictions->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    offerPredictionActions();

    m_tabs->setObjectName("evaluationTabs");
    m_tabs->addTab(m_table, {});
    m_tabs->addTab(m_confusions, tr("Mistakes"));
    m_tabs->addTab(m_second, tr("Curves"));
    m_tabs->addTab(m_decision, tr("Decision"));
    m_tabs->addTab(m_importance, tr("Inputs"));
    auto* predictions = new QWidget;
    auto* column = new QVBoxLayout(predictions);
    column->setContentsMargins({});
    column->addWidget(m_predictions);
    column->addWidget(m_level, 0, Qt::AlignLeft);
    m_tabs->addTab(predictions, tr("Predictions"));
    m_tabs->addTab(m_next, tr("Next"));
    m_next->setObjectName("continuationTable");
    m_next->setToolTip(tr("The forecasts past the last known value. Right-click to copy or export"));
    m_next->setFrameShape(QFrame::NoFrame);
    m_tabs->setTabToolTip(DecisionTab, tr("Drag the threshold, or say what each mistake costs. The model keeps it"));
    m_tabs->setTabToolTip(ImportanceTab, tr("Which inputs matter: the loss when each is shuffled"));
    m_samples->setObjectName("evaluatedSamples");
    m_samples->follow(document);
    connect(&document.rowSelection(), &RowSelection::changed, this, &EvaluationView::lightSelection);
    for (QFrame* page : std::initializer_list<QFrame*>{m_table, m_confusions, m_second, m_importance, m_predictions})
        page->setFrameShape(QFrame::NoFrame);
    m_side->addWidget(new Card(m_tabs));
    m_side->addWidget(m_samples);
    addWidget(m_main);
    addWidget(m_side);
    for (QSplitter* splitter : {static_cast<QSplitter*>(this), m_side})
        splitter->setChildrenCollapsible(false);
    setSizes({5000, 5000});

    auto* worst = new QToolButton;
    worst->setObjectName("showWorst");
    worst->setText(tr("Worst rows"));
    worst->setToolTip(tr("Show the samples that the model gets most wrong"));
    worst->setAutoRaise(true);
    connect(worst, &QToolButton::clicked, this, [this] { showWorst(true); });
    QLabel* hint = makeParagraph(TextRole::Note, "hint");
    hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_main->addControl(hint, 1);
    m_main->addControl(worst);
    m_second->addControl(m_curve);
    for (ChartCard* card : {m_main, m_second, &m_decision->card(), m_importance}) {
        card->offerEnlarging();
        connect(card, &ChartCard::enlarged, this, [this, card](bool large) {
            (card == m_main ? static_cast<QWidget*>(m_side) : m_main)->setVisible(!large);
            m_samples->setVisible(!large);
        });
    }
    connectSelections();
    connect(m_curve, &QComboBox::activated, this, &EvaluationView::showCurve);
    connect(m_decision, &DecisionPanel::previewed, m_main, &ChartCard::setSpec);
    connect(m_decision, &DecisionPanel::decided, &models, &ModelSession::decide);
    connect(m_level, &QDoubleSpinBox::valueChanged, &models,
            [&models](double percent) { models.setLevel(percent / 100); });

    connect(m_tabs, &QTabWidget::currentChanged, this, &EvaluationView::measureIfNeeded);
    const auto say = [this](const QString& text) { m_importance->setPlaceholder(tr("Which inputs matter"), text); };
    connect(&m_importanceJobs, &JobRunner::failed, this, say);
    connect(&m_importanceJobs, &JobRunner::progressed, this,
            [say](const QString& stage, double fraction) { say(stage + QString("… %1%").arg(int(100 * fraction))); });
}

void EvaluationView::offerPredictionActions() {
    QHeaderView& header = *m_predictions->horizontalHeader();
    header.setHighlightSections(false);
    header.setResizeContentsPrecision(50);
    header.setSortIndicatorClearable(true);
    header.setSortIndicator(-1, Qt::AscendingOrder);
    m_predictions->setSortingEnabled(true);
    const auto copiable = [this] { return m_predictionModel->rowCount() <= mostCopiedPredictions; };
    m_predictions->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_predictions, &QWidget::customContextMenuRequested, this, [this, copiable](QPoint at) {
        auto* menu = new QMenu(m_predictions);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        if (copiable())
            addTableActions(*menu, this, [this] { return m_predictionModel->spec(); });
        menu->addSeparator();
        emit predictionMenuOpened(*menu);
        menu->popup(m_predictions->viewport()->mapToGlobal(at));
    });
    const auto copy = [this, copiable] {
        if (copiable())
            QGuiApplication::clipboard()->setText(tableCsv(m_predictionModel->spec(), '\t'));
    };
    new QShortcut(QKeySequence::Copy, m_predictions, this, copy, Qt::WidgetShortcut);
}

void EvaluationView::connectSelections() {
    connect(&m_main->view(), &ChartView::cellClicked, this, [this](int, int row, int column) {
        const std::vector<int> labels = confusionClasses(m_result->metrics);
        showCell(labels[row], labels[column]);
    });
    connect(&m_main->view(), &ChartView::regionSelected, this,
            [this](int panel, QRectF region) { showRegion(RegressionView::Predicted, panel, region); });
    connect(&m_second->view(), &ChartView::regionSelected, this,
            [this](int panel, QRectF region) { showRegion(RegressionView::Residual, panel, region); });
    connect(m_table, &TableView::rowClicked, this, &EvaluationView::showClass);
    connect(m_confusions, &TableView::rowClicked, this,
            [this](int row) { showCell(m_result->confusions[row].first, m_result->confusions[row].second); });
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        connect(m_predictions, signal, this, [this](const QModelIndex& index) {
            m_samples->showRows({m_predictionModel->sampleAt(index.row())}, tr("the one chosen"));
        });
}

void EvaluationView::setResult(std::shared_ptr<const EvaluationResult> result) {
    m_importanceJobs.stop();
    m_lighting.cancel();
    m_importance->setPlaceholder(tr("Which inputs matter"), tr("Shuffling inputs…"));
    m_result = std::move(result);
    m_predictionModel->setRows(m_result ? m_result->input.newRows : nullptr);
    m_predictions->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    m_predictions->resizeColumnsToContents();
    m_decision->setResult(m_result);
    if (!m_result) {
        m_samples->setDataset(nullptr);
        return;
    }
    for (ChartCard* card : {m_main, m_second, &m_decision->card(), m_importance})
        card->setRun(m_result->input.newRows ? 0 : m_result->input.run->number);
    m_main->setSpec(m_result->charts.front());
    m_main->view().resetZoom();
    m_table->setSpec(m_result->table);
    m_confusions->setSpec(m_result->confusionTable);
    m_next->setSpec(m_result->continuation);
    m_samples->setDataset(m_result->input.data(), [result = m_result](int row) { return result->predictionFor(row); });
    m_measured = true; // Not while tabs come and go.
    arrange();
    m_measured = false;
    showCurve();
    showWorst(false);
    measureIfNeeded();
}

void EvaluationView::arrange() {
    const bool scored = m_result->scored();
    const bool classes = m_result->input.schema().task == Task::Classification;
    for (ChartCard* card : {m_main, m_second, &m_decision->card(), m_importance})
        card->findChild<QToolButton*>("enlarge")->setChecked(false);
    m_main->view().setDragMode(classes ? ChartView::Pan : ChartView::Select);
    m_main->setVisible(scored);
    m_main->findChild<QLabel*>("hint")->setText(classes ? tr("Click a cell for its samples")
                                                        : tr("Drag over points for their samples"));
    const bool fresh =
        !m_tabs->isTabVisible(FiguresTab) || m_tabs->tabText(FiguresTab) != (classes ? tr("Classes") : tr("Targets"));
    m_tabs->setTabText(FiguresTab, classes ? tr("Classes") : tr("Targets"));
    if (fresh) {
        m_curve->clear();
        m_curve->addItems(classes ? QStringList{tr("ROC"), tr("Precision-recall"), tr("Calibration")}
                                  : QStringList{tr("Residuals"), tr("Intervals"), tr("Coverage")});
    }
    m_level->setVisible(!classes && m_result->input.model().calibration);
    const auto offer = [this](Tab tab, bool shown) {
        if (m_tabs->isTabVisible(tab) != shown) // Qt forgets a change of layout at a call that changes nothing.
            m_tabs->setTabVisible(tab, shown);
    };
    offer(DecisionTab, m_result->predictions.probabilities.size() > 0);
    for (const Tab tab : {FiguresTab, SecondChartTab, ImportanceTab})
        offer(tab, scored);
    offer(ConfusionsTab, !m_result->confusions.empty());
    const bool newlyContinued = !m_tabs->isTabVisible(NextTab) && !m_result->continuation.rows.empty();
    offer(NextTab, !m_result->continuation.rows.empty());
    offer(PredictionsTab, m_result->input.newRows != nullptr);
    // A table of a row or two would leave the place empty.
    if (!scored || fresh || newlyContinued || !m_tabs->isTabVisible(m_tabs->currentIndex()))
        m_tabs->setCurrentIndex(!scored                           ? PredictionsTab
                                : m_tabs->isTabVisible(NextTab)   ? NextTab
                                : m_result->table.rows.size() > 2 ? FiguresTab
                                                                  : SecondChartTab);
    if (const auto orientation = scored ? Qt::Vertical : Qt::Horizontal;
        fresh || orientation != m_side->orientation()) {
        m_side->setOrientation(orientation);
        m_side->setSizes({scored ? 6700 : 4000, scored ? 3300 : 6000});
    }
    m_samples->setVisible(m_result->input.data() != nullptr);
}

void EvaluationView::showCurve() {
    const bool residuals = m_result->input.schema().task == Task::Regression && m_curve->currentIndex() == 0;
    m_second->view().setDragMode(residuals ? ChartView::Select : ChartView::Pan);
    m_second->setSpec(m_result->charts[1 + m_curve->currentIndex()]);
    m_second->view().resetZoom();
    lightSelection();
}

void EvaluationView::showEvent(QShowEvent* event) {
    QSplitter::showEvent(event);
    lightSelection();
}

void EvaluationView::lightSelection() {
    m_lighting.cancel();
    const std::shared_ptr<const SelectedRows> selected = m_samples->selection();
    if (!m_result || !m_result->scored() || !isVisible() || (!m_lit && !selected))
        return;
    m_lighting.request([this, result = m_result, selected,
                        curve = 1 + m_curve->currentIndex()](const Job&) -> Delivery {
        const auto lit = [&](const ChartSpec& chart) {
            return selected ? withSelection(chart, result->predictions, result->metrics, selected->flags) : chart;
        };
        return [this, main = lit(result->charts.front()), second = lit(result->charts[curve]), any = bool(selected)] {
            m_main->setSpec(main);
            m_second->setSpec(second);
            m_lit = any;
        };
    });
}

void EvaluationView::showWorst(bool asked) {
    if (m_result->scored())
        std::invoke(asked ? &SampleBrowser::showRows : &SampleBrowser::suggestRows, m_samples, m_result->worst,
                    m_result->metrics.classes.empty() ? tr("largest error first") : tr("mistakes, worst first"));
}

void EvaluationView::showClass(int actual) {
    if (m_result->metrics.classes.empty())
        return;
    const std::vector<int>& labels = m_result->predictions.truth.labels;
    m_samples->showRows(m_result->rowsWhere([&](Index index) { return labels[index] == actual; }),
                        tr("class %1").arg(QString::fromStdString(m_result->input.schema().classes[actual])));
}

void EvaluationView::showCell(int actual, int predicted) {
    const Predictions& predictions = m_result->predictions;
    const std::vector<std::string>& names = m_result->input.schema().classes;
    m_samples->showRows(
        m_result->rowsWhere([&](Index index) {
            return predictions.truth.labels[index] == actual && predictions.classAt(index) == predicted;
        }),
        tr("%1 predicted as %2").arg(QString::fromStdString(names[actual]), QString::fromStdString(names[predicted])));
}

void EvaluationView::showRegion(RegressionView view, int target, const QRectF& region) {
    m_samples->showRows(m_result->rowsWhere([&](Index index) {
        if (view == RegressionView::Predicted && m_result->input.schema().forecast)
            return isInForecastRegion(m_result->predictions, index, target, region);
        return region.contains(regressionPoint(view, m_result->predictions, index, target));
    }),
                        tr("selected"));
}

void EvaluationView::measureIfNeeded() {
    if (!m_result || m_tabs->currentIndex() != ImportanceTab || std::exchange(m_measured, true))
        return;
    m_importanceJobs.start([this, input = m_result->input](const Job& job) -> Delivery {
        return [this, chart = ofPruned(importanceChart(input.importance(job.control), input.schema()), input.pruned)] {
            m_importance->setSpec(chart);
        };
    });
}

} // namespace hebb
