#include "ui/pages/data/column_table.h"

#include "ui/pages/data/data_models.h"
#include "ui/widgets/table_view.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QSortFilterProxyModel>

namespace hebb {
namespace {

/// As it is shown.
TableSpec tableOf(const QAbstractItemModel& model) {
    TableSpec table{.id = "columns", .title = ColumnTable::tr("Columns")};
    for (int column = 0; column < model.columnCount(); ++column)
        table.header << model.headerData(column, Qt::Horizontal).toString();
    table.rows.resize(model.rowCount());
    for (int row = 0; row < model.rowCount(); ++row)
        for (int column = 0; column < model.columnCount(); ++column)
            table.rows[row].emplace_back(model.index(row, column).data().toString());
    return table;
}

} // namespace

ColumnTable::ColumnTable() : m_columns(new ColumnModel(this)), m_sorted(new QSortFilterProxyModel(this)) {
    m_sorted->setSourceModel(m_columns);
    m_sorted->setSortRole(ColumnModel::sortRole);
    m_sorted->setSortCaseSensitivity(Qt::CaseInsensitive);
    QTableView::setModel(m_sorted);
    setObjectName("columnTable");
    setAccessibleName(tr("Columns and their statistics"));
    setShowGrid(false);
    setFrameShape(QFrame::NoFrame);
    setTextElideMode(Qt::ElideMiddle);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setResizeContentsPrecision(100);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setSortIndicatorClearable(true);
    setSortingEnabled(true);
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (!index.isValid() || !m_survey)
            return;
        m_chosen = variableName(*m_survey->data, variableAt(index));
        emit variableChosen(variableAt(index));
    });
}

int ColumnTable::variableAt(const QModelIndex& index) const {
    return m_columns->variableAt(m_sorted->mapToSource(index).row());
}

void ColumnTable::setSurvey(std::shared_ptr<const Survey> survey) {
    m_survey = std::move(survey);
    m_columns->setSurvey(m_survey);
    if (!m_survey)
        return;
    setColumnHidden(ColumnModel::Explains, m_survey->explained.empty());
    horizontalHeader()->setSortIndicatorShown(false); // It would widen every column.
    resizeColumnsToContents();
    horizontalHeader()->setSortIndicatorShown(true);
    for (int column = 0; column < m_columns->columnCount(); ++column)
        setColumnWidth(column, std::min(columnWidth(column) + 8, 24 * fontMetrics().averageCharWidth()));
    int chosen = 0;
    for (int row = 0; row < m_columns->rowCount(); ++row)
        if (variableName(*m_survey->data, m_columns->variableAt(row)) == m_chosen)
            chosen = row;
    setCurrentIndex(m_sorted->mapFromSource(m_columns->index(chosen, 0)));
}

void ColumnTable::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy))
        QGuiApplication::clipboard()->setText(tableCsv(tableOf(*m_sorted), '\t'));
    else
        QTableView::keyPressEvent(event);
}

void ColumnTable::contextMenuEvent(QContextMenuEvent* event) {
    if (!m_survey || !currentIndex().isValid())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(m_columns, &QAbstractItemModel::modelReset, menu, &QMenu::close);
    emit menuOpened(*menu, m_chosen);
    menu->addSeparator();
    addTableActions(*menu, this, [this] { return tableOf(*m_sorted); });
    menu->popup(event->globalPos());
}

} // namespace hebb
