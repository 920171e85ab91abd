#include "ui/window/run_bar.h"

#include "ui/document/document.h"

#include <QApplication>
#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QProgressBar>
#include <QSlider>
#include <QStyle>
#include <QToolButton>

namespace hebb {
namespace {

constexpr int progressSteps = 1000;
constexpr int fastestPace = 10;
constexpr int comfortablePace = 7;

/// A standard icon in the colour of the text, so that it shows on a dark palette too.
QIcon inkIcon(const QWidget& widget, QStyle::StandardPixmap which) {
    QPixmap pixmap = widget.style()->standardIcon(which).pixmap(32);
    QPainter painter(&pixmap);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(pixmap.rect(), widget.palette().buttonText());
    painter.end();
    return pixmap;
}

} // namespace

RunBar::RunBar(Document& document, QMenu& menu, QWidget* parent)
    : QWidget(parent), m_document(document), m_progress(new QProgressBar), m_status(new QLabel) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 3, 6, 5);
    addActions(menu);

    auto* pace = new QSlider(Qt::Horizontal);
    pace->setObjectName("pace");
    pace->setRange(0, fastestPace);
    pace->setValue(comfortablePace);
    pace->setFixedWidth(120);
    pace->setAccessibleName(tr("Pace"));
    pace->setToolTip(
        tr("Slows learning that is too quick to watch; far right is full speed. Results do not depend on it."));
    connect(pace, &QSlider::valueChanged, this, [this](int value) {
        m_document.setSlowness(value == fastestPace ? 0 : std::pow(1.7, comfortablePace - value));
    });
    row->addSpacing(12);
    row->addWidget(new QLabel(tr("Pace")));
    row->addWidget(pace);
    row->addSpacing(12);

    m_progress->setRange(0, progressSteps);
    m_progress->setAccessibleName(tr("Progress"));
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(200);
    m_status->setObjectName("status");
    m_status->setTextFormat(Qt::PlainText);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    row->addWidget(m_progress);
    row->addWidget(m_status, 1);

    for (JobRunner* jobs : {&document.runner(), &document.loader()}) {
        connect(jobs, &JobRunner::stateChanged, this, &RunBar::showState);
        connect(jobs, &JobRunner::progressed, this, &RunBar::showProgress);
        connect(jobs, &JobRunner::stopped, this, [this] { m_status->setText(tr("Stopped.")); });
    }
    connect(&document.runner(), &JobRunner::finished, this, [this] {
        m_status->setText(m_document.shown() && m_document.shown()->result.trajectory
                              ? tr("Done. Click a node to look at it, or a point of the trajectory to take that model.")
                              : tr("Done."));
    });
    connect(&document, &Document::notice, m_status, &QLabel::setText);
    showState();
}

void RunBar::addActions(QMenu& menu) {
    const auto add = [&](const QString& name, const QString& text, QStyle::StandardPixmap icon, Qt::Key key,
                         const QString& tip) {
        QAction* action = menu.addAction(inkIcon(*this, icon), text, key);
        action->setToolTip(QString("%1 (%2)").arg(tip, QKeySequence(key).toString()));
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setFocusPolicy(Qt::StrongFocus);
        button->setMinimumSize(88, 30);
        layout()->addWidget(button);
        return action;
    };
    m_run = add("run", tr("&Run"), QStyle::SP_MediaPlay, Qt::Key_F5, tr("Learn, sweep sizes and prune"));
    m_pause =
        add("pause", tr("&Pause"), QStyle::SP_MediaPause, Qt::Key_F6, tr("Hold the run where it is, or let it go on"));
    m_step = add("step", tr("S&tep"), QStyle::SP_MediaSkipForward, Qt::Key_F7, tr("Go on by one frame"));
    m_stop = add("stop", tr("&Stop"), QStyle::SP_MediaStop, Qt::Key_F8, tr("End the run, keeping what it has found"));
    m_pause->setCheckable(true);

    auto* alone = new QMenu(this);
    alone->addAction(tr("&Learn and score only"), this, [this] { start(true, false, false); });
    alone->addAction(tr("S&weep sizes only"), this, [this] { start(false, true, false); });
    alone->addAction(tr("Prune &only"), this, [this] { start(false, false, true); });
    menu.addSeparator();
    menu.addActions(alone->actions());
    auto* runButton = findChild<QToolButton*>("run");
    runButton->setMenu(alone);
    runButton->setPopupMode(QToolButton::MenuButtonPopup);

    JobRunner& runner = m_document.runner();
    connect(m_run, &QAction::triggered, this, [this] { start(true, true, true); });
    connect(m_pause, &QAction::triggered, this, [&runner](bool paused) { paused ? runner.pause() : runner.resume(); });
    connect(m_step, &QAction::triggered, this, [this, &runner] {
        if (runner.state() == JobRunner::State::Idle)
            start(true, true, true);
        runner.step();
    });
    connect(m_stop, &QAction::triggered, this, [this, &runner] {
        runner.stop();
        m_document.loader().stop();
    });
}

void RunBar::start(bool fit, bool sweep, bool prune) {
    // A value that is still being typed counts, as it would after a click elsewhere.
    if (QWidget* focused = QApplication::focusWidget()) {
        focused->clearFocus();
        focused->setFocus();
    }
    m_document.startRun({fit, sweep, prune});
}

void RunBar::showState() {
    const JobRunner::State state = m_document.runner().state();
    const bool loading = m_document.loader().state() != JobRunner::State::Idle;
    const bool busy = loading || state != JobRunner::State::Idle;
    m_pause->setEnabled(state != JobRunner::State::Idle);
    m_pause->setChecked(state == JobRunner::State::Paused);
    m_pause->setText(state == JobRunner::State::Paused ? tr("Res&ume") : tr("&Pause"));
    m_stop->setEnabled(busy);
    if (!busy)
        m_progress->setValue(0);
    m_status->setText(state == JobRunner::State::Paused ? tr("Paused.") : loading ? tr("Reading…") : QString());
    m_watch.lap();
    m_startFraction = double(std::max(0, m_progress->value())) / progressSteps;
}

void RunBar::showProgress(const QString& stage, double fraction) {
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
