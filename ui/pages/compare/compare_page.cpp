#include "ui/pages/compare/compare_page.h"

#include "core/io/export/held_out.h"
#include "core/io/files/names.h"
#include "core/study/significance.h"
#include "core/study/sweep_metrics.h"
#include "core/study/sweep_plan.h"
#include "ui/pages/compare/compare_form.h"
#include "ui/pages/compare/data_sets_dialog.h"
#include "ui/pages/compare/study_dialog.h"
#include "ui/results/compare_charts.h"
#include "ui/results/option_words.h"
#include "ui/results/study_report.h"
#include "ui/theme/parts.h"
#include "ui/widgets/chart_card.h"
#include "ui/widgets/save_dialogs.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QSplitter>

namespace hebb {
namespace {

QPushButton* makeButton(const QString& name, const QString& text, const QString& tip) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setToolTip(tip);
    return button;
}

/// The settings that a comparison shares with a run, and has no controls of its own for.
OptionValues sharedSettings(const Settings& settings) {
    OptionValues values;
    for (const Option<Settings>& each : settingsOptionTable()) {
        const bool ownControl = each.group == "Sweep" || isOneOf(each.name, {"method", "folds", "repeats"});
        const bool ofReading = std::ranges::count(readOptionTable(), each.name, &OptionInfo::name) > 0;
        if (!ownControl && !ofReading && (each.basic || each.get(settings) != each.get({})) &&
            hasEffect(each, settings, {.sweep = true}))
            values[each.name] = each.get(settings);
    }
    return values;
}

QComboBox* addChoice(QBoxLayout& row, const QString& name, const QString& text, const QString& tip) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setToolTip(tip);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* label = makeLabel(TextRole::Muted, text);
    label->setBuddy(box);
    auto* both = new QHBoxLayout(new QWidget); // So that they are hidden together.
    both->setContentsMargins({});
    both->addWidget(label);
    both->addWidget(box);
    row.addWidget(both->parentWidget());
    return box;
}

} // namespace

ComparePage::ComparePage(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_study(new StudyRunner(document, this)),
      m_compare(makeButton("compare", tr("Co&mpare"), tr("Score what is chosen here on the same folds and seeds"))),
      m_studies(makeButton("studies", tr("&Papers' studies…"),
                           tr("Reproduce a figure or table of the two papers from a folder of data"))),
      m_dataSets(makeButton("dataSets", tr("Several data sets…"),
                            tr("Make this comparison on several data sets, and rank the methods"))),
      m_uses(makeParagraph(TextRole::Note, "compareUses")), m_studyStatus(makeParagraph(TextRole::Body, "studyStatus")),
      m_first(new ChartCard(document, "firstCompareCard")), m_second(new ChartCard(document, "secondCompareCard")) {
    setButtonRole(*m_compare, ButtonRole::Primary);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_uses, 1);
    buttons->addWidget(m_studies);
    buttons->addWidget(m_dataSets);
    buttons->addWidget(m_compare);
    auto* top = new Card(new CompareForm(document));
    top->column().addLayout(buttons);
    top->column().addWidget(m_studyStatus);

    auto* charts = new QWidget;
    auto* row = new QHBoxLayout(charts);
    row->setContentsMargins({});
    row->setSpacing(cardGap);
    auto* body = new QSplitter(Qt::Vertical);
    body->addWidget(charts);
    body->addWidget(m_tablePanel = makeTablePanel());
    body->setStretchFactor(0, 1);
    body->setSizes({13 * fontMetrics().height(), 14 * fontMetrics().height()});
    for (ChartCard* card : {m_first, m_second}) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        card->placeButtonsByTitle();
        row->addWidget(card);
    }
    // On a low screen the page scrolls, and its charts and table stay large enough to read.
    charts->setMinimumHeight(13 * fontMetrics().height());
    m_table->setMinimumHeight(6 * fontMetrics().height());
    body->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored); // Or its preferred height would be the least.
    body->setMinimumHeight(26 * fontMetrics().height());
    auto* scroll = new QScrollArea;
    scroll->setWidget(new QWidget);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus); // It follows the focus among its fields.
    (new QVBoxLayout(this))->addWidget(scroll);
    layout()->setContentsMargins({});
    auto* column = new QVBoxLayout(scroll->widget());
    column->setContentsMargins({});
    column->setSpacing(cardGap);
    column->addWidget(top);
    column->addWidget(body, 1);
    m_studyStatus->hide();

    connect(m_compare, &QPushButton::clicked, this, [this] {
        m_studyStatus->hide();
        m_across->setChecked(false);
        m_document.startRun({.sweep = true});
    });
    connect(m_studies, &QPushButton::clicked, this, &ComparePage::chooseStudy);
    connect(m_dataSets, &QPushButton::clicked, this, &ComparePage::chooseDataSets);
    connect(&document.runner(), &JobRunner::stateChanged, this, [this](JobRunner::State state) {
        for (QPushButton* button : {m_compare, m_studies, m_dataSets})
            button->setEnabled(state == JobRunner::State::Idle);
    });
    connect(&document, &Document::shownChanged, this, &ComparePage::showRun);
    connect(m_study, &StudyRunner::statusChanged, this, [this] {
        m_studyStatus->setText(withLabels(m_study->status()));
        m_studyStatus->setVisible(!m_study->status().isEmpty());
    });
    connect(m_study, &StudyRunner::finished, this, &ComparePage::showStudy);
    connect(&document, &Document::settingsChanged, this, &ComparePage::showSettings);
    showSettings();
}

