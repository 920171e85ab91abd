#include "ui/lessons/lesson_forms.h"

#include "ui/lessons/answers/answers.h"
#include "ui/lessons/catalogue.h"
#include "ui/theme/parts.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QScrollArea>
#include <QSpinBox>

#include <algorithm>

namespace hebb {
namespace {

template <class Widget, class... Arguments>
Widget* named(const char* name, const Arguments&... arguments) {
    auto* widget = new Widget(arguments...);
    widget->setObjectName(name);
    widget->setMinimumWidth(40); // A long entry must not widen the form.
    return widget;
}

QLayout* rowOf(std::initializer_list<QWidget*> parts) {
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    for (QWidget* part : parts)
        row->addWidget(part, int(row->count() == 0));
    return row;
}

/// A menu that types examples of the notation.
QPushButton* insertButton(QPlainTextEdit* box) {
    auto* button = named<QPushButton>("insertNotation", LessonForms::tr("Insert"));
    button->setMenu(new QMenu(button));
    const std::vector<std::pair<QString, QString>> examples{
        {LessonForms::tr("Equation on its own line"), R"($$\Delta\mathbf{w} = \eta y \mathbf{x}$$)"},
        {LessonForms::tr("Sub- and superscript"), "$w_{ij}^2$"},
        {LessonForms::tr("Fraction"), R"($\frac{a}{b}$)"},
        {LessonForms::tr("Sum"), R"($\sum_{i=1}^n w_i x_i$)"},
        {LessonForms::tr("Bold vector"), R"($\mathbf{w}$)"},
        {LessonForms::tr("Greek letters"), R"($\eta \theta \Delta$)"},
        {LessonForms::tr("Terms in the charts' colours"), R"($\color{0}{a} + \color{1}{b} + \color{2}{c}$)"},
        {LessonForms::tr("Bold and italic words"), "**bold** *italic*"},
        {LessonForms::tr("List"), "\n\n- one\n- two\n"}};
    for (const auto& example : examples)
        button->menu()->addAction(example.first, box, [box, source = example.second] {
            box->insertPlainText(source);
            box->setFocus();
        });
    return button;
}

} // namespace

LessonForms::LessonForms(LessonFile& lesson) : m_lesson(lesson) {
    setObjectName("lessonForms");
    setAccessibleName(tr("Parts of the lesson"));
    setUsesScrollButtons(false);
    addStepPage();
    addPlayPage();
    addQuestionPage();
    QFormLayout* form =
        addPage(tr("Lesson"),
                tr("What holds for the whole lesson. Try this is shown on steps that have hints and no questions."));
    form->addRow(tr("Title"), makeLine("lessonTitle", [this]() -> auto& { return m_lesson.title; }));
    form->addRow(tr("Summary"), makeBox("lessonSummary", 3, [this]() -> auto& { return m_lesson.summary; }));
    form->addRow(tr("Try this"), makeBox("lessonTry", 4, [this]() -> auto& { return m_lesson.challenge; }));
}

void LessonForms::showStep(int index) {
    m_question = std::exchange(m_step, index) == index ? m_question : 0;
    m_question = std::max(0, std::min(m_question, int(step().questions.size()) - 1));
    const QScopedValueRollback showing(m_showing, true);
    for (const auto& showField : m_shows)
        showField();
}

void LessonForms::note(const QObject* field, bool restarts) {
    showStep(m_step);
    emit edited(field, restarts);
}

Question& LessonForms::question() {
    return step().questions.empty() ? m_blank : step().questions[m_question];
}

QFormLayout* LessonForms::addPage(const QString& title, const QString& help) {
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setContentsMargins(0, 6, 4, 0);
    form->setVerticalSpacing(4);
    form->setRowWrapPolicy(QFormLayout::WrapAllRows);
    auto* scroller = new QScrollArea;
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidgetResizable(true);
    scroller->setWidget(page);
    page->setAutoFillBackground(false);
    scroller->viewport()->setAutoFillBackground(false);
    page->setToolTip(help);
    addTab(scroller, title);
    return form;
}

QWidget* LessonForms::makeLine(const char* name, const Text& text) {
    auto* line = named<QLineEdit>(name);
    line->setMaxLength(longestLessonTitle);
    connect(line, &QLineEdit::textEdited, this, [this, line, text] {
        text() = line->text().toStdString();
        note(line);
    });
    m_shows.emplace_back([line, text] {
        if (line->text().toStdString() != text())
            line->setText(QString::fromStdString(text()));
    });
    return line;
}

QWidget* LessonForms::makeBox(const char* name, int lines, const Text& text) {
    auto* box = named<QPlainTextEdit>(name);
    box->setTabChangesFocus(true);
    box->setFixedHeight(lines * fontMetrics().lineSpacing() + 14);
    connect(box, &QPlainTextEdit::textChanged, this, [this, box, text] {
        if (m_showing)
            return;
        text() = box->toPlainText().toStdString();
        if (&text() == &m_choices) {
            question().choices = splitList(m_choices, '\n');
            std::erase(question().choices, "");
            question().choices.resize(std::min<size_t>(question().choices.size(), mostChoices));
            if (question().answer > double(question().choices.size()))
                question().answer.reset();
        }
        note(box);
    });
    m_shows.emplace_back([box, text] {
        if (box->toPlainText().toStdString() != text())
            box->setPlainText(QString::fromStdString(text()));
    });
    return box;
}

QWidget* LessonForms::makeCheck(const char* name, const QString& label, const std::function<bool&()>& flag,
                                bool restarts) {
    auto* check = named<QCheckBox>(name, label);
    connect(check, &QCheckBox::clicked, this, [this, flag, restarts](bool on) {
        flag() = on;
        note(nullptr, restarts);
    });
    m_shows.emplace_back([check, flag] { check->setChecked(flag()); });
    return check;
}

void LessonForms::addStepPage() {
    QFormLayout* form = addPage(tr("Text"), tr("What the step says"));
    form->addRow(tr("Title"), makeLine("titleField", [this]() -> auto& { return step().title; }));
    auto* box = static_cast<QPlainTextEdit*>(makeBox("textField", 15, [this]() -> auto& { return step().text; }));
    form->addRow(tr("Text"), box);
    form->addRow(rowOf({makeLabel(TextRole::Note, tr("Markdown, with $mathematics$")), insertButton(box)}));
}

void LessonForms::addPlayPage() {
    QFormLayout* form =
        addPage(tr("Run"), tr("What the step shows. One with a stop or a question starts the same for everyone."));
    form->addRow(tr("Demonstration"), makeDemonstrations());
    form->addRow(makeParagraph(TextRole::Note, "knobsNote",
                               tr("The step starts as you leave the preview's controls, seed and painted points.")));
    auto* table = named<QPushButton>("ownTable", tr("Your table…"));
    auto* picture = named<QPushButton>("ownPicture", tr("Your picture…"));
    connect(table, &QPushButton::clicked, this, [this] { emit fileWanted("useTable"); });
    connect(picture, &QPushButton::clicked, this, [this] { emit fileWanted("usePhotograph"); });
    form->addRow(rowOf({table, picture}));
    form->addRow(
        makeCheck("pausedField", tr("Wait for the reader"), [this]() -> auto& { return step().paused; }, true));
    form->addRow(makeCheck("hintsField", tr("Show hints"), [this]() -> auto& { return step().hints; }, false));

    auto* stop = named<QSpinBox>("stopField");
    stop->setRange(0, latestStop);
    stop->setSpecialValueText(tr("Never"));
    auto* pace = named<QDoubleSpinBox>("paceField");
    pace->setDecimals(3);
    pace->setRange(slowestPace, fastestPace);
    pace->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    const auto bind = [this]<class Box, class Value>(Box* box, Value LessonStep::* field, bool restarts) {
        connect(box, &Box::valueChanged, this, [this, box, field, restarts](Value value) {
            if (m_showing)
                return;
            step().*field = value;
            note(box, restarts);
        });
        m_shows.emplace_back([this, box, field] {
            if (box->value() != step().*field)
                box->setValue(step().*field);
        });
    };
    bind(stop, &LessonStep::stop, true);
    bind(pace, &LessonStep::pace, false);
    form->addRow(tr("Stop after so many samples or steps"), stop);
    form->addRow(tr("Pace, times the usual"), pace);
    form->addRow(tr("Controls when presenting"), makeControls());
}

QWidget* LessonForms::makeDemonstrations() {
    auto* list = named<QComboBox>("demonstrationField");
    list->setMaxVisibleItems(25);
    for (const std::string& name : bundledLessons())
        list->addItem(tr("New, as in: %1").arg(QString::fromStdString(loadLesson(name).title)));
    m_shows.emplace_back([this, list] {
        while (list->count() > std::ssize(bundledLessons()))
            list->removeItem(0);
        for (int index = 0; const Demonstration& shown : m_lesson.demonstrations) {
            list->insertItem(index, QString::fromStdString(concat(index + 1, ": ", shown.kind)));
            ++index;
        }
        list->setCurrentIndex(step().demonstration);
    });
    connect(list, &QComboBox::activated, this, [this](int index) {
        const int count = int(m_lesson.demonstrations.size());
        if (index == step().demonstration)
            return;
        if (index >= count) {
            const LessonFile model = loadLesson(bundledLessons()[index - count]);
            m_lesson.demonstrations.push_back({model.demonstrationAt(0).kind, stateAt(model, 0)});
        }
        step().demonstration = std::min(index, count);
        step().settings.clear();
        step().controls.reset();
        note(nullptr, true);
    });
    return list;
}

QWidget* LessonForms::makeControls() {
    auto* button = named<QPushButton>("controlsField");
    auto* menu = new QMenu(button);
    button->setMenu(menu);
    const auto shown = [this] {
        std::vector<std::string> usual;
        for (const Knob& knob : kindAt(m_lesson, m_step).knobs)
            if (!knob.folded)
                usual.push_back(knob.name);
        return step().controls.value_or(usual);
    };
    m_shows.emplace_back([this, button, shown] {
        QStringList labels;
        for (const std::string& name : shown())
            labels.append(QString::fromStdString(kindAt(m_lesson, m_step).knob(name).label));
        button->setText(labels.isEmpty() ? tr("None")
                                         : fontMetrics().elidedText(labels.join(", "), Qt::ElideRight, 250));
    });
    connect(menu, &QMenu::aboutToShow, this, [this, menu, shown] {
        menu->clear();
        for (const Knob& knob : kindAt(m_lesson, m_step).knobs) {
            QAction* action = menu->addAction(QString::fromStdString(knob.label), this, [this, shown, &knob] {
                step().controls = shown();
                if (std::erase(*step().controls, knob.name) == 0)
                    step().controls->push_back(knob.name);
                note(nullptr);
            });
            action->setCheckable(true);
            action->setChecked(std::ranges::count(shown(), knob.name) > 0);
        }
    });
    return button;
}

void LessonForms::addQuestionPage() {
    QFormLayout* form = addPage(tr("Questions"), tr("What the step asks. All of it takes Markdown and mathematics."));
    auto* list = named<QComboBox>("questionList");
    list->setAccessibleName(tr("Question"));
    list->setPlaceholderText(tr("No questions"));
    auto* add = named<QPushButton>("addQuestion", tr("Add"));
    auto* remove = named<QPushButton>("removeQuestion", tr("Delete"));
    add->setMenu(new QMenu(add));
    const QStringList types{tr("Choice"), tr("Number"), tr("Free text")};
    for (int type = 0; type < types.size(); ++type)
        add->menu()->addAction(types[type], this, [this, type] {
            m_question = int(step().questions.size());
            step().questions.push_back({.type = Question::Type(type)});
            note(nullptr);
        });
    connect(remove, &QPushButton::clicked, this, [this] {
        step().questions.erase(step().questions.begin() + m_question);
        note(nullptr);
    });
    connect(list, &QComboBox::activated, this, [this](int index) {
        m_question = index;
        showStep(m_step);
    });
    form->addRow(rowOf({list, add, remove}));
    form->addRow(tr("Question"), makeBox("askField", 3, [this]() -> auto& { return question().ask; }));
    form->addRow(makeCheck(
        "predictField", tr("A prediction: answer before running"), [this]() -> auto& { return question().predict; },
        false));
    m_shows.emplace_back([this, form, list, add, remove, types] {
        list->clear();
        for (const Question& each : step().questions)
            list->addItem(QString("%1.%2 %3").arg(m_step + 1).arg(list->count() + 1).arg(types[int(each.type)]));
        list->setCurrentIndex(m_question);
        add->setEnabled(list->count() < mostStepQuestions);
        remove->setEnabled(list->count() > 0);
        for (const int row : {1, 2, form->rowCount() - 2})
            form->setRowVisible(row, list->count() > 0);
    });
    addAnswerFields(*form);
    form->addRow(tr("Explanation, shown afterwards"),
                 makeBox("explanationField", 3, [this]() -> auto& { return question().explanation; }));
    form->addRow(makeParagraph(TextRole::Note, "secretNote",
                               tr("Right answers are not secret: anyone with the file can read them.")));
}

void LessonForms::addAnswerFields(QFormLayout& form) {
    m_shows.emplace_back([this] { // What is being typed stays, with its blank lines.
        std::vector<std::string> typed = splitList(m_choices, '\n');
        std::erase(typed, "");
        typed.resize(std::min<size_t>(typed.size(), mostChoices));
        if (typed != question().choices)
            m_choices = joinList(question().choices, "\n");
    });
    QWidget* choices = makeBox("choicesField", 4, [this]() -> auto& { return m_choices; });
    auto* right = named<QComboBox>("rightChoiceField");
    auto* answer = named<QLineEdit>("answerField");
    auto* tolerance = named<QLineEdit>("toleranceField");
    answer->setPlaceholderText(tr("None: not marked"));
    form.addRow(tr("Choices, one a line (2 to %1)").arg(mostChoices), choices);
    form.addRow(tr("Right choice"), right);
    form.addRow(tr("Right answer"), answer);
    form.addRow(tr("Tolerance, either way"), tolerance);
    connect(right, &QComboBox::activated, this, [this](int index) {
        question().answer = index > 0 ? std::optional<double>(index) : std::nullopt;
        note(nullptr);
    });
    const auto numberIn = [](const QLineEdit* line) { return typedNumber(line->text().toStdString()); };
    connect(answer, &QLineEdit::textEdited, this, [this, answer, numberIn] {
        question().answer = numberIn(answer);
        note(answer);
    });
    connect(tolerance, &QLineEdit::textEdited, this, [this, tolerance, numberIn] {
        question().tolerance = std::abs(numberIn(tolerance).value_or(0));
        note(tolerance);
    });
    const auto showFields = [this, &form, choices, right, answer, tolerance] {
        const Question& shown = question();
        for (QWidget* field : std::initializer_list<QWidget*>{choices, right})
            form.setRowVisible(field, shown.type == Question::Type::Choice);
        for (QWidget* field : {answer, tolerance})
            form.setRowVisible(field, shown.type == Question::Type::Number);
        right->clear();
        right->addItem(tr("None: not marked"));
        for (const std::string& choice : shown.choices)
            right->addItem(QString::fromStdString(choice));
        right->setCurrentIndex(shown.type == Question::Type::Choice ? int(shown.answer.value_or(0)) : 0);
        if (!answer->hasFocus())
            answer->setText(shown.answer ? QString::fromStdString(exactNumber(*shown.answer)) : QString());
        if (!tolerance->hasFocus())
            tolerance->setText(QString::fromStdString(exactNumber(shown.tolerance)));
    };
    m_shows.emplace_back(showFields);
    for (const QLineEdit* line : {answer, tolerance}) // What was not a number is seen to have been dropped.
        connect(line, &QLineEdit::editingFinished, this, showFields, Qt::QueuedConnection);
}

} // namespace hebb
