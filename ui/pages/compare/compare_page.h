#pragma once

#include "ui/document/document.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;

namespace hebb {

class ChartCard;
class StudyRunner;
class TableView;

/// Methods, criteria or options on the same folds: curves, a heat map, and a table with tests and times.
class ComparePage : public QWidget {
    Q_OBJECT
public:
    explicit ComparePage(Document& document, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    [[nodiscard]] QWidget* makeTablePanel();
    void chooseStudy();
    void chooseDataSets();
    void addSaveActions();
    void showSettings();
    void showRun();
    void offerChoices(const RunResult& result);
    void showSweep();
    /// Returns false if the run is shown alone.
    bool showRanking(const Run& run);
    void showCharts(const std::vector<ChartSpec>& charts);
    void showStudy();

    Document& m_document;
    StudyRunner* m_study;
    std::shared_ptr<const Sweep> m_sweep; ///< On show, if any.
    int m_runNumber = 0;
    bool m_stale = true;
    QPushButton* m_compare;
    QPushButton* m_studies;
    QPushButton* m_dataSets;
    QLabel* m_uses;
    QLabel* m_studyStatus;
    ChartCard* m_first;
    ChartCard* m_second;
    QWidget* m_tablePanel;
    QLabel* m_origin;
    QCheckBox* m_across;
    QComboBox* m_metric;
    QComboBox* m_reference;
    QComboBox* m_size;
    TableView* m_table;
    QPushButton* m_export;
    QPushButton* m_save;
    QLabel* m_note;
};

} // namespace hebb
