#pragma once

#include "core/data/dataset.h"
#include "ui/theme/parts.h"

#include <memory>

class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;
class QTableView;

namespace hebb {

class SampleModel;

/// A data set's rows, or some of them, as a table or as thumbnails.
class SampleBrowser : public Card {
    Q_OBJECT
public:
    SampleBrowser();

    /// `prediction` gives what a model predicts for a row, to show with it.
    void setDataset(const std::shared_ptr<const Dataset>& dataset,
                    const std::function<QString(int row)>& prediction = {});
    /// `what` completes "12 of 150 rows: ".
    void showRows(const Rows& rows, const QString& what);
    void showAll();

signals:
    void showingAll();

private:
    void fitColumns();

    int m_total = 0;
    SampleModel* m_tableModel;
    SampleModel* m_thumbnailModel;
    QTableView* m_table;
    QStackedWidget* m_views;
    QComboBox* m_form;
    QLabel* m_count;
    QPushButton* m_showAll;
};

} // namespace hebb
