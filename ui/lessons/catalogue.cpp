#include "ui/lessons/catalogue.h"

#include "core/base/error.h"
#include "ui/lessons/kinds/kinds.h"
#include "ui/lessons/text/paragraphs.h"

#include <QFileInfo>

#include <algorithm>

// A static library's resources are linked only if something refers to them, and the macro works in no namespace.
static void registerLessons() {
    Q_INIT_RESOURCE(lessons);
}

namespace hebb {
namespace {

std::string kindNames() {
    std::vector<std::string> names;
    for (const LessonKind& kind : lessonKinds())
        names.push_back(kind.name);
    return joinList(names);
}

/// Runs a check, and puts the place before its message.
void within(const std::string& place, const std::function<void()>& check) {
    constexpr size_t longestMessage = 1000; // It may quote a file's words.
    const auto asKey = [](std::string_view name, std::string_view /*value*/) { return std::string(name); };
    try {
        check();
    } catch (const std::runtime_error& error) {
        throw InputError(concat(place, ": ", withOptionsWorded(error.what(), asKey).substr(0, longestMessage)));
    }
}

void checkLength(std::string_view key, const std::string& text, int longest) {
    if (QString::fromStdString(text).size() > longest)
        throw InputError(concat('"', key, "\" must be text of at most ", longest, " characters."));
}

void checkSettings(const LessonKind& kind, const OptionValues& settings) {
    for (const auto& [name, value] : settings)
        kind.knob(name).check(value);
}

void checkQuestion(const Question& question) {
    constexpr int longestPart = 2000;
    constexpr int longestChoice = 300;
    if (trimmed(question.ask).empty())
        throw InputError("it asks nothing.");
    checkLength("ask", question.ask, longestPart);
    checkLength("explanation", question.explanation, longestPart);
    if (question.type == Question::Type::Choice && question.choices.size() < 2)
        throw InputError("it needs at least two choices.");
    for (const std::string& choice : question.choices) {
        checkLength("choices", choice, longestChoice);
        if (trimmed(choice).empty() || std::ranges::count(question.choices, choice) > 1)
            throw InputError("its choices must all differ, and none may be empty.");
    }
}

void checkStep(const LessonKind& kind, const LessonStep& step) {
    checkLength("title", step.title, longestLessonTitle);
    checkLength("text", step.text, longestLessonText);
    checkSettings(kind, step.settings);
    for (const std::string& name : step.controls.value_or(std::vector<std::string>()))
        (void)kind.knob(name);
    for (size_t index = 0; index < step.questions.size(); ++index)
        within(concat("question ", index + 1), [&] { checkQuestion(step.questions[index]); });
}

} // namespace

const std::vector<std::string>& bundledLessons() {
    static const std::vector<std::string> names{"hebb",  "laboratory", "filters",    "competition", "bcm",
                                                "maps",  "memory",     "plasticity", "bars",        "elm",
                                                "seeds", "pruning",    "depth"};
    return names;
}

const std::vector<LessonKind>& lessonKinds() {
    static const std::vector<LessonKind> kinds{
        hebbLesson(),    filtersLesson(), plasticityLesson(),  elmLesson(),        seedsLesson(),
        pruningLesson(), depthLesson(),   competitionLesson(), laboratoryLesson(), bcmLesson(),
        barsLesson(),    mapsLesson(),    memoryLesson()};
    return kinds;
}

const LessonKind* findLessonKind(std::string_view name) {
    const auto found = std::ranges::find(lessonKinds(), name, &LessonKind::name);
    return found == lessonKinds().end() ? nullptr : &*found;
}

void checkLesson(const LessonFile& lesson) {
    checkLength("title", lesson.title, longestLessonTitle);
    checkLength("summary", lesson.summary, longestLessonText);
    checkLength("try", lesson.challenge, longestLessonText);
    for (const auto& [name, start] : lesson.demonstrations) {
        const LessonKind* kind = findLessonKind(name);
        if (kind == nullptr)
            throw InputError(concat("\"kind\" takes one of ", kindNames(), "; found ", inQuotes(name), '.'));
        checkSettings(*kind, start.settings);
        for (size_t index = 0; start.table && index < start.table->columns.size(); ++index)
            checkLength("columns", start.table->columns[index], longestLessonTitle);
    }
    for (int step = 0; step < std::ssize(lesson.steps); ++step)
        within(concat("step ", step + 1), [&] { checkStep(kindAt(lesson, step), lesson.steps[step]); });
    if (const auto& mark = lesson.bookmark)
        within("bookmark", [&] { checkSettings(kindAt(lesson, mark->step), mark->settings); });
}

LessonFile loadLesson(const std::string& nameOrPath) {
    [[maybe_unused]] static const bool registered = (registerLessons(), true);
    const bool bundled = std::ranges::count(bundledLessons(), nameOrPath) > 0;
    const QFileInfo file(QString::fromStdString(nameOrPath));
    if (!bundled && !file.exists())
        throw InputError(concat("There is no lesson or file \"", nameOrPath, "\". The lessons are ",
                                joinList(bundledLessons()), "."));
    LessonFile lesson = readLessonFile(bundled ? concat(":/lessons/", nameOrPath, ".json") : nameOrPath);
    within(file.fileName().toStdString(), [&] { checkLesson(lesson); });
    return lesson;
}

const LessonKind& kindAt(const LessonFile& lesson, int step) {
    return *findLessonKind(lesson.demonstrationAt(step).kind);
}

OptionValues settingsAt(const LessonFile& lesson, int step) {
    OptionValues settings = lesson.steps[step].settings;
    settings.merge(OptionValues(lesson.demonstrationAt(step).start.settings));
    for (const Knob& knob : kindAt(lesson, step).knobs)
        settings.emplace(knob.name, knob.initial);
    return settings;
}

OptionValues dataSettings(const LessonKind& kind, OptionValues settings) {
    std::erase_if(settings, [&kind](const auto& setting) { return !kind.knob(setting.first).makesData; });
    return settings;
}

std::optional<PointList> pointsAt(const LessonFile& lesson, int step, const OptionValues& settings) {
    const int shown = lesson.steps[step].demonstration;
    const bool marked = lesson.bookmark && lesson.steps[lesson.bookmark->step].demonstration == shown;
    const auto first = std::ranges::find(lesson.steps, shown, &LessonStep::demonstration) - lesson.steps.begin();
    OptionValues home = marked ? lesson.bookmark->settings : OptionValues();
    home.merge(settingsAt(lesson, marked ? lesson.bookmark->step : int(first)));
    const LessonKind& kind = kindAt(lesson, step);
    return dataSettings(kind, home) == dataSettings(kind, settings) ? lesson.demonstrations[shown].start.points
                                                                    : std::nullopt;
}

LessonState stateAt(const LessonFile& lesson, int step) {
    LessonState state = lesson.demonstrationAt(step).start;
    state.settings = settingsAt(lesson, step);
    state.points = pointsAt(lesson, step, state.settings);
    state.hints = lesson.steps[step].hints;
    return state;
}

std::unique_ptr<Lesson> startedAt(const LessonFile& lesson, int step, const Control& control) {
    const LessonKind& kind = kindAt(lesson, step);
    std::unique_ptr<Lesson> started = kind.make(kind);
    started->apply(stateAt(lesson, step), control);
    started->rewind(control);
    return started;
}

} // namespace hebb