QWidget* ComparePage::makeTablePanel() {
    auto* row = new QHBoxLayout;
    m_origin = makeParagraph(TextRole::Label, "comparedRun");
    row->addWidget(m_origin, 1);
    m_across = new QCheckBox;
    m_across->setObjectName("acrossDataSets");
    m_across->setToolTip(
        tr("Rank the methods over the latest comparison of the same curves on each data set in the history"));
    row->addWidget(m_across);
    m_metric = addChoice(*row, "comparedMetric", tr("Show"), tr("The metrics that this run has measured"));
    m_reference = addChoice(*row, "reference", tr("Test against"), tr("The curve that the others are tested against"));
    m_size = addChoice(*row, "comparedSize", tr("at"), tr("The size whose rows the table shows"));
    m_export =
        makeButton("exportComparison", tr("Export table…"), tr("Save the table as CSV, Markdown, LaTeX or HTML"));
    m_save = makeButton("saveSplits", tr("Save as CSV"),
                        tr("Save the folds, or every curve's predictions for the test rows"));
    addSaveActions();
    m_table = new TableView;
    m_table->setObjectName("comparison");
    m_table->setToolTip(tr("Click a heading to sort. Times are per split, for all sizes together."));
    m_note = makeParagraph(TextRole::Note, "significance");

    m_table->setFrameShape(QFrame::NoFrame);
    auto* panel = new Card;
    panel->column().addLayout(row);
    panel->column().addWidget(m_table, 1);
    auto* footer = new QHBoxLayout;
    footer->addWidget(m_note, 1);
    footer->addWidget(m_save);
    footer->addWidget(m_export);
    panel->column().addLayout(footer);
    connect(m_across, &QCheckBox::clicked, this, &ComparePage::showSweep);
    connect(m_metric, &QComboBox::activated, this, [this] {
        m_document.compareBy(m_metric->currentData().toString().toStdString());
        showSweep();
    });
    for (QComboBox* box : {m_reference, m_size})
        connect(box, &QComboBox::activated, this, &ComparePage::showSweep);
    connect(m_reference, &QComboBox::activated, this,
            [this](int curve) { m_document.testAgainst(m_sweep->variants[curve].name); });
    connect(m_export, &QPushButton::clicked, m_table, &TableView::openExportDialog);
    return panel;
}

