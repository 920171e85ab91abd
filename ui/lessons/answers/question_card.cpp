#include "ui/lessons/answers/question_card.h"

#include "ui/lessons/answers/answer_book.h"
#include "ui/lessons/text/markup_label.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMetaProperty>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRadioButton>

#include <utility>

namespace hebb {

QuestionCard::QuestionCard(AnswerBook& book, size_t index)
    : m_book(book), m_index(index), m_commit(new QPushButton), m_verdict(new MarkupLabel("verdict")) {
    const auto& [number, step, question] = book.questions()[index];
    setObjectName(QString::fromStdString("question-" + number));
    column().setContentsMargins(10, 8, 10, 8);
    column().setSpacing(6);
    column().addWidget(
        makeLabel(TextRole::Section,
                  (question.predict ? tr("Predict %1") : tr("Question %1")).arg(QString::fromStdString(number))));
    auto* ask = new MarkupLabel("ask");
    ask->setMarkup(QString::fromStdString(question.ask));
    column().addWidget(ask);
    if (question.type == Question::Type::Choice)
        addChoices();
    else
        addField();
    m_commit->setObjectName("commit");
    m_commit->setText(question.predict ? tr("Commit to it") : isRight(question, {}) ? tr("Check") : tr("Done"));
    m_commit->setToolTip(tr("The answer cannot be changed afterwards"));
    column().addWidget(m_commit, 0, Qt::AlignLeft);
    column().addWidget(m_verdict);
    m_commit->installEventFilter(this);
    connect(m_commit, &QPushButton::clicked, this, &QuestionCard::commit);
    connect(&book, &AnswerBook::changed, this, &QuestionCard::showEntry);
    showEntry();
}

void QuestionCard::addChoices() {
    QList<QRadioButton*> buttons;
    for (const std::string& choice : m_book.questions()[m_index].question.choices) {
        auto* button = new QRadioButton;
        button->setObjectName(QString("choice-%1").arg(buttons.size() + 1));
        button->setAccessibleName(QString::fromStdString(choice));
        button->setToolTip(tr("Choose this answer"));
        button->setAutoExclusive(false); // The book decides which is checked, and Tab reaches each.
        button->installEventFilter(this);
        auto* words = new MarkupLabel("choice");
        words->setMarkup(QString::fromStdString(choice));
        words->setProperty("button", QVariant::fromValue(button));
        words->installEventFilter(this);
        auto* row = new QHBoxLayout;
        row->setSpacing(7);
        row->addWidget(button, 0, Qt::AlignTop);
        row->addWidget(words, 1);
        column().addLayout(row);
        connect(button, &QRadioButton::clicked, this,
                [this, choice] { m_book.set(m_index, {choice, m_book.entry(m_index).final}); });
        buttons.append(button);
    }
    m_showAnswer = [buttons](const QString& answer, bool final) {
        for (QRadioButton* button : buttons) {
            button->setChecked(!answer.isEmpty() && button->accessibleName() == answer);
            button->setEnabled(!final || button->isChecked());
        }
    };
}

void QuestionCard::addField() {
    const auto add = [this]<class Field>(Field* field, QString (Field::*textOf)() const, const QString& prompt) {
        field->setObjectName("answer");
        field->setAccessibleName(prompt);
        field->setPlaceholderText(prompt);
        field->setToolTip(tr("What you type is kept, also after quitting"));
        column().addWidget(field);
        connect(field, &Field::textChanged, this,
                [this, field, textOf] { m_book.set(m_index, {(field->*textOf)().toStdString()}); });
        m_showAnswer = [field, textOf](const QString& answer, bool final) {
            const QSignalBlocker blocker(field);
            if ((field->*textOf)() != answer)
                field->setProperty(field->metaObject()->userProperty().name(), answer);
            field->setReadOnly(final);
        };
    };
    if (m_book.questions()[m_index].question.type == Question::Type::Number) {
        auto* line = new QLineEdit;
        add(line, &QLineEdit::text, tr("A number"));
        connect(line, &QLineEdit::returnPressed, this, &QuestionCard::commit);
    } else {
        auto* box = new QPlainTextEdit;
        box->setTabChangesFocus(true);
        box->setFixedHeight(6 * fontMetrics().height());
        add(box, &QPlainTextEdit::toPlainText, tr("Your answer"));
    }
}

void QuestionCard::setHasRun(bool hasRun) {
    if (std::exchange(m_hasRun, hasRun) != hasRun)
        showEntry();
}

bool QuestionCard::eventFilter(QObject* watched, QEvent* event) {
    if (auto* button = watched->property("button").value<QRadioButton*>();
        button != nullptr && event->type() == QEvent::MouseButtonPress)
        button->click();
    // On these buttons, Space presses the button and does not play the lesson.
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space)
        event->accept();
    return false;
}

void QuestionCard::commit() {
    if (m_commit->isEnabled())
        m_book.set(m_index, {m_book.entry(m_index).answer, true});
}

void QuestionCard::showEntry() {
    const Question& question = m_book.questions()[m_index].question;
    const auto& [answer, final] = m_book.entry(m_index);
    m_showAnswer(QString::fromStdString(answer), final);
    // An answer that nothing follows from stays open to change.
    m_commit->setVisible(!final && (question.predict || isRight(question, {}) || !question.explanation.empty()));
    m_commit->setEnabled(question.type == Question::Type::Number ? typedNumber(answer).has_value()
                                                                 : !trimmed(answer).empty());
    m_verdict->setMarkup(verdict());
    m_verdict->setVisible(!m_verdict->text().isEmpty());
}

QString QuestionCard::verdict() const {
    const Question& question = m_book.questions()[m_index].question;
    const auto& [answer, final] = m_book.entry(m_index);
    if (!final) {
        const bool unread = question.type == Question::Type::Number && !answer.empty() && !typedNumber(answer);
        return unread ? tr("Type one number, such as 0.25 or 1500.") : QString();
    }
    if (question.predict && !m_hasRun)
        return tr("Now run it, and see.");
    return QString::fromStdString(verdictOn(question, isRight(question, answer).value_or(true)));
}

} // namespace hebb
