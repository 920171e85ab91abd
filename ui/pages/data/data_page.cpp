#include "ui/pages/data/data_page.h"

#include "ui/pages/data/data_models.h"
#include "ui/pages/data/sample_browser.h"
#include "ui/pages/data/scatter_panel.h"
#include "ui/results/data_text.h"
#include "ui/theme/parts.h"
#include "ui/widgets/chart_view.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTabWidget>
#include <QTableView>
#include <QToolButton>

namespace hebb {
namespace {

enum Tab { ColumnsTab, ClassesTab, ScatterTab, ScreeTab };

QSplitter* splitEvenly(Qt::Orientation orientation, QWidget* first, QWidget* second) {
    auto* splitter = new QSplitter(orientation);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({4500, 5500});
    return splitter;
}

} // namespace

DataPage::DataPage(QWidget* parent)
    : QWidget(parent), m_name(makeParagraph(TextRole::Heading, "dataName")), m_reading(new QToolButton),
      m_facts(makeParagraph(TextRole::Muted, "dataFacts")), m_notes(new QPlainTextEdit), m_samples(new SampleBrowser),
      m_tabs(new QTabWidget), m_columnModel(new ColumnModel(this)), m_columns(new QTableView),
      m_distribution(new ChartView), m_classes(new ChartView), m_scatter(new ScatterPanel), m_scree(new ChartView) {
    setObjectName("dataPage");
    m_reading->setObjectName("reading");
    m_reading->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_reading->hide();
    m_notes->setObjectName("dataNotes");
    m_notes->setAccessibleName(tr("Notes on the reading"));
    m_notes->setToolTip(tr("What was guessed or left out when the data was read"));
    m_notes->setReadOnly(true);
    m_notes->setTabChangesFocus(true);
    addTabs();

    auto* heading = new QGridLayout;
    heading->setVerticalSpacing(2);
    heading->addWidget(m_name, 0, 0);
    heading->addWidget(m_facts, 1, 0);
    heading->addWidget(m_reading, 0, 1, 2, 1);
    heading->setColumnStretch(0, 1);
    auto* about = new Card;
    about->column().addLayout(heading);
    about->column().addWidget(m_notes);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(cardGap);
    layout->addWidget(about);
    layout->addWidget(splitEvenly(Qt::Horizontal, m_samples, new Card(m_tabs)), 1);

    connect(m_columns->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& index) { showColumn(index.row()); });
    connect(m_tabs, &QTabWidget::currentChanged, this, &DataPage::projectIfNeeded);
    connect(m_classes, &ChartView::tileClicked, this, [this](int, int tile) { showClass(tile); });
    connect(m_classes, &ChartView::pointClicked, this,
            [this](int, QPointF position) { showClass(qRound(position.x())); });
    connect(m_samples, &SampleBrowser::showingAll, m_scatter, &ScatterPanel::clearSelection);
    connect(m_scatter, &ScatterPanel::rowsSelected, this, [this](const Rows& rows) {
        if (rows.empty())
            m_samples->showAll();
        else
            m_samples->showRows(rows, tr("selected in the scatter"));
    });
    connect(&m_summaryJobs, &JobRunner::failed, this, [this](const QString& message) {
        m_distribution->setSpec({.placeholder = message});
        m_classes->setSpec({.placeholder = message});
    });
    connect(&m_projectionJobs, &JobRunner::failed, this, [this](const QString& message) {
        m_scatter->setPoints(m_data, plottedRows(*m_data), {});
        m_scree->setSpec({.placeholder = message});
    });
}

void DataPage::offerReading(QAction& action) {
    m_reading->setDefaultAction(&action);
    m_reading->show();
}

void DataPage::addTabs() {
    m_columns->setShowGrid(false);
    m_columns->setFrameShape(QFrame::NoFrame);
    m_columns->setTextElideMode(Qt::ElideMiddle);
    m_columns->setObjectName("columnTable");
    m_columns->setAccessibleName(tr("Columns and their statistics"));
    m_columns->setModel(m_columnModel);
    m_columns->setWordWrap(false);
    m_columns->setTabKeyNavigation(false);
    m_columns->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_columns->setSelectionMode(QAbstractItemView::SingleSelection);
    m_columns->verticalHeader()->hide();
    m_columns->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_columns->horizontalHeader()->setHighlightSections(false);
    m_columns->horizontalHeader()->setMinimumSectionSize(7 * fontMetrics().averageCharWidth());
    m_columns->horizontalHeader()->setResizeContentsPrecision(100);
    m_distribution->setObjectName("distribution");
    m_classes->setObjectName("classes");
    m_scree->setObjectName("scree");
    m_tabs->setObjectName("dataTabs");
    const auto add = [this](QWidget* tab, const QString& name, const QString& tip) {
        m_tabs->setTabToolTip(m_tabs->addTab(tab, name), tip);
    };
    add(splitEvenly(Qt::Vertical, m_columns, m_distribution), tr("Columns"),
        tr("Statistics of each column, and a histogram of the chosen one"));
    add(m_classes, tr("Classes"), tr("How many rows each class has. Click a class to see its samples"));
    add(m_scatter, tr("Scatter"), tr("Two columns or principal components against each other"));
    add(m_scree, tr("Scree"), tr("How much of the variance lies along each principal component"));
}

