#pragma once

#include "ui/document/latest_job.h"

#include <QSplitter>

class QComboBox;
class QDoubleSpinBox;
class QMenu;
class QTableView;
class QTabWidget;

namespace hebb {

class ChartCard;
class DecisionPanel;
class Document;
class ModelSession;
class PredictionModel;
class SampleBrowser;
class TableView;
enum class RegressionView;
struct EvaluationResult;

/// The charts and tables of an evaluation, beside the samples behind whatever is clicked.
class EvaluationView : public QSplitter {
    Q_OBJECT
public:
    EvaluationView(Document& document, ModelSession& models, QWidget* parent = nullptr);

    /// Null empties it.
    void setResult(std::shared_ptr<const EvaluationResult> result);

signals:
    /// For entries that save the predictions.
    void predictionMenuOpened(QMenu& menu);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void offerPredictionActions();
    void connectSelections();
    void arrange();
    void showCurve();
    void lightSelection();
    /// Unless it was asked for, this leaves the selection as it is.
    void showWorst(bool asked);
    void showClass(int actual);
    void showCell(int actual, int predicted);
    void showRegion(RegressionView view, int target, const QRectF& region);
    /// Measures the importance, once its tab is open.
    void measureIfNeeded();

    std::shared_ptr<const EvaluationResult> m_result;
    bool m_measured = false;
    bool m_lit = false; ///< Whether the charts show a selection.
    JobRunner m_importanceJobs;
    LatestJob m_lighting;

    ChartCard* m_main;
    ChartCard* m_second;
    ChartCard* m_importance;
    QComboBox* m_curve;
    DecisionPanel* m_decision;
    QDoubleSpinBox* m_level;
    TableView* m_table;
    TableView* m_confusions;
    TableView* m_next;
    PredictionModel* m_predictionModel;
    QTableView* m_predictions;
    QTabWidget* m_tabs;
    SampleBrowser* m_samples;
    QSplitter* m_side;
};

} // namespace hebb
