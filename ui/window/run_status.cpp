#include "ui/window/run_status.h"

#include "ui/document/document.h"
#include "ui/theme/parts.h"

#include <QLabel>
#include <QProgressBar>
#include <QVBoxLayout>

namespace hebb {
namespace {

constexpr int progressSteps = 1000;

} // namespace

RunStatus::RunStatus(Document& document, QWidget* parent)
    : QWidget(parent), m_document(document), m_progress(new QProgressBar),
      m_status(makeParagraph(TextRole::Note, "status")) {
    m_progress->setRange(0, progressSteps);
    m_progress->setAccessibleName(tr("Progress"));
    m_status->setAlignment(Qt::AlignTop);
    m_status->setForegroundRole(QPalette::WindowText);
    // A fixed height, since a text that changes with every frame must not lay the window out again.
    setFixedHeight(2 * m_status->fontMetrics().lineSpacing() + 12);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(m_progress);
    column->addWidget(m_status, 1);

    for (JobRunner* jobs : {&document.runner(), &document.loader()}) {
        connect(jobs, &JobRunner::stateChanged, this, &RunStatus::showState);
        connect(jobs, &JobRunner::progressed, this, &RunStatus::showProgress);
    }
    connect(&document, &Document::notice, this, [this](const QString& message) {
        m_status->setText(message);
        show();
    });
    m_progress->hide();
    hide();
}

void RunStatus::showState() {
    const JobRunner::State state = m_document.runner().state();
    const bool loading = m_document.loader().state() != JobRunner::State::Idle;
    const bool busy = loading || state != JobRunner::State::Idle;
    setVisible(busy);
    m_progress->setVisible(busy);
    if (!busy)
        m_progress->setValue(0);
    m_status->setText(state == JobRunner::State::Paused ? tr("Paused.") : loading ? tr("Reading…") : QString());
    m_watch.lap();
    m_startFraction = double(std::max(0, m_progress->value())) / progressSteps;
}

void RunStatus::showProgress(const QString& stage, double fraction) {
    m_progress->setValue(std::max(m_progress->value(), int(fraction * progressSteps)));
    const double done = double(m_progress->value()) / progressSteps;
    QString text = stage;
    if (m_document.runner().state() == JobRunner::State::Paused) {
        text = tr("Paused: %1").arg(stage);
    } else if (m_watch.seconds() > 1 && done > m_startFraction + (m_watch.seconds() > 10 ? 0.01 : 0.15)) {
        const double left = m_watch.seconds() * (1 - done) / (done - m_startFraction);
        text += left < 90 ? tr(", about %1 s left").arg(std::ceil(left))
                          : tr(", about %1 min left").arg(std::round(left / 60));
    }
    m_status->setText(text);
}

} // namespace hebb
