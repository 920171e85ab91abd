#include "ui/lessons/text_panel.h"

#include "ui/charts/spec/palette.h"
#include "ui/lessons/lesson_player.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

namespace hebb {
namespace {

QLabel* plainLabel(const char* name) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // One long word must not widen the column.
    return label;
}

QPushButton* keyedButton(const char* name, const QString& text, const QString& help, const QKeySequence& key) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    button->setToolTip(QString("%1 (%2)").arg(help, key.toString(QKeySequence::NativeText)));
    button->setShortcut(key);
    return button;
}

} // namespace

TextPanel::TextPanel(LessonPlayer& player, QWidget* parent)
    : QWidget(parent), m_player(player), m_title(plainLabel("stepTitle")), m_text(plainLabel("stepText")),
      m_count(new QLabel), m_back(keyedButton("previousStep", tr("Back"), tr("The step before"), Qt::Key_PageUp)),
      m_next(keyedButton("nextStep", tr("Next"), tr("The next step"), Qt::Key_PageDown)), m_note(new QFrame),
      m_noteText(plainLabel("note")), m_remedy(keyedButton("remedy", {}, tr("Apply the remedy"), Qt::Key_B)) {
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
    flow->addStretch(1);
    flow->addWidget(m_note);
    auto* scroller = new QScrollArea;
    scroller->setAccessibleName(tr("The lesson's text"));
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidgetResizable(true);
    scroller->setWidget(words);

    auto* turning = new QHBoxLayout;
    turning->addWidget(m_back);
    turning->addWidget(m_count, 1, Qt::AlignCenter);
    turning->addWidget(m_next);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(turning);
    column->addWidget(scroller, 1);

    connect(m_back, &QPushButton::clicked, this, [this] { m_player.goToTextStep(m_player.textStep() - 1); });
    connect(m_next, &QPushButton::clicked, this, [this] { m_player.goToTextStep(m_player.textStep() + 1); });
    connect(m_remedy, &QPushButton::clicked, &player, &LessonPlayer::applyRemedy);
    connect(&player, &LessonPlayer::stateChanged, this, &TextPanel::showStep);
    connect(&player, &LessonPlayer::sceneChanged, this, &TextPanel::showNote);
}

void TextPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        showNote();
    QWidget::changeEvent(event);
}

void TextPanel::showStep() {
    const int step = m_player.textStep();
    const std::vector<LessonStep>& steps = m_player.file().steps;
    m_title->setText(QString::fromStdString(steps[step].title));
    m_text->setText(QString::fromStdString(steps[step].text));
    m_count->setText(tr("%1 of %2").arg(step + 1).arg(steps.size()));
    m_back->setEnabled(step > 0);
    m_next->setEnabled(step + 1 < int(steps.size()));
}

void TextPanel::showNote() {
    const std::optional<Warning>& warning = m_player.scene().warning;
    const QString challenge = QString::fromStdString(m_player.file().challenge);
    m_note->setVisible(warning || !challenge.isEmpty());
    m_noteText->setText(warning ? warning->cause : tr("Try this. %1").arg(challenge));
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
