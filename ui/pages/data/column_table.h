#pragma once

#include "core/explore/survey.h"

#include <QTableView>

class QMenu;
class QSortFilterProxyModel;

namespace hebb {

class ColumnModel;

/// A row per variable, with its statistics. It sorts, and its context menu acts on a column.
class ColumnTable : public QTableView {
    Q_OBJECT
public:
    ColumnTable();

    /// Null empties it. The column that was chosen stays so, if the new data has one of its name.
    void setSurvey(std::shared_ptr<const Survey> survey);

signals:
    void variableChosen(int variable);
    /// For entries that act on the column, before those that copy and export the table.
    void menuOpened(QMenu& menu, const std::string& column);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    [[nodiscard]] int variableAt(const QModelIndex& index) const;

    std::shared_ptr<const Survey> m_survey;
    std::string m_chosen;
    ColumnModel* m_columns;
    QSortFilterProxyModel* m_sorted;
};

} // namespace hebb