void DataPage::setDataset(std::shared_ptr<const Dataset> dataset) {
    m_summaryJobs.stop();
    m_projectionJobs.stop();
    m_data = std::move(dataset);
    m_summary.reset();
    m_stale = true;
    // The old data is let go at once, shown or not.
    m_columnModel->setSummary(nullptr, nullptr);
    m_scatter->clear(m_data ? tr("Finding the principal components...") : tr("No data is open."));
    m_samples->setDataset(nullptr);
    if (isVisible())
        refresh();
}

void DataPage::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    if (m_stale)
        refresh();
}

void DataPage::refresh() {
    m_stale = m_projected = false;
    for (ChartView* chart : {m_distribution, m_classes, m_scree})
        chart->setSpec({.placeholder = m_data ? tr("Working...") : tr("No data is open.")});
    const size_t notes = m_data ? m_data->notes.size() + 2 * m_data->findings.size() : 0; // Findings are long.
    m_notes->setVisible(notes > 0);
    m_name->setText(m_data ? QString::fromStdString(m_data->name) : tr("No data"));
    if (!m_data) {
        m_facts->setText(tr("Open a file, a folder or a sample to see it here."));
        return;
    }
    const bool classes = m_data->schema.task == Task::Classification;
    m_facts->setText(describeShape(*m_data) + u' ');
    m_notes->setPlainText(describeNotes(*m_data));
    m_notes->setFixedHeight(std::min(int(notes), 4) * (fontMetrics().lineSpacing() + 1) + 12);
    m_tabs->setTabVisible(ClassesTab, classes);
    m_samples->setDataset(m_data);
    m_summaryJobs.start([this, dataset = m_data, classes](const Job& job) -> Delivery {
        constexpr int mostMeans = 100;
        auto summary = std::make_shared<const Summary>(summarise(*dataset, job.control));
        MatrixF means;
        if (classes && dataset->schema.image)
            means = classMeans(*dataset, std::min(int(dataset->schema.classes.size()), mostMeans), job.control);
        return [this, summary = std::move(summary), means = std::move(means)] { showSummary(summary, means); };
    });
    projectIfNeeded();
}

void DataPage::showSummary(std::shared_ptr<const Summary> summary, const MatrixF& means) {
    m_summary = std::move(summary);
    m_facts->setText(m_facts->text() + describeFlaws(*m_summary));
    m_columnModel->setSummary(m_data, m_summary);
    m_columns->resizeColumnsToContents();
    m_columns->setColumnWidth(0, std::min(m_columns->columnWidth(0),
                                          std::max(32 * fontMetrics().averageCharWidth(), m_columns->width() / 2)));
    m_distribution->setSpec({.placeholder = tr("There is no column to draw.")});
    m_columns->selectRow(0);
    if (m_data->schema.task == Task::Classification)
        m_classes->setSpec(classChart(*m_data, *m_summary, means));
}

void DataPage::showColumn(int row) {
    if (m_summary && row >= 0)
        m_distribution->setSpec(distributionChart(*m_data, *m_summary, m_columnModel->variableAt(row)));
}

void DataPage::showClass(int label) {
    if (!m_summary || label < 0 || label >= std::ssize(m_data->schema.classes))
        return;
    Rows rows = rowRange(0, m_data->rows());
    std::erase_if(rows, [&](int row) { return m_data->labels[row] != label; });
    m_scatter->clearSelection();
    m_samples->showRows(rows, tr("class %1").arg(QString::fromStdString(m_data->schema.classes[label])));
}

void DataPage::projectIfNeeded() {
    if (!m_data || m_stale || m_tabs->currentIndex() < ScatterTab || std::exchange(m_projected, true))
        return;
    m_projectionJobs.start([this, dataset = m_data](const Job& job) -> Delivery {
        Rows rows = plottedRows(*dataset);
        Projection projection = project(*dataset, rows, job.control);
        return [this, rows = std::move(rows), projection = std::move(projection)] {
            m_scree->setSpec(screeChart(projection.shares));
            m_scatter->setPoints(m_data, rows, projection);
        };
    });
}

} // namespace hebb
