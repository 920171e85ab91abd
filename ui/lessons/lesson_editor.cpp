#include "ui/lessons/lesson_editor.h"

#include "core/base/error.h"
#include "ui/charts/export/chart_export.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/lesson_forms.h"
#include "ui/lessons/lesson_player.h"
#include "ui/lessons/text/paragraphs.h"
#include "ui/theme/icons.h"
#include "ui/widgets/question.h"
#include "ui/widgets/save_dialogs.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDir>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QToolButton>
#include <QUuid>

#include <algorithm>
#include <utility>

namespace hebb {
namespace {

constexpr int draftMilliseconds = 1000;
constexpr size_t mostVersions = 200;

void dropUnusedDemonstrations(LessonFile& lesson) {
    for (int index = int(lesson.demonstrations.size()) - 1; index >= 0; --index) {
        if (std::ranges::count(lesson.steps, index, &LessonStep::demonstration) > 0)
            continue;
        lesson.demonstrations.erase(lesson.demonstrations.begin() + index);
        for (LessonStep& step : lesson.steps)
            step.demonstration -= int(step.demonstration > index);
    }
}

/// Makes a step start from a state, and says whether that changed anything.
bool startStepFrom(LessonFile& lesson, int index, const LessonState& state) {
    const LessonState given = stateAt(lesson, index);
    if (state.settings == given.settings && state.seed == given.seed && state.points == given.points &&
        state.picture == given.picture && state.table == given.table)
        return false;
    LessonStep& step = lesson.steps[index];
    for (const auto& [name, value] : state.settings)
        if (given.settings.at(name) != value)
            step.settings[name] = value;
    const auto start = [&]() -> LessonState& { return lesson.demonstrations[step.demonstration].start; };
    // Other steps keep the seed and the files that their texts and answers were written for.
    if ((state.seed != given.seed || (given.picture && state.picture != given.picture) ||
         (given.table && state.table != given.table)) &&
        std::ranges::count(lesson.steps, step.demonstration, &LessonStep::demonstration) > 1) {
        lesson.demonstrations.push_back(Demonstration(lesson.demonstrationAt(index)));
        step.demonstration = int(lesson.demonstrations.size()) - 1;
    }
    if (stateAt(lesson, index).points != state.points) {
        const std::optional<PointList> others = std::exchange(start().points, state.points);
        if (stateAt(lesson, index).points != state.points) { // Those stand for other data, so these need a home.
            lesson.demonstrations.push_back(Demonstration(lesson.demonstrationAt(index)));
            start().points = others;
            step.demonstration = int(lesson.demonstrations.size()) - 1;
        }
    }
    start() = {start().settings, state.seed, start().points, state.picture, state.table};
    return true;
}

/// Why the lesson cannot be saved, or nothing.
QString faultOf(const LessonFile& lesson) {
    try {
        checkLesson(lesson);
        return {};
    } catch (const std::runtime_error& error) {
        return LessonEditor::tr("Not ready to save: %1").arg(error.what());
    }
}

QString mathsErrorAt(const LessonFile& lesson, int step) {
    std::vector<std::string> texts{lesson.steps[step].text, lesson.challenge};
    for (const Question& question : lesson.steps[step].questions) {
        texts.insert(texts.end(), {question.ask, question.explanation});
        texts.insert(texts.end(), question.choices.begin(), question.choices.end());
    }
    for (const std::string& text : texts)
        if (QString error = mathsErrorIn(QString::fromStdString(text)); !error.isEmpty())
            return error;
    return {};
}

} // namespace

LessonEditor::LessonEditor(LessonPlayer& player, QString draftsFolder)
    : m_player(player), m_draftsFolder(std::move(draftsFolder)), m_forms(new LessonForms(m_lesson)),
      m_steps(new QComboBox), m_status(makeParagraph(TextRole::Note, "editorStatus")) {
    setObjectName("lessonEditor");
    setFixedWidth(350);
    column().setContentsMargins(10, 10, 10, 10);
    column().setSpacing(6);
    column().addWidget(m_steps);
    column().addLayout(makeStepRow());
    column().addWidget(m_forms, 1);
    column().addWidget(m_status);
    column().addLayout(makeFileRow());
    m_steps->setObjectName("stepList");
    m_steps->setAccessibleName(tr("Step"));
    m_steps->setToolTip(tr("The step to edit"));
    m_draftTimer.setSingleShot(true);
    m_draftTimer.setInterval(draftMilliseconds);
    connect(&m_draftTimer, &QTimer::timeout, this, &LessonEditor::writeDraft);
    connect(m_steps, &QComboBox::activated, &player, &LessonPlayer::goToTextStep);
    connect(m_forms, &LessonForms::edited, this, &LessonEditor::noteEdit);
    connect(m_forms, &LessonForms::fileWanted, this, &LessonEditor::fileWanted);
    connect(&player, &LessonPlayer::stateChanged, this, &LessonEditor::follow);
    connect(&player, &LessonPlayer::sceneChanged, this, [this] {
        findChild<QWidget*>("ownTable")->setEnabled(m_player.takesTable());
        findChild<QWidget*>("ownPicture")->setEnabled(!m_player.kind().ownPicture.empty());
    });
}

LessonEditor::~LessonEditor() {
    if (m_draftTimer.isActive())
        writeDraft();
}

QLayout* LessonEditor::makeStepRow() {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    const auto add = [this, row](const char* name, const QString& text, const std::function<bool()>& enabled,
                                 const std::function<void()>& act) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setText(text);
        button->setToolTip(text);
        connect(button, &QToolButton::clicked, this, act);
        row->addWidget(button);
        m_buttons.emplace_back(button, enabled);
        return button;
    };
    const auto move = [this](int by) {
        std::swap(m_lesson.steps[m_step], m_lesson.steps[m_step + by]);
        m_step += by;
        noteEdit(nullptr, true);
    };
    add(
        "addStep", tr("Add a step"), [this] { return m_lesson.steps.size() < mostLessonSteps; },
        [this] {
            const LessonStep& before = m_lesson.steps[m_step];
            const LessonStep step{.settings = before.settings, .demonstration = before.demonstration};
            m_lesson.steps.insert(m_lesson.steps.begin() + ++m_step, step);
            m_forms->setCurrentIndex(0);
            noteEdit(nullptr, true);
        });
    add(
        "removeStep", tr("Delete"), [this] { return m_lesson.steps.size() > 1; },
        [this] {
            m_lesson.steps.erase(m_lesson.steps.begin() + m_step);
            m_step = std::max(0, m_step - 1);
            noteEdit(nullptr, true);
        });
    add(
        "stepEarlier", tr("Move the step earlier"), [this] { return m_step > 0; }, [move] { move(-1); })
        ->setIcon(iconOf(Icon::Up));
    add(
        "stepLater", tr("Move the step later"), [this] { return m_step + 1 < std::ssize(m_lesson.steps); },
        [move] { move(1); })
        ->setIcon(iconOf(Icon::Down));
    row->addStretch();
    add(
        "undoEdit", tr("Undo"), [this] { return m_history.size() > 1; },
        [this] {
            m_history.pop_back();
            m_lesson = m_history.back().lesson;
            m_step = m_history.back().step;
            m_lastField = nullptr;
            m_modified = true;
            m_draftTimer.start();
            showLesson(true);
        });
    return row;
}

