#pragma once

#include "ui/document/document.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QSlider;
class QSpinBox;
class QToolButton;

namespace hebb {

class ChartCard;

/// The four live plots: filters, histograms, score against nodes, and the pruning trajectory.
class LivePlots : public QWidget {
    Q_OBJECT
public:
    explicit LivePlots(Document& document, QWidget* parent = nullptr);

    /// Shows a node in the plots and, once the run has a model, in the inspector.
    void inspect(int layer, int node);
    /// Whether one plot asks for the page to itself.
    [[nodiscard]] bool isEnlarged() const;
    /// Two, or one on a narrow screen.
    void setColumns(int columns);

signals:
    /// The size under the marker of the pruning trajectory, while that is not the one that the run chose.
    void sizeDragged(std::optional<int> nodes);
    void enlargedChanged();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addControls();
    void connectCharts();
    void showRun();
    /// Shows the chosen layer, with its timelines at their ends.
    void showLayer();
    void showFilters();
    void showPlasticity();
    void showSweep();
    void showPruning();
    void chooseNode(int node);
    void dragSize(std::optional<int> nodes);

    /// The chosen layer of a run, if it has come that far.
    [[nodiscard]] const LayerTrace* layerOf(const RunPointer& run) const;
    /// Why a plot is empty, or `waiting` if it may yet fill.
    [[nodiscard]] QString reasonFor(bool asked, bool needsLayer, bool needsTarget, const QString& waiting) const;
    [[nodiscard]] ChartSpec withCompared(ChartSpec chart, const std::optional<ChartSpec>& other) const;

    Document& m_document;
    RunPointer m_run; ///< As last drawn.
    RunPointer m_compared;
    ChartCard* m_filters;
    ChartCard* m_plasticity;
    ChartCard* m_sweep;
    ChartCard* m_pruning;
    QComboBox* m_layer;
    QSlider* m_timeline;
    QLabel* m_moment;
    QSpinBox* m_node;
    QSlider* m_plasticityTimeline;
    QComboBox* m_sizeStage;
    QToolButton* m_featureMaps;

    std::optional<int> m_draggedSize;
    int m_columns = 2;
};

} // namespace hebb
