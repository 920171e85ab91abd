#include "app/command.h"
#include "app/console.h"
#include "ui/lessons/catalogue.h"

namespace hebb {

Command lessonsCommand() {
    return {.name = "lessons", .summary = "List the lessons. Open one with --lesson NAME.", .run = [] {
                constexpr size_t nameWidth = 13;
                for (const std::string& name : bundledLessons()) {
                    const LessonFile lesson = loadLesson(name);
                    printResult(
                        concat(name, std::string(nameWidth - name.size(), ' '), lesson.title, ". ", lesson.summary));
                }
            }};
}

} // namespace hebb
