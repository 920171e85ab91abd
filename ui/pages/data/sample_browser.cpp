#include "ui/pages/data/sample_browser.h"

#include "core/data/steps.h"
#include "core/io/export/row_export.h"
#include "ui/document/document.h"
#include "ui/document/row_selection.h"
#include "ui/pages/data/data_models.h"
#include "ui/widgets/link_button.h"
#include "ui/widgets/save_dialogs.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QListView>
#include <QMenu>
#include <QPainter>
#include <QShortcut>
#include <QStackedWidget>
#include <QTableView>
#include <QToolButton>

namespace hebb {
namespace {

/// Takes whatever room is left, and two lines of it if need be. What does not fit is cut short.
class CountLabel : public QLabel {
public:
    CountLabel() { setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const double lines = height() < 2 * fontMetrics().height() ? 1 : 1.6; // Lines break between words.
        QPainter(this).drawText(rect(), Qt::AlignVCenter | Qt::TextWordWrap,
                                fontMetrics().elidedText(text(), Qt::ElideRight, int(lines * width())));
    }
};

} // namespace

SampleBrowser::SampleBrowser()
    : m_tableModel(new SampleModel(SampleModel::Form::Table, this)),
      m_thumbnailModel(new SampleModel(SampleModel::Form::Thumbnails, this)), m_table(new QTableView),
      m_views(new QStackedWidget), m_form(new QComboBox), m_count(new CountLabel),
      m_bar(new QBoxLayout(QBoxLayout::LeftToRight)) {
    m_table->setObjectName("sampleTable");
    m_table->setAccessibleName(tr("Samples as a table"));
    m_table->setModel(m_tableModel);
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->setAlternatingRowColors(true);
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->horizontalHeader()->setSortIndicatorClearable(true);
    m_table->setCornerButtonEnabled(false);
    // A click on a heading sorts, and does not mark the column's million cells.
    disconnect(m_table->horizontalHeader(), &QHeaderView::sectionPressed, m_table, nullptr);
    disconnect(m_table->horizontalHeader(), &QHeaderView::sectionEntered, m_table, nullptr);
    connect(m_table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, &SampleBrowser::sortRows);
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
    for (QAbstractItemView* view : std::initializer_list<QAbstractItemView*>{m_table, thumbnails}) {
        view->setFrameShape(QFrame::NoFrame);
        view->setSelectionMode(QAbstractItemView::ExtendedSelection);
        view->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(view, &QWidget::customContextMenuRequested, this, [this, view](QPoint at) { openMenu(*view, at); });
        new QShortcut(
            QKeySequence::Copy, view, this, [this, view] { copyRows(markedRows(*view)); }, Qt::WidgetShortcut);
        m_views->addWidget(view);
    }

    m_form->setObjectName("sampleForm");
    m_form->setAccessibleName(tr("Form of the samples"));
    m_form->setToolTip(tr("Show the samples as their values or as images"));
    m_form->addItems({tr("Table"), tr("Images")});
    m_count->setObjectName("sampleCount");
    setTextRole(*m_count, TextRole::Label);
    connect(m_form, &QComboBox::currentIndexChanged, m_views, &QStackedWidget::setCurrentIndex);

    auto* bar = new QHBoxLayout;
    bar->setSpacing(2);
    bar->addStretch();
    m_bar->addWidget(m_count, 1);
    m_bar->addLayout(bar);
    const auto add = std::bind_front(addLinkButton, std::ref(*bar));
    m_keep = add("keepRows", tr("Keep"), tr("Go on with only these rows. The file stays as it is"),
                 [this] { prepare(*m_rows, true); });
    m_leaveOut = add("dropRows", tr("Leave out"), tr("Go on without these rows. The file stays as it is"),
                     [this] { prepare(*m_rows, false); });
    m_export =
        add("exportRows", tr("Export…"), tr("Save these rows as CSV"), [this] { exportRows(m_tableModel->rows()); });
    m_showAll = add("showAll", tr("Show all"), tr("Drop the selection and show every row"), [this] { showAll(); });
    bar->addWidget(m_form);
    column().setSpacing(0);
    column().addLayout(m_bar);
    column().addWidget(m_views, 1);
    setDataset(nullptr);
}

void SampleBrowser::resizeEvent(QResizeEvent* event) {
    Card::resizeEvent(event);
    const bool narrow = width() < 32 * fontMetrics().height();
    m_bar->setDirection(narrow ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    m_count->setFixedHeight((narrow ? 1 : 2) * m_count->fontMetrics().height());
}

void SampleBrowser::follow(Document& document) {
    m_document = &document;
    connect(&document.rowSelection(), &RowSelection::changed, this, &SampleBrowser::showSelection);
}

bool SampleBrowser::isShared() const {
    return m_document != nullptr && m_data && m_data == m_document->data();
}

std::shared_ptr<const SelectedRows> SampleBrowser::selection() const {
    return isShared() ? m_document->rowSelection().current() : nullptr;
}

bool SampleBrowser::canPrepare() const {
    return isShared() && !m_document->settings().source.empty();
}

void SampleBrowser::setDataset(const std::shared_ptr<const Dataset>& dataset,
                               const std::function<QString(int)>& prediction) {
    const bool images = dataset && dataset->schema.image;
    m_sorting.cancel();
    m_data = dataset;
    m_rows.reset();
    m_tableModel->setDataset(dataset, prediction);
    m_thumbnailModel->setDataset(dataset, prediction);
    m_table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    m_form->setVisible(images);
    m_form->setCurrentIndex(images);
    setRows(nullptr, {});
    fitColumns();
    if (selection() != nullptr)
        showSelection();
}

void SampleBrowser::showRows(const Rows& rows, const QString& what) {
    if (isShared())
        m_document->rowSelection().select(rows, what);
    else
        setRows(std::make_shared<const Rows>(rows), what);
}

void SampleBrowser::suggestRows(const Rows& rows, const QString& what) {
    if (!selection())
        setRows(std::make_shared<const Rows>(rows), what);
}

void SampleBrowser::showAll() {
    setRows(nullptr, {});
    if (isShared())
        m_document->rowSelection().clear();
}

void SampleBrowser::showSelection() {
    if (!isShared())
        return;
    const std::shared_ptr<const SelectedRows>& selected = m_document->rowSelection().current();
    setRows(selected ? std::shared_ptr<const Rows>(selected, &selected->rows) : nullptr,
            selected ? selected->what : QString());
}

void SampleBrowser::setRows(std::shared_ptr<const Rows> rows, const QString& what) {
    m_rows = std::move(rows);
    const int total = m_data ? m_data->rows() : 0;
    const int count = m_rows ? int(m_rows->size()) : total;
    m_count->setText(m_rows       ? tr("%1 of %2 rows: %3").arg(QString::number(count), QString::number(total), what)
                     : total == 0 ? QString()
                     : total == 1 ? tr("1 row")
                                  : tr("All %1 rows").arg(total));
    m_count->setToolTip(m_rows ? plainToolTip(m_count->text()) : QString());
    for (QToolButton* button : {m_keep, m_leaveOut}) {
        button->setVisible(m_rows && canPrepare());
        button->setEnabled(count > 0 && count < total);
    }
    m_export->setEnabled(count > 0);
    m_showAll->setVisible(m_rows != nullptr);
    sortRows();
}

void SampleBrowser::sortRows() {
    const auto present = [this](const std::shared_ptr<const Rows>& rows) {
        m_tableModel->setRows(rows);
        m_thumbnailModel->setRows(rows);
    };
    QHeaderView& header = *m_table->horizontalHeader();
    const int sorted = header.sortIndicatorSection();
    const bool sorts = sorted >= 0 && sorted < m_tableModel->columnCount();
    header.setSortIndicatorShown(sorts);
    if (!sorts) {
        m_sorting.cancel();
        present(m_rows);
        return;
    }
    m_sorting.request([present, keys = m_tableModel->sortKeys(sorted), rows = m_rows, total = m_data->rows(),
                       descending = header.sortIndicatorOrder() == Qt::DescendingOrder](const Job&) -> Delivery {
        return std::bind_front(
            present, std::make_shared<const Rows>(sortedBy(rows ? *rows : rowRange(0, total), keys(), descending)));
    });
}

Rows SampleBrowser::markedRows(const QAbstractItemView& view) const {
    RowFlags marked(m_tableModel->rowCount());
    for (const QItemSelectionRange& range : view.selectionModel()->selection())
        std::fill_n(marked.begin() + range.top(), range.height(), 1);
    Rows rows = rowsOf(marked);
    for (int& row : rows)
        row = m_tableModel->sampleAt(row);
    return rows;
}

void SampleBrowser::openMenu(QAbstractItemView& view, QPoint position) {
    const Rows marked = markedRows(view);
    const Rows rows = marked.empty() ? m_tableModel->rows() : marked;
    if (rows.empty())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(m_tableModel, &QAbstractItemModel::modelReset, menu, &QMenu::close);
    const QString these =
        QString::fromStdString(rows.size() == 1 ? "this row" : concat("these ", rows.size(), " rows"));
    const auto add = [&](const char* name, const QString& text, bool possible, const std::function<void()>& act) {
        QAction* action = menu->addAction(text, this, act);
        action->setObjectName(name);
        action->setEnabled(possible);
    };
    const bool some = std::ssize(rows) < m_data->rows();
    add("selectRows", tr("&Select %1").arg(these), !marked.empty(),
        [this, rows] { showRows(rows, tr("chosen by hand")); });
    add("invertSelection", tr("&Invert the selection"), selection() != nullptr,
        [this] { m_document->rowSelection().invert(); });
    menu->addSeparator();
    add("keepMarked", tr("&Keep only %1").arg(these), canPrepare() && some, [this, rows] { prepare(rows, true); });
    add("dropMarked", tr("&Leave out %1").arg(these), canPrepare() && some, [this, rows] { prepare(rows, false); });
    menu->addSeparator();
    add("copyRows", tr("&Copy %1\tCtrl+C").arg(these), true, [this, rows] { copyRows(rows); });
    add("exportMarked", tr("&Export %1…").arg(these), true, [this, rows] { exportRows(rows); });
    menu->popup(view.viewport()->mapToGlobal(position));
}

void SampleBrowser::prepare(const Rows& rows, bool keep) {
    if (canPrepare())
        m_document->editReading((keep ? keepingRows : leavingOutRows)(m_document->settings().read, *m_data, rows),
                                keep ? tr("Keep rows") : tr("Leave out rows"));
}

void SampleBrowser::copyRows(const Rows& rows) {
    if (rows.empty())
        return;
    m_copying.start([source = m_data, rows](const Job& job) -> Delivery {
        QByteArray text;
        writeRows(*source, rows, [&text](QByteArrayView part) { text += part; }, '\t', job.control);
        return [text] { QGuiApplication::clipboard()->setText(QString::fromUtf8(text)); };
    });
}

void SampleBrowser::exportRows(const Rows& rows) {
    askForSavePath(
        this, tr("Export rows"), "rows", {tr("CSV (*.csv)")}, [this, source = m_data, rows](const QString& path) {
            auto* writer = new JobRunner(this);
            connect(writer, &JobRunner::failed, this,
                    [this](const QString& message) { showExportError(this, message); });
            connect(writer, &JobRunner::finished, writer, &QObject::deleteLater);
            writer->start([this, source, rows, path](const Job& job) -> Delivery {
                writeFileInParts(path, [&](const ByteSink& sink) { writeRows(*source, rows, sink, ',', job.control); });
                return [this, path, count = std::ssize(rows)] {
                    if (m_document != nullptr)
                        emit m_document->notice(tr("Saved %1 to %2").arg(counted(count, "row").c_str(), path));
                };
            });
        });
}

void SampleBrowser::fitColumns() {
    constexpr int mostFitted = 40;
    for (int index = 0; index < std::min(m_tableModel->columnCount(), mostFitted); ++index) {
        m_table->resizeColumnToContents(index);
        m_table->setColumnWidth(index,
                                std::min(m_table->columnWidth(index) + 14, 40 * fontMetrics().averageCharWidth()));
    }
}

} // namespace hebb