void ComparePage::addSaveActions() {
    m_save->setMenu(new QMenu(m_save));
    const auto add = [this](const QString& name, const QString& text, const QString& activity,
                            void (*write)(const Run&, const std::string&, const Control&)) {
        QAction* action = m_save->menu()->addAction('&' + text + "…", this, [=, this] {
            askForSavePath(
                this, text, name, {tr("CSV (*.csv)")}, [=, this, run = m_document.shown()](const QString& path) {
                    if (run && run->data && run->result.sweep)
                        exportInBackground(this, text, activity,
                                           [=](const Control& control) { write(*run, path.toStdString(), control); });
                });
        });
        action->setObjectName(name);
    };
    add("folds", tr("Folds"), tr("Writing the folds…"),
        [](const Run& run, const std::string& path, const Control& control) {
            saveFolds(*run.data, run.result.settings, path, control);
        });
    // A run keeps scores only. The same seed gives the same models again.
    add("predictions", tr("Held-out predictions"), tr("Fitting again, to write the predictions…"),
        [](const Run& run, const std::string& path, const Control& control) {
            Settings settings = run.result.settings;
            settings.sweep.methods = sweptMethods(settings, !run.result.stages.fit && !run.result.stages.prune);
            settings.sweep.metric = measuredSweep(run.result).metric;
            saveHeldOut(*run.data, settings, path, [&](const CellStorage& cells) {
                (void)runStages(*run.data, settings, {.stages = {.sweep = true}, .cells = cells}, control);
            });
        });
}

void ComparePage::chooseDataSets() {
    auto* dialog = new DataSetsDialog(m_document, this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { m_study->start({dialog->study()}); });
    dialog->open();
}

void ComparePage::chooseStudy() {
    auto* dialog = new StudyDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { m_study->start(dialog->request()); });
    dialog->open();
}

void ComparePage::showEvent(QShowEvent* /*event*/) {
    if (m_stale)
        showRun();
}

void ComparePage::showSettings() {
    m_uses->setText(tr("Every method also takes the settings on the left. %1")
                        .arg(describeSettings(sharedSettings(m_document.settings()))));
    const RunPointer& run = m_document.shown();
    if (!run || !m_sweep)
        return;
    const OptionValues then = sharedSettings(run->result.settings);
    m_origin->setText((then == sharedSettings(m_document.settings()) ? tr("Run %1") : tr("Run %1, with other settings"))
                          .arg(run->number));
    m_origin->setToolTip(plainToolTip(describeSettings(then)));
}

void ComparePage::showRun() {
    m_stale = !isVisible(); // A run on another page does not pay for this one.
    if (m_stale)
        return;
    const RunPointer& run = m_document.shown();
    const std::shared_ptr<const Sweep> before = std::exchange(m_sweep, run ? run->result.sweep : nullptr);
    for (QWidget* control : QList<QWidget*>{m_metric, m_reference, m_size, m_export})
        control->setEnabled(bool(m_sweep));
    m_save->setEnabled(m_sweep && run->data);
    m_tablePanel->setVisible(bool(m_sweep));
    if (m_sweep) {
        showSettings();
        offerChoices(run->result);
        const bool otherRun = std::exchange(m_runNumber, run->number) != run->number;
        if (otherRun || m_sweep != before || run->finished)
            showSweep();
        return;
    }
    const bool coming = run && run->result.stages.sweep && m_document.runner().state() != JobRunner::State::Idle;
    m_first->setPlaceholder(tr("Methods on the same folds"),
                            coming ? tr("Waiting for the first scores.") : tr("Tick some methods and press Compare."));
    m_second->hide();
    m_reference->clear();
    m_size->clear();
}

