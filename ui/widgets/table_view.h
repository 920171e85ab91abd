#pragma once

#include "ui/results/table_spec.h"

#include <QTableView>

#include <functional>

class QMenu;
class QStandardItemModel;

namespace hebb {

/// Adds the entries that copy and export a table, which is made when one of them is chosen.
void addTableActions(QMenu& menu, QWidget* owner, const std::function<TableSpec()>& table);

/// Shows a table. A click on a heading sorts by it, and the context menu copies and exports.
class TableView : public QTableView {
    Q_OBJECT
public:
    explicit TableView(QWidget* parent = nullptr);

    /// The sorting stays if the id is the same as before.
    void setSpec(TableSpec spec);
    [[nodiscard]] const TableSpec& spec() const { return m_spec; }
    /// With the rows in the order on show.
    [[nodiscard]] TableSpec shownSpec() const;

public slots:
    void copyToClipboard();
    void openExportDialog();

signals:
    /// The row is an index into the spec, however the view is sorted.
    void rowClicked(int row);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    [[nodiscard]] int specRow(int shownRow) const;

    TableSpec m_spec;
    QStandardItemModel* m_model;
};

} // namespace hebb
