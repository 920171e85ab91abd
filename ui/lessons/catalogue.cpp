#include "ui/lessons/catalogue.h"

#include "core/base/error.h"
#include "ui/lessons/kinds/kinds.h"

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

void check(const LessonKind& kind, const OptionValues& settings, const std::string& place) {
    try {
        for (const auto& [name, value] : settings) {
            const Knob& knob = kind.knob(name);
            (void)(knob.choices.empty() ? knob.number(value) : knob.choice(value));
        }
    } catch (const UsageError& error) {
        const auto asKey = [](std::string_view name, std::string_view /*value*/) { return std::string(name); };
        throw InputError(concat(place, ": ", withOptionsWorded(error.what(), asKey)));
    }
}

} // namespace

const std::vector<std::string>& bundledLessons() {
    static const std::vector<std::string> names{"hebb",  "filters", "plasticity", "elm",
                                                "seeds", "pruning", "depth",      "competition"};
    return names;
}

const std::vector<LessonKind>& lessonKinds() {
    static const std::vector<LessonKind> kinds{hebbLesson(),  filtersLesson(), plasticityLesson(), elmLesson(),
                                               seedsLesson(), pruningLesson(), depthLesson(),      competitionLesson()};
    return kinds;
}

const LessonKind* findLessonKind(std::string_view name) {
    const auto found = std::ranges::find(lessonKinds(), name, &LessonKind::name);
    return found == lessonKinds().end() ? nullptr : &*found;
}

LessonFile loadLesson(const std::string& nameOrPath) {
    [[maybe_unused]] static const bool registered = (registerLessons(), true);
    const bool bundled = std::ranges::count(bundledLessons(), nameOrPath) > 0;
    const QFileInfo file(QString::fromStdString(nameOrPath));
    if (!bundled && !file.exists())
        throw InputError(concat("There is no lesson or file \"", nameOrPath, "\". The lessons are ",
                                joinList(bundledLessons()), "."));
    LessonFile lesson = readLessonFile(bundled ? concat(":/lessons/", nameOrPath, ".json") : nameOrPath);

    const std::string name = file.fileName().toStdString();
    const LessonKind* kind = findLessonKind(lesson.kind);
    if (kind == nullptr)
        throw InputError(concat(name, ": \"kind\" takes one of ", kindNames(), "; found \"", lesson.kind, "\"."));
    check(*kind, lesson.start.settings, name);
    for (size_t step = 0; step < lesson.steps.size(); ++step)
        check(*kind, lesson.steps[step].settings, concat(name, ": step ", step + 1));
    if (lesson.bookmark)
        check(*kind, lesson.bookmark->settings, name + ": bookmark");
    return lesson;
}

OptionValues settingsAt(const LessonFile& lesson, int step) {
    OptionValues settings = lesson.steps[step].settings;
    settings.insert(lesson.start.settings.begin(), lesson.start.settings.end());
    for (const Knob& knob : findLessonKind(lesson.kind)->knobs)
        settings.emplace(knob.name, knob.initial);
    return settings;
}

} // namespace hebb
