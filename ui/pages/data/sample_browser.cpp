#include "ui/pages/data/sample_browser.h"

#include "ui/pages/data/data_models.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QListView>
#include <QPushButton>
#include <QStackedWidget>
#include <QTableView>

namespace hebb {

SampleBrowser::SampleBrowser()
    : m_tableModel(new SampleModel(SampleModel::Form::Table, this)),
      m_thumbnailModel(new SampleModel(SampleModel::Form::Thumbnails, this)), m_table(new QTableView),
      m_views(new QStackedWidget), m_form(new QComboBox), m_count(new QLabel),
      m_showAll(new QPushButton(tr("Show all"))) {
    m_table->setObjectName("sampleTable");
    m_table->setAccessibleName(tr("Samples as a table"));
    m_table->setModel(m_tableModel);
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->setAlternatingRowColors(true);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    m_table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    m_table->horizontalHeader()->setTextElideMode(Qt::ElideRight);
    for (QHeaderView* header : {m_table->horizontalHeader(), m_table->verticalHeader()}) {
        header->setHighlightSections(false);
        header->setResizeContentsPrecision(50);
    }

    auto* thumbnails = new QListView;
    thumbnails->setObjectName("thumbnails");
    thumbnails->setAccessibleName(tr("Samples as images"));
    thumbnails->setViewMode(QListView::IconMode);
    thumbnails->setMovement(QListView::Static);
    thumbnails->setResizeMode(QListView::Adjust);
    thumbnails->setUniformItemSizes(true);
    thumbnails->setLayoutMode(QListView::Batched);
    thumbnails->setBatchSize(10'000);
    thumbnails->setModel(m_thumbnailModel);
    m_table->setShowGrid(false);
    m_table->setFrameShape(QFrame::NoFrame);
    thumbnails->setFrameShape(QFrame::NoFrame);
    m_views->addWidget(m_table);
    m_views->addWidget(thumbnails);

    m_form->setObjectName("sampleForm");
    m_form->setAccessibleName(tr("Form of the samples"));
    m_form->setToolTip(tr("Show the samples as their values or as images"));
    m_form->addItems({tr("Table"), tr("Images")});
    m_count->setObjectName("sampleCount");
    setTextRole(*m_count, TextRole::Label);
    m_count->setWordWrap(true);
    m_count->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_count->setMinimumHeight(m_showAll->sizeHint().height());
    m_showAll->setObjectName("showAll");
    m_showAll->setToolTip(tr("Drop the selection and show every row"));
    connect(m_form, &QComboBox::currentIndexChanged, m_views, &QStackedWidget::setCurrentIndex);
    connect(m_showAll, &QPushButton::clicked, this, &SampleBrowser::showAll);

    auto* bar = new QHBoxLayout;
    bar->addWidget(m_count, 1);
    bar->addWidget(m_showAll);
    bar->addWidget(m_form);
    column().addLayout(bar);
    column().addWidget(m_views);
    setDataset(nullptr);
}

void SampleBrowser::setDataset(const std::shared_ptr<const Dataset>& dataset,
                               const std::function<QString(int)>& prediction) {
    const bool images = dataset && dataset->schema.image;
    m_total = dataset ? dataset->rows() : 0;
    m_tableModel->setDataset(dataset, prediction);
    m_thumbnailModel->setDataset(dataset, prediction);
    m_form->setVisible(images);
    m_form->setCurrentIndex(images);
    showAll();
}

void SampleBrowser::showRows(const Rows& rows, const QString& what) {
    m_tableModel->setRows(rows);
    m_thumbnailModel->setRows(rows);
    m_count->setText(tr("%1 of %2 rows: %3").arg(QString::number(rows.size()), QString::number(m_total), what));
    m_showAll->show();
    fitColumns();
}

void SampleBrowser::showAll() {
    m_tableModel->setRows(std::nullopt);
    m_thumbnailModel->setRows(std::nullopt);
    m_count->setText(m_total == 0 ? QString() : m_total == 1 ? tr("1 row") : tr("All %1 rows").arg(m_total));
    m_showAll->hide();
    fitColumns();
    emit showingAll();
}

void SampleBrowser::fitColumns() {
    constexpr int mostFitted = 40;
    for (int index = 0; index < std::min(m_tableModel->columnCount(), mostFitted); ++index) {
        m_table->resizeColumnToContents(index);
        m_table->setColumnWidth(index,
                                std::min(m_table->columnWidth(index) + 4, 40 * fontMetrics().averageCharWidth()));
    }
}

} // namespace hebb
