#include "ui/pages/compare/compare_page.h"

#include "core/io/files/names.h"
#include "core/study/significance.h"
#include "core/study/sweep_plan.h"
#include "ui/pages/compare/compare_form.h"
#include "ui/pages/compare/study_dialog.h"
#include "ui/results/compare_charts.h"
#include "ui/results/option_words.h"
#include "ui/results/study_report.h"
#include "ui/theme/parts.h"
#include "ui/widgets/chart_card.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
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
    row.addWidget(label);
    row.addWidget(box);
    return box;
}

} // namespace

ComparePage::ComparePage(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_study(new StudyRunner(document, this)),
      m_compare(makeButton("compare", tr("Co&mpare"), tr("Score what is chosen here on the same folds and seeds"))),
      m_studies(makeButton("studies", tr("&Papers' studies…"),
                           tr("Reproduce a figure or table of the two papers from a folder of data"))),
      m_uses(makeParagraph(TextRole::Note, "compareUses")), m_studyStatus(makeParagraph(TextRole::Body, "studyStatus")),
      m_first(new ChartCard(document, "firstCompareCard")), m_second(new ChartCard(document, "secondCompareCard")) {
    setButtonRole(*m_compare, ButtonRole::Primary);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_uses, 1);
    buttons->addWidget(m_studies);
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
        m_document.startRun({.sweep = true});
    });
    connect(m_studies, &QPushButton::clicked, this, &ComparePage::chooseStudy);
    connect(&document.runner(), &JobRunner::stateChanged, this, [this](JobRunner::State state) {
        for (QPushButton* button : {m_compare, m_studies})
            button->setEnabled(state == JobRunner::State::Idle);
    });
    connect(&document, &Document::shownChanged, this, &ComparePage::showRun);
    connect(m_study, &StudyRunner::statusChanged, this, [this] {
        m_studyStatus->setText(withLabels(m_study->status()));
        m_studyStatus->show();
    });
    connect(m_study, &StudyRunner::finished, this, &ComparePage::showStudy);
    connect(&document, &Document::settingsChanged, this, &ComparePage::showSettings);
    showSettings();
}

QWidget* ComparePage::makeTablePanel() {
    auto* row = new QHBoxLayout;
    m_origin = makeParagraph(TextRole::Label, "comparedRun");
    row->addWidget(m_origin, 1);
    m_reference = addChoice(*row, "reference", tr("Test against"), tr("The curve that the others are tested against"));
    m_size = addChoice(*row, "comparedSize", tr("at"), tr("The size whose rows the table shows"));
    m_export =
        makeButton("exportComparison", tr("Export table…"), tr("Save the table as CSV, Markdown, LaTeX or HTML"));
    row->addWidget(m_export);
    m_table = new TableView;
    m_table->setObjectName("comparison");
    m_table->setToolTip(tr("Click a heading to sort. Times are per split, for all sizes together."));
    m_note = makeParagraph(TextRole::Note, "significance");

    m_table->setFrameShape(QFrame::NoFrame);
    auto* panel = new Card;
    panel->column().addLayout(row);
    panel->column().addWidget(m_table, 1);
    panel->column().addWidget(m_note);
    for (QComboBox* box : {m_reference, m_size})
        connect(box, &QComboBox::activated, this, &ComparePage::showSweep);
    connect(m_reference, &QComboBox::activated, this,
            [this](int curve) { m_document.testAgainst(m_sweep->variants[curve].name); });
    connect(m_export, &QPushButton::clicked, m_table, &TableView::openExportDialog);
    return panel;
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
    for (QWidget* control : QList<QWidget*>{m_reference, m_size, m_export})
        control->setEnabled(bool(m_sweep));
    m_tablePanel->setVisible(bool(m_sweep));
    if (m_sweep) {
        showSettings();
        offerChoices(run->result);
        if (std::exchange(m_runNumber, run->number) != run->number || m_sweep != before)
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

void ComparePage::showSweep() {
    const auto reference = size_t(m_reference->currentIndex());
    const int size = m_size->currentIndex() - 1;
    showCharts(sweepCharts(*m_sweep, reference));
    m_table->setSpec(comparisonTable(*m_sweep, reference, size < 0 ? std::nullopt : std::optional<size_t>(size)));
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
    const ChartSpec chart = studyChart(m_study->study(), m_study->results());
    m_sweep.reset();
    m_stale = false;
    m_tablePanel->show();
    m_origin->setText(tr("The study"));
    m_origin->setToolTip({});
    showCharts({chart});
    m_table->setSpec(studyTable(m_study->study(), m_study->results()));
    m_note->setText(tr("%1 Select a run in the history for its tests.").arg(chart.caption));
    for (QComboBox* box : {m_reference, m_size}) {
        box->clear();
        box->setEnabled(false);
    }
    m_export->setEnabled(true);
}

} // namespace hebb
