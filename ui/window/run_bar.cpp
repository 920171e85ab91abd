#include "ui/window/run_bar.h"

#include "ui/document/document.h"
#include "ui/theme/icons.h"
#include "ui/theme/parts.h"

#include <QApplication>
#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QSlider>
#include <QToolButton>

namespace hebb {
namespace {

constexpr int fullPace = 10;
constexpr int comfortablePace = 7;

} // namespace

RunBar::RunBar(Document& document, QMenu& menu, QWidget* parent)
    : QWidget(parent), m_document(document), m_paceLabel(makeLabel(TextRole::Muted, tr("Pace"))),
      m_pace(new QSlider(Qt::Horizontal)) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(6);
    addActions(menu);

    m_pace->setObjectName("pace");
    m_pace->setRange(0, fullPace);
    m_pace->setValue(comfortablePace);
    m_pace->setAccessibleName(tr("Pace"));
    m_pace->setToolTip(
        tr("Slows learning that is too quick to watch; far right is full speed. Results do not depend on it."));
    connect(m_pace, &QSlider::valueChanged, this, [this](int value) {
        m_document.setSlowness(value == fullPace ? 0 : std::pow(1.7, comfortablePace - value));
    });
    row->addSpacing(6);
    row->addWidget(m_paceLabel);
    row->addWidget(m_pace);
    setCompact(false);

    for (JobRunner* jobs : {&document.runner(), &document.loader()})
        connect(jobs, &JobRunner::stateChanged, this, &RunBar::showState);
    showState();
}

void RunBar::setCompact(bool compact) {
    for (QToolButton* button : findChildren<QToolButton*>())
        if (button->defaultAction() != m_run)
            button->setToolButtonStyle(compact ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
    // Pause becomes Resume without moving its neighbours.
    findChild<QToolButton*>("pause")->setMinimumWidth(compact ? 0 : fontMetrics().horizontalAdvance(tr("Resume")) + 44);
    m_paceLabel->setVisible(!compact);
    m_pace->setFixedWidth(compact ? 64 : 92);
}

void RunBar::addActions(QMenu& menu) {
    const auto add = [&](const QString& name, const QString& text, Icon icon, Qt::Key key, const QString& tip) {
        QAction* action = menu.addAction(iconOf(icon), text, key);
        action->setToolTip(QString("%1 (%2)").arg(tip, QKeySequence(key).toString()));
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setFocusPolicy(Qt::StrongFocus);
        button->setMinimumHeight(fontMetrics().height() + 18);
        button->setFont(fontOf(TextRole::Label));
        layout()->addWidget(button);
        return action;
    };
    m_run = add("run", tr("&Run"), Icon::Play, Qt::Key_F5, tr("Learn, sweep sizes and prune"));
    m_pause = add("pause", tr("&Pause"), Icon::Pause, Qt::Key_F6, tr("Hold the run where it is, or let it go on"));
    m_step = add("step", tr("S&tep"), Icon::Step, Qt::Key_F7, tr("Go on by one frame"));
    m_stop = add("stop", tr("&Stop"), Icon::Stop, Qt::Key_F8, tr("End the run, keeping what it has found"));
    m_pause->setCheckable(true);

    auto* alone = new QMenu(this);
    alone->addAction(tr("&Learn and score only"), this, [this] { start(true, false, false); });
    alone->addAction(tr("S&weep sizes only"), this, [this] { start(false, true, false); });
    alone->addAction(tr("Prune &only"), this, [this] { start(false, false, true); });
    menu.addSeparator();
    menu.addActions(alone->actions());
    auto* runButton = findChild<QToolButton*>("run");
    setButtonRole(*runButton, ButtonRole::Primary);
    runButton->setMinimumWidth(6 * fontMetrics().height());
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
    m_pause->setEnabled(state != JobRunner::State::Idle);
    m_pause->setChecked(state == JobRunner::State::Paused);
    m_pause->setText(state == JobRunner::State::Paused ? tr("Res&ume") : tr("&Pause"));
    m_pause->setIcon(iconOf(state == JobRunner::State::Paused ? Icon::Play : Icon::Pause));
    m_stop->setEnabled(loading || state != JobRunner::State::Idle);
}

} // namespace hebb
