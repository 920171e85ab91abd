#pragma once

#include "core/model/confidence.h"
#include "ui/document/job_runner.h"

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QToolButton;

namespace hebb {

class ChartCard;
class Document;
struct ChartSpec;
struct EvaluationResult;

/// The threshold to drag and the costs to type, with what each does to the scored rows.
class DecisionPanel : public QWidget {
    Q_OBJECT
public:
    explicit DecisionPanel(Document& document, QWidget* parent = nullptr);

    [[nodiscard]] ChartCard& card() { return *m_card; }
    /// Null, or a result without probabilities, empties it.
    void setResult(std::shared_ptr<const EvaluationResult> result);

signals:
    /// The confusion matrix at a threshold that is still being dragged.
    void previewed(const hebb::ChartSpec& confusion);
    /// As the options of these names take them.
    void decided(const std::string& threshold, const std::string& costs);

private:
    void showClass();
    void preview(double threshold);
    void setThreshold(double threshold);
    void setCost(double cost);

    std::shared_ptr<const EvaluationResult> m_result;
    Decision m_decision;
    std::optional<double> m_waiting; ///< A threshold to preview when the one before is done.
    JobRunner m_chartJobs;
    JobRunner m_previewJobs;

    ChartCard* m_card;
    QLabel* m_figures;
    QComboBox* m_class;
    QDoubleSpinBox* m_threshold;
    QDoubleSpinBox* m_cost;
    QToolButton* m_reset;
};

} // namespace hebb
