#pragma once

#include "core/data/dataset.h"
#include "ui/document/latest_job.h"
#include "ui/theme/parts.h"

#include <memory>

class QAbstractItemView;
class QBoxLayout;
class QComboBox;
class QLabel;
class QStackedWidget;
class QTableView;
class QToolButton;

namespace hebb {

class Document;
class SampleModel;
struct SelectedRows;

/// A data set's rows, or some of them, as a table that sorts or as thumbnails. Those can be kept, left out or exported.
class SampleBrowser : public Card {
    Q_OBJECT
public:
    SampleBrowser();

    /// From now on, while its data is the document's, it shows and changes the rows that are selected there.
    void follow(Document& document);
    /// `prediction` gives what a model predicts for a row, to show with it. It is called from any thread.
    void setDataset(const std::shared_ptr<const Dataset>& dataset,
                    const std::function<QString(int row)>& prediction = {});
    /// Selects them, here and in the views that share the selection. `what` completes "12 of 150 rows: ".
    void showRows(const Rows& rows, const QString& what);
    /// Shows them here alone, unless there is a selection.
    void suggestRows(const Rows& rows, const QString& what);
    void showAll();
    /// The document's, if it is of this data. Null if there is none.
    [[nodiscard]] std::shared_ptr<const SelectedRows> selection() const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] bool isShared() const;
    [[nodiscard]] bool canPrepare() const;
    void showSelection();
    /// Null for all.
    void setRows(std::shared_ptr<const Rows> rows, const QString& what);
    void sortRows();
    void fitColumns();
    void openMenu(QAbstractItemView& view, QPoint position);
    /// In the order on show.
    [[nodiscard]] Rows markedRows(const QAbstractItemView& view) const;
    void prepare(const Rows& rows, bool keep);
    void copyRows(const Rows& rows);
    void exportRows(const Rows& rows);

    Document* m_document = nullptr;
    std::shared_ptr<const Dataset> m_data;
    std::shared_ptr<const Rows> m_rows;
    LatestJob m_sorting;
    JobRunner m_copying;
    SampleModel* m_tableModel;
    SampleModel* m_thumbnailModel;
    QTableView* m_table;
    QStackedWidget* m_views;
    QComboBox* m_form;
    QLabel* m_count;
    QBoxLayout* m_bar;
    QToolButton* m_keep = nullptr;
    QToolButton* m_leaveOut = nullptr;
    QToolButton* m_export = nullptr;
    QToolButton* m_showAll = nullptr;
};

} // namespace hebb