/// The user's choices last for as long as the curves and sizes are the same.
void ComparePage::offerChoices(const RunResult& result) {
    const auto offer = [](QComboBox* box, const QStringList& choices, size_t preferred) {
        if (box->property("choices") == choices && box->count() > 0)
            return;
        box->setProperty("choices", choices);
        box->clear();
        box->addItems(choices);
        box->setCurrentIndex(int(preferred));
    };
    // Each run has its own metric. While one is in progress the choice is only shown, and not kept.
    const QVariant chosen = m_document.live() && m_runNumber == m_document.shownNumber()
                                ? m_metric->currentData()
                                : QString::fromStdString(result.settings.sweep.metric);
    QStringList labels;
    QStringList names;
    for (const SweepMetric& metric : sweepMetrics())
        if (isMeasured(*m_sweep, metric)) {
            labels.append(QString::fromStdString(metric.label));
            names.append(metric.valueOf != nullptr ? QString::fromStdString(metric.name) : "");
        }
    offer(m_metric, labels, 0);
    for (int index = 0; index < names.size(); ++index)
        m_metric->setItemData(index, names[index]);
    m_metric->setCurrentIndex(std::max(0, m_metric->findData(chosen)));
    QStringList curves;
    for (const Variant& variant : m_sweep->variants)
        curves.append(QString::fromStdString(variant.title));
    offer(m_reference, curves, referenceOf(m_sweep->variants, result.settings.sweep.against));
    QStringList sizes{tr("all sizes")};
    for (const int size : m_sweep->sizes)
        sizes.append(tr("%1 nodes").arg(size));
    // At the largest size nothing has been pruned yet.
    offer(m_size, sizes, result.settings.sweep.criteria.empty() ? m_sweep->sizes.size() : 1);
}

bool ComparePage::showRanking(const Run& run) {
    const std::optional<Ranking> ranking = rankMethods(comparisonsLike(run, m_document.runs()));
    const bool shown = ranking && m_across->isChecked();
    m_across->setVisible(ranking.has_value());
    m_size->parentWidget()->setVisible(!shown && std::ranges::any_of(m_sweep->variants, &Variant::sized));
    for (QWidget* control : QList<QWidget*>{m_reference->parentWidget(), m_save})
        control->setVisible(!shown);
    if (ranking)
        m_across->setText(tr("Across %1 data sets").arg(ranking->dataSets.size()));
    if (shown) {
        showCharts({rankChart(*ranking)});
        m_table->setSpec(rankTable(*ranking));
        m_note->setText(m_table->spec().title);
    }
    return shown;
}

void ComparePage::showSweep() {
    if (!m_sweep || showRanking(*m_document.shown()))
        return;
    const Sweep sweep = measuredBy(*m_sweep, m_metric->currentData().toString().toStdString());
    const auto reference = size_t(m_reference->currentIndex());
    const int size = m_size->currentIndex() - 1;
    showCharts(sweepCharts(sweep, reference));
    m_table->setSpec(comparisonTable(sweep, reference, size < 0 ? std::nullopt : std::optional<size_t>(size)));
    const size_t finished = m_sweep->finishedCells();
    m_note->setText(
        finished < m_sweep->cells.size()
            ? tr("%1 of %2 cells are in, so these figures are not final.").arg(finished).arg(m_sweep->cells.size())
            : withLabels(QString::fromStdString(describeTests(*m_sweep, reference))));
}

void ComparePage::showCharts(const std::vector<ChartSpec>& charts) {
    m_first->setSpec(charts.front());
    m_second->setVisible(charts.size() > 1);
    if (charts.size() > 1)
        m_second->setSpec(charts[1]);
}

void ComparePage::showStudy() {
    if (m_study->results().empty())
        return;
    if (!m_study->hasFolder()) {
        m_across->setChecked(true);
        return showRun();
    }
    m_across->hide();
    m_save->setEnabled(false);
    const ChartSpec chart = studyChart(m_study->study(), m_study->results());
    m_sweep.reset();
    m_stale = false;
    m_tablePanel->show();
    m_origin->setText(tr("The study"));
    m_origin->setToolTip({});
    showCharts(studyCharts(m_study->study(), m_study->results()));
    m_table->setSpec(studyTable(m_study->study(), m_study->results()));
    m_note->setText(tr("%1 Select a run in the history for its tests.").arg(chart.caption));
    for (QComboBox* box : {m_metric, m_reference, m_size}) {
        box->clear();
        box->setEnabled(false);
    }
    m_export->setEnabled(true);
}

} // namespace hebb
