#include "app/command.h"
#include "core/base/error.h"
#include "ui/document/document.h"
#include "ui/lessons/catalogue.h"
#include "ui/window/main_window.h"
#include "ui/window/project_actions.h"

#include <QApplication>
#include <QStandardPaths>

#include <array>
#include <clocale>

namespace hebb {
namespace {

void openWindow(const Settings& asked, const std::string& lesson) {
    if (!lesson.empty())
        (void)loadLesson(lesson); // A wrong name or file is reported here, where it was typed.
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
    // Qt would abort.
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        throw InputError("There is no display to open the window on. The commands need none: see --help.");
#endif
    int count = 1;
    std::array<char, 9> name{"hebbench"};
    std::array<char*, 2> arguments{name.data(), nullptr};
    const QApplication application(count, arguments.data());
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setOrganizationName("Hebbench");
    QApplication::setApplicationName("Hebbench");
    QApplication::setDesktopFileName("hebbench");

    Document document;
    MainWindow window(document);
    const Settings opening = Document::openingSettings();
    window.rememberLayout(/*withPage=*/asked.source == opening.source);
    const bool lessonFile = isLessonFile(asked.source);
    if (lessonFile) // The other pages then have their usual sample.
        document.openData(opening.source);
    if (!window.openOwnFile(asked.source))
        document.openData(asked.source, asked.read);
    if (!lesson.empty())
        window.showLesson(QString::fromStdString(lesson));
    window.show();
    window.projects().startAutosave(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) +
                                        "/recovery",
                                    lesson.empty() && !lessonFile);
    QApplication::exec();
}

} // namespace

Command workbenchCommand() {
    const auto settings = std::make_shared<Settings>(Document::openingSettings());
    Command command{"hebbench", "A workbench for extreme learning machines. Without a command it opens its window."};
    command.addPositional("DATA",
                          "A file, a folder, sample:NAME, a project, a model or a lesson file to open in the window.",
                          settings->source);
    command.flag("DATA").required = false;
    command.addOptions(readOptionTable(), settings->read);
    const auto lesson = std::make_shared<std::string>();
    command.add("lesson", "Open on this lesson: a name that `hebbench lessons` lists, or a lesson file.", *lesson);
    command.run = [settings, lesson] { openWindow(*settings, *lesson); };
    return command;
}

} // namespace hebb
