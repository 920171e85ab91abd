#pragma once

#include "ui/document/job_runner.h"
#include "ui/results/report/figures.h"

#include <QDialog>

class QComboBox;
class QLineEdit;
class QListWidget;
class QListWidgetItem;

namespace hebb {

class ChartView;
class Document;

/// Sets charts of any runs side by side. The figures are part of the project, and of its report.
class FigureDialog : public QDialog {
    Q_OBJECT
public:
    explicit FigureDialog(Document& document, QWidget* parent = nullptr);

private:
    [[nodiscard]] Figure& current();
    void listCharts(ChartsByRun charts);
    void addFigure();
    void removeFigure();
    void takeTick(const QListWidgetItem* item);
    void showFigure();
    void showPreview();
    void keep();

    Document& m_document;
    std::vector<RunPointer> m_runs;
    ChartsByRun m_charts;
    std::vector<Figure> m_figures;       ///< Never empty. Those without parts are not kept.
    std::vector<Figure::Part> m_offered; ///< As in the list.
    QComboBox* m_choice;
    QLineEdit* m_name;
    QListWidget* m_list;
    ChartView* m_preview;
    QPushButton* m_export = nullptr;
    JobRunner m_lister;
};

} // namespace hebb
