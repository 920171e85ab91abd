#pragma once

#include "ui/document/job_runner.h"

#include <QDialog>

class QSpinBox;

namespace hebb {

class ChartView;
struct NodeSubject;
struct NodeSurvey;

/// Shows all about one node of a layer, with a box to go through the others.
class NodeInspector : public QDialog {
    Q_OBJECT
public:
    explicit NodeInspector(QWidget* parent = nullptr);

    /// Nodes count from 0. The layer is surveyed in the background.
    void inspect(NodeSubject subject, int node);

    /// Shows the node in the owner's one inspector window, which does not block it.
    static void openBeside(QWidget* owner, NodeSubject subject, int node);

private:
    void showNode();

    QSpinBox* m_node;
    ChartView* m_view;
    std::shared_ptr<const NodeSurvey> m_survey;
    JobRunner m_runner;
};

} // namespace hebb
