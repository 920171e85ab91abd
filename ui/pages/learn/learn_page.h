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
class LearnPage : public QWidget {
    Q_OBJECT
public:
    explicit LearnPage(Document& document, QWidget* parent = nullptr);

private:
    void addControls();
    void connectCharts();
    void showRun();
    void showFilters();
    void showPlasticity();
    void showSweep();
    void showPruning();
    void chooseNode(int node);
    void inspectNode();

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
    QSpinBox* m_filter;
    QSlider* m_timeline;
    QLabel* m_moment;
    QSpinBox* m_node;
    QLabel* m_score;
    QLabel* m_prunedScore;
    QToolButton* m_featureMaps = nullptr;
};

} // namespace hebb
