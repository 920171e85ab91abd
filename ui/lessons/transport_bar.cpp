#include "ui/lessons/transport_bar.h"

#include "ui/lessons/lesson_player.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

namespace hebb {

TransportBar::TransportBar(LessonPlayer& player, QWidget* parent)
    : QWidget(parent), m_player(player), m_pace(new QComboBox), m_status(new QLabel) {
    QAction* rewind =
        addKey("rewind", tr("Rewind"), tr("Go back to the same start"), Qt::Key_R, [this] { m_player.rewind(); });
    m_play = addKey("play", tr("Pause"), tr("Run or pause"), Qt::Key_Space,
                    [this] { m_player.setPlaying(!m_player.running()); });
    m_step = addKey("step", {}, tr("Pause, and take one step"), Qt::Key_S, [this] { m_player.step(1); });
    m_jump = addKey("jump", {}, tr("Pause, and take many steps"), Qt::Key_E, [this] {
        if (m_player.lesson())
            m_player.step(m_player.lesson()->timing().jumpSteps);
    });
    QAction* seed = addKey("newSeed", tr("New seed"), tr("Start from other random numbers, on the same data"),
                           Qt::Key_N, [this] { m_player.newSeed(); });
    const auto shiftPace = [this](int by) {
        m_pace->setCurrentIndex(std::clamp(m_pace->currentIndex() + by, 0, m_pace->count() - 1));
    };
    addKey("slower", tr("Slower"), {}, Qt::Key_Comma, [shiftPace] { shiftPace(-1); });
    addKey("faster", tr("Faster"), {}, Qt::Key_Period, [shiftPace] { shiftPace(1); });

    for (const double pace : {0.02, 0.1, 0.3, 1.0, 3.0, 10.0})
        m_pace->addItem(tr("Pace %1×").arg(pace), pace);
    m_pace->setCurrentIndex(m_pace->findData(1.0));
    m_pace->setObjectName("pace");
    m_pace->setAccessibleName(tr("Pace"));
    m_pace->setToolTip(tr("How fast it plays (comma: slower, full stop: faster)"));
    connect(m_pace, &QComboBox::currentIndexChanged, this,
            [this] { m_player.setPace(m_pace->currentData().toDouble()); });
    m_status->setObjectName("lessonStatus");
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (QAction* action : {rewind, m_play, m_step, m_jump, seed}) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setObjectName(action->objectName() + "Button");
        row->addWidget(button);
    }
    row->insertWidget(row->count() - 1, m_pace);
    row->addWidget(m_status, 1);
    connect(&player, &LessonPlayer::stateChanged, this, &TransportBar::showState);
    connect(&player, &LessonPlayer::sceneChanged, this, &TransportBar::showState);
}

QAction* TransportBar::addKey(const char* name, const QString& text, const QString& help, const QKeySequence& key,
                              const std::function<void()>& act) {
    QAction* action = addAction(text, key, this, act);
    action->setObjectName(name);
    action->setToolTip(QString("%1 (%2)").arg(help, key.toString(QKeySequence::NativeText)));
    return action;
}

void TransportBar::showState() {
    auto* button = findChild<QToolButton*>("playButton");
    button->setMinimumWidth(button->fontMetrics().horizontalAdvance(tr("Pause") + "MM")); // Its neighbours stay put.
    m_play->setText(m_player.running() ? tr("Pause") : tr("Run"));
    m_play->setEnabled(!m_player.held());
    for (const char* name : {"jumpButton", "newSeedButton", "pace"}) // Their keys still work.
        findChild<QWidget*>(name)->setVisible(!m_player.presenting());
    const std::shared_ptr<const Lesson> lesson = m_player.lesson();
    if (!lesson)
        return m_status->clear();
    const Timing timing = lesson->timing();
    m_step->setText("+ " + timing.step);
    m_jump->setText("+ " + timing.jump);
    m_step->setEnabled(!m_player.ended() && !m_player.held());
    m_jump->setEnabled(m_step->isEnabled());
    const int stop = m_player.currentStep().stop;
    const int end = timing.ends && (stop == 0 || stop > timing.length) ? timing.length : stop;
    m_status->setText(tr("seed %1, at %2").arg(m_player.state().seed).arg(timing.atStart + lesson->position()) +
                      (timing.ends || end > 0 ? QString("/%1").arg(timing.atStart + end) : ""));
}

} // namespace hebb
