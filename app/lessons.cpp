#include "app/command.h"
#include "app/console.h"
#include "ui/lessons/catalogue.h"

namespace hebb {

Command lessonsCommand() {
    return {.name = "lessons", .summary = "List the lessons. Open one with --lesson NAME.", .run = [] {
                constexpr size_t nameWidth = 13;
                for (const LessonKind& kind : lessonKinds()) {
                    const LessonFile lesson = loadLesson(kind.name);
                    printResult(concat(kind.name, std::string(nameWidth - kind.name.size(), ' '), lesson.title, ". ",
                                       lesson.summary));
                }
            }};
}

} // namespace hebb
