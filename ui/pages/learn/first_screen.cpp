#include "ui/pages/learn/first_screen.h"

#include "ui/pages/learn/sample_gallery.h"
#include "ui/results/option_words.h"
#include "ui/widgets/chart_card.h"

#include <QGridLayout>

namespace hebb {

FirstScreen::FirstScreen(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_filters(new ChartCard(document, "untrainedCard")),
      m_data(new ChartCard(document, "dataPreviewCard")) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(cardGap);
    grid->addWidget(m_data, 0, 0);
    grid->addWidget(m_filters, 0, 1);
    grid->addWidget(new SampleGallery(document), 1, 0, 1, 2);
    grid->setRowStretch(0, 5);
    grid->setRowStretch(1, 3);
    for (ChartCard* card : {m_filters, m_data}) {
        card->setRun(0);
        card->placeButtonsByTitle();
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    }

    connect(&document, &Document::dataChanged, this, &FirstScreen::previewData);
    connect(&document, &Document::settingsChanged, this, &FirstScreen::previewNetwork);
    connect(&m_dataRunner, &JobRunner::failed, this,
            [this](const QString& message) { m_data->setPlaceholder(tr("The data"), withLabels(message)); });
    connect(&m_networkRunner, &JobRunner::failed, this, [this](const QString& message) {
        m_filters->setPlaceholder(tr("Filters"), withLabels(message));
        emit untrainedChanged({});
    });
    previewData();
}

void FirstScreen::previewData() {
    m_dataRunner.stop();
    m_data->setPlaceholder(tr("The data"), {});
    m_filters->setPlaceholder(tr("Filters"), {});
    previewNetwork();
    if (m_document.data())
        m_dataRunner.start([this, open = m_document.data()](const Job& job) -> Delivery {
            return [this, chart = dataPreviewChart(*open, job.control)] { m_data->setSpec(chart); };
        });
}

void FirstScreen::previewNetwork() {
    m_networkRunner.stop();
    if (!m_document.data())
        return;
    m_networkRunner.start([this, open = m_document.data(),
                           options = m_document.settings().model](const Job& job) -> Delivery {
        return
            [this, network = std::make_shared<const UntrainedNetwork>(untrainedNetwork(*open, options, job.control))] {
                if (network->layer)
                    m_filters->setSpec(untrainedChart(*network->layer));
                else
                    m_filters->setPlaceholder(tr("Filters"), tr("This method has no hidden nodes."));
                emit untrainedChanged(network);
            };
    });
}

} // namespace hebb
