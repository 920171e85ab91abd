#include "ui/widgets/table_view.h"

#include "ui/widgets/table_dialog.h"

#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>
#include <QHeaderView>
#include <QMenu>
#include <QStandardItemModel>

#include <cmath>

namespace hebb {
namespace {

/// Sorts numbers by value and before any text.
class CellItem : public QStandardItem {
public:
    CellItem(const QString& text, const TableCell& cell, int rowInSpec)
        : QStandardItem(text), specRow(rowInSpec),
          m_value(cell.value && !std::isnan(*cell.value) ? *cell.value : HUGE_VAL) {}

    bool operator<(const QStandardItem& item) const override {
        const auto& other = static_cast<const CellItem&>(item);
        return m_value != other.m_value ? m_value < other.m_value : text().localeAwareCompare(other.text()) < 0;
    }

    const int specRow;

private:
    double m_value;
};

} // namespace

void addTableActions(QMenu& menu, QWidget* owner, const std::function<TableSpec()>& table) {
    const auto addCopy = [&](const QString& text, QString (*write)(const TableSpec&)) {
        menu.addAction(text, owner, [table, write] { QGuiApplication::clipboard()->setText(write(table())); });
    };
    addCopy(TableView::tr("&Copy table\tCtrl+C"), [](const TableSpec& spec) { return tableCsv(spec, '\t'); });
    addCopy(TableView::tr("Copy as &Markdown"), [](const TableSpec& spec) { return tableMarkdown(spec); });
    addCopy(TableView::tr("Copy as &LaTeX"), [](const TableSpec& spec) { return tableLatex(spec); });
    menu.addSeparator();
    menu.addAction(TableView::tr("&Export…"), owner, [owner, table] { openTableExport(owner, table()); });
}

TableView::TableView(QWidget* parent) : QTableView(parent), m_model(new QStandardItemModel(this)) {
    QTableView::setModel(m_model);
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        connect(this, signal, this, [this](const QModelIndex& index) { emit rowClicked(specRow(index.row())); });
}

void TableView::setSpec(TableSpec spec) {
    const int sorted = spec.id == m_spec.id ? horizontalHeader()->sortIndicatorSection() : -1;
    const Qt::SortOrder order = horizontalHeader()->sortIndicatorOrder();
    m_spec = std::move(spec);
    setAccessibleName(m_spec.title.isEmpty() ? tr("Table") : m_spec.title);
    m_model->setRowCount(0);
    m_model->setColumnCount(int(m_spec.header.size()));
    m_model->setHorizontalHeaderLabels(m_spec.header);
    const std::vector<QStringList> texts = cellTexts(m_spec);
    m_model->setRowCount(int(texts.size()));
    QFont bold = font();
    bold.setBold(true);
    for (int column = 0; column < m_spec.header.size(); ++column) {
        const Qt::Alignment alignment = Qt::AlignVCenter | (m_spec.isNumeric(column) ? Qt::AlignRight : Qt::AlignLeft);
        m_model->horizontalHeaderItem(column)->setTextAlignment(alignment);
        for (int row = 0; row < int(texts.size()); ++row) {
            auto* item = new CellItem(texts[row][column], m_spec.cell(row, column), row);
            item->setTextAlignment(alignment);
            if (m_spec.cell(row, column).best)
                item->setFont(bold);
            m_model->setItem(row, column, item);
        }
    }
    sortByColumn(sorted < m_spec.header.size() ? sorted : -1, order);
    resizeColumnsToContents();
    for (int column = 0; column < m_spec.header.size(); ++column) // Without a grid, numbers would run together.
        setColumnWidth(column, columnWidth(column) + fontMetrics().averageCharWidth());
}

int TableView::specRow(int shownRow) const {
    return static_cast<const CellItem*>(m_model->item(shownRow))->specRow;
}

TableSpec TableView::shownSpec() const {
    TableSpec shown = m_spec;
    for (int row = 0; row < m_model->rowCount() && !m_spec.header.isEmpty(); ++row)
        shown.rows[row] = m_spec.rows[specRow(row)];
    return shown;
}

void TableView::copyToClipboard() {
    QGuiApplication::clipboard()->setText(tableCsv(shownSpec(), '\t'));
}

void TableView::openExportDialog() {
    openTableExport(this, shownSpec());
}

void TableView::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy))
        copyToClipboard();
    else
        QTableView::keyPressEvent(event);
}

void TableView::contextMenuEvent(QContextMenuEvent* event) {
    if (m_spec.rows.empty())
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addTableActions(*menu, this, [this] { return shownSpec(); });
    menu->popup(event->globalPos());
}

} // namespace hebb
