#include "ui/pages/learn/feature_map_dialog.h"

#include "ui/results/conv_charts.h"
#include "ui/widgets/chart_card.h"
#include "ui/widgets/dialog_buttons.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QSpinBox>

namespace hebb {
namespace {

const Assessment* assessmentOf(const RunResult& result) {
    return result.fitted ? result.fitted.get() : result.pruned.get();
}

} // namespace

bool FeatureMapDialog::suits(const RunPointer& run) {
    const Assessment* assessment = run && run->data ? assessmentOf(run->result) : nullptr;
    return assessment != nullptr && assessment->firstModel && !assessment->firstModel->layers.empty() &&
           assessment->firstModel->layers.front().wiring->patch();
}

FeatureMapDialog::FeatureMapDialog(Document& document, const RunPointer& run, QWidget* parent)
    : QDialog(parent), m_model(assessmentOf(run->result)->firstModel), m_data(run->data),
      m_maps(new ChartCard(document, "featureMapsCard")), m_evidence(new ChartCard(document, "evidenceCard")),
      m_image(new QSpinBox) {
    setWindowTitle(tr("Feature maps of run %1").arg(run->number));
    for (ChartCard* card : {m_maps, m_evidence})
        card->setRun(run->number);
    const Rows& unseen = assessmentOf(run->result)->predictions.rows; // The first split's come first.
    m_image->setObjectName("mappedImage");
    m_image->setPrefix(tr("Image "));
    m_image->setToolTip(tr("The image to show, by its row in the data"));
    m_image->setAccessibleName(m_image->toolTip());
    m_image->setRange(1, m_data->rows());
    m_image->setValue(unseen.empty() ? 1 : unseen.front() + 1);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close, this);
    buttons->button(QDialogButtonBox::Close)->setAutoDefault(false); // Enter confirms a typed number.
    auto* row = new QHBoxLayout;
    row->addWidget(m_image);
    row->addWidget(withEveryTabStop(buttons), 1);
    auto* column = new QVBoxLayout(this);
    column->addWidget(m_maps, 1);
    column->addWidget(m_evidence, 1);
    column->addLayout(row);
    m_evidence->setVisible(m_model->schema.task != Task::None);
    m_image->setFocus();
    resize(960, 660);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_image, &QSpinBox::valueChanged, this, &FeatureMapDialog::showImage);
    connect(&m_runner, &JobRunner::failed, this, [this](const QString& message) {
        for (ChartCard* card : {m_maps, m_evidence})
            card->setPlaceholder({}, message);
    });
    showImage();
}

void FeatureMapDialog::showImage() {
    m_runner.start([this, model = m_model, data = m_data, row = m_image->value() - 1](const Job& job) -> Delivery {
        const bool predicts = model->schema.task != Task::None;
        return [this, maps = featureMapChart(*model, *data, row),
                evidence = predicts ? evidenceChart(*model, *data, row, job.control) : ChartSpec()] {
            m_maps->setSpec(maps);
            m_evidence->setSpec(evidence);
        };
    });
}

} // namespace hebb
