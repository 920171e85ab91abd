#include "ui/lessons/text_panel.h"

#include "ui/charts/spec/palette.h"
#include "ui/lessons/answers/question_card.h"
#include "ui/lessons/lesson_player.h"
#include "ui/lessons/text/markup.h"
#include "ui/lessons/text/markup_label.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>

#include <utility>

namespace hebb {
namespace {

QPushButton* keyedButton(const char* name, const QString& text, const QString& help, const QKeySequence& key) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setToolTip(QString("%1 (%2)").arg(help, key.toString(QKeySequence::NativeText)));
    button->setShortcut(key);
    return button;
}

} // namespace

TextPanel::TextPanel(LessonPlayer& player, QWidget* parent)
    : QWidget(parent), m_player(player), m_title(new QLabel), m_text(new MarkupLabel("stepText")), m_count(new QLabel),
      m_back(keyedButton("previousStep", tr("Back"), tr("The step before"), Qt::Key_PageUp)),
      m_next(keyedButton("nextStep", tr("Next"), tr("The next step"), Qt::Key_PageDown)), m_note(new QFrame),
      m_noteText(new MarkupLabel("note")), m_remedy(keyedButton("remedy", {}, tr("Apply the remedy"), Qt::Key_B)),
      m_run(new QPushButton), m_handIn(new QPushButton), m_scroller(new QScrollArea), m_flow(new QVBoxLayout) {
    m_title->setObjectName("stepTitle");
    m_title->setTextFormat(Qt::PlainText);
    m_title->setWordWrap(true);
    m_title->setMinimumWidth(1); // One long word must not widen the column.
    m_run->setObjectName("runStep");
    setButtonRole(*m_run, ButtonRole::Primary);
    m_handIn->setObjectName("handIn");
    m_run->setToolTip(tr("Run this step (Space)"));
    m_handIn->setToolTip(tr("Write your answers to one file, to hand in"));
    m_handIn->setMinimumWidth(1);
    QFont bold;
    bold.setBold(true);
    m_title->setFont(bold);
    m_note->setAutoFillBackground(true);
    m_remedy->setMinimumWidth(1);
    auto* note = new QVBoxLayout(m_note);
    note->addWidget(m_noteText);
    note->addWidget(m_remedy);

    auto* words = new QWidget;
    auto* flow = new QVBoxLayout(words);
    flow->setContentsMargins({});
    flow->addWidget(m_title);
    flow->addWidget(m_text);
    flow->addLayout(m_flow);
    flow->addWidget(m_handIn);
    flow->addStretch(1);
    flow->addWidget(m_note);
    m_scroller->setAccessibleName(tr("The lesson's text"));
    m_scroller->setFrameShape(QFrame::NoFrame);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroller->setWidgetResizable(true);
    m_scroller->setWidget(words);

    auto* turning = new QHBoxLayout;
    turning->addWidget(m_back);
    turning->addWidget(m_count, 1, Qt::AlignCenter);
    turning->addWidget(m_next);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(turning);
    column->addWidget(m_scroller, 1);
    column->addWidget(m_run);

    connect(m_back, &QPushButton::clicked, this, [this] { m_player.goToTextStep(m_player.textStep() - 1); });
    connect(m_next, &QPushButton::clicked, this, [this] { m_player.goToTextStep(m_player.textStep() + 1); });
    connect(m_remedy, &QPushButton::clicked, &player, &LessonPlayer::applyRemedy);
    connect(m_run, &QPushButton::clicked, this, [this] { m_player.setPlaying(true); });
    connect(m_handIn, &QPushButton::clicked, this, &TextPanel::handInRequested);
    connect(&player, &LessonPlayer::stepChanged, this, &TextPanel::showStep);
    connect(&player, &LessonPlayer::stateChanged, this, &TextPanel::showProgress);
    connect(&player, &LessonPlayer::sceneChanged, this, &TextPanel::showProgress);
    connect(&player, &LessonPlayer::sceneChanged, this, &TextPanel::showNote);
}

void TextPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && !m_player.file().steps.empty())
        showNote();
    QWidget::changeEvent(event);
}

void TextPanel::showStep() {
    const int step = m_player.textStep();
    const std::vector<LessonStep>& steps = m_player.file().steps;
    m_title->setText(QString::fromStdString(steps[step].title));
    m_text->setMarkup(QString::fromStdString(steps[step].text));
    m_count->setText(tr("%1 of %2").arg(step + 1).arg(steps.size()));
    m_back->setEnabled(step > 0);
    m_next->setEnabled(step + 1 < int(steps.size()));
    if (std::exchange(m_shownStep, step) != step)
        m_scroller->verticalScrollBar()->setValue(0);

    m_hasRun = false;
    qDeleteAll(std::exchange(m_cards, {}));
    AnswerBook& book = m_player.answers();
    QWidget* before = m_scroller;
    for (size_t index = 0; index < book.questions().size(); ++index) {
        if (book.questions()[index].step != step)
            continue;
        m_cards.append(new QuestionCard(book, index));
        m_flow->addWidget(m_cards.last());
        for (QWidget* control : m_cards.last()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
            if (control->focusPolicy() != Qt::NoFocus)
                setTabOrder(std::exchange(before, control), control);
    }
    m_handIn->setVisible(!book.questions().empty() && (!m_next->isEnabled() || book.questions().back().step == step));
    showNote();
}

void TextPanel::showProgress() {
    const bool started = m_player.position() > 0;
    m_hasRun = m_hasRun || m_player.ended() ||
               (started && (!m_player.running() || m_player.position() >= m_player.lesson()->timing().length));
    for (QuestionCard* card : std::as_const(m_cards))
        card->setHasRun(m_hasRun);
    m_run->setVisible(!started && !m_player.running() && !m_player.ended());
    m_run->setEnabled(!m_player.held());
    m_run->setText(m_player.held() ? tr("Predict first, then run") : tr("Run"));
    const AnswerBook& book = m_player.answers();
    m_handIn->setText(tr("Save my answers (%1 of %2)…").arg(book.answered()).arg(book.questions().size()));
}

void TextPanel::showNote() {
    const std::optional<Warning>& warning = m_player.scene().warning;
    const QString challenge = QString::fromStdString(m_player.file().challenge);
    const LessonStep& step = m_player.currentStep();
    m_note->setVisible(warning || (!challenge.isEmpty() && step.hints && step.questions.empty()));
    m_noteText->setMarkup(warning ? literal(warning->cause) : tr("**Try this.** %1").arg(challenge));
    m_remedy->setVisible(warning.has_value());
    if (warning && m_remedy->text() != warning->remedy) {
        const QKeySequence key = m_remedy->shortcut(); // New text clears it.
        m_remedy->setText(warning->remedy);
        m_remedy->setShortcut(key);
    }
    const QColor colour =
        blend(palette().color(QPalette::Window), seriesColour(warning ? 4 : 0), warning ? 0.32 : 0.14);
    if (std::exchange(m_noteColour, colour) != colour) {
        QPalette tinted;
        tinted.setColor(QPalette::Window, colour);
        m_note->setPalette(tinted);
    }
}

} // namespace hebb
