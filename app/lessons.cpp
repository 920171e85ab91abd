#include "app/command.h"
#include "app/console.h"
#include "core/base/error.h"
#include "core/io/files/atomic_file.h"
#include "ui/lessons/answers/answers.h"
#include "ui/lessons/catalogue.h"
#include "ui/lessons/lesson_player.h"
#include "ui/lessons/web_page.h"

namespace hebb {
namespace {

struct FilmOptions {
    int step = 1;
    double seconds = 8;
    int width = 1280;
};

const Options<FilmOptions>& filmOptionTable() {
    const char* const group = "Animation";
    static const Options<FilmOptions> table{
        option(&FilmOptions::step, {.name = "step",
                                    .help = "The step of the lesson to play.",
                                    .group = group,
                                    .least = 1,
                                    .most = mostLessonSteps}),
        option(&FilmOptions::seconds, {.name = "seconds",
                                       .help = "How long it plays. The last frame then stays for two more.",
                                       .group = group,
                                       .least = 1,
                                       .most = 120}),
        option(&FilmOptions::width, {.name = "width",
                                     .help = "The width of a 16:9 frame, in pixels, to the ten below.",
                                     .group = group,
                                     .least = 640,
                                     .most = 3840})};
    return table;
}

struct LessonArguments {
    std::string lesson;
    std::string folder;
    std::string output;
    FilmOptions film;
};

} // namespace

Command lessonsCommand() {
    const auto arguments = std::make_shared<LessonArguments>();
    Command command{"lessons",
                    "List the lessons, or write one as a web page or an animation. Open one with --lesson NAME."};
    command.addPositional("LESSON", "A name from the list, or a lesson file, to check or to write.", arguments->lesson);
    command.flags.back().required = false;
    command.addOutput("A .html page of the whole lesson, which works with no network, or an animation of one step: "
                      ".gif, .mp4 (with ffmpeg) or numbered .png frames.",
                      arguments->output);
    command.addOptions(filmOptionTable(), arguments->film);
    command.run = [arguments, given = command.given] {
        const auto& [name, folder, output, film] = *arguments;
        const QString path = QString::fromStdString(output);
        const QString suffix = path.section('.', -1).toLower();
        const bool animated = suffix == "gif" || suffix == "mp4" || suffix == "png";
        if (!animated)
            for (const OptionInfo& each : filmOptionTable())
                refuseFlag(*given, each.name, "applies only to an animation.");
        if (output.empty()) {
            constexpr qsizetype nameWidth = 12;
            for (const std::string& each : name.empty() ? bundledLessons() : std::vector{name}) {
                const LessonFile lesson = loadLesson(each);
                printResult(concat(QString::fromStdString(each).leftJustified(nameWidth).toStdString(), ' ',
                                   lesson.title, ". ", lesson.summary));
            }
            return;
        }
        if (name.empty() || !(animated || suffix.startsWith("htm")))
            throw UsageError(
                concat(mention("output"), " takes a name that ends in .html, .gif, .mp4 or .png, and needs a LESSON."));
        const LessonFile lesson = loadLesson(name);
        if (film.step > std::ssize(lesson.steps))
            throw UsageError(concat(mention("step"), " is ", film.step, ", but the lesson has ",
                                    counted(std::ssize(lesson.steps), "step"), '.'));
        checkOutputs({{"output", output}});
        startHeadlessGraphics();
        const ProgressBar bar;
        if (!animated)
            return writeFileAtomically(path, webPageOf(lesson, bar.control()));
        Animation animation = animationOf(*startedAt(lesson, film.step - 1), lesson.steps[film.step - 1].stop);
        animation.seconds = film.seconds;
        exportAnimation(animation, path, {.dpi = film.width / 10}, bar.control()); // A slide is ten inches wide.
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
