#pragma once

#include "core/data/summary.h"
#include "ui/document/job_runner.h"

#include <QWidget>

class QAction;
class QLabel;
class QPlainTextEdit;
class QTableView;
class QTabWidget;
class QToolButton;

namespace hebb {

class ChartView;
class ColumnModel;
class SampleBrowser;
class ScatterPanel;

/// What a data set holds: its samples, columns, classes and principal components.
class DataPage : public QWidget {
    Q_OBJECT
public:
    explicit DataPage(QWidget* parent = nullptr);

    /// Costs nothing until the page is shown. Null empties it.
    void setDataset(std::shared_ptr<const Dataset> dataset);
    /// Adds a button for the action that reads the data in another way.
    void offerReading(QAction& action);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addTabs();
    void refresh();
    void showSummary(std::shared_ptr<const Summary> summary, const MatrixF& means);
    void showColumn(int row);
    void showClass(int label);
    /// Finds the principal components, once a tab needs them.
    void projectIfNeeded();

    std::shared_ptr<const Dataset> m_data;
    std::shared_ptr<const Summary> m_summary;
    bool m_stale = true;
    bool m_projected = false;
    JobRunner m_summaryJobs;
    JobRunner m_projectionJobs;

    QLabel* m_name;
    QToolButton* m_reading;
    QLabel* m_facts;
    QPlainTextEdit* m_notes;
    SampleBrowser* m_samples;
    QTabWidget* m_tabs;
    ColumnModel* m_columnModel;
    QTableView* m_columns;
    ChartView* m_distribution;
    ChartView* m_classes;
    ScatterPanel* m_scatter;
    ChartView* m_scree;
};

} // namespace hebb
