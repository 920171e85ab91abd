#include "ui/widgets/node_inspector.h"

#include "ui/results/node_chart.h"
#include "ui/widgets/chart_view.h"
#include "ui/widgets/dialog_buttons.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QSpinBox>

namespace hebb {

NodeInspector::NodeInspector(QWidget* parent) : QDialog(parent), m_node(new QSpinBox), m_view(new ChartView) {
    setObjectName("nodeInspector");
    setWindowTitle(tr("Node inspector"));
    resize(960, 580);
    m_node->setObjectName("inspectedNode");
    m_node->setPrefix(tr("Node "));
    m_node->setAccessibleName(tr("Node"));
    m_node->setToolTip(tr("The node to show. The up and down keys go through them."));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, this);
    QPushButton* save = buttons->addButton(tr("&Export…"), QDialogButtonBox::ActionRole);
    save->setToolTip(tr("Save this chart as PNG, SVG or PDF, or its numbers as CSV"));
    auto* row = new QHBoxLayout;
    row->addWidget(m_node);
    row->addWidget(withEveryTabStop(buttons), 1);
    auto* column = new QVBoxLayout(this);
    column->addWidget(m_view, 1);
    column->addLayout(row);
    m_node->setFocus();

    connect(m_node, &QSpinBox::valueChanged, this, &NodeInspector::showNode);
    connect(save, &QPushButton::clicked, m_view, &ChartView::openExportDialog);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&m_runner, &JobRunner::failed, this,
            [this](const QString& message) { m_view->setSpec({.placeholder = message}); });
}

void NodeInspector::inspect(NodeSubject subject, int node) {
    if (m_survey && m_survey->subject.responses == subject.responses && m_survey->subject.model == subject.model)
        return m_node->setValue(node + 1);
    m_survey.reset();
    m_view->setSpec({.placeholder = tr("Trying the nodes on the data…")});
    m_node->setRange(1, int(subject.responses->quantiles.rows()));
    m_node->setValue(node + 1);
    m_runner.start([this, subject = std::move(subject)](const Job& job) -> Delivery {
        return [this, survey = std::make_shared<const NodeSurvey>(surveyNodes(subject, job.control))] {
            m_survey = survey;
            showNode();
        };
    });
}

void NodeInspector::openBeside(QWidget* owner, NodeSubject subject, int node) {
    auto* inspector = owner->findChild<NodeInspector*>(QString(), Qt::FindDirectChildrenOnly);
    if (inspector == nullptr) {
        inspector = new NodeInspector(owner);
        inspector->setAttribute(Qt::WA_DeleteOnClose);
    }
    inspector->inspect(std::move(subject), node);
    inspector->show();
    inspector->raise();
}

void NodeInspector::showNode() {
    if (m_survey)
        m_view->setSpec(nodeChart(*m_survey, m_node->value() - 1));
}

} // namespace hebb