QLayout* LessonEditor::makeFileRow() {
    auto* row = new QHBoxLayout;
    const auto add = [this, row](const char* name, const QString& text, const QString& help,
                                 const std::function<void()>& act) {
        auto* button = new QPushButton(text);
        button->setToolTip(help);
        button->setObjectName(name);
        connect(button, &QPushButton::clicked, this, act);
        row->addWidget(button);
        return button;
    };
    setButtonRole(*add("saveEdits", tr("Save"), tr("Write the lesson to its file"), [this] { save(m_path.isEmpty()); }),
                  ButtonRole::Primary);
    add("saveEditsAs", tr("Save as…"), tr("Write it to another file"), [this] { save(true); });
    add("closeEditor", tr("Close"), tr("Go back to reading"), [this] { whenClosed({}); });
    return row;
}

bool LessonEditor::event(QEvent* event) {
    // While the focus is here, Space presses a button and does not run the preview, and Save saves the lesson.
    const bool offered = event->type() == QEvent::ShortcutOverride;
    if (const auto* key = static_cast<QKeyEvent*>(offered || event->type() == QEvent::KeyPress ? event : nullptr);
        key != nullptr && (key->matches(QKeySequence::Save) || (offered && key->key() == Qt::Key_Space))) {
        if (!offered)
            save(m_path.isEmpty());
        event->accept();
        return true;
    }
    return Card::event(event);
}

void LessonEditor::edit(LessonFile lesson, int step, const QString& path) {
    finish();
    m_lesson = std::move(lesson);
    if (const std::optional<LessonBookmark> mark = m_lesson.bookmark) { // What it was saved with becomes its step's.
        LessonState state = stateAt(m_lesson, mark->step);
        for (const auto& [name, value] : mark->settings)
            state.settings[name] = value;
        state.points =
            std::exchange(m_lesson.demonstrations[m_lesson.steps[mark->step].demonstration].start.points, {});
        m_lesson.bookmark.reset();
        startStepFrom(m_lesson, mark->step, state);
    }
    m_step = step;
    m_history = {{m_lesson, m_step}};
    m_lastField = nullptr;
    m_path = path;
    m_draftPath = QString("%1/%2.hblesson").arg(m_draftsFolder, QUuid::createUuid().toString(QUuid::Id128));
    m_open = true;
    m_modified = false;
    showLesson(true);
    emit openChanged();
}

