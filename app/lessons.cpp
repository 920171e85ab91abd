#include "app/command.h"
#include "app/console.h"
#include "core/base/error.h"
#include "core/io/files/atomic_file.h"
#include "ui/lessons/answers/answers.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/web_page.h"

namespace hebb {
namespace {

struct LessonArguments {
    std::string lesson;
    std::string folder;
    std::string output;
};

} // namespace

Command lessonsCommand() {
    const auto arguments = std::make_shared<LessonArguments>();
    Command command{"lessons", "List the lessons, or write one as a web page. Open one with --lesson NAME."};
    command.addPositional("LESSON", "A name from the list, or a lesson file, to check or to write.", arguments->lesson);
    command.flags.back().required = false;
    command.addOutput("The .html file to write, which works with no network.", arguments->output);
    command.run = [arguments] {
        const auto& [name, folder, output] = *arguments;
        if (output.empty()) {
            constexpr qsizetype nameWidth = 12;
            for (const std::string& each : name.empty() ? bundledLessons() : std::vector{name}) {
                const LessonFile lesson = loadLesson(each);
                printResult(concat(QString::fromStdString(each).leftJustified(nameWidth).toStdString(), ' ',
                                   lesson.title, ". ", lesson.summary));
            }
            return;
        }
        if (name.empty() || !QString::fromStdString(output).section('.', -1).startsWith("htm", Qt::CaseInsensitive))
            throw UsageError(concat(mention("output"), " takes a name that ends in .html, and needs a LESSON."));
        const LessonFile lesson = loadLesson(name);
        checkOutputs({{"output", output}});
        startHeadlessGraphics();
        const ProgressBar bar;
        writeFileAtomically(QString::fromStdString(output), webPageOf(lesson, bar.control()));
    };
    return command;
}

Command markCommand() {
    const auto arguments = std::make_shared<LessonArguments>();
    Command command{"mark", "Mark a folder of students' answers to a lesson, as one CSV with a row for each."};
    command.addPositional("LESSON", "The lesson's name or file, which holds the right answers.", arguments->lesson);
    command.addPositional("FOLDER", "The folder of .hbanswers files. Those in its subfolders count too.",
                          arguments->folder);
    command.addOutput("The CSV file to write.", arguments->output).required = true;
    command.run = [arguments] {
        const ClassTable table = markClass(loadLesson(arguments->lesson), QString::fromStdString(arguments->folder));
        writeFileAtomically(QString::fromStdString(arguments->output), table.csv);
        for (const std::string& note : table.notes)
            printMessage(note);
        printResult(concat("Marked ", counted(table.students, "file"), " of answers."));
    };
    return command;
}

} // namespace hebb