void LessonEditor::resumeDraft(const QString& path) {
    const LessonFile draft = readLessonFile(path.toStdString());
    LessonFile shown{.demonstrations = draft.demonstrations}; // Its words may be unfinished, but it must play.
    for (const LessonStep& step : draft.steps)
        shown.steps.push_back(
            {.settings = step.settings, .demonstration = step.demonstration, .controls = step.controls});
    if (const QString fault = faultOf(shown); !fault.isEmpty())
        throw InputError(fault.toStdString());
    edit(draft, 0, {});
    m_draftPath = path;
    m_modified = true;
    showLesson(false);
}

void LessonEditor::follow() {
    if (!m_open || m_showing)
        return;
    if (!m_player.previewing()) // Another lesson was opened. The draft stays.
        return finish();
    if (std::exchange(m_step, m_player.textStep()) != m_player.textStep()) {
        m_lastField = nullptr;
        m_history.back().step = m_step;
        showLesson(false);
    } else if (startStepFrom(m_lesson, m_step, m_player.state())) {
        noteEdit(&m_player, false);
    }
}

void LessonEditor::noteEdit(const QObject* field, bool restarts) {
    dropUnusedDemonstrations(m_lesson);
    if (std::exchange(m_lastField, field) == field && field != nullptr)
        m_history.pop_back();
    m_history.push_back({m_lesson, m_step});
    if (m_history.size() > mostVersions)
        m_history.erase(m_history.begin());
    m_modified = true;
    if (!m_draftTimer.isActive())
        m_draftTimer.start();
    showLesson(restarts);
}

void LessonEditor::showLesson(bool restarts) {
    const QScopedValueRollback showing(m_showing, true);
    if (restarts)
        m_player.preview(m_lesson, m_step);
    else
        m_player.revise(m_lesson);
    m_forms->showStep(m_step);
    m_steps->clear();
    for (const LessonStep& step : m_lesson.steps)
        m_steps->addItem(tr("Step %1: %2").arg(m_steps->count() + 1).arg(QString::fromStdString(step.title)));
    m_steps->setCurrentIndex(m_step);
    for (const auto& [button, enabled] : m_buttons)
        button->setEnabled(enabled());
    const QString problem = (mathsErrorAt(m_lesson, m_step) + ' ' + faultOf(m_lesson)).trimmed();
    m_status->setText(!problem.isEmpty() ? problem
                      : m_modified       ? tr("Not saved. A draft is kept in the list of lessons.")
                      : m_path.isEmpty() ? tr("Saving makes a lesson of your own.")
                                         : tr("Saved as %1.").arg(QFileInfo(m_path).fileName()));
}

void LessonEditor::save(bool askForName, const std::function<void()>& then) {
    if (const QString fault = faultOf(m_lesson); !fault.isEmpty())
        return showExportError(this, fault);
    const auto write = [this, then](const QString& path) {
        try {
            writeLessonFile(path.toStdString(), m_lesson);
        } catch (const InputError& error) {
            return showExportError(this, error.what());
        }
        m_path = path;
        m_lastField = nullptr;
        dropDraft();
        showLesson(false);
        emit saved(path, QString::fromStdString(m_lesson.title));
        if (then)
            then();
    };
    if (!askForName)
        return write(m_path);
    askForSavePath(this, tr("Save the lesson"), fileStem(QString::fromStdString(m_lesson.title)),
                   {tr("Hebbench lesson (*.%1)").arg(QString::fromUtf8(lessonSuffix))}, write);
}

void LessonEditor::writeDraft() {
    m_draftTimer.stop();
    QDir().mkpath(m_draftsFolder);
    try {
        writeLessonFile(m_draftPath.toStdString(), m_lesson);
    } catch (const InputError& error) {
        m_status->setText(tr("No draft is being kept. %1").arg(error.what()));
    }
}

void LessonEditor::dropDraft() {
    m_draftTimer.stop();
    m_modified = false;
    QFile::remove(m_draftPath);
}

void LessonEditor::finish() {
    if (m_draftTimer.isActive())
        writeDraft();
    if (std::exchange(m_open, false))
        emit openChanged();
}

void LessonEditor::whenClosed(const std::function<void()>& then) {
    const auto leave = [this, then] {
        finish();
        emit finished();
        if (then)
            then();
    };
    if (!isModified())
        return leave();
    const auto discard = [this, leave] {
        dropDraft();
        leave();
    };
    ask(window(), "unsavedLesson", tr("Unsaved lesson"),
        tr("The lesson “%1” has changes that are not saved.").arg(QString::fromStdString(m_lesson.title)),
        {{"save", tr("&Save"), [this, leave] { save(m_path.isEmpty(), leave); }},
         {"keep", tr("&Keep as a draft"), leave},
         {"discard", tr("&Discard"), discard},
         {"cancel", tr("Cancel")}});
}

} // namespace hebb
